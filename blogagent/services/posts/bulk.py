"""Edits to a selection of posts. Each is one change, whatever the number of posts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Invalid, NotFound, TooLarge
from blogagent.models import Post, PostTag, shown_status
from blogagent.schemas.posts import Move, Reassign, Replace, Retag, Selection
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row
from blogagent.services.posts.posts import editable_row
from blogagent.services.posts.publishing import restore, set_status
from blogagent.services.posts.selection import choose
from blogagent.services.posts.tags import drop_if_unused, ensure_tags, find_tag
from blogagent.services.posts.visibility import editable
from blogagent.services.rows import load
from blogagent.services.site.settings import zone
from blogagent.services.times import parse_time
from blogagent.text import CJK, MARKS, quoted

_LETTER = f"(?:[^\\W_{CJK}]|[{MARKS}])"
_URL = r"(?:[!#-'*-;=?-~]|\([!#-'*-;=?-~]{0,200}\))+"
_ADDRESS = "|".join(
    [
        rf"(?:https?://|\bwww\.){_URL}",
        r"\]\([^)\s]+",  # of a Markdown link or image
        r"(?m:^ {0,3}\[[^\]^\n]{1,200}\]: *\S+)",  # of a link's definition
        r"""\b(?:href|src|srcset|poster)=(?:"[^"]{0,2000}"|'[^']{0,2000}')""",
        r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+",
    ]
)
_LONGEST = {"title": 300, "excerpt": 2000, "content": limits.POST_BYTES}


@dataclass
class Replaced:
    places: int = 0
    other_case: int = 0  # places left alone because their capitals differ


def retag(session: Session, actor: Actor, data: Retag) -> None:
    if not data.add and not data.remove:
        raise Invalid("Name a tag to add or to remove.")
    gone = {tag.id for name in data.remove if (tag := find_tag(session, name))}
    # With nothing to add, only the posts that carry a tag need loading.
    carriers = [] if data.add else [Post.id.in_(select(PostTag.post_id).where(PostTag.tag_id.in_(gone)))]
    posts = _selected(session, actor, data.posts, *carriers)
    added = set(ensure_tags(session, data.add))
    for post in posts:
        post.tag_ids = set(post.tag_ids) - gone | added
    drop_if_unused(session, gone | added)


def replace_text(session: Session, actor: Actor, data: Replace) -> Replaced:
    """In titles, excerpts and bodies. Longer words and link addresses that hold the text are left alone."""
    lines = re.split(r"\r?\n", data.find)
    pattern = r"\r?\n".join(map(re.escape, lines))
    if not data.inside_words:
        pattern = f"(?<!{_LETTER}){pattern}" if re.match(_LETTER, data.find[0]) else pattern
        pattern += f"(?!{_LETTER})" if re.match(_LETTER, data.find[-1]) else ""
    means_address = re.search(r"/|\w[.@]\w", data.find)
    finder = re.compile(("" if means_address else f"{_ADDRESS}|") + f"(?P<hit>{pattern})", re.IGNORECASE)
    result = Replaced()
    room = 0

    def swap(found: re.Match[str]) -> str:
        nonlocal room
        if found["hit"] is None or re.split(r"\r?\n", found["hit"]) != lines:
            result.other_case += found["hit"] not in (None, data.replace)
            return found[0]
        if (room := room - growth) < 0:  # checked as it grows, before memory is spent on it
            raise TooLarge(
                f"That would make the {field} of post {post.id} too long. A post holds at most 1 MB."
            )
        result.places += 1
        return data.replace

    growth = len(data.replace.encode()) - len(data.find.encode())
    holds = or_(*(getattr(Post, name).icontains(max(lines, key=len), autoescape=True) for name in _LONGEST))
    for post in _selected(session, actor, data.posts, holds):
        for field, longest in _LONGEST.items():
            text = getattr(post, field)
            room = max(0, longest - (len(text.encode()) if field == "content" else len(text)))
            setattr(post, field, finder.sub(swap, text))
        if not post.title.strip():
            raise Invalid(f"That would leave post {post.id} without a title.")
    if not result.places:
        hint = f" It stands {result.other_case:,} times with other capitals." if result.other_case else ""
        raise NotFound(f"{quoted(data.find)} was not found, so nothing changed.{hint}")
    return result


def move(session: Session, actor: Actor, data: Move) -> None:
    """Publish, schedule, withdraw, make private, trash or restore."""
    if data.when and data.status != "published":
        raise Invalid("Only publishing can be given a time.")
    at = parse_time(data.when, zone(session)) if data.when else None
    wanted, narrower = data.posts, []
    if data.status == "restored":
        wanted = wanted.model_copy(update={"status": "trashed"})
    elif wanted.ids is None and wanted.status is None:
        # "Publish Ada's posts" must not take her private ones along, nor redate her public ones.
        meant = {
            "published": ["draft", "scheduled"] if at else ["draft"],
            "draft": ["published", "scheduled"],
        }
        narrower = [shown_status().in_(meant[data.status])] if data.status in meant else []
    for post in _selected(session, actor, wanted, *narrower):
        restore(post) if data.status == "restored" else set_status(post, data.status, at)


def reassign(session: Session, actor: Actor, data: Reassign) -> None:
    people = [data.author_id, data.add_coauthor_id, data.remove_coauthor_id]
    if not [user_row(session, user_id) for user_id in people if user_id]:
        raise Invalid("Name the new author, or a co-author to add or remove.")
    for post in _selected(session, actor, data.posts):
        post.author_id = data.author_id or post.author_id
        coauthors = {*post.coauthor_ids, data.add_coauthor_id}
        post.coauthor_ids = coauthors - {None, post.author_id, data.remove_coauthor_id}


def _selected(
    session: Session, actor: Actor, wanted: Selection, *narrower: ColumnElement[bool]
) -> Iterator[Post]:
    """Posts named by id must all be the actor's to edit. A filter takes just those that are."""
    for post_id in wanted.ids or ():
        editable_row(session, actor, post_id)
    chosen = choose(session, actor, wanted)
    query = select(Post.id).where(*chosen.where, editable(actor))
    if session.scalar(query.limit(1)) is None:
        yours = "" if actor.is_at_least("editor") else " that you may edit"
        raise NotFound(f"There are {chosen.phrase(0)}{yours}, so nothing changed.")
    return load(session, Post, session.scalars(query.where(*narrower).order_by(Post.id)).all())
