"""Typing that is not saved: in several tabs, on several devices, offline, and beside a colleague's."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import autosaved, body, edit, hold_back, new_tab, press, ready, save

TEXT = "One.\n\nTwo.\n\nThree."


def unsaved(page):
    page.goto("/admin/posts")
    return page.locator(".unsaved .title")


@pytest.mark.parametrize("post", ["new", 1])
def test_typing_survives_a_reload_until_it_is_dropped(page, blog, post):
    blog.post()
    body(edit(page, post)).fill("An hour's work.")
    page.reload()
    expect(body(page)).to_have_value("An hour's work.")
    press(ready(page), "Drop it")
    with page.expect_response("**/copies"):
        press(page.get_by_role("dialog"), "Drop it")
    expect(body(page)).to_have_value("")
    expect(unsaved(page)).to_have_count(0)


@pytest.mark.parametrize("post", ["new", 1])
def test_two_tabs_that_are_closed_keep_both_texts(page, blog, post):
    blog.post()
    for words in ("Geese", "Swans"):
        tab = new_tab(page, post)
        expect(body(tab)).to_have_value("")
        tab.get_by_label("Title").fill(words)
        body(tab).fill(f"About {words}.")
        autosaved(tab)
    for tab in page.context.pages[1:]:
        tab.close()
    for words in ("Geese", "Swans"):
        unsaved(page).get_by_text(words).click()
        expect(body(page)).to_have_value(f"About {words}.")


def test_saving_a_tag_in_one_tab_leaves_the_writing_in_another(page, blog):
    post = blog.post(content=TEXT, status="published")
    writing = new_tab(page, 1)
    body(writing).fill("Half a thought")
    press(edit(page, 1), "Details")
    page.get_by_label("Tags").fill("birds")
    save(page, "Update")
    writing.close()
    assert blog.get(post).content == TEXT
    expect(body(edit(page, 1))).to_have_value("Half a thought")
    save(page, "Update")
    assert (blog.get(post).content, blog.get(post).tags) == ("Half a thought", ["birds"])
    expect(unsaved(page)).to_have_count(0)


def test_typing_follows_the_person_to_another_device_and_becomes_one_post(page, visitor, blog):
    edit(page).keyboard.type("Geese\nBegun at the desk.")
    autosaved(page)
    unsaved(phone := visitor(blog.owner)).click()
    expect(body(ready(phone))).to_have_value("Begun at the desk.")
    save(phone)
    body(page).fill("Begun at the desk, and ended there.")
    press(page, "Save")
    save(page, "Use mine")
    expect(unsaved(page)).to_have_count(0)
    expect(page.locator(".list .title")).to_have_text(["Geese"])


def test_typing_done_offline_reaches_the_server_from_an_open_tab_and_a_closed_one(page, visitor, blog):
    closed = new_tab(edit(page))
    page.context.set_offline(True)
    for tab, words in ((page, "Open"), (closed, "Closed")):
        tab.get_by_label("Title").fill(words)
        expect(tab.locator("#state")).to_have_text("Kept in this browser only")
    closed.close()
    page.context.set_offline(False)
    autosaved(page)
    expect(unsaved(page)).to_have_count(2)
    assert sorted(unsaved(visitor(blog.owner)).all_inner_texts()) == ["Closed", "Open"]


def test_letters_typed_before_the_script_has_loaded_stay(page, blog):
    post, let_go = blog.post(content="Start."), hold_back(page, "**/editor.js")
    page.goto("/admin/posts/1", wait_until="commit")
    body(page).press("End")
    page.keyboard.type(" Early.")
    page.get_by_role("button", name="Save", exact=True).click()
    let_go()
    save(ready(page))
    assert blog.get(post).content == "Start. Early."


def test_edits_to_different_paragraphs_are_merged_without_a_question(page, blog):
    post = blog.post(content=TEXT)
    body(edit(page, 1)).fill(TEXT.replace("One", "Mine"))
    blog.edit(post, by=blog.person("Ed", "editor"), title="Theirs", content=TEXT.replace("Two", "Theirs"))
    save(page)
    expect(body(page)).to_have_value("Mine.\n\nTheirs.\n\nThree.")
    expect(page.get_by_label("Title")).to_have_value("Theirs")


def test_a_real_clash_is_asked_about_even_across_a_reload(page, blog):
    post = blog.post(content=TEXT)
    body(edit(page, 1)).fill("Mine.\n\nTwo.\n\nThree.")
    blog.edit(post, by=blog.person("Ed", "editor"), content="Theirs.\n\nTwo.\n\nEnd.")
    page.reload()
    press(ready(page), "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Ed saved it last")
    expect(page.get_by_role("dialog").locator("dd")).to_have_text(["Theirs.", "Mine."])
    press(page, "Keep writing")
    expect(body(page)).to_have_value("Mine.\n\nTwo.\n\nThree.")
    press(page, "Save")
    save(page, "Keep both")
    assert blog.get(post).content == "Theirs.\n\nMine.\n\nTwo.\n\nEnd."


def test_typing_goes_on_while_a_save_is_under_way(page, blog):
    post = blog.post(content=TEXT)
    body(edit(page, 1)).fill(f"{TEXT} Four.")
    blog.edit(post, content=TEXT.replace("One", "Theirs"))
    let_go = hold_back(page, "**/admin/posts")
    press(page, "Save")
    body(page).fill(f"{TEXT} Four. Five.")
    let_go()
    expect(page.locator("#toast")).to_contain_text("Hello")
    page.unroute("**/admin/posts")
    save(page)
    assert blog.get(post).content == "Theirs.\n\nTwo.\n\nThree. Four. Five."


def test_a_restored_version_is_not_mixed_with_unsaved_typing(page, blog):
    blog.edit(blog.post(content="First."), content="Second.")
    edit(page, 1).get_by_label("Title").fill("Typed")
    autosaved(page)
    page.goto("/admin/posts/1/revisions")
    press(page, "Restore this version")
    expect(body(ready(page))).to_have_value("First.")
    expect(page.get_by_label("Title")).to_have_value("Hello")
    page.get_by_role("link", name="Open it").click()
    expect(page.get_by_label("Title")).to_have_value("Typed")


@pytest.mark.parametrize("arrives", [True, False])
def test_signing_out_sends_typing_or_asks_and_leaves_none_in_the_browser(page, visitor, blog, arrives):
    edit(page).route("**/copies", lambda route: route.abort())
    page.get_by_label("Title").fill("Secret")
    expect(page.locator("#state")).to_have_text("Kept in this browser only")
    if arrives:
        page.unroute("**/copies")
    page.get_by_label("Sign out").dispatch_event("click")
    if not arrives:
        press(page.get_by_role("dialog"), "Sign out")
    page.wait_for_url("**/signin")
    assert "Secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    expect(unsaved(visitor(blog.owner))).to_have_count(int(arrives))
