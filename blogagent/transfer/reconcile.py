"""Comparing the blog with an export or a staff list. It changes nothing, and flags what it finds."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.db import Database
from blogagent.errors import Invalid
from blogagent.links import rewrite_links
from blogagent.models import Post, Tag, User
from blogagent.schemas.findings import Fix, Flag
from blogagent.services.people.access import Actor, current
from blogagent.services.posts.publishing import status_of
from blogagent.services.posts.tags import tag_key
from blogagent.services.rows import load
from blogagent.services.site import settings as site_settings
from blogagent.services.times import show_time
from blogagent.services.upkeep import findings
from blogagent.text import clip, counted, fold
from blogagent.transfer.parsing.sheets import BAD_ROWS
from blogagent.transfer.records import UNREADABLE, Entry, Person, Progress, Source, storable
from blogagent.transfer.report import Topic, topics
from blogagent.transfer.restrictions import HELD_TAGS
from blogagent.transfer.saving.fitting import fit
from blogagent.transfer.saving.matching import (
    follow_splits,
    leave_out_erased,
    match_people,
    match_posts,
    source_key,
)
from blogagent.transfer.sources import open_source


class Comparison(BaseModel):
    name: str
    format: str
    same: int = Field(description="Posts, pages and people that agree")
    missing: list[Flag] = Field(description="In the file but not in the blog")
    extra: list[Flag] = Field(description="In the blog but not in the file")
    different: list[Flag]
    unread: list[Topic] = Field(description="Parts of the file that could not be compared")

    def lines(self, most: int | None = 20) -> list[str]:
        groups = {
            "Missing from the blog": self.missing,
            "Only in the blog": self.extra,
            "Different": self.different,
        }
        lines = [
            f"Compared the blog with {clip(self.name)} ({self.format}): {self.same:,} the same, "
            f"{len(self.missing):,} missing, {len(self.extra):,} extra, {len(self.different):,} different."
        ]
        if any(groups.values()):
            lines.append("Nothing was changed. The findings wait in the console's review queue.")
        listed = [
            Topic(topic=name, size=counted(len(found), "finding"), items=[f.message for f in found])
            for name, found in groups.items()
            if found
        ]
        for topic in (*listed, *self.unread):
            lines += ["", *topic.lines(most)]
        return lines


def reconcile_path(
    db: Database, actor: Actor, path: Path | str, *, progress: Progress | None = None
) -> Comparison:
    path = Path(path)
    with db.read() as session:
        current(session, actor).require("admin", "reconcile the blog")
        zone = site_settings.zone(session)
    with open_source(path, zone, progress or (lambda *_: None)) as source, db.read() as session:
        if source.subscribers and not source.people:
            raise Invalid(f"{path.name} lists subscribers. `import --dry-run` shows what it would change.")
        fit(source, zone)
        leave_out_erased(session, source)
        follow_splits(session, source)
        users = _pair_people(session, source)
        flags = [
            *_people(session, source, users),
            *(() if source.people_only else _posts(session, source, users)),
        ]
    name = storable(path.absolute().name)
    with db.write() as session:
        findings.flag(
            session,
            f"reconcile {name}",
            [f.model_copy(update={"message": f"{name}: {f.message}"}) for f in flags],
        )
    groups = {
        kind: [found for found in flags if found.kind == kind] for kind in ("missing", "extra", "different")
    }
    return Comparison(
        name=name,
        format=source.format,
        same=len(source.entries) + len(source.people) - len(groups["missing"]) - len(groups["different"]),
        unread=[topic for topic in topics(source.notes) if topic.topic in (BAD_ROWS, UNREADABLE)],
        **groups,
    )


def _pair_people(session: Session, source: Source) -> dict[str, User]:
    """As an import would, and then by name: a new address is a difference, not a leaver and a joiner."""
    users = match_people(session, source)
    paired, unpaired = set(users.values()), defaultdict(list)
    for user in session.scalars(select(User)):
        if user not in paired:
            unpaired[fold(user.name)].append(user)
    for key, person in source.people.items():
        if key not in users and len(unpaired[fold(person.name)]) == 1:
            users[key] = unpaired[fold(person.name)].pop()
    return users


def _who(person: Person | User) -> str:
    return f"“{clip(person.name)}”" + (f" <{person.email}>" if person.email else "")


def _contrast(differences: dict[str, tuple[Any, Any]]) -> str:
    return "; ".join(
        f"the {name} differs"
        if name in ("text", "bio", "excerpt")
        else f"{name}: “{clip(here or 'none')}” here, “{clip(there or 'none')}” in the file"
        for name, (here, there) in differences.items()
    )


def _people(session: Session, source: Source, users: dict[str, User]) -> Iterator[Flag]:
    for key, person in source.people.items():
        role = "admin" if person.role == "owner" else person.role
        stated = {
            "name": person.name if person.named else "",
            "email": person.email,
            "role": role,
            "bio": person.bio,
        }
        stated = {name: value for name, value in stated.items() if value}
        if (user := users.get(key)) is None:
            found = Flag(
                kind="missing", subject=key, message=f"{_who(person)} has no account.", about_people=True
            )
            if person.email:
                found.proposal = f"Add {_who(person)} as {role or 'author'}"
                found.fix = Fix(action="add person", values={"name": person.name} | stated)
            yield found
            continue
        if user.role == "owner":
            stated.pop("role", None)
        changed = {name: value for name, value in stated.items() if value != getattr(user, name)}
        if not person.email and person.name.casefold() in (user.name.casefold(), user.slug.casefold()):
            changed.pop("name", None)  # a byline that only refers to them
        if changed:
            contrast = _contrast({name: (getattr(user, name), value) for name, value in changed.items()})
            yield Flag(
                kind="different",
                subject=f"{key} {changed}",
                message=f"User {user.id} {_who(user)}: {contrast}.",
                about_people=True,
                proposal=f"Take the {' and '.join(changed)} from the file",
                fix=Fix(
                    action="edit person", target=user.id, values=changed, versions={user.id: user.version}
                ),
            )
    listed = set(users.values())
    for user in session.scalars(select(User).where(User.role != "owner").order_by(User.id)):
        if user not in listed and not user.suspended:
            message = f"User {user.id} {_who(user)} is not in the file."
            found = Flag(kind="extra", subject=f"user {user.id}", message=message, about_people=True)
            if source.people_only and user.email:
                found.proposal = f"Suspend user {user.id}, which keeps their posts"
                found.fix = Fix(
                    action="edit person",
                    target=user.id,
                    values={"suspended": True},
                    versions={user.id: user.version},
                )
            yield found


def _posts(session: Session, source: Source, users: dict[str, User]) -> Iterator[Flag]:
    entries = source.entries
    keys = [source_key(entry) for entry in entries]
    matched = match_posts(session, entries, keys)
    paired = set(matched.values())
    rows = session.execute(select(Post.id, Post.kind, Post.slug, Post.title, Post.status).order_by(Post.id))
    # Posts that came by another road have no marks of this source, but do have its slugs.
    unpaired = {row.slug: row for row in rows if row.id not in paired}
    for index, entry in enumerate(entries):
        if index not in matched and entry.slug in unpaired:
            matched[index] = unpaired.pop(entry.slug).id
        elif index not in matched:
            message = f"The {entry.kind} “{clip(entry.title)}” ({entry.status}) is not here."
            yield Flag(kind="missing", subject=f"{keys[index]} {entry.slug}", message=message)
    for row in unpaired.values():
        if row.status != "trashed":
            message = f"{row.kind.capitalize()} {row.id} “{clip(row.title)}” is not in the file."
            yield Flag(kind="extra", subject=f"post {row.id}", message=message, post_id=row.id)
    names = dict(session.execute(select(User.id, User.name)).all())
    held = set(HELD_TAGS.values())
    tags = dict(session.execute(select(Tag.id, Tag.key)).all())
    zone = site_settings.zone(session)
    by_post = {post_id: entries[index] for index, post_id in matched.items()}
    for post in load(session, Post, sorted(by_post)):
        entry = by_post[post.id]
        bylines = {users[key].name if key in users else source.people[key].name for key in entry.authors}
        here = {names[user_id] for user_id in (post.author_id, *post.coauthor_ids)}
        pairs = _pairs(post, entry, zone) | {
            "authors": (_joined(here), _joined(bylines or here)),
            "tags": (
                _joined({tags[i] for i in post.tag_ids} - held),
                _joined({tag_key(t.name) for t in entry.tags} - held),
            ),
        }
        if differences := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
            yield _different(post, entry, differences)


def _joined(names: set[str]) -> str:
    return ", ".join(sorted(names))


def _pairs(post: Post, entry: Entry, zone: ZoneInfo) -> dict[str, tuple[Any, Any]]:
    def text(markdown: str) -> list[str]:
        return rewrite_links(markdown, lambda *_: "").split()  # an import changes addresses on purpose

    pairs: dict[str, tuple[Any, Any]] = {
        "title": (post.title, entry.title),
        "kind": (post.kind, entry.kind),
        "status": (status_of(post), entry.status),
        "excerpt": (post.excerpt, entry.excerpt),
        "text": (text(post.content), text(entry.content)),
    }
    if post.published_at and entry.date and entry.status != "draft":
        pairs["date"] = (show_time(post.published_at, zone), show_time(entry.date, zone))
    return pairs


def _different(post: Post, entry: Entry, differences: dict[str, tuple[Any, Any]]) -> Flag:
    found = Flag(
        kind="different",
        subject=f"post {post.id} {differences}",
        message=f"{post.kind.capitalize()} {post.id} “{clip(post.title)}”: {_contrast(differences)}.",
        # A trashed post has no page to link to, and the queue hides findings on it.
        post_id=None if post.status == "trashed" else post.id,
    )
    # If nobody has edited it here, then it is the source that has moved on.
    values: dict[str, str] = {
        name: getattr(entry, name) for name in ("title", "excerpt") if name in differences
    }
    if (
        "status" in differences
        and post.status == "published"
        and entry.status not in ("published", "scheduled")
    ):
        values["status"] = entry.status
    if values and post.version == 1:
        found.proposal = f"Take the {' and '.join(values)} from the file"
        found.fix = Fix(action="edit post", target=post.id, values=values, versions={post.id: post.version})
    return found
