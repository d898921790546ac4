"""Every form sends what changed and the version that it saw, and is safe to send twice."""

import pytest
from playwright.sync_api import expect

from blogagent.schemas.base import Paging
from blogagent.schemas.changes import ChangeFilter
from blogagent.schemas.site import SiteUpdate
from blogagent.schemas.users import UserUpdate
from blogagent.services import changes
from blogagent.services.people import users
from blogagent.services.site import settings as site_settings
from tests.browser.steps import body, edit, hold_back, lose_next_reply, press, ready, save
from tests.support.scripted import call


def double_click(page, button, meanwhile):
    """The second click comes after the page has changed under the pointer."""
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        meanwhile()
    page.wait_for_load_state("networkidle")


def log(blog):
    return blog.read(changes.list_changes, blog.owner, ChangeFilter(), Paging()).items


def test_a_double_click_on_approve_publishes_one_submission(page, blog):
    tom = blog.person("Tom", "contributor")
    submitted = [blog.post(title, by=tom) for title in ("One", "Two")]
    for post in submitted:
        blog.edit(post, by=tom, status="published")
    page.goto("/admin/review")
    approve = page.get_by_role("button", name="Approve")
    double_click(page, approve.first, lambda: expect(approve).to_have_count(1))
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert sorted(blog.get(post).status for post in submitted) == ["draft", "published"]


def test_a_double_click_on_undo_does_not_redo(page, blog):
    post = blog.edit(blog.post(), title="Renamed")
    page.goto("/admin/changes")
    undo = page.get_by_role("main").get_by_role("button", name="Undo").first
    double_click(page, undo, lambda: expect(page.locator(".log .badge")).to_have_count(1))
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert blog.get(post).title == "Hello" and len(log(blog)) == 4


def test_a_profile_left_open_does_not_give_a_demoted_editor_his_role_again(page, blog):
    ed = blog.person("Ed", "editor")
    page.goto(f"/admin/people/{ed.id}")
    blog.write(users.update_user, blog.owner, ed.id, UserUpdate(role="author"))
    page.get_by_label("Bio").fill("Birder.")
    press(page, "Save")
    expect(page.locator("#toast")).to_contain_text("Ed")
    expect(page.get_by_label("Role")).to_have_value("author")
    saved = blog.read(users.get_user, blog.owner, ed.id)
    assert (saved.role, saved.bio) == ("author", "Birder.")


def test_settings_left_open_ask_before_replacing_a_newer_value(page, blog):
    page.goto("/admin/settings")
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(title="Theirs", description="Kept"))
    page.get_by_label("Title").fill("Mine")
    page.get_by_label("Time zone").fill("GMT+2")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed Title to “Theirs”")
    assert blog.read(site_settings.get_site).title == "Theirs"
    press(page, "Save")
    expect(page.get_by_label("Time zone")).to_have_value("UTC+2")
    saved = blog.read(site_settings.get_site)
    assert (saved.title, saved.description, saved.timezone) == ("Mine", "Kept", "Etc/GMT-2")


def test_one_button_does_not_wipe_what_is_typed_in_another_form(page, blog):
    page.goto(f"/admin/people/{blog.person('Ada').id}")
    page.get_by_label("Bio").fill("Birder.")
    press(page, "Suspend")
    expect(page.get_by_role("button", name="Reinstate")).to_be_visible()
    expect(page.get_by_label("Bio")).to_have_value("Birder.")


def test_a_form_sent_before_its_script_has_loaded_keeps_its_typing(page):
    hold_back(page, "**/actions.js")
    page.goto("/admin/notes", wait_until="commit")
    page.get_by_label("New note").fill("British spelling")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("Enter")
    expect(page.get_by_label("New note")).to_have_value("British spelling")


def test_restoring_a_version_shows_a_newer_save_first(page, blog):
    post = blog.edit(blog.post(content="First."), content="Second.")
    page.goto("/admin/posts/1/revisions?version=1")
    blog.edit(post, by=blog.person("Ed", "editor"), content="Newest.")
    press(page, "Restore this version")
    expect(page.locator("#toast")).to_contain_text("changed after this page showed it")
    expect(page.locator(".diff ins")).to_contain_text("Newest")
    assert blog.get(post).content == "Newest."


@pytest.mark.parametrize("then", ["nothing", "more typing", "a reload"])
def test_publishing_again_after_a_lost_reply_makes_one_post(page, then):
    edit(page).keyboard.type("Geese\nThey honk.")
    lose_next_reply(page, "**/admin/posts")
    press(page, "Publish")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    if then == "more typing":
        body(page).fill("They honk loudly.")
    if then == "a reload":
        page.reload()
    else:
        save(page, "Publish")
    expect(ready(page).locator("#bar .badge")).to_have_text("Published")
    assert ("loudly" in page.request.get("/posts/geese").text()) == (then == "more typing")
    page.goto("/admin/posts")
    expect(page.locator(".list .title")).to_have_text(["Geese"])


def test_a_token_asked_for_again_after_a_lost_reply_is_made_once(page):
    page.goto("/admin/tokens")
    press(page, "New token")
    lose_next_reply(page, "**/admin/tokens")
    press(page, "Make the token")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Your new token")).to_be_visible()
    expect(page.locator(".list li")).to_have_count(1)


def test_a_message_sent_again_after_a_lost_reply_is_answered_once(page, model, blog):
    model.will(call("create_post", title="Geese", content="Honk."), "Drafted.")
    page.goto("/admin")
    lose_next_reply(page, "**/admin/chat")
    page.get_by_label("Message", exact=True).fill("Draft a post")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    page.keyboard.press("Enter")
    page.wait_for_url("**/admin?c=*")
    expect(page.get_by_label("Send")).to_be_visible()
    expect(page.locator(".said")).to_have_count(1)
    assert len(log(blog)) == 2


def test_the_editor_goes_back_to_the_list_as_it_was_searched(page, blog):
    blog.post("Geese"), blog.post("Swans")
    page.goto("/admin/posts")
    page.get_by_label("Search posts").fill("geese")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=geese**")
    page.get_by_role("link", name="Geese").click()
    body(ready(page)).fill("Honk.")
    save(page)
    page.locator("#bar").get_by_role("link", name="Posts").click()
    expect(page.get_by_label("Search posts")).to_have_value("geese")
