import pytest

from blogagent.markup import opening_words, render_post
from tests.test_markup import soup


def formulas(markdown):
    return [note.text for note in soup(render_post(markdown)).select("math annotation")]


def drawn(tex):
    page = soup(render_post(f"$${tex}$$"))
    page.annotation.decompose()
    return page.math


@pytest.mark.parametrize(
    ("markdown", "found"),
    [
        ("Inline $a*b$ and $c*d$.", ["a*b", "c*d"]),
        (r"The $n$th of $2^k$, $10$, $ x_1 $, $O(n log n)$.", ["n", "2^k", "10", "x_1", "O(n log n)"]),
        (r"It costs $5, or $\alpha$ if $a<b$ and $c>d$.", [r"\alpha", "a<b", "c>d"]),
        ("设$x$为$y^2$。", ["x", "y^2"]),
        (r"From \(0\) to \(\pi\), and \[a^2 + b^2\] or $$x_i$$.", ["0", r"\pi", "a^2 + b^2", "x_i"]),
        (r"Let \(x\) be.", ["x"]),
        ("So\n$$\na\n+ b\n\n=\nc\n$$\nthen", ["a\n+ b\n\n=\nc"]),
        ("- item\n\n  \\[\n  x\n  \\]\n\n> $$\n> y\n> $$", ["x", "y"]),
        ("\\begin{align}\na &= b\n\\end{align}", ["\\begin{align}\na &= b\n\\end{align}"]),
        (r"Escaped: $\\alpha\_1$, \\(x^2\\) and \\[y^2\\].", [r"\alpha_1", "x^2", "y^2"]),
        ("|$a$|\n|-|\n|[$b$](/x) **$c$**|", ["a", "b", "c"]),
    ],
)
def test_formulas_are_found(markdown, found):
    assert formulas(markdown) == found


@pytest.mark.parametrize(
    "markdown",
    [
        "It was $5, then $10-$20, US$30 or A$40.",
        "Pay $5 or 6$, 5 $ à 10 $, **$5** or **$6**, $5+tax and $6/month. 价格$5，约合5$。",
        "Cheap ($), fair ($$), dear ($$$) and fair ($$) again: $$ to $$$.",
        "Set $HOME/$USER, $PATH:$GOBIN, ${A}/${B} and $($x:expr),*.",
        "$ make\n$ make test",
        r"\$x\$ and `$x$` and <code>$x$</code>, $5 [a](https://a.example/$)",
        "```\n$$x$$\n```\n\n    $$x$$",
        r"\[1\], \[sic\], \[x\], \[…\], \[^1\], \[x86_64\], \[C++\], a\[i+1\], \[gallery ids=1\]",
        r"\[Update: more below\]",
        r"File\(s\) \(see above\), \(1\), \(a\), \(2019\) and run\(\).",
    ],
)
def test_prices_code_and_escaped_brackets_are_not_maths(markdown):
    html = render_post(markdown)
    assert "<math" not in html and "\\" not in html and html.count("$") >= markdown.count("$") - 1


@pytest.mark.parametrize(
    "tex",
    [
        r"\unknown{a_1} * b_2 * <i>",
        r"\frac{a",
        r"\left( x",
        "x^{" * 1500 + "}" * 1500,
        r"\def\a#1{\a{#1#1#1}}\a{x}",
        r"\def\a{xx}\def\b{\a\a\a\a\b}\b",
    ],
    ids=range(6),
)
def test_a_formula_that_fails_is_kept_as_typed(tex):
    for typed in (f"$${tex}$$", f"See ${tex}$."):
        page = soup(render_post(typed))
        assert page.text.strip() == typed and not page.select("math, em, i")


def test_formulas_use_only_what_browsers_draw():
    assert len(drawn(r"\begin{aligned}a&=b\\c&=d\end{aligned}").select("mtr")) == 2
    assert len(drawn(r"\begin{eqnarray}a&=&b\end{eqnarray}").select("mtd")) == 3
    assert len(drawn(r"\begin{equation}a\label{one}\\b\end{equation}").select("mtr")) == 2
    assert drawn(r"\mathbf{v1}\mathcal{AL}\mathfrak{Ca}\boldsymbol\theta").text == "𝐯𝟏𝒜ℒℭ𝔞𝜽"
    assert drawn(r"\lim_{n} a_n").munder.text == "limn"
    assert drawn(r"\sin x").mo.text == "sin"


def test_a_macro_lasts_for_one_body():
    assert "ℝ" in render_post("$$\\newcommand{\\reals}{\\mathbb{R}}$$\n\n$\\reals$")
    assert formulas(r"$\reals$") == []


def test_nothing_active_survives_in_maths():
    source = (
        r"$\href{javascript:alert(1)}{x} \text{<img src=x onerror=alert(1)>} \style{color:red}{y}$ "
        '<math href="javascript:alert(1)"><annotation-xml encoding="text/html"><script>alert(1)</script>'
        "</annotation-xml><mtext><table><mglyph><style><img src=x onerror=alert(1)></style></math>"
    )
    page = soup(render_post(source))
    assert page.math and not page.select("script, style, mglyph, [href], [style], [onerror]")


def test_maths_stays_in_ids_descriptions_and_summaries():
    page = soup(render_post("# Why $x$ grows\n\n![Plot of $y^2$](/a.png)"))
    assert (page.h1["id"], page.img["alt"]) == ("why-x-grows", "Plot of $y^2$")
    assert opening_words("$$z$$\n\nIf $x^2$ is $2\\pi$ or $\\frac12$") == "If x^2 is 2π or …"
