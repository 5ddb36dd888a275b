import re

from playwright.sync_api import expect

from tests.support.browser import sign_up, wait_until_sent
from tests.support.world import PASSWORD, entry, listing


def paper(page, number):
    return page.locator(f"[data-id='2508.0000{number}']")


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('mine')].map(String)")


def test_reading_needs_no_script(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/papers/cs.DC")
    first = paper(page, 1)
    clamped = first.locator(".abstract").bounding_box()["height"]
    first.get_by_text("Read the full abstract").click()
    first.get_by_text("All authors").click()
    assert first.locator(".abstract").bounding_box()["height"] > clamped
    expect(first.get_by_text("Emmy A. Noether")).to_be_visible()
    expect(page.get_by_role("button", name="Watch")).to_have_count(0)
    first.get_by_role("link", name="$RSNG ×2").click()
    page.get_by_label("Day", exact=True).fill("2025-09-01")
    page.get_by_role("button", name="Go").click()
    expect(page.locator(".day h2")).to_have_text(["Monday 1 September"])


def test_keys_move_open_save_and_trade(page, site):
    page.goto("/papers/cs.DC")
    for key in "jjsks":
        page.keyboard.press(key)
    expect(paper(page, 1)).to_be_focused()
    page.keyboard.press("o")
    expect(paper(page, 1).get_by_text("12 pages")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    page.keyboard.press("Escape")

    page.keyboard.press("t")
    expect(page.get_by_label("Shares")).to_be_focused()
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type("ada")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    expect(page.get_by_role("dialog")).to_contain_text("Bought 3 $RSNG")
    page.keyboard.press("Escape")
    expect(paper(page, 1)).to_be_focused()

    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator(".paper h3")).to_have_text([re.compile("^Reasoning"), re.compile("^Gossip")])


def test_the_front_page_becomes_what_is_watched(page):
    page.goto("/categories")
    page.get_by_role("button", name="(cs.LG)").click()
    page.goto("/words/MEM")
    page.get_by_role("button", name="Watch memory").click()
    page.get_by_role("link", name="Papers", exact=True).click()
    expect(page).to_have_url(re.compile(r"/\?watch=cs.LG,MEM$"))
    expect(page.locator(".paper")).to_have_count(4)
    page.get_by_role("link", name="Remove MEM").click()
    page.get_by_role("link", name="Papers", exact=True).click()
    expect(page).to_have_url(re.compile(r"/\?watch=cs.LG$"))


def test_lists_follow_an_account_and_two_browsers_do_not_undo_each_other(new_page):
    broker, phone = new_page(), new_page()
    sign_up(broker)
    broker.goto("/papers/cs.DC")
    phone.goto("/papers/cs.DC")
    paper(phone, 1).get_by_role("button", name="Save").click()
    with phone.expect_response(lambda reply: reply.url.endswith("/changes")):
        sign_up(phone, way="Sign in")
    paper(broker, 2).get_by_role("button", name="Save").click()
    expect(broker.get_by_role("button", name="Saved")).to_have_count(2)
    phone.get_by_role("button", name="Sign out").click()
    expect(phone.locator("#admission")).to_be_visible()
    phone.goto("/reading-list")
    expect(phone.get_by_text("Nothing saved yet")).to_be_visible()


def test_keywords_and_authors_are_marked_and_filter_and_the_switches_are_remembered(page):
    page.goto("/papers/cs.DC")
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Keywords and authors").click()
    page.locator("[name=keywords]").fill("scheduler, rumo*\r\n\nueue, c++ (\nreasoning-about memory")
    page.locator("[name=authors]").fill("godel; E. Noether")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    page.get_by_label("Only mine").check()
    page.get_by_label("Open all abstracts").check()
    page.reload()
    expect(page.locator(".paper:visible")).to_have_count(2)
    expect(paper(page, 3)).to_be_hidden()
    expect(paper(page, 1).get_by_text("12 pages")).to_be_visible()
    expect(page.locator(".matches")).to_have_count(2)
    assert set(highlighted(page)) == {
        "schedulers",
        "rumours",
        "reasoning about memory",
        "Kurt Gödel",
        "Emmy A. Noether",
    }


def follow(page, authors):
    page.get_by_label("Only mine").check()
    page.locator("[name=authors]").fill(authors)
    page.get_by_role("dialog").get_by_role("button", name="Save").click()


def test_only_mine_looks_through_the_whole_day_and_leaves_the_reading_list_alone(page, site):
    day = site.next_day
    wanted = [entry(day, id=f"2510.0000{n}", authors=["Yifan Zhang"]) for n in (1, 2)]
    site.settle(listing(day, 170) + wanted)
    page.goto("/papers/cs.DC")
    follow(page, "Zhang, Yifan\nAda Other, Bo Li")
    expect(page.locator(".day:visible p")).to_have_text([re.compile("^2 of 172 match")])
    assert page.evaluate("JSON.parse(localStorage.preferences).authors") == [
        "Yifan Zhang",
        "Ada Other",
        "Bo Li",
    ]
    page.reload()
    expect(page.locator(".paper:visible")).to_have_count(2)
    page.goto("/papers/cs.DC?day=2025-09-02")
    expect(page.locator("#unmatched")).to_contain_text("0 of 3 papers on Tuesday 2 September match")
    expect(page.locator("#unmatched")).to_be_visible()
    expect(page.locator(".day:visible")).to_have_count(0)
    page.goto("/reading-list?ids=2508.00001")
    expect(paper(page, 1)).to_be_visible()


def test_only_mine_stays_off_if_its_dialog_is_cancelled(page):
    page.goto("/papers/cs.DC")
    page.get_by_label("Only mine").check()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_label("Only mine")).not_to_be_checked()
    assert page.evaluate("localStorage['only-mine']") == "false"


