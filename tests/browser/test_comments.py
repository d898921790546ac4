from playwright.sync_api import expect

from tests.browser.steps import press
from tests.support.comments import statuses


def test_from_turning_comments_on_to_a_reply_that_readers_see(page, visitor, blog):
    blog.post("Tides", status="published")
    page.goto("/admin/comments")
    press(page, "Turn on")
    expect(page.get_by_role("button", name="Turn off")).to_be_visible()
    reader = visitor()
    for name in ("Ann", "Bob", "Cy"):
        reader.goto("/posts/tides")
        reader.get_by_label("Your comment").fill(f"From {name}")
        reader.get_by_label("Name").fill(name)
        press(reader, "Send")
        expect(reader.get_by_role("heading", name="Thank you")).to_be_visible()

    page.reload()
    press(page, "Reply: comment 1")
    page.get_by_role("textbox", name="Your reply").fill("Welcome")
    page.get_by_role("button", name="Approve and reply").dblclick()
    expect(page.locator(".comments > li")).to_have_count(2)
    page.get_by_label("All on this page").check()
    page.get_by_label("What to do").select_option("Mark as spam")
    press(page, "Apply")
    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    assert statuses(blog) == {1: "approved", 2: "spam", 3: "spam", 4: "approved"}
    reader.get_by_role("link", name="Back to Tides").click()
    expect(reader.locator(".said")).to_have_text(["From Ann", "Welcome"])
