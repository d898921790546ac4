from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from blogagent.errors import Invalid
from tests.transfer.exports import BINNED, item, noted, read, wxr

ZERO = "0000-00-00 00:00:00"


def one(tmp_path, **fields):
    return read(tmp_path, wxr(item(**fields))).entries[0]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"status": "pending"}, "draft"),
        ({"status": "in-review"}, "draft"),
        ({"status": ""}, "draft"),
        ({"status": "private"}, "private"),
        ({"status": "trash"}, "trashed"),
        ({"post_password": "hunter2"}, "private"),
        ({"post_password": "hunter2", "status": "future"}, "private"),
        ({"post_password": "hunter2", "status": "draft"}, "draft"),
        ({"meta": [("_jetpack_newsletter_access", "paid_subscribers")]}, "private"),
        ({"meta": [("_jetpack_newsletter_access", "everybody")]}, "published"),
        ({"body": "Free. [restrict]Paid.[/restrict]"}, "private"),
    ],
)
def test_what_was_hidden_stays_hidden(tmp_path, fields, status):
    assert one(tmp_path, **fields).status == status


def test_a_protected_post_in_the_trash_would_be_restored_as_private(tmp_path):
    meta = [("_wp_trash_meta_status", "publish")]
    entry = one(tmp_path, status="trash", post_name="tides__trashed", post_password="x", meta=meta)
    assert (entry.slug, entry.trashed_from) == ("tides", "private")


def test_the_instant_comes_from_the_gmt_date_and_the_day_from_the_local_one(tmp_path):
    entry = one(tmp_path, post_date="2019-12-31 19:30:00", post_date_gmt="2020-01-01 03:30:00")
    assert entry.date == datetime(2020, 1, 1, 3, 30, tzinfo=UTC)
    assert entry.date.year == 2019


def test_a_zero_date_gives_way_to_the_next_best(tmp_path):
    export = wxr(
        item(1, post_date_gmt=ZERO),
        item(2, post_date_gmt=ZERO, post_date=ZERO, link="https://old.example/2011/05/06/x/"),
        item(
            3, post_date_gmt=ZERO, post_date=ZERO, more="<pubDate>Wed, 30 Nov -0001 00:00:00 +0000</pubDate>"
        ),
    )
    dates = [
        entry.date and entry.date.isoformat()
        for entry in read(tmp_path, export, ZoneInfo("Asia/Tokyo")).entries
    ]
    assert dates == ["2020-03-01T12:00:00+09:00", "2011-05-06T00:00:00+09:00", None]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Fish &amp; chips", "Fish & chips"),
        ("Fish &amp;amp; chips", "Fish & chips"),
        ("<![CDATA[Fish &amp; chips &#8211; hot]]>", "Fish & chips – hot"),
        ("<![CDATA[Write &amp;lt; for &lt;]]>", "Write &lt; for <"),
        ("Fish & chips&hellip;", "Fish & chips…"),
        ("<![CDATA[?a=1&copy=2]]>", "?a=1&copy=2"),
        ("Fish &#55357;&#56351;", "Fish 🐟"),
        ("A <em>big</em><br>fish", "A big fish"),
        ("<![CDATA[Vec<String>]]>", "Vec<String>"),
    ],
)
def test_a_title_is_decoded_once(tmp_path, written, title):
    assert one(tmp_path, title=written).title == title


@pytest.mark.parametrize(
    ("body", "markdown"),
    [
        ("One\nline two\n\nThree", "One\\\nline two\n\nThree"),
        ("One\r\n\r\n<blockquote>A\n\nB</blockquote>\nTwo", "One\n\n> A\n>\n> B\n\nTwo"),
        ("<!-- wp:paragraph --><p>One\ntwo</p><!-- /wp:paragraph -->", "One two"),
        ("C:\\temp\\*.txt", "C:\\\\temp\\\\\\*.txt"),
        ("<pre>a\\n\n\n  b</pre>", "```\na\\n\n\n  b\n```"),
        ('[code language="js"]if (a < b) {\n\n}[/code]', "```js\nif (a < b) {\n\n}\n```"),
        ("[embed]https://v.example/1[/embed]", "<https://v.example/1>"),
        (
            '[caption id="a"]<img src="/a.png" class="x"> Dawn[/caption]',
            '<figure><img src="/a.png"/><figcaption>Dawn</figcaption></figure>',
        ),
        ("a ]]]]><![CDATA[> b", "a \\]\\]> b"),
        ("a </item> b ]]> c", "a b \\]\\]> c"),
    ],
)
def test_a_body_reads_as_wordpress_showed_it(tmp_path, body, markdown):
    assert one(tmp_path, body=body).content == markdown


