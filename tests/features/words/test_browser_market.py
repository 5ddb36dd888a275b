"""The board, charts and tables: their figures, and their use on a phone."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from peer_revenue.market.word import Word
from peer_revenue.papers.stocks import PapersOnly, find_stock, recent_history, with_opening
from peer_revenue.pipeline.by_hand import add_word
from peer_revenue.web.formats import percent
from tests.support.browser import sign_up
from tests.support.world import listing

PHONE = {"width": 360, "height": 640}
# For each cell with a heading: whether it is in view, and under that heading.
CELLS = """(table) => [...table.tHead.rows[0].cells].filter((cell) => cell.textContent).slice(1).map((heading) => {
    const above = heading.getBoundingClientRect();
    const below = table.tBodies[0].rows[0].cells[heading.cellIndex].getBoundingClientRect();
    return below.width > 0 && below.right <= innerWidth && Math.abs(above.right - below.right) < 1;
})"""


def set_text_size(page, pixels):
    """As the browser's settings do."""
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})


def test_an_opening_step_is_marked_on_the_chart_and_is_in_no_change(page, site):
    stock = find_stock(site.store, "MEM")
    stock.papers_only = PapersOnly(quote=stock.quote, recent=stock.recent)
    stock.quote = stock.quote.model_copy(update={"used": 2 * stock.quote.used})
    points = with_opening(recent_history(site.store, "MEM", 2), stock.quote)
    points[-1].revision, stock.recent = points[0].revision, [points[-1].index]
    site.store.write([stock.put(), *(point.put() for point in points)])
    page.goto("/words/MEM")
    # At a half-life of 80, its papers gave 80.00 and then 59.91, and it opened at twice that.
    expect(page.locator(".stats")).to_contain_text(re.compile(r"119\.83.*−25\.1%.*−25\.1%", re.DOTALL))
    expect(page.locator("figcaption")).to_contain_text("Its papers gave 59.91, and it opened at an estimate")
    expect(page.locator(".chart text.step")).to_have_text("$MEM added")
    site.settle(memory=2)
    page.goto("/market")
    index = [float(point["index"]) for point in site.get("/words/MEM/history")["history"]]
    move, row = percent(index[-1] / index[-2] - 1), page.locator(".board [data-quote=MEM]")
    expect(row).to_contain_text(move)
    row.get_by_role("button").click()
    expect(page.locator("#ticket")).to_contain_text(f"{move} last listing")


def test_a_rise_from_zero_ranks_first_and_the_lists_say_whom_they_leave_out(page, site):
    site.settle(reasoning=20, prompt=1)
    page.goto("/market")
    gains = page.locator(".movers section").first
    expect(gains.get_by_role("heading")).to_have_text("Biggest gains over 20 listings")
    expect(gains.get_by_role("listitem").first).to_contain_text(re.compile("prompt.*from 0"))
    expect(gains).to_contain_text("an index of 3 or more")
    gains.get_by_role("link", name="See all gains").click()
    expect(page.locator(".board tbody tr").first).to_have_attribute("data-quote", "PRMT")


def test_the_filter_outlasts_sorting_back_and_a_reload_and_takes_any_apostrophe(page, site):
    add_word(
        site.store,
        site.runtime.files,
        Word(ticker="ALZ", name="Alzheimer’s", forms=("Alzheimer’s",), field="biology"),
    )
    box, rows = page.get_by_label("Filter words"), page.locator(".board tbody tr:visible")

    def shows(text, ticker):
        expect(box).to_have_value(text)
        expect(rows).to_have_count(1)
        expect(rows).to_have_attribute("data-quote", ticker)

    page.goto("/market")
    box.fill("Alzheimer's")
    page.get_by_role("link", name="Index", exact=True).click()
    page.wait_for_url(re.compile("sort=-index"))
    shows("Alzheimer's", "ALZ")
    box.fill("memory")
    page.reload()
    shows("memory", "MEM")
    page.go_back()
    shows("Alzheimer's", "ALZ")
    page.get_by_role("link", name="Biology").click()
    page.wait_for_url(re.compile("field=biology"))
    shows("Alzheimer's", "ALZ")


