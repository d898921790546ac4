from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from blogagent.schemas.site import SiteUpdate
from blogagent.services.site import images, public
from blogagent.services.site.settings import update_site

MENU = "\n".join(f"A rather long label {number} /archive" for number in range(7))
# Wider than any machine's own.
WIDE_FONTS = "document.documentElement.style.cssText = 'font-size: 20px; --sans: monospace'"


def test_no_page_is_wider_than_a_small_phone_whatever_the_fonts(visitor, blog):
    blog.write(update_site, blog.owner, SiteUpdate(menu=MENU))
    formula = "+".join("abcdefghijklmnopqrstuvwxyz")
    for _ in range(public.PER_PAGE + 1):
        blog.post(
            content=f"${formula}$\n\n$${formula}$$", status="published", published_at="2020-06-01T00:00Z"
        )
    page = visitor()
    page.set_viewport_size({"width": 320, "height": 700})
    for path in (
        "/nowhere",
        "/",
        "/page/2",
        "/search",
        "/authors",
        "/archive",
        "/archive/2020",
        "/posts/hello",
    ):
        page.goto(path)
        page.get_by_text("More", exact=True).click()
        expect(page.get_by_role("link", name="label 6")).to_be_in_viewport(ratio=1)
        page.get_by_text("More", exact=True).click()
        found = Axe().run(page).response["violations"]
        assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == [], path
        page.evaluate(WIDE_FONTS)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path


def test_an_svg_shows_in_a_post_and_runs_nothing_when_opened(visitor, browser, blog):
    drawing = (
        b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="this.id=\'ran\'">'
        b'<script>document.documentElement.id = "ran"</script></svg>'
    )
    url = blog.write(images.add_image, blog.owner, drawing, "a.svg").url
    page = visitor()
    page.goto(blog.post(content=f"![A chart]({url})", status="published").url)
    expect(page.get_by_alt_text("A chart")).to_have_js_property("naturalWidth", 40)
    with browser.new_context() as unwatched:  # since the browser reports the scripts that it blocks
        opened = unwatched.new_page()
        opened.goto(page.evaluate("document.images[0].src"))
        assert opened.evaluate("[document.documentElement.localName, document.documentElement.id]") == [
            "svg",
            "",
        ]
