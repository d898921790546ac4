"""Which of a source's posts and people the blog has already."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Post, User
from blogagent.services.people.bylines import names_in
from blogagent.services.site.images import files_in
from blogagent.services.upkeep import tombstones
from blogagent.text import fold
from blogagent.transfer.records import Entry, Person, Source

# No one mark tells a post: ids repeat between sites and even in one file, and the rest gets edited.
# So two must agree. Closer matches are made first, and each post is matched once.
_ID, _TITLE, _DATE, _BODY = range(4)
_ENOUGH = (
    (_ID, _TITLE, _DATE, _BODY),
    (_ID, _TITLE, _BODY),
    (_ID, _TITLE, _DATE),
    (_ID, _DATE, _BODY),
    (_ID, _TITLE),
    (_ID, _BODY),
    (_ID, _DATE),
    (_TITLE, _DATE, _BODY),  # a file that was moved
)


class _Known(NamedTuple):
    id: int  # negative for one that was erased
    source_key: str
    identity: str | None


def _mark(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def source_key(entry: Entry) -> str:
    """Marks of the post as it was imported, which later edits here do not disturb."""
    date = entry.date.astimezone(UTC).isoformat() if entry.date else entry.title
    return ".".join(map(_mark, (entry.identity, entry.title, date, entry.content or entry.title)))


def person_key(person: Person) -> str:
    return _mark(person.identity or person.email or person.name.casefold())


def match_posts(session: Session, entries: Sequence[Entry], keys: Sequence[str]) -> dict[int, int]:
    """From the index of an entry to the id of its post."""
    return _match(_posts(session), entries, keys)


def leave_out_erased(session: Session, source: Source) -> None:
    """Take from the source what was erased here, with the people, tags and files that only that had."""
    entries, notes = source.entries, source.notes
    erased = [_Known(-t.id, t.source_key or "", t.identity) for t in tombstones.of_kind(session, "post")]
    matched = _match([*_posts(session), *erased], entries, list(map(source_key, entries))) if erased else {}
    gone = [entry for index, entry in enumerate(entries) if matched.get(index, 0) < 0]
    source.entries = kept = [entry for index, entry in enumerate(entries) if matched.get(index, 0) >= 0]
    for entry in gone:
        notes.add("Posts that were erased here are not brought back", entry.label, "post")
    (people, tags, files), (kept_people, kept_tags, kept_files) = _uses(gone), _uses(kept)
    source.tags = [tag for tag in source.tags if tag.name not in tags - kept_tags]
    source.images = {
        path: name for path, name in source.images.items() if path.name not in files - kept_files
    }
    here = match_people(session, source)
    marks = {
        mark for t in tombstones.of_kind(session, "person") for mark in (t.source_key, t.identity) if mark
    }
    for key, person in list(source.people.items()):
        was_erased = marks & {person_key(person), tombstones.mark(person.email or "")}
        if key not in here and (was_erased or key in people - kept_people):
            if was_erased:
                notes.add("People who were erased here are not brought back", person.name, "person")
            del source.people[key]
    for entry in kept if marks else ():
        entry.authors = [key for key in entry.authors if key in source.people]


def _uses(entries: Sequence[Entry]) -> tuple[set[str], set[str], set[str]]:
    return (
        {key for entry in entries for key in entry.authors},
        {tag.name for entry in entries for tag in entry.tags},
        {file for entry in entries for file in files_in(f"{entry.cover} {entry.content}")},
    )


def _posts(session: Session) -> list[_Known]:
    rows = session.execute(select(Post.id, Post.source_key, Post.guid, Post.created_at).order_by(Post.id))
    return [
        _Known(row.id, row.source_key or "", tombstones.own_identity(row.guid, row.created_at))
        for row in rows
    ]


def _match(rows: Sequence[_Known], entries: Sequence[Entry], keys: Sequence[str]) -> dict[int, int]:
    matched: dict[int, int] = {}

    def pair(posts: list[tuple[int, object]], wanted: list[tuple[int, object]]) -> None:
        taken, free = set(matched.values()), defaultdict(list)
        for post_id, marks in reversed(posts):
            if post_id not in taken:
                free[marks].append(post_id)
        for index, marks in wanted:
            if index not in matched and free.get(marks):
                matched[index] = free[marks].pop()

    own = [(n, e.guid, e.verbatim["created_at"]) for n, e in enumerate(entries) if e.verbatim]
    pair(
        [(row.id, row.identity) for row in rows],
        [(n, tombstones.own_identity(guid, at)) for n, guid, at in own],
    )
    stored = [(row.id, row.source_key.split(".")) for row in rows if row.source_key.count(".") == 3]
    offered = [(index, key.split(".")) for index, key in enumerate(keys)]
    for places in _ENOUGH if stored else ():
        pair(
            [(post_id, tuple(marks[place] for place in places)) for post_id, marks in stored],
            [(index, tuple(marks[place] for place in places)) for index, marks in offered],
        )
    return matched


def follow_splits(session: Session, source: Source) -> None:
    """A joint byline that has been split here stays split."""
    here = {fold(name): name for name in session.scalars(select(User.name))}
    for key, person in list(source.people.items()):
        names = [] if person.email or person.verbatim or fold(person.name) in here else names_in(person.name)
        if names and all(fold(name) in here for name in names):
            del source.people[key]
            keys = [source.byline(here[fold(name)]) for name in names]
            for entry in source.entries:
                entry.authors = [new for old in entry.authors for new in (keys if old == key else [old])]


def match_people(session: Session, source: Source) -> dict[str, User]:
    """By e-mail, or by an earlier import. A name serves only for a byline that has no address."""
    users = session.scalars(select(User).order_by(User.id)).all()
    by_email = {user.email: user for user in users if user.email}
    by_key = {user.source_key: user for user in users if user.source_key}
    by_birth = {(user.slug, user.created_at): user for user in users}
    by_name: dict[str, set[User]] = defaultdict(set)
    for user in users:
        by_name[user.name.casefold()].add(user)
        by_name[user.slug.casefold()].add(user)
    matched = {}
    for key, person in source.people.items():
        same = by_birth.get((person.slug, person.verbatim["created_at"])) if person.verbatim else None
        if found := by_email.get(person.email or "") or same or by_key.get(person_key(person)):
            matched[key] = found
    claimed = set(matched.values())
    for key, person in source.people.items():
        if key not in matched and not person.email:
            namesakes = by_name[person.name.casefold()] - (
                claimed if person.identity or person.verbatim else set()
            )
            if len(namesakes) == 1:
                matched[key] = namesakes.pop()
                claimed.add(matched[key])
    return matched
