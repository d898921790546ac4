import re
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import body, edit, hold_back, press, ready, save

# Playwright cannot drag from the desktop or fill the clipboard with a file, so the event is made in the page.
HAND_OVER = """(target, [how, bytes, type]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "picture", { type }));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  target.focus();
  target.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


def png():
    Image.new("RGB", (40, 30), "teal").save(picture := BytesIO(), "PNG")
    return picture.getvalue()


def test_a_post_is_written_by_keyboard_previewed_scheduled_and_published(page):
    edit(page)
    page.keyboard.type("Geese\nThey ")
    page.keyboard.press("Control+b")
    page.keyboard.type("honk")
    expect(page.locator("#preview strong")).to_have_text("honk")
    page.keyboard.press("Control+s")
    page.wait_for_url("**/admin/posts/1")
    expect(page.locator("#bar .badge")).to_have_text("Draft")
    press(page, "Details")
    page.get_by_label("Tags").fill("birds, cold,, wet days")
    page.get_by_label("Date").fill("2100-01-01T09:00")
    save(page, "Schedule")
    assert page.request.get("/posts/geese").status == 404
    save(page, "Publish now")
    page.get_by_role("link", name="View", exact=True).click()
    expect(page.get_by_role("link", name="cold, wet days").first).to_be_visible()


def test_a_refused_or_unsent_save_keeps_the_typing(page, blog):
    blog.post("Taken")
    edit(page)
    page.keyboard.type("Mine\nMy words.")
    press(page, "Details")
    page.get_by_label("Slug").fill("taken")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("already in use")
    page.context.set_offline(True)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(body(page)).to_have_value("My words.")


def test_only_what_was_edited_is_saved_and_undo_shows_in_the_fields(page, blog):
    post = blog.post(content="\r\nOne.\r\nTwo.", tags=["a, b"], status="published")
    edit(page, 1)
    expect(page.locator("#state")).to_have_text("Saved")
    page.get_by_label("Title").fill("Renamed")
    save(page, "Update")
    assert blog.get(post).model_dump(exclude={"title", "version", "updated_at"}).items() <= dict(post).items()
    press(page, "Undo")
    expect(page.get_by_label("Title")).to_have_value("Hello")


def test_images_come_by_paste_drop_and_button_with_their_alt_text(page, blog):
    def describe(words):
        page.get_by_label("Alt text").fill(words)
        page.keyboard.press("Enter")

    post = blog.post(content="Above.Below.")
    edit(page, 1)
    body(page).evaluate("field => field.setSelectionRange(6, 6)")
    body(page).evaluate(HAND_OVER, ["paste", list(png()), "image/png"])
    describe("A [teal] square")
    expect(page.locator("#preview").get_by_alt_text("A [teal] square")).to_have_js_property(
        "naturalWidth", 40
    )
    expect(body(page)).to_have_value(re.compile(r"^Above\.\n\n!\[.*\)\n\nBelow\.$"))
    with page.expect_file_chooser() as chooser:
        press(page, "Add an image")
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": png()})
    describe("Again")
    expect(page.locator("#preview img")).to_have_count(2)
    press(page, "Details")
    page.locator("#cover").evaluate(HAND_OVER, ["drop", list(png()), "image/png"])
    page.get_by_label("Cover description").fill("The cover")
    save(page)
    assert blog.get(post).cover.startswith("/images/") and blog.get(post).cover_alt == "The cover"
    body(page).evaluate(
        HAND_OVER, ["drop", list(b"<svg xmlns='http://www.w3.org/2000/svg'/>"), "image/svg+xml"]
    )
    expect(page.get_by_role("alert")).to_contain_text("SVG")


def test_typing_during_an_upload_stays_in_the_text(page, blog):
    blog.post(content="Above.")
    let_go = hold_back(edit(page, 1), "**/admin/images?*")
    body(page).press("End")
    body(page).evaluate(HAND_OVER, ["paste", list(png()), "image/png"])
    page.keyboard.type("Still ")
    expect(page.locator("#toast")).to_contain_text("Uploading")
    let_go()
    expect(page.get_by_label("Alt text")).to_be_visible()
    page.keyboard.type("typing.")
    expect(body(page)).to_have_value(re.compile(r"^Above\.\n\n!\[\]\(.*\)\n\nStill typing\.$"))


def test_undo_after_publish_takes_back_only_the_publishing(page):
    edit(page).keyboard.type("Geese\nThey honk.")
    save(page, "Publish")
    press(page, "Undo")
    expect(page.locator("#bar .badge")).to_have_text("Draft")
    expect(body(page)).to_have_value("They honk.")
    expect(page.locator("#state")).to_have_text("Saved")


def test_a_day_without_a_time_is_pointed_out_though_details_is_closed(page, blog):
    blog.post()
    press(edit(page, 1), "Details")
    page.get_by_label("Date").press_sequentially("0101")
    press(page, "Details")
    press(page, "Publish")
    expect(page.get_by_role("alert")).to_contain_text("both a day and a time")
    expect(page.get_by_label("Date")).to_be_focused()


def test_a_scheduled_post_is_published_by_publish_now_and_not_by_save(page, blog):
    post = blog.post(status="scheduled", published_at="2100-01-01T09:00")
    press(edit(page, 1), "Details")
    page.get_by_label("Date").fill("2001-01-01T09:00")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("needs a date in the future")
    page.get_by_label("Date").fill("2101-01-01T09:00")
    save(page, "Publish now")
    assert blog.get(post).status == "published"


def test_an_emptied_slug_and_date_are_saved(page, blog):
    post = blog.post(slug="old", published_at="2001-01-01T09:00")
    press(edit(page, 1), "Details")
    for label in ("Slug", "Date"):
        page.get_by_label(label).fill("")
    save(page)
    expect(page.get_by_label("Slug")).to_have_value("hello")
    assert blog.get(post).published_at is None


def test_a_preview_link_is_listed_and_withdrawn(page, blog):
    blog.post()
    press(edit(page, 1), "Details")
    press(page, "Preview link")
    link = page.get_by_role("dialog").get_by_role("textbox").input_value()
    press(page, "Done")
    assert page.request.get(link).status == 200
    press(page, "Withdraw")
    expect(page.locator("#toast")).to_contain_text("withdrawn")
    assert page.request.get(link).status == 404


def test_a_contributor_submits_and_an_editor_returns_and_then_approves(visitor, blog):
    tom, editor = visitor(blog.person("Tom", "contributor")), visitor(blog.person("Ed", "editor"))
    edit(tom)
    tom.keyboard.type("Berries\nSloes.")
    save(tom, "Submit for review")
    expect(tom.locator("#standing")).to_contain_text("Waiting for an editor")

    editor.goto("/admin/review")
    press(editor, "Return with a note")
    editor.keyboard.type("Add haws.")
    press(editor, "Return")
    expect(editor.get_by_role("main")).to_contain_text("Nothing is waiting")

    tom.goto("/admin")
    tom.get_by_role("link", name="Open Berries").click()
    expect(tom.locator("#standing")).to_contain_text("Add haws.")
    body(ready(tom)).fill("Sloes and haws.")
    save(tom, "Submit for review")
    editor.reload()
    press(editor, "Approve")
    expect(editor.locator("#toast")).to_contain_text(re.compile("Published.*Berries"))
    assert "Sloes and haws." in tom.request.get("/posts/berries").text()
    tom.goto("/admin/review")
    expect(tom.get_by_role("main")).to_contain_text("Published")
    expect(tom.get_by_role("button", name="Undo")).to_have_count(0)
