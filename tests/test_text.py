from html import escape

import pytest

from blogagent.markup import render_reply
from blogagent.text import counted, plain, slugify


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("C", "c"),
        ("C++", "c-plus-plus"),
        ("C#", "c-sharp"),
        ("Ｆ＃", "f-sharp"),
        ("C/C++17 and C#9", "c-c-plus-plus-17-and-c-sharp-9"),
        ("Disney+", "disney-plus"),
        ("B♭ major", "b-flat-major"),
        ("A* search", "a-star-search"),
        (".NET and ASP.NET", "dotnet-and-asp-net"),
        ("#news, issue #5, PR#6", "news-issue-5-pr-6"),
        ("Ctrl+C + *a* 1+1", "ctrl-c-a-1-1"),
    ],
)
def test_a_sign_that_is_part_of_a_name_is_spelt_in_its_slug(name, slug):
    assert slugify(name) == slug


@pytest.mark.parametrize("text", ["__init__ and _why_", "&copy; or &#169;", "*a* [b](c) `d` ~~e~~ <f>"])
def test_peoples_text_stays_text_in_markdown(text):
    assert render_reply(plain(text)).strip() == f"<p>{escape(text)}</p>"


def test_signs_that_mean_nothing_to_markdown_are_not_escaped():
    assert plain("_posts, snake_case, Q&A, 2 * 3") == "_posts, snake_case, Q&A, 2 * 3"


def test_nouns_take_their_own_plurals():
    said = [counted(1, "person"), counted(2, "person"), counted(2, "address"), counted(1000, "post")]
    assert said == ["1 person", "2 people", "2 addresses", "1,000 posts"]
