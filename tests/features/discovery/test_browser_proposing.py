from playwright.sync_api import expect

from tests.support.world import PASSWORD, entry


def test_a_phrase_is_proposed_from_its_curve(page, site):
    paper = {"title": "Kelp Routing at Scale", "abstract": "Nets are slow. On kelp routing."}
    site.settle([entry(site.next_day, authors=[f"Author {n}"], **paper) for n in range(10)])
    page.goto("/propose?q=kelp+routing")
    page.get_by_role("link", name="Sign in to propose").click()
    expect(page.get_by_role("radio", name="Sign in")).to_be_checked()
    page.get_by_role("radio", name="Sign up").check()
    form = page.locator("#admission")
    form.get_by_label("Handle").fill("ada")
    form.get_by_label("Password").fill(PASSWORD)
    form.get_by_role("button").click()
    page.get_by_role("link", name="Back to where you were").click()
    expect(page.get_by_label("The phrase")).to_have_value("kelp routing")
    page.goto('/curve?q="kelp routing", reasoning')
    page.get_by_role("link", name="Propose").click()
    phrase, button = page.get_by_label("The phrase"), page.get_by_role("button", name="Preview")
    expect(phrase).to_have_value("kelp routing")
    phrase.fill("memory")
    button.click()
    expect(page.locator("#proposal .problem")).to_contain_text("already a word")
    phrase.fill("kelp routing")
    button.click()
    preview = page.locator("#preview")
    expect(preview.get_by_role("heading")).to_have_text("kelp routing $KELP")
    expect(preview.get_by_role("link", name="Kelp Routing at Scale")).to_have_count(3)
    assert site.get("/proposals")["proposals"] == []
    phrase.press("s")
    expect(preview).to_be_hidden()
    phrase.fill("kelp routing")
    page.route("**/previews", lambda route: (phrase.fill("moss"), route.continue_()), times=1)
    with page.expect_response("**/previews"):
        button.click()
    expect(page.locator("#proposal")).not_to_have_attribute("aria-busy", "true")
    expect(preview).to_be_hidden()
    phrase.fill("kelp routing")
    button.click()
    page.get_by_role("button", name="Propose this word").click()
    expect(page.locator("#proposed")).to_contain_text("as $KELP at the next settlement")
    site.settle()
    page.goto("/words/KELP")
    expect(page.get_by_text("Proposed by ada")).to_be_visible()
