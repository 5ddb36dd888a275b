from datetime import date

from playwright.sync_api import expect

from peer_revenue.arxiv.description import Metadata
from peer_revenue.papers.calendar import read_calendar
from peer_revenue.papers.catalogue import store_metadata
from peer_revenue.papers.requests import close_requests
from tests.support.browser import start_signed_in


def test_a_signed_in_reader_has_an_absent_paper_fetched(page, site):
    calendar = read_calendar(site.store)
    site.store.write([calendar.model_copy(update={"population": "arxiv"}).put()])
    site.set(offline=False)
    fetch, said = page.get_by_role("button", name="Fetch it from arXiv"), page.locator("#fetching")
    page.goto("/abs/1706.03762")
    expect(page.get_by_text("you can have it fetched")).to_be_visible()
    expect(fetch).to_be_hidden()
    start_signed_in(page, site)
    page.goto("/abs/1706.03762")
    fetch.click()
    expect(said).to_contain_text("Asking arXiv")
    close_requests(site.store, ["1706.03762"], [], site.now)
    expect(said).to_contain_text("arXiv has no paper 1706.03762")
    fetch.click()
    expect(said).to_contain_text("Asking arXiv")
    fields = {"title": "On attention", "abstract": "Old.", "authors": ["Ada Nemo"], "categories": ["cs.CL"]}
    store_metadata(site.store, [Metadata(id="1706.03762", as_of=date(2017, 6, 13), **fields)])
    expect(page.get_by_role("heading", name="On attention")).to_be_visible()
