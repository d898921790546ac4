"""Template tags, dialects, sections and files in the bodies of a static site."""

import unicodedata

import pytest

from blogagent.links import links_in
from blogagent.markup import render_post
from tests.transfer.exports import BINNED, item, noted, page, png, read, reported, wxr

DAY = "2020-03-01"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><rect/></svg>'


def site_of(generator, body, more=(), **fields):
    text = page(body, date=DAY, **fields)
    return {
        "jekyll": {"_config.yml": "Owner: Ada", f"_posts/{DAY}-a.md": text},
        "hugo": {"hugo.toml": "", "content/posts/a.md": text},
        "zola": {"config.toml": 'base_url = "/"', "content/posts/a.md": text},
        "hexo": {"_config.yml": "source_dir: source", "source/_posts/a.md": text},
        "pelican": {"pelicanconf.py": "MARKDOWN = {'toc': {}}", "content/a.md": text},
    }[generator] | dict(more)


@pytest.mark.parametrize(
    ("generator", "written", "shown"),
    [
        ("jekyll", "{{ site.Owner | upcase }}{% if false %} hidden{% else %}!{% endif %}", "ADA!"),
        ("jekyll", "{% for n in (1..2) %}{{ n }}{% endfor %} {{ page.date | date: '%Y' }}", "12 2020"),
        ("jekyll", "`{{ kept }}` {% raw %}{% if %}{% endraw %}", "`{{ kept }}` {% if %}"),
        ("jekyll", "{% raw %}\n```\n{{ a }}\n```\n{% endraw %}", "```\n{{ a }}\n```"),
        ("jekyll", '{% include figure image_path="a.png" alt="Sea" %}', "![Sea](a.png)"),
        ("jekyll", "{% img left /a.png 300 200 The sea %}", "![The sea](/a.png)"),
        ("jekyll", "* Contents\n{:toc}\n\n![](a b.png){: .wide}", "![](a%20b.png)"),
        ("jekyll", "Get {:ok, a} or b[0](c + d.e)", "Get {:ok, a} or b[0](c + d.e)"),
        ("hugo", '{{< note title="Mind" >}} Wires.{{< /note >}} {{ kept }}', "**Mind** Wires. {{ kept }}"),
        ("hugo", '{{< param "title" >}} {{</* kept */>}}', "Tides {{< kept >}}"),
        ("hugo", "{{< highlight go >}}\nx := 1\n{{< /highlight >}}", "```go\nx := 1\n```"),
        ("hugo", '{{< button href="/a.pdf" text="Get" />}}', "[Get](/a.pdf)"),
        ("zola", '{{ youtube(id="x") }} {{ kept }}', "<https://www.youtube.com/watch?v=x> {{ kept }}"),
        ("zola", '{% quote(by="Bo") %}Calm.{% end %}', "Calm."),
        ("hexo", "{% codeblock lang:js %}\nf({{a}})\n{% endcodeblock %}", "```js\nf({{a}})\n```"),
        ("hexo", "{% post_link a %}", "[Tides](<@/_posts/a.md>)"),
        ("hexo", "{% note info %}Calm.{% endnote %}", "Calm."),
        ("pelican", "[TOC]\n\n[a]({static}/a.pdf) [b](|filename|b.md)", "[a](@/a.pdf) [b](b.md)"),
        ("pelican", "Run:\n\n    :::python\n    x = 1", "Run:\n\n```python\nx = 1\n```"),
    ],
)
def test_readers_see_no_template_tags(tmp_path, generator, written, shown):
    assert read(tmp_path, site_of(generator, written)).entries[0].content == shown


def test_an_include_gets_its_parameters_and_the_sites_data(tmp_path):
    more = {
        "_includes/hello.html": "<p>\n\n      {{ include.a }} {{ include.b }} {{ site.data.crew[0] }}</p>",
        "_data/crew.yml": "[Bo]",
    }
    files = site_of("jekyll", '{% include hello.html a="Ahoy" b=page.title %}', more)
    assert read(tmp_path, files).entries[0].content == "<p>\nAhoy Tides Bo</p>"


@pytest.mark.parametrize("body", ["{% include again %}", "{% for n in (1..99999999) %}{% endfor %}"])
def test_liquid_that_would_not_end_is_stopped_and_reported(tmp_path, body):
    more = {"_includes/again": "{% include again %}{% include again %}"}
    source = read(tmp_path, site_of("jekyll", body, more))
    assert [(entry.content, entry.status) for entry in source.entries] == [(body, "draft")]
    assert "its Liquid cannot be run" in noted(source, "become drafts")[0]


