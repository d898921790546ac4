from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from blogagent.schemas.notes import NoteCreate
from blogagent.schemas.routines import RoutineCreate
from blogagent.schemas.site import SiteUpdate
from blogagent.services.chat import notes, routines
from blogagent.services.people import signin
from blogagent.services.readers.views import counts as view_counts
from blogagent.services.readers.views import spans
from blogagent.services.site import images
from blogagent.services.site import settings as site_settings
from tests.browser.steps import autosaved, choose, press
from tests.support.blog import picture
from tests.support.comments import comment, reply
from tests.support.loopback import Loopback, Response
from tests.support.scripted import call, together

CONSOLE = [
    *("", "/review", "/posts", "/posts?status=trashed", "/posts/new", "/posts/1", "/posts/1/revisions"),
    *("/comments", "/comments?post=1"),
    *("/dashboard", "/dashboard?post=1", "/dashboard?post=4", "/posts?order=most_read"),
    *("/people", "/people/1", "/people/2", "/changes", "/changes/4", "/conversations", "/tokens"),
    *(
        "/settings",
        "/site",
        "/redirects",
        "/images",
        "/notes",
        "/routines",
        "/usage",
        "/import",
        "/jobs",
        "/subscribers",
        "/subscribers/1",
        "/mail",
        "/mailings",
        "/forgot",
        "/signin",
        "/nowhere",
    ),
]
MORE_OF_THE_SITE = ["/search?q=more", "/comment?post=1&parent=1", "/comment?post=1&sent=1", "/nowhere"]
ARTICLE = """Words, a [link](/posts/gone) and a note.[^1]

## A heading

> Quoted.

| a | b |
|---|--:|
| 1 | 2 |

```python
def honk(times=2):  # loudly
    return "honk" * times
```

[^1]: The note.
"""


