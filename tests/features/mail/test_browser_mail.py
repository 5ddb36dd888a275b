"""A newcomer's way from an invitation to the mail and out again, on a phone."""

import json
from datetime import timedelta

from playwright.sync_api import expect

from peer_revenue.accounts.links import create_invitation
from tests.support.browser import downloaded, serious_findings
from tests.support.mail import MailServer, first_link, text_of
from tests.support.world import PASSWORD


def test_an_invited_reader_subscribes_confirms_downloads_and_unsubscribes(new_page, site):
    site.set(offers_mail=True, invite_only=True)
    page = new_page(viewport={"width": 360, "height": 800}, color_scheme="dark")

    def sign_up(target):
        page.goto(target)
        form = page.locator("#admission")
        form.get_by_label("Handle").fill("ada")
        form.get_by_label("Password").fill(PASSWORD)
        form.get_by_role("button").click()

    def check_the_page():
        assert serious_findings(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    sign_up("/portfolio")
    expect(page.locator("#admission")).to_contain_text("Sign-up here is by invitation")
    sign_up(f"/portfolio#invite={create_invitation(site.store, site.now, site.now + timedelta(days=1))}")
    page.get_by_role("link", name="The morning mail").click()
    page.get_by_label("Your e-mail address").fill("Ada <ada@example.org>")
    page.get_by_label("On Fridays").check()
    page.get_by_role("button", name="Send me the mail").click()
    expect(page.locator("#mail-state")).to_contain_text("on its way to ada@example.org")
    expect(page.get_by_text("You follow nothing yet")).to_be_visible()
    check_the_page()

    with MailServer() as server:
        server.mailer().run(site.runtime)
    elsewhere = new_page(java_script_enabled=False)
    elsewhere.goto(first_link(text_of(*server.take())))
    elsewhere.get_by_role("button", name="Confirm my address").click()
    expect(elsewhere.get_by_role("heading", level=1)).to_have_text("Your address is confirmed")

    page.get_by_role("link", name="what is kept").click()
    everything = downloaded(page.get_by_role("button", name="Download everything"))
    assert json.loads(everything)["personal/digest"]["state"] == "on"
    check_the_page()

    page.goto("/mail")
    expect(page.locator("#mail-state")).to_have_text("The mail goes to ada@example.org on Fridays.")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#mail-state")).to_have_text("You get no mail.")
