from lxml import html
from playwright.sync_api import expect

from tests.support.browser import SHIFT, serious_findings
from tests.support.world import entry

TITLE = "A title as long as most are: towards the robust evaluation of very large things, part"
IN_VIEW = "titles => titles.filter((title) => title.getBoundingClientRect().bottom <= innerHeight).length"


def test_a_word_is_marked_once_in_an_abstract_and_its_chip_counts_every_use(site):
    for target in ("/papers/cs.DC", "/abs/2508.00001", "/search?q=queues"):
        paper = html.fromstring(site.request("GET", target).text).xpath("//article")[0]
        assert paper.xpath(".//mark[@data-ticker]/text()") == ["Reasoning", "memory"]
        assert "Reasoning is hard, and reasoning about memory" in paper.text_content()
        assert paper.xpath(".//a[@class='chip']/text()") == ["$RSNG ×2", "$MEM ×1"]


def test_titles_only_and_no_highlights_are_remembered_and_many_authors_fold(new_page, site):
    crowd = entry(
        site.next_day, id="2508.00340", abstract="On memory.", authors=[f"Ann No{n}" for n in range(340)]
    )
    site.settle([crowd, *(entry(site.next_day, title=f"{TITLE} {n}") for n in range(20))])
    page = new_page(viewport={"width": 1280, "height": 680})
    page.goto("/papers/cs.DC")
    expect(page.get_by_role("button", name="Light or dark")).to_be_in_viewport()
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_label("Highlights").uncheck()
    page.get_by_label("Titles only").check()
    page.reload()
    expect(page.locator(".abstract:visible")).to_have_count(0)
    assert page.locator(".title").evaluate_all(IN_VIEW) >= 12
    assert page.evaluate(SHIFT) < 0.001
    assert serious_findings(page) == []
    for key in "jo":
        page.keyboard.press(key)
    expect(page.locator(".abstract:visible")).to_have_text("On memory.")
    expect(page.locator(".abstract mark").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.keyboard.press("v")
    expect(page.locator(".abstract").nth(1)).to_be_visible()

    page.goto("/abs/2508.00340")
    expect(page.locator(".authors a:visible")).to_have_count(12)
    page.get_by_text("All 340 authors").click()
    expect(page.locator(".authors a:visible")).to_have_count(340)