def test_a_lone_file_from_a_jekyll_site_has_its_liquid_rendered(tmp_path):
    files = {"a.md": page("![]({{ site.baseurl }}/a.png)"), "b.md": page("Use {{ name }}.")}
    source = read(tmp_path, files)
    assert [entry.content for entry in source.entries] == ["![](/a.png)", "Use {{ name }}."]
    assert noted(source, "stay as text") == ["Tides: {{ name }}"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_generator_is_known_by_its_files_whatever_their_line_endings(tmp_path, ending):
    text = '+++\ntitle = "A"\n[extra]\n+++\nText.'.replace("\n", ending)
    assert read(tmp_path, {"a.md": text}).format == "Zola"


def test_restructured_text_becomes_markdown(tmp_path):
    text = (
        f"Tides\n#####\n\n:date: {DAY}\n:author: Bo\n\nA ``b``.\n\nEbb\n===\n\n.. code-block:: c\n\n   x;\n"
    )
    source = read(tmp_path, {"pelicanconf.py": "", "content/a.rst": text})
    [entry] = source.entries
    assert (entry.title, entry.authors, entry.content) == (
        "Tides",
        ["bo"],
        "A `b`.\n\n## Ebb\n\n```c\nx;\n```",
    )


@pytest.mark.parametrize(
    ("generator", "body", "ids"),
    [
        (
            "zola",
            "## What's in `1.2`?\n## What's in 1.2",
            ["what-s-in-1-2", "what-s-in-1-2-1", "whats-in-12"],
        ),
        ("zola", "> Été 🦀\n> ---", ["ete-crab"]),
        ("zola", "## Ebb {#low .wide} ##", ["low", "ebb"]),
        ("hugo", "## Ebb -- flow", ["ebb--flow"]),
        ("hexo", "## Ebb & Flow", ["Ebb-Flow"]),
        ("jekyll", "## Ebb\n{: #low}", ["low"]),
        ("pelican", "## Été & co\n## Été & co", ["ete-co", "ete-co_1"]),
    ],
)
def test_a_heading_keeps_its_old_id(tmp_path, generator, body, ids):
    html = render_post(read(tmp_path, site_of(generator, body)).entries[0].content)
    assert [name for name in ids if f'id="{name}"' not in html] == []
    assert "{" not in html


def test_a_heading_whose_id_stays_the_same_is_left_alone(tmp_path):
    body = "## Ebb\n\n```\n# What's this\n```"
    assert read(tmp_path, site_of("zola", body)).entries[0].content == body


def test_ids_in_html_are_kept_for_links_from_elsewhere(tmp_path):
    [entry] = read(tmp_path, wxr(item(body='<h2 id="h-ebb">Ebb</h2><h2 id="flow">Flow</h2>'))).entries
    assert entry.content == '## <span id="h-ebb"></span>Ebb\n\n## Flow'


def test_a_link_by_an_earlier_generators_id_finds_its_heading(site):
    more = {"content/posts/b.md": page("## What's in 1.2", date=DAY)}
    site.take(site_of("zola", "[a](@/posts/b.md#whats-in-1.2) [b](../b/#gone)", more))
    assert site.posts[0].content == "[a](/posts/b#whats-in-12) [b](/posts/b#gone)"


@pytest.mark.parametrize(
    ("body", "name", "data"),
    [
        ("![](/img/Caf%C3%A9.PNG)", unicodedata.normalize("NFD", "static/IMG/café.png"), png()),
        ("![](/a.svg)", "static/a.svg", SVG.encode()),
        ("[Paper](/a.pdf)", "static/a.pdf", b"%PDF-1.4"),
        ('<video><source src="/a.mp4"></video>', "static/a.mp4", b"film"),
    ],
)
def test_pictures_and_files_are_served_at_their_new_and_old_addresses(site, client, body, name, data):
    site.take(site_of("hugo", body, {name: data}))
    [(old, _)], [(new, _)] = links_in(body), links_in(site.posts[0].content)
    assert (new != old, client.get(new).content, client.get(old).content) == (True, data, data)


def test_of_two_names_that_differ_in_capitals_the_exact_one_is_taken(site, client):
    site.take(site_of("hugo", "![](/a.png)", {"static": {"A.png": png("red"), "a.png": png()}}))
    assert client.get(links_in(site.posts[0].content)[0][0]).content == png()


def test_a_file_that_wordpress_links_to_is_stored(site):
    body = '<a href="https://old.example/wp-content/uploads/2020/03/a.pdf">Paper</a>'
    report = site.take({"w.xml": wxr(item(body=body)), "uploads/2020/03/a.pdf": "%PDF"})
    assert (report.files, report.images, site.posts[0].content[:15]) == (1, 0, "[Paper](/files/")


def test_the_report_counts_in_units(site):
    images = '<img src="/a.png"><img src="/b.png">'
    report = site.take(wxr(item(1, body=images, more=BINNED * 3), item(2, more=BINNED)))
    assert [topic.size for topic in report.notes] == ["4 comments on 2 posts", "2 images in 1 post"]
    assert reported(report, "Comments") == ["Tides: 3 comments", "Tides: 1 comment"]
