"""The declarations of posts and tags."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Audience, Change, Comment, Credential, Post, PostTag, ReworkAnswer, Tag
from blogagent.models.posts import comments_are_open
from blogagent.services import subjects
from blogagent.services.changes import ROWS, Delta, Names, Table, to_edit
from blogagent.services.changes.declaration import RowKey, States
from blogagent.services.changes.delta import Values
from blogagent.services.people.access import Actor
from blogagent.services.posts import (
    backlog,
    facts,
    leftovers,
    notices,
    renderings,
    search,
    submissions,
    working_copies,
)
from blogagent.services.posts.passages import indexing
from blogagent.services.posts.tags import awaited_tags
from blogagent.services.posts.visibility import editable
from blogagent.services.readers.mailings import progress as mailings
from blogagent.services.readers.views import counts as view_counts
from blogagent.services.rows import Writing, exists
from blogagent.services.site.redirects import redirects_at, redirects_once_at, vacated
from blogagent.services.upkeep import findings
from blogagent.text import CJK, plain, quoted, slugify

_WORD = re.compile(f"[{CJK}]|[^\\s{CJK}]+")
_TIMING = ("status", "published_at")  # together they say whether readers see a post
_LONGEST_TURN = timedelta(minutes=30)  # "now" is read when a turn asks, and its preview is stored later


class Posts(Table):
    model = Post
    noun = "post"
    context = ("kind", "status", "trashed_from", "published_at", "mock")
    hashed = ("content",)
    public_fields = ("title", "excerpt", "content", "slug", "cover", "cover_alt")
    prose = ("excerpt", "content")
    hidden = ("guid", "source_key", "extra", "mock", "created_at", "trashed_from")
    name_field = "title"
    field_names = {
        "content": "text",
        "tag_ids": "tags",
        "coauthor_ids": "co-authors",
        "published_at": "date",
        "old_paths": "redirects",
        "cover_alt": "cover description",
        "translation_of": "original",
    }
    told_by_value = ("title", "slug", "kind", "language")
    outlives = ("author_id",)
    identifying = ("title", "slug")

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def editable_ids(self, actor: Actor) -> Select[int]:
        return select(Post.id).where(editable(actor))

    def authorize(self, actor: Actor, delta: Delta) -> None:
        if actor.is_at_least("editor"):
            return
        if not _had_byline(actor, delta):
            actor.require("editor", "write or change someone else's post")
        if delta.changed("author_id"):
            actor.require("editor", "hand a post to someone else")
        was = delta.was("trashed_from") or delta.was("status")
        if was not in (None, "draft") or "private" in (delta.now("status"), delta.now("trashed_from")):
            actor.require("author", "change anything but their own drafts")

    def needs_editor(self, actor: Actor, delta: Delta) -> bool:
        return actor.role == "contributor" and delta.now("status") == "published"

    def is_public(self, session: Session, delta: Delta) -> bool:
        return "published" in (delta.was("status"), delta.now("status"))  # scheduled posts are stored so too

    def subjects(self, delta: Delta) -> Iterator[str]:
        yield from (subjects.post(delta.id), subjects.ADDRESSES)
        is_placed = delta.action != "update" or delta.changed(*_TIMING, "kind", "language", "translation_of")
        if is_placed or delta.changed("title", "slug"):
            yield subjects.link(delta.id)
        was, now = _lists(delta.was), _lists(delta.now)
        if is_placed:
            yield from (subjects.place(delta.id), subjects.ORDER, *was, *now)
        elif was != now:
            yield from (subjects.GROUPS, *was ^ now)

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        if delta.action == "delete" or (delta.changed("status") and delta.now("status") == "trashed"):
            yield "it removes a post"
        if delta.changed("author_id", "coauthor_ids"):
            yield "it changes a post's authors"
        if delta.action == "create" and not self.is_generated(delta):
            # A title or a name may have steered the model, and whoever has the byline can read the draft.
            others = {delta.now("author_id"), *(delta.now("coauthor_ids") or ())} - {actor.id}
            if others and exists(session, Credential, Credential.user_id.in_(others)):
                yield "it writes a post under the name of someone who can sign in"
        if delta.action != "update":
            return
        if not _had_byline(actor, delta):
            yield "it changes someone else's post"
        elif actor.is_at_least("author") and _is_shared_draft(delta) and submissions.waits(session, delta.id):
            yield "it changes a post that waits for an editor"

    def reasons_over_turn(self, so_far: Delta) -> Iterator[str]:
        if so_far.changed("content"):
            old, new = (
                Counter(_WORD.findall(text)) for text in (so_far.was("content"), so_far.now("content"))
            )
            if (old & new).total() < old.total() / 2:
                yield "it replaces most of a body"

    def reveals(self, delta: Delta, at: datetime) -> bool:
        if delta.now("status") != "published":
            return False
        if delta.was("status") != "published":
            return True
        was_due, now_due = _date(delta.was("published_at")), _date(delta.now("published_at"))
        return was_due > at and now_due < was_due

    def relies_on(self, delta: Delta) -> Iterable[str]:
        return _TIMING if delta.changed(*_TIMING) else ()

    def public_text(self, values: Values) -> dict[str, str]:
        text = super().public_text(values)
        return {
            name: value for name, value in text.items() if (name, value) != ("slug", slugify(text["title"]))
        }

    def is_generated(self, delta: Delta) -> bool:
        return delta.action == "create" and bool(delta.now("mock"))

    def is_foreign(self, actor: Actor, row: Post) -> bool:
        return bool(row.author_id != actor.id or row.coauthor_ids or row.source_key)

    def label(self, delta: Delta) -> str:
        return f"{delta.first('kind') or 'post'}{super().label(delta).removeprefix('post')}"

    def kind(self, delta: Delta, names: Names) -> str:
        if delta.action == "update":
            return str(delta.now("kind") or "post")
        status = self.shown_value("status", delta.after or {}, names)
        return " ".join(filter(None, [delta.last("mock") and "mock", status, delta.last("kind")]))

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        if delta.action != "update":
            yield from super().phrases(delta, names)
            return
        if delta.changed(*_TIMING):
            yield self._timing(delta, names)
        if delta.changed("author_id"):
            yield f"Give {ROWS} to {plain(names.name('users', delta.now('author_id')))}"
        for field, table, noun in (("tag_ids", "tags", "tag"), ("coauthor_ids", "users", "co-author")):
            if delta.changed(field):
                old, new = set(delta.was(field)), set(delta.now(field))
                for row_id in sorted(new - old):
                    yield f"Add the {noun} {quoted(names.name(table, row_id))} to {ROWS}"
                for row_id in sorted(old - new):
                    yield f"Remove the {noun} {quoted(names.name(table, row_id))} from {ROWS}"
        if delta.changed("comment_status"):
            is_open = comments_are_open(delta.now("kind"), delta.now("comment_status"))
            yield f"{'Open' if is_open else 'Close'} comments on {ROWS}"
        told = {*_TIMING, "author_id", "tag_ids", "coauthor_ids", "trashed_from", "source_key"}
        told |= {"comment_status"}
        told |= {"old_paths"} if len(delta.fields) > 1 else set()  # it only follows the slug
        yield from self.edits(delta, [name for name in delta.fields if name not in told])

    def _timing(self, post: Delta, names: Names) -> str:
        """Worded by what readers will find, whichever field brings that about."""
        was, now = (
            self.shown_value("status", post.context | (s or {}), names) for s in (post.before, post.after)
        )
        if was == now != "scheduled":
            date = post.now("published_at")
            return f"Set the date of {ROWS} to {names.time(date) if date else 'none'}"
        if was == "trashed":
            return f"Restore {ROWS} from the trash as {now}"
        if now == "scheduled":
            return f"Schedule {ROWS} for {names.time(post.now('published_at'))}"
        return {
            "trashed": f"Move {ROWS} to the trash",
            "published": f"Publish {ROWS}",
            "private": f"Make {ROWS} private",
            "draft": f"Withdraw {ROWS} to draft",
        }[now]

    def in_common(self, deltas: Sequence[Delta], names: Names) -> str:
        authors = {delta.now("author_id") for delta in deltas if delta.action == "create"}
        return f" by {plain(names.name('users', authors.pop()))}" if len(authors) == 1 else ""

    def shown_value(self, field: str, values: Values, names: Names) -> Any:
        value, date = values.get(field), values.get("published_at")
        is_ahead = field == "status" and value == "published" and date and _date(date) > names.now
        return "scheduled" if is_ahead else value

    def page(self, row_id: int) -> str:
        return f"/admin/posts/{row_id}"

    def in_use(self, session: Session, deltas: Sequence[Delta]) -> Mapping[int, str]:
        """The foreign key would refuse too, but could not say why."""
        discussed = session.scalars(select(Comment.post_id).distinct())
        return dict.fromkeys(discussed, "has comments now (delete those, or move it to the trash)")

    def after_replay(self, session: Session, row: Post) -> None:
        if row.author_id in row.coauthor_ids:  # the restored author has become a co-author since
            row.coauthor_ids = set(row.coauthor_ids) - {row.author_id}

    def on_approval(self, session: Session, preview: Change, deltas: Sequence[Delta]) -> None:
        """A post that was to go public at a time that has since passed goes public now."""

        def is_late(post: Delta) -> bool:
            due = _date(post.now("published_at"))
            newly_dated = post.changed("published_at") or post.action == "create"
            is_chosen = not preview.submitted and due < preview.created_at - _LONGEST_TURN
            meant_now = newly_dated and not preview.undoes and not is_chosen
            return due < now and (due > preview.created_at or meant_now)

        now = clock.now()
        late = [delta.id for delta in deltas if self._goes_public(delta, preview) and is_late(delta)]
        for post in to_edit(session, Post, late):
            post.published_at = now

    def _goes_public(self, post: Delta, preview: Change) -> bool:
        was_live = post.was("status") == "published" and _date(post.was("published_at")) <= preview.created_at
        return post.now("status") == "published" and not was_live and bool({*_TIMING} & {*post.fields})

    def after_review(self, session: Session, submission: Change, ids: Sequence[int]) -> None:
        notices.send(session, submission, ids)

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        moved = [d.id for d in deltas if d.action != "update" or d.changed("title", "content")]
        indexing.follow(session, moved, deleted=[d.id for d in deltas if d.action == "delete"])
        backlog.follow(session, [d.id for d in deltas if d.action != "update" or d.changed(*facts.SOURCES)])
        renderings.follow(session, deltas)
        findings.close_mended(session, Post, {d.id for d in deltas if d.action != "create"})
        mailings.follow(session, deltas)

    def catch_up(self, session: Session) -> Writing | None:
        return backlog.next_slice(session)

    def erased_with(self, session: Session, states: States) -> Iterator[RowKey]:
        yield from leftovers.of_posts(session, states)

    def forgotten_with(self, session: Session, states: States) -> Iterator[RowKey]:
        return redirects_once_at(session, vacated(session, Post, states, "posts", "pages"))

    def after_erase(self, session: Session, states: States) -> None:
        backlog.refresh(session, list(states))
        search.purge(session)
        view_counts.erase(session, list(states))
        working_copies.erase_for_posts(session, list(states))
        session.execute(delete(ReworkAnswer).where(ReworkAnswer.post_id.not_in(select(Post.id))))


class Tags(Table):
    model = Tag
    noun = "tag"
    incidental = True
    natural_key = "key"
    counted_in_turn = False
    public_fields = ("name",)
    hidden = ("key",)
    name_field = "name"
    told_by_value = ("name",)
    identifying = ("name",)

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def authorize(self, actor: Actor, delta: Delta) -> None:
        # Anyone may create one, and deleting one that posts still use fails on its foreign key.
        if delta.action == "update":
            actor.require("editor", "rename a tag")

    def is_public(self, session: Session, delta: Delta) -> bool:
        tagged = Post.id.in_(select(PostTag.post_id).where(PostTag.tag_id == delta.id))
        return delta.action == "update" and exists(session, Post, tagged, Post.status == "published")

    def subjects(self, delta: Delta) -> Iterable[str]:
        return subjects.tag(delta.id), subjects.GROUPS, subjects.ADDRESSES

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        if delta.action == "update":  # previews that showed the old name may still be approved
            yield "it renames a tag"

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        return super().edits(delta, [name for name in fields if name != "slug" or not delta.changed("name")])

    def in_use(self, session: Session, deltas: Sequence[Delta]) -> Mapping[int, str]:
        return dict.fromkeys(awaited_tags(session), "is wanted by a preview that waits")

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        findings.close_mended(session, Tag, {d.id for d in deltas if d.action == "delete"})

    def erased_with(self, session: Session, states: States) -> Iterator[RowKey]:
        return redirects_at(session, vacated(session, Tag, states, "tags"))

    def forgotten_with(self, session: Session, states: States) -> Iterator[RowKey]:
        return redirects_once_at(session, vacated(session, Tag, states, "tags"))


def _had_byline(actor: Actor, post: Delta) -> bool:
    if post.action == "create":
        return bool(post.now("author_id") == actor.id)
    return actor.id in (post.was("author_id"), *post.was("coauthor_ids"))


def _lists(value_of: Callable[[str], Any]) -> set[str]:
    people = [value_of("author_id"), *(value_of("coauthor_ids") or ())]
    return {*subjects.lists(value_of("tag_ids") or (), filter(None, people))}


def _is_shared_draft(post: Delta) -> bool:
    return post.was("status") == "draft" and bool(post.was("coauthor_ids"))


def _date(value: str) -> datetime:
    return datetime.fromisoformat(value)
