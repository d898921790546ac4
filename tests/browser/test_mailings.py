from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import press, working
from tests.support.mail import make_ready, reader
from tests.support.scripted import call


def assert_usable(page):
    found = Axe().run(page, options={"iframes": False}).response["violations"]
    assert not [each["id"] for each in found if each["impact"] in ("serious", "critical")]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_post_is_previewed_sent_and_followed(smtp, page, blog, tell):
    make_ready(blog)
    smtp.replies[reader(1)] = ["550 5.1.1 No such user"]
    blog.post("Harvest <b>", content="The plums are in.", status="published")
    page.set_viewport_size({"width": 320, "height": 800})
    page.goto("/admin")
    answer = tell(page, "Send it", call("send_post", post="1"), "It waits.")
    expect(answer.frame_locator("iframe").get_by_role("heading")).to_have_text("Harvest <b>")

    page.goto("/admin/posts/1")
    press(page, "Details")
    press(page, "Send to subscribers…")
    expect(page.locator(".change")).to_contain_text("to 3 subscribers")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("The plums are in.")
    assert_usable(page)
    working(page.get_by_role("button", name="Approve")).dblclick()
    expect(page.get_by_role("main")).to_contain_text("Sent to 2 subscribers; 1 bounced.")
    expect(page.get_by_role("main")).to_contain_text(reader(1))
    assert_usable(page)
    for path, shown in (("mailings", "Harvest <b>"), ("mail", "Send me a test")):
        page.goto(f"/admin/{path}")
        expect(page.get_by_role("main")).to_contain_text(shown)
        assert_usable(page)
    assert smtp.recipients == [reader(0), reader(2)]
