"""Adding a source's comments, to new posts and to those that are here already."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.models import Change, ChangeRow, Comment, Post, User
from blogagent.schemas.comments import tidy
from blogagent.services.rows import chunks, load
from blogagent.services.site.settings import get_site
from blogagent.services.upkeep import tombstones
from blogagent.text import clip
from blogagent.transfer.parsing.sheets import valid_email
from blogagent.transfer.records import Remark, Source, note_comments, storable

_LONGEST = 65_535  # WordPress's limit, which is far above that of the form here
_OFF = "Comments are turned off here, so readers do not see these yet"
Key = tuple[int, str]  # a post's id and a comment's key


def add_comments(session: Session, source: Source, slugs: Sequence[str], users: Mapping[str, User]) -> int:
    """`slugs` are those that the source's entries have here. Returns how many are new."""
    if not any(entry.comments for entry in source.entries):
        return 0
    post_ids = dict(session.execute(select(Post.slug, Post.id)).all())
    here = session.execute(select(Comment.post_id, Comment.key, Comment.id))
    ids = {(post_id, key): comment_id for post_id, key, comment_id in here}
    removed, new = set(_removed(session)), dict[Key, Remark]()
    for entry, slug in zip(source.entries, slugs, strict=True):
        noted = Counter[str]()
        for remark in entry.comments:
            if (key := (post_ids[slug], storable(remark.key))) in ids or key in new:
                continue
            if key in removed:
                noted["Comments that were deleted here are not brought back"] += 1
            elif _fit(remark, noted):
                remark.date = remark.date or entry.date
                new[key] = remark
        note_comments(source.notes.about(entry), noted)
    now = clock.now()
    for chunk in chunks(sorted(new, key=lambda key: new[key].date or now)):
        rows = [_row(key, new[key], users.get(new[key].author.casefold())) for key in chunk]
        session.add_all(rows)
        session.flush()
        ids |= {(row.post_id, row.key): row.id for row in rows}
    # Afterwards, since a reply can be dated before the comment that it answers.
    parents = {ids[key]: ids.get((key[0], remark.parent)) for key, remark in new.items() if remark.parent}
    for row in load(session, Comment, list(parents)):
        row.parent_id = parents[row.id]
    if new and not get_site(session).comments:
        source.notes.count(_OFF, "comment", len(new))
        source.notes.advice[_OFF] = "Turn them on under Comments in the console, or say “turn comments on”."
    return len(new)


def _removed(session: Session) -> Iterator[Key]:
    """Those that someone deleted or erased. Those that an undo took away may be imported again."""
    query = select(
        ChangeRow.before["post_id"].as_integer(), ChangeRow.before["key"].as_string(), Change.undoes
    )
    deletions = ChangeRow.table_name == Comment.__tablename__, ChangeRow.after.is_(None), ~ChangeRow.undone
    for post_id, key, undoes in session.execute(query.join(Change).where(*deletions, Change.sequence > 0)):
        if not undoes:
            yield post_id, key
    yield from ((int(t.source_key or 0), t.identity or "") for t in tombstones.of_kind(session, "comment"))


def _fit(remark: Remark, noted: Counter[str]) -> bool:
    """Whether anything is left of it."""
    name, remark.content = storable(remark.name), tidy(storable(remark.content))
    if address := valid_email(name):  # names are public, and addresses are not
        name, remark.email = name.partition("@")[0], remark.email or address
    remark.name = clip(name, limits.COMMENTER_CHARACTERS) or "Anonymous"
    if len(remark.content) > _LONGEST:
        noted[f"Comments longer than {_LONGEST:,} characters are cut"] += 1
        remark.content = remark.content[:_LONGEST]
    if not remark.content:
        noted["Comments with no text are left out"] += 1
    if remark.date and not 1900 <= remark.date.year <= 2200:
        remark.date = None
    return bool(remark.content)


def _row(key: Key, remark: Remark, staff: User | None) -> Comment:
    return Comment(
        post_id=key[0],
        key=key[1],
        user_id=staff.id if staff else None,
        name=remark.name,
        email=valid_email(remark.email),
        content=remark.content,
        status=remark.status,
        created_at=remark.date or clock.now(),
    )
