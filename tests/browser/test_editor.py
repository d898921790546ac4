import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

# Playwright cannot drag from the desktop or fill the clipboard with a file, so the event is made in the page.
HAND_OVER = """(target, [how, bytes, type]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "picture", { type }));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  target.focus();
  target.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def body(page):
    return page.get_by_label("Text, in Markdown")


def save(page, button="Save"):
    with page.expect_response(
        lambda response: response.request.method == "GET" and "/posts/" in response.url
    ):
        press(page, button)
    expect(page.locator("#bar")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#state")).to_have_text("Saved")


def png():
    Image.new("RGB", (40, 30), "teal").save(picture := BytesIO(), "PNG")
    return picture.getvalue()


def test_a_post_is_written_by_keyboard_previewed_scheduled_and_published(page):
    page.goto("/admin/posts/new")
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


@pytest.mark.parametrize("path", ["/admin/posts/new", "/admin/posts/1"])
def test_typing_survives_a_reload_and_a_closed_tab_until_it_is_dropped(page, blog, path):
    blog.post()
    page.goto(path)
    body(page).fill("An hour's work.")
    page.reload()
    expect(body(page)).to_have_value("An hour's work.")
    again = page.context.new_page()
    page.close()
    again.goto(path)
    expect(body(again)).to_have_value("An hour's work.")
    press(again, "Drop it")
    expect(body(again)).to_have_value("")


def test_a_conflict_loses_neither_side_even_across_a_reload(page, blog):
    post = blog.post(content="Start.")
    page.goto("/admin/posts/1")
    body(page).fill("Start, and mine.")
    blog.edit(post, by=blog.person("Ed", "editor"), title="Theirs")
    page.reload()
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Ed saved it last")
    press(page, "Keep writing")
    expect(body(page)).to_have_value("Start, and mine.")
    press(page, "Save")
    save(page, "Save mine")
    assert (blog.get(post).title, blog.get(post).content) == ("Theirs", "Start, and mine.")


def test_a_refused_or_unsent_save_keeps_the_typing(page, blog):
    blog.post("Taken")
    page.goto("/admin/posts/new")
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
    page.goto("/admin/posts/1")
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
    page.goto("/admin/posts/1")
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
    describe("The cover")
    expect(page.get_by_label("Cover description")).to_have_value("The cover")
    save(page)
    assert blog.get(post).cover.startswith("/images/") and blog.get(post).cover_alt == "The cover"
    body(page).evaluate(
        HAND_OVER, ["drop", list(b"<svg xmlns='http://www.w3.org/2000/svg'/>"), "image/svg+xml"]
    )
    expect(page.get_by_role("alert")).to_contain_text("SVG")


def test_a_contributor_submits_and_an_editor_returns_and_then_approves(visitor, blog):
    tom, editor = visitor(blog.person("Tom", "contributor")), visitor(blog.person("Ed", "editor"))
    tom.goto("/admin/posts/new")
    tom.keyboard.type("Berries\nSloes.")
    save(tom, "Submit for review")
    expect(tom.locator("#standing")).to_contain_text("Waiting for an editor")

    editor.goto("/admin/review")
    press(editor, "Return with a note")
    editor.keyboard.type("Add haws.")
    press(editor, "Return")
    expect(editor.get_by_role("main")).to_contain_text("Nothing is waiting")

    tom.reload()
    expect(tom.locator("#standing")).to_contain_text("Add haws.")
    body(tom).fill("Sloes and haws.")
    save(tom, "Submit for review")
    editor.reload()
    press(editor, "Approve")
    expect(editor.locator("#toast")).to_contain_text(re.compile("Published.*Berries"))
    assert "Sloes and haws." in tom.request.get("/posts/berries").text()
