import json
from datetime import UTC, datetime

import pytest

from blogagent.errors import Invalid
from tests.transfer.exports import ghost, noted, read


@pytest.mark.parametrize(
    ("post", "status"),
    [
        ({"visibility": "members"}, "private"),
        ({"visibility": "tiers"}, "private"),
        ({"visibility": "paid", "status": "scheduled"}, "private"),
        ({"visibility": "paid", "status": "draft"}, "draft"),
        ({"status": "sent"}, "private"),
        ({"status": None}, "draft"),
        ({"visibility": "public"}, "published"),
    ],
)
def test_what_was_hidden_stays_hidden(tmp_path, post, status):
    assert read(tmp_path, ghost(post)).entries[0].status == status


def test_a_post_for_email_only_is_private(tmp_path):
    export = ghost({"status": "scheduled"}, posts_meta=[{"id": "m", "post_id": "p1", "email_only": 1}])
    assert read(tmp_path, export).entries[0].status == "private"


def test_a_block_for_members_is_left_out_of_a_public_post(tmp_path):
    html = '<p>Free</p><!--kg-gated-block:begin nonMember:false memberSegment:"status:-free" -->'
    source = read(tmp_path, ghost({"html": html + "<p>Paid</p><!--kg-gated-block:end-->"}))
    assert source.entries[0].content == "Free"
    assert noted(source, "only members") == ["Post 1"]


def test_mobiledoc_serves_where_there_is_no_html(tmp_path):
    document = {
        "markups": [["strong"], ["a", ["href", "__GHOST_URL__/about/"]]],
        "atoms": [["soft-return", "", {}]],
        "cards": [
            ["markdown", {"markdown": "*Hi*"}],
            ["email", {"html": "Dear"}],
            ["code", {"code": "a < b"}],
        ],
        "sections": [
            [1, "p", [[0, [0], 1, "A"], [1, [], 0, 0], [0, [1], 1, "us"]]],
            [3, "ul", [[[0, [], 0, "one"]]]],
            *([10, index] for index in range(3)),
        ],
    }
    [entry] = read(tmp_path, ghost({"mobiledoc": json.dumps(document)})).entries
    assert entry.content == "**A**\\\n[us](/about/)\n\n- one\n\n*Hi*\n\n```\na < b\n```"


def test_lexical_serves_where_there_is_no_html(tmp_path):
    def node(kind, *children, **fields):
        return {"type": kind, "children": children} | fields

    text = {"type": "extended-text", "text": "A", "format": 1}
    inner = node("listitem", node("list", node("listitem", text), tag="ul"))
    root = node(
        "root",
        node("extended-heading", text | {"format": 0}, tag="h2"),
        node("list", node("listitem", text), inner, tag="ol", start=3),
        {"type": "html", "html": "Paid", "visibility": {"web": {"nonMember": False}}},
        {"type": "image", "src": "/a.png", "alt": "Sea"},
        {"type": "signup"},
    )
    source = read(tmp_path, ghost({"lexical": json.dumps({"root": root})}))
    assert source.entries[0].content == "## A\n\n3. **A**\n   - **A**\n\n![Sea](/a.png)"
    assert noted(source, "Cards") == ["Post 1: signup"]


def test_a_damaged_document_gives_way_to_the_plain_text(tmp_path):
    source = read(tmp_path, ghost({"mobiledoc": '{"sections": [[10, 4]]}', "plaintext": "Saved"}))
    assert source.entries[0].content == "Saved"
    assert noted(source, "Damaged") == ["Post 1"]


def test_old_exports_have_dates_in_milliseconds_and_dated_addresses(tmp_path):
    settings = [
        {"key": "permalinks", "value": "/:year/:month/:day/:slug/"},
        {"key": "active_timezone", "value": "America/New_York"},
    ]
    [entry] = read(tmp_path, ghost({"published_at": 1577840400000, "page": 0}, settings=settings)).entries
    assert entry.date == datetime(2020, 1, 1, 1, tzinfo=UTC)
    assert entry.address == "/2019/12/31/post-1/"


def test_authors_keep_their_order(tmp_path):
    links = [
        {"post_id": "p1", "author_id": key, "sort_order": order} for key, order in (("u1", 1), ("u2", 0))
    ]
    assert read(tmp_path, ghost({}, posts_authors=links)).entries[0].authors == ["u2", "u1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ghost({})[:-20], "cut short"),
        ('{"name": "a package"}', "not a Ghost export"),
        ('{"posts": [{"slug": ["a"]}]}', r"posts\.0\.slug"),
    ],
)
def test_other_json_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(tmp_path, text)
