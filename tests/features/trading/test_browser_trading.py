import re
from decimal import Decimal

from playwright.sync_api import expect

from tests.support.browser import (
    confirm,
    downloaded,
    me,
    open_ticket,
    orders,
    sign_up,
    start_signed_in,
    token_of,
)
from tests.support.firefox import READS_A_REQUEST
from tests.support.world import PASSWORD


def test_read_watch_sign_up_buy_portfolio_sell(page, site):
    page.goto("/")
    page.get_by_role("link", name="Distributed Computing").first.click()
    page.get_by_role("button", name="Watch Distributed Computing").click()
    word = page.locator("[data-id='2508.00003'] mark")
    word.click()
    ticket, place = page.get_by_role("dialog"), page.evaluate("scrollY")
    ticket.get_by_label("Shares").fill("10")
    ticket.get_by_label("Handle").fill("ada")
    ticket.get_by_label("Password").fill(PASSWORD)
    button = ticket.get_by_role("button", name="Sign up and buy 10 $RSNG")
    expect(button).to_be_enabled()
    shown = Decimal(ticket.locator("dd").last.inner_text().replace(",", ""))
    button.dblclick()
    expect(ticket).to_contain_text("You hold 10 shares")
    expect(ticket.locator("code")).to_have_text(re.compile(r"^\w{4}(-\w{4}){5}$"))
    assert orders(site) == [("buy", "filled")]
    assert Decimal(me(site)["cash"]) == 10_000 - shown
    assert page.evaluate("scrollY") == place > 0
    assert page.evaluate("document.cookie") == ""

    ticket.get_by_role("link", name="See your portfolio").click()
    page.get_by_role("button", name="Sell reasoning").click()
    confirm(ticket, "Sell 10 $RSNG")
    ticket.get_by_role("button", name="Done").click()
    expect(page.get_by_text("You hold nothing yet")).to_be_visible()
    expect(page.locator("#totals")).to_contain_text(f"{Decimal(me(site)['cash']):,}")
    assert site.get("/me/preferences", token_of(site))["watch"] == ["cs.DC"]


@READS_A_REQUEST
def test_a_double_click_on_a_slow_connection_places_one_order(page, site):
    start_signed_in(page, site)
    ticket, held = open_ticket(page), []
    page.route("**/orders", lambda route: held.append(route))
    with page.expect_request("**/orders"):
        ticket.get_by_role("button", name="Buy $RSNG for up to 500.00").dblclick()
    # Requests leave in order, so once this one is back, any second order is among those held.
    page.evaluate("() => fetch('/api/v1/status').then(() => {})")
    for route in held:
        route.fulfill(response=route.fetch())
    expect(ticket).to_contain_text("Bought 3 $RSNG")
    assert orders(site) == [("buy", "filled")]


def test_the_guard_refuses_a_price_that_has_moved_and_shows_the_new_one(page, site):
    start_signed_in(page, site)
    ticket = open_ticket(page)
    ticket.get_by_label("Price guard").select_option("This price only")
    expect(ticket.get_by_role("button", name="Buy $RSNG for up to 500.00")).to_be_enabled()
    before = ticket.locator("dd").last.inner_text()
    site.order(site.sign_up("bob"), "buy", 1)
    ticket.get_by_role("button", name="Buy $RSNG for up to 500.00").click()
    expect(ticket.get_by_role("alert")).to_contain_text("past your guard")
    assert orders(site) == []
    expect(ticket.locator("dd").last).not_to_have_text(before)
    confirm(ticket, "Buy $RSNG for up to 500.00")
    assert orders(site) == [("buy", "filled")]


