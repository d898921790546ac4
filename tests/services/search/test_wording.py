import pytest
from markupsafe import escape

from blogagent.services.posts import search

FORMS, BYLINES = " (counting other word forms and bylines)", " (counting bylines)"


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def snippet(blog):
    def snippet(query, body):
        post = blog.post(content=body)
        found = blog.read(search.snippets, query, [post.id]).get(post.id)
        return found and str(escape(found))

    return snippet


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("New York!", "containing “New” and “York”" + FORMS),
        ('"New York"', "containing the phrase “New York”" + BYLINES),
        ('"bee"', "containing exactly “bee”" + BYLINES),
        ("C++ OR C#", "containing “C++” or “C#”" + FORMS),
        ("a b OR c", "containing “a” and either “b” or “c”" + FORMS),
        ("async -await -e-mail", "containing “async” but without “await” or the phrase “e-mail”" + FORMS),
        ("a OR -b c", "containing “a” and “c” but without “b”" + FORMS),
        ("-spam", "without “spam”" + FORMS),
        ("clos*", "containing a word that starts with “clos”" + FORMS),
        ("**bold** ?", "containing “bold”" + FORMS),
        ("a[b](c", r"containing the phrase “a\[b](c”" + BYLINES),
        ("?", "containing “?” (which has no word to search for)"),
    ],
)
def test_the_echo_says_what_is_matched(query, said):
    assert search.describe(query) == said


@pytest.mark.parametrize(
    ("query", "body", "shown"),
    [
        ("bee", "## Our **Bees**\n\nhave [been](/x) busy.", "Our <mark>Bees</mark> have been busy."),
        ("C", "C++, C# and C.", "C++, C# and <mark>C</mark>."),
        ('"red kite"', "Red, a red kite", "Red, a <mark>red kite</mark>"),
        ("cafe clos*", "Café closed", "<mark>Café</mark> <mark>closed</mark>"),
        ("กาแฟ", "ดื่มกาแฟที่", "ดื่ม<mark>กาแฟ</mark>ที่"),
        ("قهوة", "شربت قَهْوَة", "شربت <mark>قَهْوَة</mark>"),
        ("alert", "`<svg/onload=alert(1)>` &amp;", "&lt;svg/onload=<mark>alert</mark>(1)&gt; &amp;"),
        ("open", "<!-- secret --> Doors open", "Doors <mark>open</mark>"),
        ("open", "[//]: # (secret)\n<script>open()</script>Doors open", "Doors <mark>open</mark>"),
        ("hello -doors", "Doors open", None),
    ],
)
def test_a_snippet_is_escaped_text_with_its_hits_marked(snippet, query, body, shown):
    assert snippet(query, body) == shown


def test_a_snippet_is_the_stretch_with_most_of_the_terms(snippet):
    shown = snippet("red kite", f"red {'filler ' * 100}a red kite {'filler ' * 100}")
    assert shown.startswith("…filler") and shown.endswith("filler…") and len(shown) < 240
    assert "a <mark>red</mark> <mark>kite</mark>" in shown