def test_covers_galleries_and_reusable_blocks_may_come_later_in_the_file(tmp_path):
    export = wxr(
        item(1, body='<!-- wp:block {"ref":3} /-->[gallery]', meta=[("_thumbnail_id", "2")]),
        item(2, post_type="attachment", post_parent=1, attachment_url="https://old.example/a.png?w=1&h=2"),
        item(3, post_type="wp_block", body="<p>Sign up.</p>"),
    )
    [entry] = read(tmp_path, export).entries
    assert entry.cover == "https://old.example/a.png?w=1&h=2"
    assert entry.content == "Sign up.\n\n![](https://old.example/a.png?w=1&h=2)"


def test_footnotes_may_have_numbers_for_ids(tmp_path):
    [entry] = read(tmp_path, wxr(item(meta=[("footnotes", '[{"id": 1, "content": "Noted."}]')]))).entries
    assert entry.content == "Text.\n\n1. Noted."


def test_all_that_is_left_out_is_noted(tmp_path):
    body = '[contact-form id="3"] [sic] <script>x()</script> <!-- wp:latest-posts /-->'
    export = wxr(
        item(1, body=body, more=BINNED * 2, meta=[("api_key", "k"), ("mood", "calm")]),
        item(2, "Home", post_type="nav_menu_item"),
        item(3, "Dune", post_type="book"),
    )
    source = read(tmp_path, export)
    assert source.entries[0].extra == {"mood": "calm"}
    assert [
        noted(source, words) for words in ("Comments", "stay as text", "Scripts", "Blocks", "Menus", "book")
    ] == [
        ["Tides: 2 comments"],
        ["Tides: [contact-form]"],
        ["Tides: <script>"],
        ["Tides: latest-posts"],
        ["Home"],
        ["Dune"],
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "\n\nWarning: Cannot modify header in <b>x.php</b>\n" + text,
        lambda text: "\ufeff" + text,
        lambda text: text + "<!-- cached --><br>Notice: done",
        lambda text: text.replace("Café", "Ca\x0bfé\x1a"),
        lambda text: text.replace("http://wordpress.org/export/1.2/", "https://wordpress.org/export/1.1/"),
        lambda text: text.replace("<channel>", '<channel><atom:link href="x"/>'),
        lambda text: text.replace("<wp:wxr_version>1.2</wp:wxr_version>", ""),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    ],
)
def test_small_departures_from_the_format_change_nothing(tmp_path, spoil):
    clean = wxr(item(1, "Café"), item(2))
    assert read(tmp_path, spoil(clean)).entries == read(tmp_path, clean).entries


def test_a_damaged_item_becomes_a_draft_and_spares_the_next(tmp_path):
    source = read(tmp_path, wxr(item(1, creator="<b>ada"), item(2)))
    assert [entry.status for entry in source.entries] == ["draft", "published"]
    assert noted(source, "damaged") == ["Tides"]


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY f SYSTEM "{secret.as_uri()}">]><rss'
    assert read(tmp_path, wxr(item(title="&a; &f;")).replace("<rss", doctype)).entries[0].title == "&a; &f;"


@pytest.mark.parametrize("cut", ["Second", "<item><title>B", "</channel>"])
def test_a_truncated_export_is_refused(tmp_path, cut):
    text = wxr(item(1), item(2, "B", "</channel> Second"))
    with pytest.raises(Invalid, match="cut short"):
        read(tmp_path, text[: text.rindex(cut)])


def test_items_that_straddle_reads_are_whole(tmp_path):
    source = read(tmp_path, wxr(*(item(n, body=f"{n} " + "x" * 400_000) for n in range(6))))
    assert [len(entry.content) for entry in source.entries] == [400_002] * 6