def test_mistakes_are_named_and_lose_nothing(page, site):
    site.sign_up("bob")
    ticket = open_ticket(page)
    ticket.get_by_label("Shares").fill("2.5")
    expect(ticket.get_by_role("alert")).to_contain_text("whole numbers")
    ticket.get_by_label("Shares").fill("1,000")
    expect(ticket.get_by_role("alert")).to_have_text(
        re.compile(r"You can afford \d\d shares with your 10,000")
    )
    expect(ticket.get_by_role("button", name="Sign up and buy")).to_be_disabled()
    most = re.search(r"\d+", ticket.get_by_role("alert").inner_text())[0]
    ticket.get_by_label("Shares").fill(most)
    ticket.get_by_label("Handle").fill("b b")
    ticket.get_by_label("Password").fill(PASSWORD)
    ticket.get_by_role("button", name=f"Sign up and buy {most} $RSNG").click()
    expect(ticket.get_by_role("alert")).to_contain_text(re.compile("^For a handle, use [^`]+$"))
    ticket.get_by_label("Handle").fill("bob")
    ticket.get_by_role("button", name="Sign up and buy").click()
    expect(ticket.get_by_role("alert")).to_contain_text("bob is taken")
    ticket.get_by_label("Handle").fill("ada")
    confirm(ticket, "Sign up and buy")
    expect(ticket.locator("code")).to_be_visible()
    assert site.order(token_of(site), "buy", 1).refusal == (409, "insufficient_cash")


def test_selling_more_than_is_held_is_not_offered_and_enter_waits_for_the_cost(page, site):
    sign_up(page)
    site.order(token_of(site), "buy", 8)
    page.reload()
    page.get_by_role("button", name="Sell reasoning").click()
    ticket = page.get_by_role("dialog")
    ticket.get_by_label("Shares").fill("99")
    expect(ticket.get_by_role("alert")).to_have_text("You hold 8 shares.")
    expect(ticket.locator("form .primary")).to_be_disabled()
    held = []
    page.route("**/quotes", lambda route: held.append(route))
    with page.expect_request("**/quotes"):
        ticket.get_by_label("Shares").fill("5")
        page.keyboard.press("Enter")
    expect(ticket.locator("form .primary")).to_have_text("Getting the price…")
    page.unroute("**/quotes")
    expect(ticket).to_contain_text("press Enter again")
    assert len(orders(site)) == 1
    page.keyboard.press("Enter")
    expect(ticket).to_contain_text("Sold 5 $RSNG")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Sell reasoning")).to_be_focused()
    page.keyboard.press("Enter")
    confirm(ticket, "Sell 3 $RSNG")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="Positions")).to_be_focused()


def test_the_second_tap_of_two_does_not_land_on_the_receipt(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    sign_up(page)
    ticket = open_ticket(page)
    button = ticket.get_by_role("button", name="Buy $RSNG for up to 500.00")
    button.hover()
    box = button.bounding_box()
    point = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # However slow this machine is, the two clicks are 200 ms apart by the page's clock.
    page.evaluate("""() => {
        window.time = 0;
        const stamp = (event) => Object.defineProperty(event, "timeStamp", { value: time });
        for (const type of ["mousedown", "click"]) addEventListener(type, stamp, true);
        window.followed = [];
        addEventListener("click", (event) => {
            if (!event.target.closest("a") || event.defaultPrevented) return;
            event.preventDefault();
            followed.push(time);
        });
    }""")
    page.mouse.click(*point)
    expect(ticket).to_contain_text("You hold 3 shares")
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).text", point) == "See your portfolio"
    page.evaluate("time = 200")
    page.mouse.click(*point)
    page.evaluate("time = 2000")
    page.mouse.click(*point)
    assert page.evaluate("followed") == [2000]


def test_short_and_cover(page, site):
    start_signed_in(page, site)
    ticket = open_ticket(page)
    ticket.get_by_role("radio", name="Short").check()
    expect(ticket).to_contain_text("From your cash")
    shown = Decimal(ticket.locator("dd").last.inner_text())
    confirm(ticket, "Short $RSNG for up to 500.00")
    assert (me(site)["positions"][0]["shares"], Decimal(me(site)["cash"])) == (-3, 10_000 - shown)
    site.settle(reasoning=1)
    site.settle(reasoning=1)
    page.goto("/portfolio")
    worth = site.get("/me/history", token_of(site))["history"][-1]["worth"]
    expect(page.locator(".readout")).to_contain_text(f"Worth {Decimal(worth):,}")
    page.get_by_role("button", name="Cover reasoning").click()
    expect(ticket.get_by_role("radio")).to_have_count(2)
    expect(ticket).to_contain_text("Back to your cash")
    cash = Decimal(me(site)["cash"]) + Decimal(ticket.locator("dd").last.inner_text().replace(",", ""))
    confirm(ticket, "Cover 3 $RSNG")
    assert (me(site)["positions"], Decimal(me(site)["cash"])) == ([], cash)


