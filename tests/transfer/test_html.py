import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markupsafe import escape

from blogagent.transfer.parsing.html import to_markdown


def convert(html):
    return to_markdown(html, lambda *_: None)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<h2>A</h2><p>snake_case, 3 &lt; 4 &amp; <b>bold </b>x</p>",
            "## A\n\nsnake_case, 3 < 4 & **bold** x",
        ),
        ("<p>1. not a list<br># nor a heading<br></p>", "1\\. not a list\\\n\\# nor a heading"),
        ("<p>&lt;script&gt; &amp;amp;</p>", "\\<script> \\&amp;"),
        ("<p><b>注意：</b>潮</p>", "<strong>注意：</strong>潮"),
        ("<p>H<sub>2</sub>O</p>", "H<sub>2</sub>O"),
        ('<a href="/a b_(c">x</a>', "[x](/a%20b_%28c)"),
        ('<pre><code class="language-md">```\n*a*\n```</code></pre>', "````md\n```\n*a*\n```\n````"),
        ("<table><tr><th>A</th></tr><tr><td>1</td></tr></table>", "| A |\n| --- |\n| 1 |"),
        (
            '<table class="x"><tr><td colspan="2">1</td></tr>\n\n</table>',
            '<table><tr><td colspan="2">1</td></tr>\n</table>',
        ),
        ('<iframe src="https://v.example/1"></iframe>', "<https://v.example/1>"),
        ('<img src="data:," data-src="/a.png" alt="[A]">', "![\\[A\\]](/a.png)"),
        ('<h2><img src="/a.png"></h2>', "## ![](/a.png)"),
        ('<a class="kg-bookmark-container" href="/x"><div>Title</div><div>More</div></a>', "[Title](/x)"),
        ('<a href="/x"><div>A</div></a>', '<div><a href="/x"><div>A</div></a></div>'),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ("<p>1<span>.</span> x</p><h2>C #</h2>", "1\\. x\n\n## C \\#"),
        ("<ruby>潮<rt>しお</rt></ruby>", "<ruby>潮<rt>しお</rt></ruby>"),
        ('<a href="#n">1</a><p id="n">Note</p>', '[1](#n)\n\n<span id="n"></span>Note'),
    ],
)
def test_html_becomes_markdown_where_markdown_can_say_it(html, markdown):
    assert convert(html) == markdown


TEXT = st.text("ab1 .!#*_`~[]()<>&;\\-+=|:", min_size=1, max_size=12)


@given(
    st.lists(
        st.tuples(st.sampled_from(["{}", "<b>{}</b>", "<em>{}</em>", '<a href="/x">{}</a>']), TEXT),
        max_size=4,
    )
)
def test_text_reads_the_same_after_conversion(runs):
    html = "<p>" + "".join(shape.format(escape(text)) for shape, text in runs) + "</p>"
    shown = BeautifulSoup(MarkdownIt("js-default", {"html": True}).render(convert(html)), "lxml").get_text()
    assert shown.split() == "".join(text for _, text in runs).split()
