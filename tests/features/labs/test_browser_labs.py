from decimal import Decimal

from playwright.sync_api import expect

from peer_revenue.market.money import four_places, shown_return
from peer_revenue.web.formats import percent
from tests.support.browser import downloaded, lose_reply, serious_findings, token_of
from tests.support.firefox import READS_A_REQUEST
from tests.support.world import PASSWORD

NAME, NOTE = "<img src=x> & Kelp", "<script>alert(1)</script> is why"


def enter(page, form, handle, button):
    page.locator(form).get_by_label("Handle").fill(handle)
    page.locator(form).get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def test_a_foresight_reads_the_same_in_a_script_as_from_the_server(page):
    returns = [Decimal(millionths) / 10**6 for millionths in range(-6000, 6000, 37)]
    page.goto("/labs")
    written = page.evaluate(
        """async (shares) => {
          const labs = document.querySelector("[src$='/labs.js']").src;
          const { foresightOf } = await import(new URL("format.js", labs));
          return shares.map((share) => foresightOf(share).textContent);
        }""",
        [str(four_places(one)) for one in returns],
    )
    assert written == [percent(shown_return(one)) for one in returns]


@READS_A_REQUEST
def test_a_lab_from_its_making_to_a_removal(new_page, site):
    owner, guest = new_page(), new_page(viewport={"width": 360, "height": 800}, color_scheme="dark")
    owner.goto("/labs")
    owner.get_by_label("The lab’s name").fill(NAME)
    enter(owner, "#new-lab", "ada", "Make the lab")
    expect(owner.locator("h1")).to_have_text(NAME)
    expect(owner.locator("#recovery code")).to_be_visible()

    site.set(invite_only=True)
    guest.goto(owner.locator("#lab code").inner_text())
    expect(guest.locator("#invitation")).to_contain_text("The other members will see your handle")
    enter(guest, "#join", "bo", "Join the lab")
    expect(guest.locator("#league tbody th")).to_have_text(["ada owner", "bo"])
    assert "invite" not in guest.url

    guest.goto("/papers/cs.DC")
    row = guest.locator("[data-id='2508.00002']")
    row.get_by_text("Read the full abstract").click()
    row.get_by_role("button", name="Add to lab").click()
    guest.get_by_label("Why read it?").fill(NOTE)
    guest.keyboard.press("Enter")
    expect(guest.locator("#toast")).to_contain_text("Added to")
    owner.goto("/for-you?limit=30")
    expect(owner.locator("[data-id='2508.00002'] .because")).to_contain_text("added by your lab")
    expect(owner.locator(".from-lab")).to_have_count(1)

    site.order(token_of(site, "bo"), "buy", 10)
    site.settle(reasoning=8)
    owner.goto("/labs")
    expect(owner.locator(".why")).to_have_text(f"bo: {NOTE}")
    expect(owner.locator("#league tbody tr").first).to_contain_text("Best trade: bought $RSNG")
    owner.get_by_role("button", name="1 vote for").click()
    expect(owner.get_by_role("button", name="2 votes for")).to_be_focused()
    owner.get_by_role("button", name="Take off").click()
    expect(owner.locator(".why")).to_have_count(0)
    owner.get_by_role("button", name="Undo").click()
    expect(owner.locator(".why")).to_have_text(f"bo: {NOTE}")
    expect(owner.get_by_role("button", name="2 votes for")).to_be_visible()
    assert "2508.00002" in downloaded(owner.get_by_role("button", name="BibTeX"))
    guest.goto("/labs")
    expect(guest.locator(".suggestions math")).to_be_visible()
    assert serious_findings(guest) == []
    assert guest.evaluate("document.documentElement.scrollWidth") <= 360

    owner.get_by_text("Remove a member").click()
    owner.get_by_label("Member to remove").select_option("bo")
    owner.get_by_role("button", name="Remove", exact=True).click()
    expect(owner.locator("#league tbody th")).to_have_text(["ada owner"])
    guest.get_by_role("button", name="Mark discussed").click()
    expect(guest.locator("#loading")).to_contain_text("You are in no lab at this address")
    assert "Kelp" not in guest.content() + guest.evaluate("JSON.stringify(localStorage)")

    owner.get_by_role("link", name="New lab").click()
    owner.get_by_label("The lab’s name").fill("Second")
    expect(owner.locator("h1")).to_have_text("A new lab")
    owner.route("**/api/v1/labs", lose_reply, times=1)
    owner.get_by_role("button", name="Make the lab").click()
    expect(owner.locator("#new-lab .problem")).to_contain_text("did not answer")
    owner.get_by_role("button", name="Make the lab").click()
    expect(owner.locator("h1")).to_have_text("Second")
    expect(owner.locator("#own-labs a")).to_have_text([NAME, "Second", "New lab"])
