import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from blogagent.schemas.site import SiteUpdate
from blogagent.services.readers import subscribers
from blogagent.services.site.settings import update_site
from tests.browser.steps import press
from tests.support.mail import text_of


def test_a_reader_signs_up_confirms_and_leaves_on_pages_that_run_no_script(smtp, visitor, blog):
    page = visitor()
    page.set_viewport_size({"width": 320, "height": 800})
    page.goto("/")
    blog.write(update_site, blog.owner, SiteUpdate(address=page.url, subscribing=True))

    def sees(heading):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        assert not page.locator("script").count()
        assert not [v["id"] for v in Axe().run(page).response["violations"] if v["impact"] != "minor"]
        assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")

    page.reload()
    sees("Get new posts by e-mail")
    page.get_by_label("Your e-mail address").fill(f"{'long' * 15}@example.com")
    press(page, "Subscribe")
    sees("Check your inbox")
    page.goto(re.search(r"http\S+", text_of(smtp.wait_for()[0]))[0])
    press(page, "Confirm")
    sees("You are subscribed")
    page.goto(blog.read(subscribers.recipients, [1])[0].leaving_url)
    sees("Unsubscribe")
    press(page, "Unsubscribe")
    expect(page.get_by_role("heading", level=1)).to_have_text("You are unsubscribed")


def test_an_admin_imports_a_plain_list_as_subscribers(page):
    page.goto("/admin/import")
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"ann@example.com"}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("#report")).to_contain_text("Would import 1 person")
    page.get_by_label("Take a list as newsletter subscribers").check()
    expect(page.locator("#report")).to_contain_text("Would import 1 subscriber")
    press(page, "Import it")
    page.get_by_role("link", name="Go to the subscribers").click()
    expect(page.locator(".list .title")).to_have_text("ann@example.com")
