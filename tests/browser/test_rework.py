from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import hold_back, press
from tests.support.rework import play


def is_fit(page):
    wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return not wide and Axe().run(page).violations_count == 0


def test_a_list_is_reworked_and_rows_are_unticked_across_pages_and_tabs(page, blog, model):
    made = [blog.post(f"Tide {n}", content="The tide came in.", tags=["sea"]) for n in range(27)]
    other = blog.post("Other", content="Words.")
    play(model, lambda _: "All about the <b>tide.")
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto("/admin/posts?tag=sea")
    page.get_by_role("button", name="Rework").click()
    assert is_fit(page)
    page.get_by_role("button", name="Continue").dblclick()
    expect(page.locator(".change")).to_contain_text("write excerpts for 27 posts tagged “sea”")
    press(page, "Approve")
    expect(page.locator(".change")).to_contain_text("Applied")
    page.goto("/admin/jobs")
    expect(page.locator(".jobs")).to_contain_text("results for 27 posts")

    page.goto("/admin/review")
    let_go = hold_back(page, "**/ticks.js")
    page.get_by_role("link", name="Review 27 rows").click()
    page.get_by_label("Include post 2 “").uncheck()  # before the script has loaded
    let_go()
    expect(page.get_by_role("button", name="Approve all but 1")).to_be_visible()
    assert is_fit(page)
    second = page.context.new_page()
    second.goto(page.url)
    second.get_by_role("link", name="Next").click()
    press(second, "Untick these")
    blog.edit(made[1], excerpt="Mine.")
    page.get_by_role("button", name="Approve all but 3").dblclick()
    expect(page.locator(".change")).to_contain_text("Applied")
    excerpts = [blog.get(post).excerpt for post in (*made[:2], *made[24:], other)]
    assert excerpts == ["All about the <b>tide.", "Mine.", "All about the <b>tide.", "", "", ""]
