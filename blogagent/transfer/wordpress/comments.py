"""The comments of a WordPress item."""

import re
from collections import Counter
from datetime import UTC, tzinfo
from html import escape

import nh3

from blogagent.markup.comments import COMMENT_TAGS
from blogagent.models import CommentStatus
from blogagent.services.upkeep.tombstones import mark
from blogagent.transfer.parsing.dates import parse_date
from blogagent.transfer.parsing.html import plain_text, to_markdown
from blogagent.transfer.records import Note, Remark, note_comments
from blogagent.transfer.wordpress.body import with_paragraphs
from blogagent.transfer.wordpress.wxr import Node

_STATUSES: dict[str, CommentStatus] = {"1": "approved", "spam": "spam"}  # any other waits
_MENTIONS = ("pingback", "trackback", "webmention")
_KEPT = COMMENT_TAGS | {"b", "del", "i"}
_BLOCK = re.compile(r"</?(?:h[1-6]|table|tr|d[td]|div|address|figure)\b[^<>]*>", re.I)
_IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]*)["'][^<>]*>""", re.I)


def read_comments(item: Node, meta: dict[str, str], zone: tzinfo, note: Note) -> list[Remark]:
    """A staff comment's `author` is still WordPress's number of that person."""
    # While a post is in the trash, its comments' statuses are kept with it, as a PHP array.
    earlier = dict(re.findall(r'i:(\d+);s:\d+:"([^"]*)"', meta.get("_wp_trash_meta_comments_status", "")))
    nodes, comments, noted = item.each("wp:comment"), [], Counter[str]()
    keys = {node["wp:comment_id"]: _key(node) for node in nodes}
    for node in nodes:
        number, kind = node["wp:comment_id"], node["wp:comment_type"] or "comment"
        status = node["wp:comment_approved"]
        status = earlier.get(number, "") if status == "post-trashed" else status
        if status == "trash":
            noted["Comments in the trash are left out"] += 1
        elif kind not in ("comment", *_MENTIONS):  # such as editors' notes, which readers never saw
            noted[f"Comments of the type “{kind}” are left out"] += 1
        else:
            html, address = node["wp:comment_content"], node["wp:comment_author_url"]
            if kind in _MENTIONS:
                noted["Pingbacks become comments that link to their page"] += 1
                html += f'\n\n<a href="{escape(address)}">{escape(address)}</a>' * bool(address)
            elif address:
                noted["Commenters' names do not link to their own sites"] += 1
            comments.append(
                Remark(
                    key=_key(node),
                    parent=keys.get(node["wp:comment_parent"], "") if node["wp:comment_parent"] else "",
                    name=plain_text(node["wp:comment_author"]),
                    email=node["wp:comment_author_email"],
                    author=node["wp:comment_user_id"],
                    status=_STATUSES.get(status, "pending"),
                    date=parse_date(node["wp:comment_date_gmt"], UTC)
                    or parse_date(node["wp:comment_date"], zone),
                    content=_markdown(html),
                )
            )
    note_comments(note, noted)
    return comments


def _key(node: Node) -> str:
    """Other programs' exports number every comment alike, or none. WordPress's own numbers last."""
    number, date = node["wp:comment_id"], node["wp:comment_date_gmt"] or node["wp:comment_date"]
    return mark(f"{number} {date} {'' if number.strip('0') else node['wp:comment_content']}")[:32]


def _markdown(html: str) -> str:
    """What a comment here cannot show keeps its words, and an image its address."""
    html = _IMAGE.sub(r' <a href="\1">\1</a> ', _BLOCK.sub("<p>", with_paragraphs(html)))
    html = re.sub(r"(?i)</t[dh]>", " ", html)
    return to_markdown(nh3.clean(html, _KEPT, attributes={"*": set(), "a": {"href"}}), lambda *_: None)
