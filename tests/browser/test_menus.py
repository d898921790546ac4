"""Menus that search the server as one types, however late it answers."""

from playwright.sync_api import expect

from tests.browser.steps import choose, edit, hold_back, menu, press, save


def test_menus_find_people_and_tags_past_the_first_hundreds(page, blog):
    blog.tool("create_mock_users", count=510)
    for start in range(0, 600, 100):
        blog.post(f"Tagged {start}", tags=[f"tag {number:03}" for number in range(start, start + 100)])
    zoe, post = blog.person("Zzoë"), blog.post("Last")
    press(edit(page, post.id), "Details")
    menu(page, "Author").fill("zzoe")
    page.keyboard.press("Enter")
    expect(menu(page, "Author")).to_have_value("Zzoë")
    choose(page, "Co-authors", "Owner")
    choose(page, "Tags", "tag 599")
    save(page)
    saved = blog.get(post)
    assert (saved.author_id, saved.coauthor_ids, saved.tags) == (zoe.id, [1], ["tag 599"])
    page.goto("/admin/posts")
    choose(page, "Filter by tag", "tag 599")
    expect(page.locator(".list .title")).to_have_count(2)
    choose(page, "Filter by author", "Zzoë")
    expect(page.locator(".list .title")).to_have_text(["Last"])


def test_a_name_that_was_typed_but_not_chosen_trashes_no_posts(page, blog):
    post = blog.post(by=blog.person("Ada"))
    page.goto("/admin/people/2")
    press(page, "Delete")
    page.get_by_label("Give their posts to").fill("Nobody known")
    page.keyboard.press("Tab")
    press(page.get_by_role("dialog"), "Delete")
    choose(page, "Give their posts to", "Owner")
    press(page.get_by_role("dialog"), "Delete")
    page.wait_for_url("**/admin/people")
    assert (blog.get(post).status, blog.get(post).author_id) == ("draft", 1)


def test_enter_chooses_though_the_matches_come_after_one_has_moved_on(page, blog):
    ada, post = blog.person("Ada"), blog.post()
    press(edit(page, post.id), "Details")
    let_go = hold_back(page, "**/menus/*")
    menu(page, "Author").fill("ad")
    page.keyboard.press("Enter")
    menu(page, "Co-authors").fill("ow")
    let_go()
    expect(menu(page, "Author")).to_have_value("Ada")
    let_go()
    page.get_by_role("listbox").get_by_role("option", name="Owner").click()
    save(page)
    assert (blog.get(post).author_id, blog.get(post).coauthor_ids) == (ada.id, [1])


def test_typing_on_after_enter_does_not_choose_an_earlier_match(page, blog):
    blog.person("Ada"), blog.person("Alan")
    press(edit(page, blog.post().id), "Details")
    menu(page, "Author").fill("a")
    expect(page.get_by_role("option", name="Ada")).to_have_attribute("aria-selected", "true")
    let_go = hold_back(page, "**/menus/*")
    for key in ("l", "Enter", "a"):
        page.keyboard.press(key)
    with page.expect_request_finished():
        let_go()
    let_go()
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["Alan user 3"])
    expect(menu(page, "Author")).to_have_value("ala")
