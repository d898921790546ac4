"""Edits to a selection of posts. Each is one change, whatever the number of posts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Invalid, NotFound, TooLarge
from blogagent.links import host_of
from blogagent.models import Post, PostTag, shown_status
from blogagent.schemas.posts import Move, Reassign, Replace, Retag
from blogagent.schemas.selection import Selection
from blogagent.services.changes import to_edit
from blogagent.services.people.access import Actor
from blogagent.services.people.users import redirect_if_emptied, user_row
from blogagent.services.posts import timed_moves
from blogagent.services.posts.posts import editable_row
from blogagent.services.posts.publishing import restore, set_status, status_of
from blogagent.services.posts.replacing import Edit, Replacer, follow_headings, keep_anchors
from blogagent.services.posts.selection import choose
from blogagent.services.posts.tags import drop_if_unused, ensure_tags, find_tag
from blogagent.services.posts.visibility import editable
from blogagent.services.rows import total
from blogagent.services.site.settings import get_site, zone
from blogagent.services.times import parse_time
from blogagent.text import quoted

_HEADING = re.compile(r"^(?:[^#\n]*+#.*|.++(?=\n[ >]*+[=-]++\s*$))", re.M)  # or a line that might be one
_SECTION_LINK = re.compile(r"/([^\s/#]+)/?#([\w%-]+)")
_LONGEST = {"title": 300, "excerpt": 2000, "cover": 2000, "content": limits.POST_BYTES}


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


def replace_text(session: Session, actor: Actor, data: Replace) -> str:
    """In titles, excerpts, bodies and covers' addresses. Returns what was and was not replaced, in words."""
    replacer = Replacer(data, host_of(get_site(session).address))
    holds = or_(*(getattr(Post, name).icontains(replacer.sure_part, autoescape=True) for name in _LONGEST))
    linked = cache(lambda: _linked_sections(session))  # which reads every post
    for post in _selected(session, actor, data.posts, holds):
        old = post.content
        for field in _LONGEST:
            _apply(post, field, replacer.edits(getattr(post, field), is_address=field == "cover"))
        if _HEADING.findall(post.content) != _HEADING.findall(old) and (anchors := linked().get(post.slug)):
            post.content = keep_anchors(old, post.content, anchors)
        if not post.title.strip():
            raise Invalid(f"That would leave post {post.id} without a title.")
    if not replacer.changed:
        where = " in prose" if replacer.left.total() > replacer.left["case"] else ""
        hint = " Ask for code to be included, if it should be." if replacer.left["code"] else ""
        missing = f"{quoted(data.find)} was not found{where}, so nothing changed."
        raise NotFound(f"{missing} {replacer.left_alone()}{hint}".strip())
    return replacer.receipt()


def _linked_sections(session: Session) -> dict[str, set[str]]:
    """By slug, the #sections that posts link to."""
    found: dict[str, set[str]] = {}
    query = select(Post.content).where(Post.content.like("%/%#%"))
    for content in session.scalars(query.execution_options(yield_per=100)):
        for slug, anchor in _SECTION_LINK.findall(content):
            found.setdefault(unquote(slug), set()).add(unquote(anchor))
    return found


def _apply(post: Post, field: str, edits: Iterable[Edit]) -> None:
    def size(text: str) -> int:
        return len(text.encode()) if field == "content" else len(text)

    text, parts, done = getattr(post, field), [], 0
    room = max(0, _LONGEST[field] - size(text))
    for start, end, new in edits:
        if (room := room - size(new) + size(text[start:end])) < 0:  # checked before memory is spent on it
            raise TooLarge(
                f"That would make the {field} of post {post.id} too long. A post holds at most 1 MB."
            )
        parts += [text[done:start], new]
        done = end
    if parts:
        setattr(post, field, follow_headings(text, "".join([*parts, text[done:]])))


def move(session: Session, actor: Actor, data: Move) -> None:
    """Publish, schedule, withdraw, make private, trash or restore. All but the last can be for later."""
    if data.when and data.status == "restored":
        raise Invalid("Restoring cannot be given a time.")
    at = parse_time(data.when, zone(session)) if data.when else None
    wanted, narrower = to_move(data), []
    if wanted.ids is None and wanted.status is None:
        # "Publish Ada's posts" must not take her private ones along, nor redate her public ones.
        meant = {
            "published": ["draft", "scheduled"] if at else ["draft"],
            "draft": ["published", "scheduled"],
        }
        narrower = [shown_status().in_(meant[data.status])] if data.status in meant else []
    posts = _selected(session, actor, wanted, *narrower)
    if data.status == "restored":
        for post in posts:
            restore(post)
    elif data.status != "published" and at and at > clock.now():
        timed_moves.arrange(session, actor, posts, data.status, at)
    else:
        for post in posts:
            set_status(post, data.status, at if data.status == "published" else None)


def to_move(data: Move) -> Selection:
    return data.posts.model_copy(update={"status": "trashed"}) if data.status == "restored" else data.posts


def reassign(session: Session, actor: Actor, data: Reassign) -> None:
    people = [data.author_id, data.add_coauthor_id, data.remove_coauthor_id]
    if not [user_row(session, user_id) for user_id in people if user_id]:
        raise Invalid("Name the new author, or a co-author to add or remove.")
    former = set()
    for post in _selected(session, actor, data.posts):
        if data.author_id and status_of(post) == "published":
            former.add(post.author_id)
        post.author_id = data.author_id or post.author_id
        coauthors = {*post.coauthor_ids, data.add_coauthor_id}
        post.coauthor_ids = coauthors - {None, post.author_id, data.remove_coauthor_id}
    for user_id in sorted(former):
        redirect_if_emptied(session, user_id, data.author_id or user_id)


def describe(session: Session, actor: Actor, wanted: Selection) -> str:
    """What a change to this selection would start from, in words."""
    chosen = choose(session, actor, wanted)
    number, theirs = (total(session, Post, *chosen.where, *more) for more in ((), [editable(actor)]))
    return chosen.phrase(number) + (f", of which you may edit {theirs:,}" if theirs < number else "")


def _selected(
    session: Session, actor: Actor, wanted: Selection, *narrower: ColumnElement[bool]
) -> Iterator[Post]:
    return to_edit(session, Post, selected_ids(session, actor, wanted, *narrower))


def selected_ids(
    session: Session, actor: Actor, wanted: Selection, *narrower: ColumnElement[bool]
) -> Sequence[int]:
    """Posts named by id must all be the actor's to edit. A filter takes just those that are."""
    named = [_standing(editable_row(session, actor, post_id)) for post_id in wanted.ids or ()]
    chosen = choose(session, actor, wanted)
    query = select(Post.id).where(*chosen.where, editable(actor))
    if session.scalar(query.limit(1)) is None:
        yours = "" if actor.is_at_least("editor") else " that you may edit"
        raise NotFound(" ".join([f"There are {chosen.phrase(0)}{yours}, so nothing changed.", *named[:3]]))
    return session.scalars(query.where(*narrower).order_by(Post.id)).all()


def _standing(post: Post) -> str:
    status = status_of(post)
    return f"{post.kind.capitalize()} {post.id} {quoted(post.title)} is {'a ' * (status == 'draft')}{status}."
