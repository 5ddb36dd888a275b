from playwright.sync_api import expect

from tests.support.browser import confirm, lose_reply, open_ticket, serious_findings, start_signed_in


def test_a_trade_leads_to_one_call_though_its_reply_is_lost(page, site):
    start_signed_in(page, site)
    ticket, form = open_ticket(page), page.locator("#call")
    offer = ticket.get_by_role("button", name="Say in public: $RSNG will fall")
    ticket.get_by_role("radio", name="Short").check()
    expect(ticket.locator(".bill")).to_contain_text("Your stake, locked until you cover")
    stake, fee, total = map(float, ticket.locator(".bill dd").all_inner_texts())
    assert round(stake + fee, 2) == total
    expect(offer).to_be_hidden()
    confirm(ticket, "Short $RSNG for up to 500.00")
    offer.click()
    form.get_by_label("Why?").fill("It has <b>peaked</b>.")
    form.get_by_label("A paper").fill("nonsense")
    form.get_by_role("button", name="Publish").click()
    expect(form.get_by_role("alert")).to_contain_text("An arXiv id looks like")
    assert (site.get("/calls")["calls"], serious_findings(page)) == ([], [])

    form.get_by_label("A paper").fill("2508.00001")
    page.route("**/v1/calls", lose_reply, times=1)
    form.get_by_role("button", name="Publish").press("Enter")
    expect(form.get_by_role("alert")).to_contain_text("did not answer")
    form.get_by_role("button", name="Publish").press("Enter")
    form.get_by_role("link", name="See its page").click()
    expect(page.locator("blockquote")).to_have_text("It has <b>peaked</b>.")
    assert (len(site.get("/calls")["calls"]), serious_findings(page)) == (1, [])
