import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_up, wait_until_sent
from tests.support.subjects import fill, id_of, subject_of
from tests.support.world import MONDAY, entry

pytestmark = pytest.mark.usefixtures("few_launch_words")


@pytest.fixture
def site(world):
    return fill(world)


def rows(page):
    expect(page.locator("#ranked")).not_to_have_attribute("aria-busy", "true")
    return page.locator("#ranked .paper").evaluate_all("rows => rows.map((row) => row.dataset.id)")


def subjects(page):
    return {subject_of(one) for one in rows(page)}


def test_from_nothing_by_topic_name_and_file_then_saving_dismissing_and_undoing(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/for-you")
    page.get_by_label("A few topics").fill("humanoid locomotion")
    page.keyboard.press("Enter")
    assert subjects(page) == {"robots"}
    page.get_by_role("button", name="Remove humanoid locomotion").click()

    page.get_by_role("radio", name="Your papers").check()
    page.get_by_label("Your name").fill("Li, Cy")
    page.keyboard.press("Enter")
    page.get_by_role("checkbox", name="Seeing").check()
    page.get_by_role("button", name="Save the ticked papers").click()
    assert subjects(page) == {"brains"}
    page.locator("#add").get_by_role("button", name="Undo").click()

    page.get_by_role("radio", name="Links or .bib").check()
    ids = [id_of(subject, 0, MONDAY) for subject in ("proofs", "serving")]
    text = "".join(f"@misc{{a{n},\r\n eprint = {{{ids[n > 200]}}}}}\r\n" for n in range(202))
    bibtex = f"\ufeff{text}@book{{b, title = {{<i>Lost</i> & found}}}}".encode()
    page.locator("[type=file]").set_input_files({"name": "My Library.bib", "mimeType": "", "buffer": bibtex})
    expect(page.locator(".outcome")).to_contain_text(
        re.compile("Saved 2 papers.*1 not found.*Lost.* & found")
    )
    page.get_by_role("button", name="Done").click()
    before = rows(page)
    assert subjects(page) == {"proofs", "serving"}

    page.locator("#ranked .paper").nth(1).focus()
    page.keyboard.press("x")
    after = rows(page)
    assert after[:2] == before[:2] and after != before
    expect(page.locator(".dismissed .abstract")).to_be_hidden()
    page.locator(".dismissed").get_by_role("button", name="Undo").click()
    assert rows(page) == before
    page.keyboard.press("s")
    assert rows(page)[:2] == before[:2]
    page.reload()
    assert before[1] not in rows(page)

    page.get_by_role("button", name="more good matches").click()
    expect(page.locator(".line")).to_be_visible()
    page.get_by_role("button", name="The other").click()
    assert len(set(rows(page))) == 59
    page.get_by_text("1 more paper that you have already saved").click()
    expect(page.locator(f"[data-part=unranked] a[href='/abs/{before[1]}']")).to_contain_text(": on ")

    change = {"kind": "tag", "key": f"{ids[0]},my thesis", "value": True}
    saved = "import(document.querySelector('[src$=\"for-you.js\"]').src.replace('for-you.js', 'saved.js'))"
    page.evaluate(f"async (change) => (await {saved}).library.change(change)", change)
    page.locator("#goes-by").get_by_role("link", name="my thesis").click()
    expect(page.locator("h1")).to_contain_text("my thesis")
    page.get_by_role("link", name="Day before").click()
    expect(page.locator(".day h2")).to_contain_text("Monday")
    assert subjects(page) == {"proofs"}
    assert not [
        url for url in asked if "2509." in url or "humanoid" in url or "thesis" in url.partition("#")[0]
    ]


def test_a_lost_reply_a_second_browser_the_feed_days_away_and_related_papers(new_page, site):
    laptop, phone = new_page(), new_page(viewport={"width": 360, "height": 740})
    sign_up(laptop)
    laptop.goto(f"/abs/{id_of('robots', 0)}")
    laptop.locator(".related li").first.get_by_role("button", name="Save").click()
    laptop.route("**/recommendations/rows", lambda route: route.abort(), times=1)
    laptop.goto("/for-you")
    laptop.get_by_role("button", name="Try again").click()
    dismissed = rows(laptop)[0]
    laptop.get_by_role("button", name="Less like this").first.click()
    laptop.get_by_text("A private Atom feed of the best ten").click()
    laptop.get_by_role("button", name="Make its address").click()
    expect(laptop.locator("#feed code")).to_contain_text("/for-you/feed.atom?key=")
    address = laptop.locator("#feed code").inner_text()
    assert laptop.request.get(address).ok
    laptop.get_by_role("button", name="Revoke").click()
    expect(laptop.locator("#feed code")).to_be_hidden()
    assert laptop.request.get(address).status == 404
    laptop.reload()
    wait_until_sent(laptop)

    for _ in range(2):
        site.settle([entry(site.next_day, abstract="Legged robots."), entry(site.next_day)])
    sign_up(phone, way="Sign in")
    phone.goto("/for-you")
    expect(phone.locator("#away")).to_contain_text("2 listings since you were here")
    phone.get_by_role("link", name="The best 30").click()
    expect(phone.locator(".outlook")).to_contain_text("2 good matches among 4 papers")
    phone.goto("/for-you?day=2025-09-02")
    assert dismissed not in rows(phone) and subjects(phone) == {"robots"}
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.get_by_text("Less like 1 paper").click()
    phone.locator("#goes-by").get_by_role("button", name="Undo").click()
    expect(phone.get_by_text("Less like 1 paper")).to_be_hidden()
