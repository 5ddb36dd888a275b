from playwright.sync_api import expect

from tests.support.browser import sign_up, token_of


def test_the_morning_after_on_the_front_page_and_in_the_portfolio(page, site):
    sign_up(page)
    expect(page.locator("#news")).to_be_hidden()
    token = token_of(site)
    site.order(token, "buy", 10)
    site.order(token, "sell", 4)
    site.order(token, "short", 10, "MEM")
    site.settle(reasoning=8, memory=4)
    page.goto("/")
    page.get_by_role("link", name="last night. Your short in $MEM is near its end.").click()
    expect(page.locator("#news h2")).to_contain_text("last night.")
    expect(page.locator("#positions .near-end")).to_contain_text("Collateral")
    expect(page.locator("#profit tbody small")).to_have_text(["10 short", "6 held", "4 sold"])
    profit = page.locator("#totals dd").nth(1).inner_text()
    expect(page.locator("#profit .sum td").last).to_have_text(profit)
    page.get_by_role("link", name="eight papers").click()
    expect(page.locator("#last-night")).to_contain_text("last night.")
    expect(page.locator("mark[data-ticker=RSNG]").first).to_be_visible()
