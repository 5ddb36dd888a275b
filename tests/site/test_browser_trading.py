import re
from decimal import Decimal

from playwright.sync_api import expect

from tests.support.browser import sign_up
from tests.support.world import PASSWORD


def open_ticket(page, word="Reasoning"):
    page.goto("/papers/cs.DC")
    page.locator("mark", has_text=word).first.click()
    return page.get_by_role("dialog")


def confirm(ticket, name):
    ticket.get_by_role("button", name=name).click()
    expect(ticket.get_by_role("button", name="Done")).to_be_visible()


def token_of(site, handle="ada", password=PASSWORD):
    return site.api("POST", "/sessions", {"handle": handle, "password": password}).json.get("token")


def me(site):
    return site.get("/me", token_of(site))


def orders(site):
    return [(one["side"], one["status"]) for one in site.get("/orders", token_of(site))["orders"]]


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


def test_a_double_click_on_a_slow_connection_places_one_order(page, site):
    sign_up(page)
    ticket, held = open_ticket(page), []
    page.route("**/orders", lambda route: held.append(route))
    with page.expect_request("**/orders"):
        ticket.get_by_role("button", name="Buy 3 $RSNG").dblclick()
    # Requests leave in order, so once this one is back, any second order is among those held.
    page.evaluate("() => fetch('/api/v1/status').then(() => {})")
    for route in held:
        route.fulfill(response=route.fetch())
    expect(ticket).to_contain_text("Bought 3 $RSNG")
    assert orders(site) == [("buy", "filled")]


def test_a_retry_after_a_lost_reply_places_one_order(page, site):
    sign_up(page)
    ticket = open_ticket(page)
    page.route("**/orders", lambda route: (route.fetch(), route.abort()), times=1)
    ticket.get_by_role("button", name="Buy 3 $RSNG").click()
    expect(ticket.get_by_role("alert")).to_contain_text("Trying again is safe")
    assert orders(site) == [("buy", "filled")]
    confirm(ticket, "Try again")
    assert orders(site) == [("buy", "filled")]


def test_the_guard_refuses_a_price_that_has_moved_and_shows_the_new_one(page, site):
    sign_up(page)
    ticket = open_ticket(page)
    ticket.get_by_label("Price guard").select_option("This price only")
    before = ticket.locator("dd").last.inner_text()
    site.order(site.sign_up("bob"), "buy", 1)
    ticket.get_by_role("button", name="Buy 3 $RSNG").click()
    expect(ticket.get_by_role("alert")).to_contain_text("past your guard")
    assert orders(site) == []
    assert ticket.locator("dd").last.inner_text() != before
    confirm(ticket, "Buy 3 $RSNG")
    assert orders(site) == [("buy", "filled")]


def test_mistakes_are_named_and_lose_nothing(page, site):
    site.sign_up("bob")
    ticket = open_ticket(page)
    ticket.get_by_label("Shares").fill("2.5")
    expect(ticket.get_by_role("alert")).to_contain_text("whole numbers")
    ticket.get_by_label("Shares").fill("1,000")
    ticket.get_by_label("Handle").fill("bob")
    ticket.get_by_label("Password").fill(PASSWORD)
    ticket.get_by_role("button", name="Sign up and buy 1,000 $RSNG").click()
    expect(ticket.get_by_role("alert")).to_contain_text("bob is taken")
    ticket.get_by_label("Handle").fill("ada")
    ticket.get_by_role("button", name="Sign up and buy").click()
    expect(ticket.get_by_role("alert")).to_contain_text("you have 10000.00 free")
    ticket.get_by_role("button", name="All", exact=True).click()
    confirm(ticket, re.compile(r"^Buy \d\d \$RSNG"))
    expect(ticket.locator("code")).to_be_visible()


def test_short_and_cover(page, site):
    sign_up(page)
    ticket = open_ticket(page)
    ticket.get_by_role("radio", name="Short").check()
    expect(ticket).to_contain_text("From your cash")
    shown = Decimal(ticket.locator("dd").last.inner_text())
    confirm(ticket, "Short 3 $RSNG")
    assert (me(site)["positions"][0]["shares"], Decimal(me(site)["cash"])) == (-3, 10_000 - shown)
    site.settle(reasoning=1)
    site.settle(reasoning=1)
    page.goto("/portfolio")
    worth = site.get("/me/history", token_of(site))["history"][-1]["worth"]
    expect(page.locator(".readout")).to_contain_text(f"Worth {Decimal(worth):,}")
    page.get_by_role("button", name="Cover reasoning").click()
    expect(ticket.get_by_role("radio")).to_have_count(2)
    confirm(ticket, "Cover 3 $RSNG")
    assert me(site)["positions"] == []


def test_an_order_while_closed_is_queued_and_can_be_cancelled(page, site):
    sign_up(page)
    expect(page.locator(".hours")).to_contain_text(re.compile("open until Wed,? 0?9:00"), use_inner_text=True)
    site.close()
    ticket = open_ticket(page)
    expect(page.locator(".hours")).to_contain_text("Market closed", use_inner_text=True)
    confirm(ticket, "Queue: Buy 3 $RSNG")
    page.goto("/portfolio")
    expect(page.locator("#totals")).to_contain_text("Held for orders")
    page.get_by_role("button", name="Cancel: Buy 3 $RSNG").click()
    expect(page.locator("#orders")).to_contain_text("Cancelled")
    assert (orders(site), me(site)["cash"]) == ([("buy", "cancelled")], "10000.00")


def test_keys_password_csv_recovery_and_deletion(page, site):
    sign_up(page)
    code = page.locator("#new-code code").inner_text()
    page.get_by_label("The new key’s name").fill("<b>bot</b>")
    page.get_by_role("button", name="Make a key").click()
    expect(page.locator("#api-keys")).to_contain_text("<b>bot</b>")
    key = page.locator("#new-token code").inner_text()
    assert site.order(key, "buy", 2).status == 201
    with page.expect_download() as download:
        page.get_by_role("link", name="Trades as CSV").click()
    assert ",RSNG,buy,2," in download.value.path().read_text()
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

    page.locator("summary", has_text="Delete account").click()
    page.get_by_label("Your password, to confirm").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").click()
    expect(form).to_be_visible()
    assert token_of(site) is None


def test_a_sign_in_that_has_ended_asks_for_another(page):
    sign_up(page)
    page.context.clear_cookies()
    ticket = open_ticket(page)
    ticket.get_by_role("button", name="Sign in instead").click()
    ticket.get_by_label("Handle").fill("ada")
    ticket.get_by_label("Password").fill(PASSWORD)
    confirm(ticket, "Sign in and buy 3 $RSNG")