def test_paging_a_words_papers_lands_on_the_papers(new_page, site):
    site.settle(listing(site.next_day, 120, memory=110))
    page = new_page(viewport=PHONE)
    page.goto("/words/MEM")
    for link in (page.locator("a[rel=next]"), page.get_by_role("link", name="Day before").first):
        left = page.url
        link.click()
        page.wait_for_url(lambda url, left=left: url != left)
        expect(page.locator(".paper").first).to_be_in_viewport()
        expect(page.locator(".chart .curve-plot")).not_to_be_in_viewport()


def test_a_stray_parameter_keeps_the_readers_own_front_page(page):
    page.goto("/papers/cs.LG")
    page.get_by_role("button", name=re.compile("^Watch")).click()
    page.goto("/?utm_source=x", wait_until="commit")
    page.wait_for_url(re.compile("watch=cs.LG"))
    expect(page.locator(".paper")).to_have_count(1)


def test_a_page_says_when_it_cannot_apply_a_filter(page):
    notice = page.get_by_text("which this page cannot apply")
    page.goto("/compare?words=MEM&category=<b>cs.DC")
    expect(notice).to_contain_text("category=<b>cs.DC")
    page.goto("/market?sort=name&utm_source=x")
    expect(notice).to_have_count(0)


@pytest.mark.parametrize("text_size", [16, 32])
def test_a_phone_shows_every_column_and_link_without_scrolling_sideways(new_page, site, text_size):
    page = new_page(viewport=PHONE)
    set_text_size(page, text_size)
    assert site.order(site.sign_up(), "buy", 3).status == 201
    sign_up(page, way="Sign in")
    for target, tables in [
        ("/portfolio", ["#positions", "#orders"]),
        ("/compare?words=MEM,RSNG", [".figures"]),
        ("/market", [".board"]),
        *(
            (target, [])
            for target in ("/?watch=cs.DC", "/words/MEM", "/abs/2508.00001", "/leaderboard", "/categories")
        ),
    ]:
        page.goto(target)
        for table in map(page.locator, tables):
            expect(table).to_be_visible()
            assert set(table.evaluate(CELLS)) == {True}, target
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], target
    links = [link.bounding_box() for link in page.locator(".bar nav a").all()]
    assert len(links) == 5
    for first, second in pairwise(links):
        assert second["y"] > first["y"] or second["x"] - first["x"] - first["width"] >= text_size / 2


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_the_boards_headings_stay_in_view_under_the_bar(new_page, width):
    page = new_page(viewport={"width": width, "height": 200})
    page.goto("/market")
    page.locator(".board tbody tr").nth(1).evaluate("(row) => scrollBy(0, row.getBoundingClientRect().top)")
    hours, headings = page.locator(".hours").bounding_box(), page.locator(".board thead").bounding_box()
    assert hours["y"] == pytest.approx(0, abs=1)
    assert headings["y"] == pytest.approx(hours["y"] + hours["height"], abs=1)
    expect(page.get_by_role("link", name="Hype", exact=True)).to_be_in_viewport()


def test_a_finger_dragged_over_a_chart_reads_it(new_page):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    page.goto("/words/MEM")
    page.locator(".chart .curve-plot").scroll_into_view_if_needed()
    area, touch = page.locator(".chart .curve-plot > svg").bounding_box(), page.context.new_cdp_session(page)
    for kind, along, day in [
        ("touchStart", 0.9, 2),
        ("touchMove", 0.4, 1),
        ("touchMove", 0.1, 1),
        ("touchMove", 0.8, 2),
    ]:
        point = {"x": area["x"] + along * area["width"], "y": area["y"] + 20}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        expect(page.locator(".readout")).to_contain_text(f"{day} Sep")


@pytest.mark.parametrize(("scheme", "accent"), [("light", [23, 86, 114]), ("dark", [140, 195, 220])])
def test_the_index_line_is_drawn_at_full_strength(new_page, scheme, accent):
    page = new_page(color_scheme=scheme)
    page.goto("/words/MEM")
    line = page.locator(".chart .line-0 path:not([class])")
    expect(line).to_be_visible()
    expect(line).to_have_css("stroke", f"rgb{tuple(accent)}")
