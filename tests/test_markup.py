import pytest
from bs4 import BeautifulSoup

from blogagent import limits
from blogagent.markup import opening_words, plain_words, render_post, render_reply, with_absolute_links


def soup(html):
    return BeautifulSoup(html, "lxml")


def test_tables_footnotes_headings_and_code_are_rendered():
    code = "```rust,ignore\nfn a<T>() {}\n```"
    source = f"## A b\n## A b\n~~x~~[^n]\n\n|h|\n|-:|\n|1|\n\n{code}\n[^n]: Note."
    page = soup(render_post(source))
    assert [heading["id"] for heading in page("h2")] == ["a-b", "a-b-1"]
    assert (page.s.text, page.td["align"], page.select_one("pre .k").text) == ("x", "right", "fn")
    assert page.pre.text == "fn a<T>() {}\n"
    assert "Note." in page.select_one(page.sup.a["href"]).text
    assert soup(render_post("```no-such\n<b>\n```")).pre.text == "<b>\n"


def test_html_that_imported_posts_need_is_kept():
    html = (
        '<figure><img src="/a.png"><figcaption>c</figcaption></figure>'
        '<details open><summary>s</summary></details><table><tr><td colspan="2">t</td></tr></table>'
        '<video src="/v.mp4" autoplay></video>'
    )
    page = soup(render_post(html))
    for kept in (
        'figure img[alt=""]',
        "figcaption",
        "details[open] summary",
        "td[colspan]",
        "video[controls]",
    ):
        assert page.select(kept), kept
    assert not page.select("[autoplay]")


@pytest.mark.parametrize("render", [render_post, render_reply])
@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<a href="jav&#x09;ascript:alert(1)">x</a> [x](javascript:alert(1)) [x](data:text/html,x)',
        "<svg><style><img src=x onerror=alert(1)></style></svg><iframe src=/admin></iframe>",
        '<form action="/admin"><button class="button" style="position:fixed">x</button></form>',
        '<p class="notice" style="color:red">x</p><base href="//a.example"><meta http-equiv="refresh">',
        '```"><script>\nx\n```',
    ],
)
def test_nothing_active_survives(render, source):
    page = soup(render(source))
    assert not page.select("script, style, svg, iframe, form, button, base, meta, [onerror], [style], [href]")
    assert not page.select("[class]:not(.highlight)")


def test_a_preview_loads_only_the_blogs_own_files_and_takes_no_id_of_its_page():
    far = [
        "https://a.example/x",
        "//a.example/x",
        "/\\a.example",
        "/&#9;/a.example",
        " //a.example",
        "http:a",
    ]
    source = "".join(
        f'<img src="{url}" srcset="{url}"><video poster="{url}" src="{url}"></video>' for url in far
    )
    page = soup(render_post(f"{source}\n\n# Save\n\n![](/images/a.png) [up](#save)", remote_images=False))
    assert [tag["src"] for tag in page.select("[src], [poster], [srcset]")] == ["/images/a.png"]
    assert page.a["href"] == f"#{page.h1['id']}" != "#save"


def test_a_reply_shows_html_as_text_and_no_image():
    page = soup(render_reply("<b>x</b> ![a](https://a.example/a.png) ~~old~~\n\n|h|\n|-|\n|1|"))
    assert "<b>x</b>" in page.text
    assert (page.img, page.s.text, page.td.text) == (None, "old", "1")
    assert "noreferrer" in page.a["rel"]


@pytest.mark.parametrize(
    "source",
    [
        "![" * 500_000,
        "<div>" * 200_000,
        "<p>" + "".join(f"<b id={n}>" for n in range(3000)) + "<p>x" * 100_000,
        "<div " + " ".join(f"a{n}" for n in range(130_000)) + ">",
        "<div " + "/".join(f"a{n}" for n in range(130_000)) + ">",
        f"[a]: /{'x' * 100_000}\n\n" + "[a] " * 1000,
        "\\[\n" * 300_000,
    ],
    ids=[
        "brackets",
        "nesting",
        "reopened formatting",
        "attributes",
        "slashed attributes",
        "repeated address",
        "unclosed formulas",
    ],
)
def test_text_that_is_built_to_be_slow_is_shown_as_typed(source, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_SECONDS", 0.3)
    html = render_post(source)
    assert html.startswith("<pre") and html.count("<") == 2


def test_code_that_would_stall_its_lexer_is_shown_without_colours():
    code = "int a" + " \n" * 9000 + "!\n"
    page = soup(render_post(f"```c\n{code}```"))
    assert page.pre.text.startswith("int a") and not page.select("pre span")


def test_opening_words_are_prose_only():
    body = "# Title\n\n![a](/a.png)\n\nA [link][ref] & `#[code]`.[^1]\n\n```\nskipped\n```\n\nB <!-- hidden "
    assert opening_words(f"{body}{'x ' * 2000}-->\n\n[ref]: /r\n\n[^1]: Note") == "A link & #[code]. B"
    assert opening_words("word, " * 100, 20) == "word, word, word…"


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        (
            "A **good** loaf, see [notes](https://example.org/n) &amp; <em>more</em>",
            "A good loaf, see notes & more",
        ),
        ("## Title\n\n> Quoted `code`\n\n- one\n- two ![a](/a.png)", "Title Quoted code one two"),
        ("1999. Vec<T> & the <b> tag, 2 * 3, snake_case", "1999. Vec<T> & the <b> tag, 2 * 3, snake_case"),
        ("<p>One</p><p>Two<script>x</script></p>", "One Two"),
    ],
)
def test_an_excerpt_becomes_plain_words(markdown, words):
    assert plain_words(markdown) == words


@pytest.mark.parametrize(
    ("markdown", "stressed"),
    [
        ("**小心：**水很烫。", ["小心："]),
        ("これは**「新茶」**と*（抹茶）*と~~「古茶」~~です。", ["「新茶」", "（抹茶）", "「古茶」"]),
        ("**스크립트(script)**는 见**[链接](/a)**和**“引号”**。", ["스크립트(script)", "链接", "“引号”"]),
        ("a**(b)**c 二 ** 三 ** 四 变量_名_称", []),
    ],
)
def test_emphasis_works_beside_cjk_punctuation(markdown, stressed):
    assert [tag.text for tag in soup(render_post(markdown)).select("strong, em, s")] == stressed


def test_what_stands_in_for_a_script_or_a_frame_is_shown():
    source = '<div><noscript>\n<img src="/a.png">\n</NOSCRIPT><iframe src="/x"><b>Old</b></iframe></div>'
    page = soup(render_post(f"{source}\n\n`<noscript>`"))
    assert (page.img["src"], page.b.text, page.text.split()) == ("/a.png", "Old", ["Old", "<noscript>"])
    assert opening_words(source) == "Old"


def test_a_preview_says_what_it_did_not_load():
    source = (
        '<img alt="A <cat>" src="//a.example/c"> <video><source src="//a.example/v"></video> <audio src="/a">'
    )
    page = soup(render_post(source, remote_images=False))
    notes = [note.text.partition(" not shown")[0] for note in page.select(".remote")]
    assert notes == ["[Image “A <cat>”", "[Video"]
    assert [tag.name for tag in page.select("img, video, audio, cat")] == ["audio"]


def test_a_player_keeps_its_controls_in_a_feed():
    html = with_absolute_links(render_post('<audio src="/a.mp3"></audio>'), "https://blog.example/posts/a")
    assert soup(html).audio.attrs == {"src": "https://blog.example/a.mp3", "controls": "", "preload": "none"}
