"""The console's pages for redirects, the language and the menu."""

from playwright.sync_api import expect

from blogagent.schemas.site import SiteUpdate
from blogagent.services.site import redirects
from blogagent.services.site.settings import get_site, update_site
from tests.browser.steps import working


def test_an_admin_adds_finds_and_removes_a_redirect(page, blog):
    blog.edit(blog.post(status="published"), slug="moved")
    page.set_viewport_size({"width": 320, "height": 900})
    page.goto("/admin/redirects")
    page.get_by_label("Old address").fill(old := "/<b>" + "long" * 30)
    page.get_by_label("Leads to").fill("javascript:alert(1)")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("starts with one /")
    page.get_by_label("Leads to").fill("/pages/none")
    page.keyboard.press("Enter")
    rows = page.locator("main .list li")
    expect(rows).to_contain_text([f"{old} → /pages/none Does nothing while", "/posts/hello → /posts/moved"])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_label("Search addresses").fill("moved")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(1)
    working(page.get_by_label("Remove: /posts/hello")).click()
    expect(page.get_by_text("No redirect matches.")).to_be_visible()


def test_a_redirect_that_has_changed_since_it_was_shown_is_not_removed(page, blog):
    blog.write(redirects.add_redirect, blog.owner, "/old", "/search")
    page.goto("/admin/redirects")
    blog.write(redirects.add_redirect, blog.owner, "/old", "/archive", replace=True)
    page.get_by_label("Remove: /old").click()
    expect(page.locator("main .list li")).to_contain_text(["/old → /archive"])


def test_saving_the_menu_leaves_a_language_that_was_set_meanwhile(page, blog):
    page.goto("/admin/site")
    blog.write(update_site, blog.owner, SiteUpdate(language="de"))
    page.locator("textarea[name=menu]").fill("Years /archive\nPeople /authors")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert blog.read(get_site).language == "de"
    page.goto("/")
    expect(page.get_by_role("navigation", name="Menu").get_by_role("link")).to_have_text(["Years", "People"])


def test_only_admins_see_these_pages(visitor, blog):
    page = visitor(blog.person("Ed", "editor"))
    assert [page.goto(path).status for path in ("/admin/site", "/admin/redirects")] == [403, 403]
