import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogagent.markup import render_post
from blogagent.services.posts.passages.splitting import LONGEST, split, start_in


def text_of(markdown):
    return "\n".join(passage.text for passage in split(markdown))


def test_a_passage_is_what_readers_see():
    source = "A [link](https://example.com) &amp; `Vec<T>`.[^1]\n\n<script>run()</script>\n\n[^1]: A note."
    assert text_of(source) == "A link & Vec<T>.\nA note."


@pytest.mark.parametrize(
    "comment",
    ["<!-- secret -->", "x <!-- secret --> y", "<!--\n\n# secret\n\n-->", "<div>\n<!-- a\n\nsecret -->"],
)
def test_comments_are_left_out(comment):
    assert "secret" not in repr(split(f"Before.\n\n{comment}\n\nAfter."))


def test_a_comment_that_is_shown_as_code_stays():
    assert text_of("`<!-- shown -->`") == "<!-- shown -->"


def test_a_section_starts_a_passage_that_knows_its_place_on_the_page():
    source = f"{'Opening words. ' * 20}\n\n## The *second* part\n\n{'More words here. ' * 60}"
    first, second, third = split(source)
    assert (first.heading, second.heading, third.heading) == ("", "The second part", "The second part")
    assert f'id="{third.anchor}"' in render_post(source)


@given(
    st.lists(st.sampled_from(["word ", "end. ", "蜜蜂", "。", "x" * 400, "\n\n"]), max_size=300).map("".join)
)
def test_passages_are_short_and_lose_nothing(source):
    assert all(len(passage.text.encode()) <= LONGEST for passage in split(source))
    assert "".join(text_of(source).split()) == "".join(source.split())


def test_a_passage_is_found_again_in_its_source_through_markup():
    sections = [
        f"## Part {n}\n\n" + f"Some [linked](/a) words of part {n}, and *more* of them. " * 9
        for n in range(40)
    ]
    source = "\n\n".join(sections)
    for passage, section in zip(split(source), sections, strict=True):
        assert section in source[start_in(source, passage) :][:3000]
