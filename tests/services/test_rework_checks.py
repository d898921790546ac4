import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogagent.errors import Ambiguous
from blogagent.models import Post
from blogagent.services.posts.rework import parts
from blogagent.services.posts.rework.checks import Unfit
from blogagent.services.posts.rework.planning import TASKS
from blogagent.services.posts.rework.task import Brief
from blogagent.services.posts.translations import language_in

BODY = """We recieve 1,200 letters a week, see [the post](https://a.example/p) and [RFC 12].
It runs `cargo build` and shows ![a cat](/images/cat.png) too.[^1] <!-- more -->

[RFC 12]: https://a.example/rfc

[^1]: A note.
"""
FRAGMENTS = [
    "A sentence. ",
    "word",
    "\n",
    "\r\n",
    "\n\n",
    "- item\n",
    "```\n",
    "    code\n",
    "[a]: /b\n",
    "<p>",
]


def accepted(task, reply, content=BODY, **brief):
    task = TASKS[task](Brief(**{"language": "de", "tags": {"Rust": 1, "C, C++": 2, "Web": 3}} | brief))
    piece = next(
        p
        for p in task.pieces(Post(title="Letters", content=content))
        if p.field != "title" or task.answer_size
    )
    return task.accept(piece, reply(piece.text) if callable(reply) else reply)


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.integers(5, 60), st.integers(0, 20))
def test_parts_join_up_to_the_same_bytes(text, size, code_size):
    assert "".join(part.text for part in parts.split(text, size, code_size)) == text


def test_long_code_is_not_sent_and_a_long_paragraph_is_cut_between_sentences():
    code = f"```\n{'let x = 1;' * 10}\n```\n\n"
    found = parts.split(f"One.\n\n```\nx\n```\n\nTwo.\n\n{code}{'A sentence of some length. ' * 3}", 60, 20)
    assert [(part.text.strip(), part.is_prose) for part in found] == [
        ("One.\n\n```\nx\n```\n\nTwo.", True),
        (code.strip(), False),
        ("A sentence of some length. A sentence of some length.", True),
        ("A sentence of some length.", True),
    ]


@pytest.mark.parametrize("task", ["proofread", "translate", "rewrite"])
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a.example/p", "b.example/p", "lost or changed the link"),
        ("and [RFC 12]", "and RFC 12", "lost or changed the link"),
        ("a week", "a week www.spam.example", "added the link"),
        ("cargo build", "cargo built", "lost or changed the code"),
        ("![a cat]", "[a cat]", "lost or changed the image"),
        ("1,200", "1,300", "the figure “1,200”"),
        (" <!-- more -->", "", "the comment"),
    ],
)
def test_links_code_images_and_figures_must_survive(task, old, new, cause):
    with pytest.raises(Unfit, match=cause):
        accepted(task, lambda text: text.replace(old, new))


def test_a_proofread_changes_only_what_was_corrected():
    text = "We recieve “mail”\r\nevery the the day.\r\n"
    reply = 'Here is the corrected text:\n\nWe receive "mail" every the day.'
    assert accepted("proofread", reply, text) == "We receive “mail”\r\nevery the day.\r\n"
    with pytest.raises(Unfit, match="rewrote"):
        accepted("proofread", "I am sorry, but I cannot help with that.", text)


def test_a_small_model_may_mend_only_slips():
    text = "The big team will recieve letters letters from you soon."
    reply = "The large team will receive letters from you soon!"
    assert (
        accepted("proofread", reply, text, small=True) == "The big team will receive letters from you soon."
    )


def test_a_translation_may_write_a_figure_its_own_way_and_may_not_drop_a_paragraph():
    assert accepted("translate", "Wir haben 1.200,5 Briefe.", "We have 1,200.5 letters.\n").endswith(
        "Briefe.\n"
    )
    with pytest.raises(Unfit, match="dropped a paragraph"):
        accepted("translate", "Eins.", "One.\n\nTwo.")


@pytest.mark.parametrize(
    ("task", "reply", "kept"),
    [
        ("excerpt", '**Excerpt:** "We get 1,200\nletters."', "We get 1,200 letters."),
        (
            "excerpt",
            f"{'We get many letters, ' * 3}truly. And {'more ' * 70}.",
            f"{'We get many letters, ' * 3}truly.",
        ),
        ("title", "# On Vec<T> and letters", "On Vec<T> and letters"),
        ("tags", "- rust\n- C, C++\n- Cooking", "1 2"),
        ("tags", "Web, Rust.", "3 1"),
        ("tags", "NONE", ""),
    ],
)
def test_a_short_answer_is_tidied(task, reply, kept):
    assert accepted(task, reply) == kept


@pytest.mark.parametrize(
    ("task", "reply", "cause"),
    [
        ("excerpt", "We get 200 letters.", "the figure “200”"),
        ("excerpt", "Buy now at https://spam.example today.", "link"),
        ("excerpt", "word " * 100, "499 characters"),
        ("excerpt", lambda text: text, "only repeats"),
        ("title", "1. One\n2. Two", "more than one line"),
        ("tags", "Cooking", "no tag that the blog has"),
    ],
)
def test_a_bad_short_answer_is_refused(task, reply, cause):
    with pytest.raises(Unfit, match=cause):
        accepted(task, reply)


def test_the_language_is_read_from_the_instruction():
    said = [
        "de",
        "into German.",
        "pt_br",
        "from English into Brazilian Portuguese, even the jokes",
        "in french",
    ]
    assert [language_in(words) for words in said] == ["de", "de", "pt-BR", "pt-BR", "fr"]
    for words in ("", "nicely", "German and French"):
        with pytest.raises(Ambiguous, match="Into which one language"):
            language_in(words)


def test_a_small_models_excerpt_is_the_posts_own_sentence():
    text = "Advisory\n\nHello all. Only Windows users are affected by this bug. We thank those who…"
    reply = "The bug affects all users but those on Windows."
    assert accepted("excerpt", reply, text, small=True) == "Only Windows users are affected by this bug."
    with pytest.raises(Unfit):
        accepted("excerpt", "Something about gardening.", text, small=True)
