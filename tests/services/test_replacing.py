import re

import pytest

from blogagent.errors import NotFound
from blogagent.markup import render_post
from blogagent.schemas.posts import Replace
from blogagent.schemas.selection import Selection
from blogagent.services.posts import bulk

DEFINITION = "\n\n[RFC 12]: https://x.example/RFC/12"


@pytest.fixture
def backend():
    return "sqlite"


def replaced(blog, find, replace, **options):
    data = Replace(posts=Selection(), find=find, replace=replace, **options)
    return blog.write(bulk.replace_text, blog.owner, data)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[the RFC][RFC 12]", "[the plan][RFC 12]"),
        ("[RFC 12], RFC", "[plan 12][RFC 12], plan"),
        ("[RFC 12][] and ![RFC 12]", "[plan 12][RFC 12] and ![plan 12][RFC 12]"),
        ("[RFC 99] [RFC](/RFC) [RFC][rfc 12]", "[plan 99] [plan](/RFC) [plan][rfc 12]"),
        (
            "> [RFC\n> 7] RFC[^RFC]\n\n[^RFC]: An RFC\n\n    RFC",
            "> [plan\n> 7] plan[^RFC]\n\n[^RFC]: An plan\n\n    plan",
        ),
        (
            "RFC `RFC`\n\n    RFC\n\n- ```\n  RFC\n  ```\n- RFC",
            "plan `RFC`\n\n    RFC\n\n- ```\n  RFC\n  ```\n- plan",
        ),
        ("a ` RFC\n\nRFC ` b", "a ` plan\n\nplan ` b"),
        ("| RFC | b |\n|-|-|\n| `RFC` | RFC |", "| plan | b |\n|-|-|\n| `RFC` | plan |"),
        ('<a id="RFC" title="RFC">RFC</a><!-- RFC -->', '<a id="RFC" title="plan">plan</a><!-- RFC -->'),
        (
            "<pre>RFC</pre>\r\n\r\nRFC <https://x.example/RFC>",
            "<pre>RFC</pre>\r\n\r\nplan <https://x.example/RFC>",
        ),
    ],
)
def test_prose_is_replaced_and_links_and_code_keep_working(blog, before, after):
    post = blog.post(content=before + DEFINITION)
    replaced(blog, "RFC", "plan")
    assert blog.get(post).content == after + DEFINITION


@pytest.mark.parametrize(
    ("find", "before", "after"),
    [
        (
            "1.0",
            "1.0 1.0.1 2.1.0 1.0. [a](/Rust-1.0.html) http://a.b/1.0",
            "X 1.0.1 2.1.0 X. [a](/Rust-1.0.html) http://a.b/1.0",
        ),
        ("Node.js", "Node.js https://a.b/wiki/Node.js", "X https://a.b/wiki/Node.js"),
        ("I/O", "I/O https://a.b/I/O", "X https://a.b/I/O"),
        ("old.org", "[old.org](https://old.org/a) www.old.org a@old.org", "[X](https://X/a) www.X a@X"),
        ("old.org", "`curl https://old.org` <img src='//old.org/a'>", "`curl https://X` <img src='//X/a'>"),
        (
            "old.org",
            "http://old.org.au http://my-old.org http://old.org.",
            "http://old.org.au http://my-old.org http://X.",
        ),
        ("http://old.org", "[a]\n\n[a]: http://old.org/a", "[a]\n\n[a]: X/a"),
        ("/old/", "[a](/old/a) [b](http://a.b/old/b)", "[a](Xa) [b](http://a.b/old/b)"),
        ("/p/dal", "[a](/p/dal#x) [b](/p/dal-makhani) /p/dal-x", "[a](X#x) [b](/p/dal-makhani) /p/dal-x"),
        ("http://a.b/dal", "http://a.b/dal/1 http://a.b/dal_2", "X/1 http://a.b/dal_2"),
        ("old.org", "old.org, my-old.org and old.org.au", "X, my-old.org and old.org.au"),
        ("Dom", "Dom https://a.b/Köln_Dom", "X https://a.b/Köln_Dom"),
        ("x", "x costs $5, x $6 and $x^2$", "X costs $5, X $6 and $x^2$"),
        ("night trains", "night\ntrains\n\n# night\ntrains", "X\n\n# night\ntrains"),
        ("RFC", "## The RFC\n\n[see](#the-rfc) [b](#other)", "## The X\n\n[see](#the-x) [b](#other)"),
        ("RFC", "> [a\n> RFC]\n\n[a RFC]: /b", "> [a\n> X][a\n> RFC]\n\n[a RFC]: /b"),
        ("a@old.org", "[a](mailto:a@old.org) a@old.org", "[a](mailto:X) X"),
        ("use `old()` now", "We use `old()` now.", "We X."),
        ("`old()`", "`old()` and `my old()`", "X and `my old()`"),
        ("กาแฟ", "ฉันดื่มกาแฟทุกวัน", "ฉันดื่มXทุกวัน"),
    ],
)
def test_an_address_changes_only_when_an_address_is_sought(blog, find, before, after):
    post = blog.post(content=before)
    replaced(blog, find, "X")
    assert blog.get(post).content == after


def test_moving_a_domain_takes_covers_along_and_the_receipt_says_so(blog, client):
    post = blog.post(content="old.org: [a](https://old.org/a) `old.org`", cover="https://old.org/c.png")
    body = {"posts": {}, "find": "old.org", "replace": "new.org"}
    assert client.post("/api/bulk/replace", json=body).json()["remark"] == (
        "“old.org” → “new.org” in 3 places, 2 of them in addresses. Left alone: 1 place in code."
    )
    assert blog.get(post).cover == "https://new.org/c.png"


def test_code_is_changed_only_on_request(blog):
    post = blog.post(content="```\ncolour = 1\n```")
    with pytest.raises(NotFound, match=r"1 place in code\. Ask for code to be included"):
        replaced(blog, "colour", "color")
    replaced(blog, "colour", "color", in_code=True)
    assert blog.get(post).content == "```\ncolor = 1\n```"


def test_straight_and_curly_apostrophes_match_and_each_post_keeps_its_own(blog):
    straight, curly = blog.post(content="Mia's shop"), blog.post(content="Mia’s shop")
    replaced(blog, "Mia's", "Noor's")
    assert (blog.get(straight).content, blog.get(curly).content) == ("Noor's shop", "Noor’s shop")
    assert "in 1 place" in replaced(blog, "Noor's", "Noor’s")
    assert blog.get(straight).content == "Noor’s shop"


@pytest.mark.parametrize("start", ["", "Text\n", "| a |\n|---|\n| b |\n", "> Quoted\n> "])
def test_a_reworded_heading_keeps_an_id_that_another_post_links_to(blog, start):
    post = blog.post("Guide", content=f"{start}## The RFC\n\n## Old RFC\n")
    blog.post("Other", content="[see](/posts/guide#the-rfc) [b](/posts/else#old-rfc)")
    replaced(blog, "RFC", "plan")
    html = render_post(blog.get(post).content)
    assert re.findall(r' id="(.*?)"', html) == ["the-rfc", "the-plan", "old-plan"]
    assert html.replace('<p><span id="the-rfc"></span></p>\n', "") == render_post(
        post.content.replace("RFC", "plan")
    )