def test_an_order_while_closed_is_queued_and_can_be_cancelled(page, site):
    sign_up(page)
    expect(page.locator(".hours")).to_contain_text(re.compile("open until Wed,? 0?9:00"), use_inner_text=True)
    site.close()
    ticket = open_ticket(page)
    expect(page.locator(".hours")).to_contain_text("Market closed", use_inner_text=True)
    confirm(ticket, "Queue: Buy $RSNG for up to 500.00")
    page.goto("/portfolio")
    expect(page.locator("#totals")).to_contain_text("Held for orders")
    page.get_by_role("button", name="Cancel: Buy $RSNG for up to 500.00").click()
    expect(page.locator("#orders")).to_contain_text("Cancelled")
    assert (orders(site), me(site)["cash"]) == ([("buy", "cancelled")], "10000.00")


def test_an_open_portfolio_shows_what_became_of_a_queued_order(page, site):
    sign_up(page)
    site.order(token_of(site), "buy", 8)
    site.close()
    page.reload()
    ticket = page.get_by_role("dialog")
    page.get_by_role("button", name="Sell reasoning").click()
    confirm(ticket, "Queue: Sell 8 $RSNG")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Sell reasoning").click()
    expect(ticket.get_by_role("alert")).to_contain_text("8 already in queued orders")
    expect(ticket.get_by_label("Price guard")).to_have_value("5")
    site.settle(reasoning=0)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#orders")).to_contain_text("reopened past your guard")


def test_keys_password_csv_recovery_and_deletion(page, site):
    sign_up(page)
    code = page.locator("#new-code code").inner_text()
    page.get_by_label("The new key’s name").fill("<b>bot</b>")
    page.get_by_label("See your portfolio, and trade").check()
    page.get_by_role("button", name="Make a key").click()
    expect(page.locator("#api-keys")).to_contain_text("<b>bot</b>")
    key = page.locator("#new-token code").inner_text()
    expect(page.locator("#api-keys")).to_contain_text("read, trade")
    assert site.order(key, "buy", 2).status == 201
    assert ",RSNG,buy,2," in downloaded(page.get_by_role("link", name="Trades as CSV"))
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator("#api-keys li")).to_have_count(0)
    assert site.api("GET", "/me", token=key).status == 401

    page.locator("summary", has_text="Change password").click()
    page.get_by_label("Current password").fill(PASSWORD)
    page.locator("#change-password").get_by_label("New password").fill("a second password")
    page.get_by_role("button", name="Change password").click()
    expect(page.locator("#toast")).to_contain_text("Password changed")
    assert token_of(site, password="a second password")

    page.get_by_role("button", name="Sign out").click()
    form = page.locator("#admission")
    form.get_by_role("radio", name="Recover").check()
    form.get_by_label("Handle").fill("ada")
    form.get_by_label("Recovery code").fill(code)
    form.get_by_label("New password").fill(PASSWORD)
    form.get_by_role("button").click()
    expect(page.locator("#positions")).to_contain_text("reasoning")
    expect(page.locator("#toast")).to_contain_text("replaces the old one")
    again = {"handle": "ada", "recovery_code": code, "password": PASSWORD}
    assert site.api("POST", "/recoveries", again).status == 401

    page.locator("summary", has_text="Delete account").click()
    page.get_by_label("Your password, to confirm").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").click()
    expect(form).to_be_in_viewport()
    expect(page.locator("h1")).to_be_focused()
    assert token_of(site) is None