def test_a_shared_list_can_be_adopted_and_reaches_another_browser(new_page):
    broker, phone = new_page(), new_page()
    sign_up(broker)
    sign_up(phone, way="Sign in")
    broker.goto("/words/MEM")
    broker.get_by_role("button", name="Watch memory").click()
    broker.goto("/?watch=cs.LG")
    expect(broker.locator("h1")).to_have_text("A watch list", use_inner_text=True)
    broker.get_by_role("button", name="Watch these").click()
    expect(broker).to_have_url(re.compile(r"/\?watch=MEM,cs.LG$"))
    expect(broker.locator("h1")).to_have_text("Your front page", use_inner_text=True)
    wait_until_sent(broker)
    phone.goto("/", wait_until="commit")
    expect(phone).to_have_url(re.compile(r"/\?watch=MEM,cs.LG$"))


def test_a_phone_shows_a_title_early_and_cuts_no_cross_listing_short(new_page):
    page = new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    page.goto("/papers/cs.DC")
    assert page.locator(".title").first.bounding_box()["y"] <= 340
    note, links = (paper(page, 3).get_by_text(text).first.bounding_box() for text in ("Cross-listed", "PDF"))
    assert note["x"] + note["width"] <= links["x"]
    expect(page.get_by_label("Only mine")).to_be_hidden()
    page.get_by_role("button", name="More").click()
    expect(page.get_by_label("Only mine")).to_be_visible()
    expect(page.get_by_role("button", name="Keys")).to_be_hidden()


def test_the_box_the_day_picker_the_board_and_the_chart(page, site):
    page.goto("/market")
    page.get_by_label("Filter words").fill("$me")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    page.get_by_label("Filter words").fill("LLM")
    expect(page.locator("tbody tr:visible .word")).to_have_text(["language models $LANG"])
    expect(page.locator("#board h2")).to_have_text("1 of 4 words")
    page.locator("h1").click()
    page.keyboard.press("/")
    page.keyboard.type("$rsng\n")
    first, last = (float(point["index"]) for point in site.get("/words/RSNG/history")["history"])
    expect(page.locator(".readout")).to_contain_text(f"Index {last:.2f}")
    page.wait_for_load_state()
    page.locator(".chart").press("ArrowLeft")
    expect(page.locator(".readout")).to_contain_text(f"Index {first:.2f}")
    page.get_by_label("Day", exact=True).fill("2025-09-01")
    expect(page.locator(".day h2")).to_have_text(["Monday 1 September"])
