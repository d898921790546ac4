from contextlib import closing

import pytest
from sqlalchemy import delete, select, text

from blogagent.markup.measuring import measure
from blogagent.models import PostFacts, PostLink
from blogagent.services.startup import open_blog


def found(blog, **arguments):
    result = blog.tool("list_posts", order="oldest", **arguments)
    assert result.ok, result.text
    return result.data["posts"]


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("# One two\n\n- three\n- four — it's\n\n1. six", 6),
        (
            "[one](https://example.com/a 'not this') <!-- nor\n\nthis --> ![nor this](/a.png)".replace(
                "\n", " "
            ),
            1,
        ),
        ("<!--\nnot\n\nthese\n-->\n\n<div class='a b'>one<br>two</div><script>no more</script>", 2),
        ("[one][ref]\n\n[ref]: https://example.com", 1),
        ("```rust\nlet x\n```", 2),
        ("| a | b |\n|---|---|\n| c | d |", 4),
        ("un**broken** &amp; &nbsp; two[^1]\n\n[^1]: three", 3),
        ("東京へ go", 4),
        ("", 0),
        ("ฉันดื่มกาแฟทุกวัน", 5),
        ("Rustภาษา", 2),
    ],
)
def test_length_is_that_of_what_a_reader_gets(markdown, words):
    assert measure(markdown).words == words


@pytest.mark.parametrize(
    ("markdown", "lacks"),
    [
        ("![](/a.png)", True),
        ("![ ][r]\n\n[r]: /a.png", True),
        ("<IMG SRC=/a.png>", True),
        ("![A bee](/a.png) <img alt='a > b' src='/b.png'>", False),
        ("`![](/a.png)`\n\n    <img src='/a.png'>\n\n<!-- ![](/a.png) -->", False),
    ],
)
def test_only_real_images_can_lack_alt_text(markdown, lacks):
    assert measure(markdown).lacks_alt is lacks


def test_only_real_links_are_links():
    text = "[a][r] <a HREF='/b?x=1&amp;y'>b</a> https://c.example `[d](/d)` ![e](/e.png)"
    text += "\n\n[r]: /a\n[unused]: /f"
    assert measure(text).links == ["/a", "/b?x=1&y", "https://c.example"]


def test_a_link_matches_by_whole_names_and_folders(blog):
    for url in (
        "https://docs.rust.org/a/b/",
        "http://www.rust.org/a?x",
        "//trust.org/a",
        "https://rust.org/ab",
    ):
        blog.post(content=f"[link]({url})")
    assert found(blog, links_to="rust.org") == [1, 2, 4]
    assert found(blog, links_to="https://rust.org/a/") == [2]
    assert found(blog, links_to="docs.rust.org/a") == [1]


def test_a_post_is_linked_to_at_any_address_that_it_has_had(blog, client):
    client.patch("/api/settings", json={"address": "https://blog.example"}).raise_for_status()
    blog.edit(blog.post("Été", slug="old", status="published"), slug="été")
    for url in (
        "/posts/old",
        "https://blog.example/posts/%C3%A9t%C3%A9/",
        "été#x",
        "https://x.example/posts/old",
    ):
        blog.post(content=f"[link]({url})")
    for name in ("post 1", "/posts/old", "https://blog.example/posts/été"):
        assert found(blog, links_to=name) == [2, 3, 4]


def test_facts_follow_edits_undo_and_approval(blog):
    post = blog.post(content="one", status="published")
    blog.edit(post, content="one [two](https://example.com)", cover="/a.png")
    assert found(blog, min_words=2, links_to="example.com", missing="alt") == [1]
    blog.undo(blog.last_change)
    assert found(blog, min_words=2) == found(blog, links_to="example.com") == found(blog, missing="alt") == []
    preview = blog.tool("update_post", post="1", title="Hives").change
    assert found(blog, title="hive") == []
    blog.approve(preview)
    assert found(blog, title="hive") == [1]


def test_facts_are_erased_with_their_post(blog):
    blog.post("Secret", content="[a](https://example.com)", status="trashed")
    blog.empty_trash()
    with blog.db.read() as session:
        assert not session.scalars(select(PostFacts)).all() and not session.scalars(select(PostLink)).all()


def test_posts_from_before_the_upgrade_are_measured_on_opening(blog, settings):
    blog.post(content="one [two](https://example.com)")
    with blog.db.write() as session:
        session.execute(delete(PostFacts)), session.execute(delete(PostLink))
        session.execute(text("DELETE FROM post_search_built"))
    with closing(open_blog(settings)):
        assert found(blog, min_words=2, links_to="example.com") == [1]