@pytest.fixture
def tour(page, blog, db, tell):
    """Fills every screen, with `words` wherever a person or a model can put text, and visits each."""

    def tour(words, content):
        blog.write(
            site_settings.update_site, blog.owner, SiteUpdate(title=words, description=words, comments=True)
        )
        tom = blog.person(words, "contributor", email="tom@example.com", bio=words)
        fields = {"content": content, "excerpt": words, "tags": [words[:100]], "status": "published"}
        post = blog.post(words, slug="one", author_id=tom.id, **fields)
        blog.edit(post, content=f"{content}\n\nMore.")
        blog.edit(blog.post(words, by=tom), by=tom, status="published")
        blog.post(words, status="trashed")
        blog.post(words, kind="page", slug="about", status="published")
        blog.write(notes.remember, blog.owner, NoteCreate(text=words))
        blog.write(images.add_image, blog.owner, picture("red"), words)
        blog.subscriber(f"{'long' * 15}@example.com", name=words)
        reply(blog, comment(blog, post, content, name=f"{words} Jr"), content)
        comment(blog, post, words, name=f"{words} Jr")
        today = blog.read(spans.today)
        blog.commit(
            view_counts.add, {(post.id, today - timedelta(n), f"{'w' * 60}.example"): n + 1 for n in range(9)}
        )
        blog.write(routines.create_routine, blog.owner, RoutineCreate(message=words, schedule="monthly"))
        blog.token()
        blog.check()
        page.goto("/admin/posts/new")
        page.get_by_label("Title").fill(words)
        autosaved(page)
        page.goto("/admin")
        counts = [call("count_posts", group_by=by) for by in (["author"], ["tag", "status"])]
        writes = (
            call("create_post", title=words, content=content),
            call("update_post", post="1", append=words),
        )
        tell(page, words, together(*counts, *writes, call("get_user", user=f"{words}?")), content)
        page.locator(".step summary").first.click()
        yield "chat"
        for path in CONSOLE:
            page.goto(f"/admin{path}")
            if path == "/posts/1":
                expect(page.locator("#preview")).to_contain_text("More.")
                yield path
                press(page, "Details")
                page.get_by_label("Co-authors").click()
                expect(page.get_by_role("option", name="Owner")).to_be_visible()
            yield path
        with db.write() as session:
            link = signin.login_link(session, tom.id)
        page.goto("/posts/one")
        archives = [
            page.locator(f"a[href^='/{kind}/']").first.get_attribute("href") for kind in ("tags", "authors")
        ]
        for path in (link, "/", "/posts/one", "/pages/about", *archives, *MORE_OF_THE_SITE):
            page.goto(path)
            yield path

    return tour


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_axe_finds_nothing_serious_and_nothing_overflows(page, tour, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    axe, faults = Axe(), []
    for screen in tour("A winter walk along the estuary", ARTICLE):
        for found in axe.run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((screen, found["id"], [node["target"] for node in found["nodes"][:3]]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((screen, "wider than the screen"))
    assert not faults


def test_hostile_titles_bios_tags_and_replies_stay_text(page, tour):
    words = "\"'></title></textarea><img src=x onerror=alert(1) class=evil><script>alert(2)</script>{{7*7}}"
    content = f"{words.replace('img', 'b')}\n\n[go](javascript:alert(3)) <form action=/admin/signout id=post>"
    for screen in tour(words, content):
        assert not page.locator(
            ".evil, [onerror], script:not([src], [type*=json]), [href^=javascript]"
        ).count(), screen
    page.goto("/admin/posts/1")
    expect(page.get_by_label("Title", exact=True)).to_have_value(words)
    page.goto("/posts/one")
    expect(page.get_by_role("heading", level=1)).to_have_text(words)


def test_chat_and_previews_load_no_remote_image(page, blog, tell):
    with Loopback(lambda _: Response()) as elsewhere:
        content = f"![leak]({elsewhere.url}/a.png) <img src='{elsewhere.url}/b.png'>"
        blog.post(content=content, cover=f"{elsewhere.url}/c.png")
        page.goto("/admin")
        expect(tell(page, "Show me", content)).to_contain_text("leak")
        page.goto("/admin/posts/1")
        expect(page.locator("#preview .remote")).to_have_count(2)
        press(page, "Details")
        press(page, "Preview link")
        page.goto(page.get_by_role("dialog").get_by_role("textbox").input_value(), wait_until="networkidle")
        expect(page.get_by_role("heading", level=1)).to_have_text("Hello")
        assert not elsewhere.requests


def test_an_admin_invites_a_writer_after_a_refusal_that_cost_no_typing(page, visitor, blog):
    blog.person("Taken")
    page.goto("/admin/people")
    press(page, "Invite someone")
    page.keyboard.type("Ada")
    page.keyboard.press("Tab")
    page.keyboard.type("taken@example.com\n")
    expect(page.get_by_role("alert")).to_contain_text("already in use")
    page.get_by_label("E-mail address").fill("ada@example.com")
    press(page, "Make the link")
    ada = visitor()
    ada.goto(page.get_by_role("textbox", name="Sign-in link for Ada").input_value())
    ada.get_by_label("Password").fill("correct horse battery")
    press(ada, "Sign in")
    expect(ada.locator(".me")).to_contain_text("AdaAuthor")


def test_emptying_the_trash_asks_first(page, blog):
    blog.post("Old", status="trashed")
    page.goto("/admin/posts")
    page.get_by_role("link", name="Trash").click()
    page.wait_for_url("**=trashed")
    for answer, left in (("Cancel", 1), ("Empty the trash", 0)):
        press(page.get_by_role("main"), "Empty the trash")
        press(page.get_by_role("dialog"), answer)
        expect(page.locator(".list li")).to_have_count(left)


def test_an_import_shows_its_dry_run_before_it_is_made(page):
    page.goto("/admin/import")
    page.locator("[type=file]").set_input_files(
        {"name": "old.md", "mimeType": "text/plain", "buffer": b"# Old\n\nHi."}
    )
    expect(page.locator("#report")).to_contain_text("Would import 1 post", timeout=30_000)
    press(page, "Import it")
    page.get_by_role("link", name="Go to the posts").click()
    page.wait_for_url("**/posts")
    choose(page, "Filter by author", "Owner")
    page.wait_for_url("**author=1**")
    expect(page.locator(".list .title")).to_have_text("Old")
