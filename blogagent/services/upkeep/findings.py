"""Findings: what a check or a comparison has flagged for a person. Nothing is fixed unasked."""

from collections.abc import Sequence
from hashlib import sha256

from sqlalchemy import ColumnElement, and_, delete, or_, select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Forbidden, Invalid, NotFound
from blogagent.links import rewrite_links
from blogagent.models import Finding, Post, Tag, Tracked, User
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.findings import FindingOut, Fix, Flag
from blogagent.schemas.posts import PostUpdate
from blogagent.schemas.users import UserCreate, UserUpdate
from blogagent.services.people import bylines, users
from blogagent.services.people.access import Actor, current
from blogagent.services.posts import posts, tags
from blogagent.services.rows import chunks, cursor_number, split_page, total

_STALE = "What this finding is about has changed since. Check the blog again."


def list_findings(session: Session, actor: Actor, paging: Paging | None = None) -> Page[FindingOut]:
    """Those that are open, oldest first. Editors see those on posts and tags; admins also those on people."""
    paging = paging or Paging()
    query = select(Finding).where(_open_to(actor), Finding.id > (cursor_number(paging) or 0))
    found = session.scalars(query.order_by(Finding.id).limit(paging.limit + 1)).all()
    page, after = split_page(found, paging, lambda finding: finding.id)
    items = [FindingOut.model_validate(finding, from_attributes=True) for finding in page]
    return Page(items=items, total=total(session, Finding, _open_to(actor)), next=after)


def flag(session: Session, origin: str, flags: Sequence[Flag]) -> list[Flag]:
    """Replace what `origin` found last time. Returns the flags that nobody has dismissed."""
    fresh = {sha256(f"{origin}\n{f.kind}\n{f.subject}".encode()).hexdigest(): f for f in flags}
    stored = {row.key: row for row in session.scalars(select(Finding).where(Finding.origin == origin))}
    for gone in chunks([row.id for key, row in stored.items() if key not in fresh and not row.dismissed]):
        session.execute(delete(Finding).where(Finding.id.in_(gone)))
    still_open = []
    for key, found in fresh.items():
        row = stored.get(key) or Finding(origin=origin, key=key, kind=found.kind)
        if not row.dismissed:
            row.message, row.post_id, row.about_people = found.message, found.post_id, found.about_people
            row.proposal, row.fix = found.proposal, found.fix.model_dump(mode="json") if found.fix else None
            session.add(row)
            still_open.append(found)
    return still_open


def dismiss(session: Session, actor: Actor, finding_id: int) -> None:
    """For good: later checks do not raise it again."""
    finding = _finding(session, actor, finding_id)
    finding.dismissed, finding.message, finding.proposal, finding.fix = True, "", None, None


def apply_fix(session: Session, actor: Actor, finding_id: int) -> None:
    finding = _finding(session, actor, finding_id)
    if finding.fix is None:
        raise Invalid("This finding has no obvious fix. Edit by hand, or dismiss it.")
    _apply(session, actor, Fix.model_validate(finding.fix))
    session.delete(finding)


def _open_to(actor: Actor) -> ColumnElement[bool]:
    post_remains = select(Post.id).where(Post.id == Finding.post_id, Post.status != "trashed").exists()
    return and_(
        ~Finding.dismissed,
        or_(Finding.post_id.is_(None), post_remains),
        Finding.about_people.in_([False] * actor.is_at_least("editor") + [True] * actor.is_at_least("admin")),
    )


def _finding(session: Session, actor: Actor, finding_id: int) -> Finding:
    if actor.by_agent:
        raise Forbidden("A person decides on a finding, in the review queue.")
    query = select(Finding).where(Finding.id == finding_id, _open_to(current(session, actor)))
    finding = session.scalar(query)
    if finding is None:
        raise NotFound(f"There is no open finding {finding_id} that you can see.")
    return finding


def _apply(session: Session, actor: Actor, fix: Fix) -> None:
    model: type[Tracked] = User if "person" in fix.action else Tag if "tag" in fix.action else Post
    for row_id, version in fix.versions.items():
        if session.scalar(select(model.version).where(model.id == row_id)) != version:
            raise Conflict(_STALE)
    match fix.action:
        case "relink":
            post = posts.editable_row(session, actor, fix.target)
            post.content = rewrite_links(post.content, lambda url, _: fix.values.get(url, url))
        case "trash post":
            copy, kept = session.get_one(Post, fix.target), session.get_one(Post, fix.values["into"])
            if copy.status == "published":
                kept.old_paths, copy.old_paths = {*kept.old_paths, *copy.old_paths, copy.path}, []
            posts.trash_post(session, actor, copy.id)
        case "edit post":
            posts.update_post(session, actor, fix.target, PostUpdate(**fix.values))
        case "merge tag":
            old, new = session.get_one(Tag, fix.target), session.get_one(Tag, fix.values["into"])
            tags.rename_tag(session, actor, old.name, new.name)
        case "merge person":
            kept_user, source_key = (
                users.user_row(session, fix.values["into"]),
                users.user_row(session, fix.target).source_key,
            )
            users.delete_user(session, actor, fix.target, give_posts_to=kept_user.id)
            kept_user.source_key = (
                kept_user.source_key or source_key
            )  # or the next import would bring the byline back
        case "split person":
            bylines.split_byline(session, actor, fix.target)
        case "add person":
            users.create_user(session, actor, UserCreate(**fix.values))
        case "edit person":
            users.update_user(session, actor, fix.target, UserUpdate(**fix.values))
