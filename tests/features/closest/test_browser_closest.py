from playwright.sync_api import expect

from tests.support.browser import serious_findings
from tests.support.closest import DRAFT, PAPERS, embed
from tests.support.world import entry


def fill(site):
    site.settle([entry(site.next_day, **paper) for paper in PAPERS])


def test_a_draft_stays_out_of_addresses_and_its_answer_outlasts_going_back(page, site, sentence_model):
    fill(site)
    embed(site)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/search")
    page.get_by_label("Search for").fill(DRAFT)
    expect(page.locator("textarea[name=q]")).to_be_focused()
    page.keyboard.press("Enter")
    first = page.locator(".closest .paper").first
    expect(first.locator(".why")).to_contain_text("We erase copyrighted books")
    expect(page.get_by_role("button", name="Watch this question")).to_have_attribute("aria-pressed", "false")
    assert serious_findings(page) == []
    first.get_by_role("checkbox").check()
    first.locator(".title a").click()
    page.wait_for_url("/abs/*")
    page.go_back()
    expect(page.get_by_role("button", name="Save 1")).to_be_visible()
    expect(first.locator(".title")).to_have_text("Machine unlearning for language models")
    page.reload()
    expect(page.get_by_label("Search for")).to_have_value(DRAFT.strip())
    page.goto("/market")
    page.get_by_label("Search, or go to").fill(DRAFT)
    page.keyboard.press("Enter")
    expect(first.locator(".title")).to_have_text("Machine unlearning for language models")
    assert not any("xylophone" in url for url in asked)
    assert "xylophone" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_results_are_saved_cited_and_watched_and_the_tag_is_asked_what_it_lacks(page, site):
    fill(site)
    page.goto("/search?q=how+does+a+humanoid+keep+its+gait+on+ice")
    page.get_by_role("button", name="Watch this question").click()
    page.get_by_text("Titles", exact=True).click()
    page.get_by_label("Tick Humanoid gait").check()
    page.goto("/about")
    page.go_back()
    page.get_by_text("Gists", exact=True).click()
    expect(page.locator(".closest .paper").first.locator(".abstract")).to_have_css("display", "none")
    page.get_by_label("Tag to save under").fill("#Legs ")
    page.get_by_role("button", name="Save 1").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="BibTeX of 1").click()
    assert (
        download.value.path().read_text().count("2509.90002")
        and "90001" not in download.value.path().read_text()
    )
    page.locator("#toast").get_by_role("link", name="legs").click()
    page.get_by_role("link", name="What is it missing?").click()
    first = page.locator(".closest .paper").first
    expect(first).to_contain_text("Near your “Humanoid gait from motion capture”")
    expect(first.locator(".title")).to_have_text("Bipedal locomotion on uneven terrain")
    latin = {"name": "a.bib", "mimeType": "text/plain", "buffer": "@misc{a, title={Gödel}}".encode("latin-1")}
    page.get_by_label("A .bib file").set_input_files(latin)
    expect(page.locator("#missing .problem")).to_contain_text("not UTF-8")
    bib = b"@misc{a, title={Colouring sparse graphs}, author={Nemo, Ada}}"
    page.get_by_label("A .bib file").set_input_files(
        {"name": "a.bib", "mimeType": "text/plain", "buffer": bib}
    )
    expect(first.locator(".title")).to_have_text("Ramsey numbers of long cycles")
    page.goto("/search/watched")
    expect(page.locator(".paper .title").first).to_have_text("Humanoid gait from motion capture")
