"""Findings: what a check or a comparison has flagged for a person. Nothing is fixed unasked."""

from collections.abc import Collection, Sequence
from hashlib import sha256

from sqlalchemy import ColumnElement, and_, delete, false, func, or_, select, true
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Forbidden, Invalid, NotFound
from blogagent.links import links_in, rewrite_links
from blogagent.models import Finding, FindingKind, Post, Tag, Tracked, User
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.findings import FindingOut, Fix, Flag
from blogagent.schemas.posts import PostUpdate
from blogagent.schemas.users import UserCreate, UserUpdate
from blogagent.services.changes import Write
from blogagent.services.people import bylines, users
from blogagent.services.people.access import Actor, current
from blogagent.services.posts import posts, tags
from blogagent.services.rows import chunks, cursor_number, exists, split_page, total

_STALE = "What this finding is about has changed since. Check the blog again."


def list_findings(
    session: Session,
    actor: Actor,
    paging: Paging | None = None,
    *,
    kind: FindingKind | None = None,
    skip: int = 0,
) -> Page[FindingOut]:
    """Those that are open, oldest first. Editors see those on posts and tags; admins also those on people."""
    paging, is_open = paging or Paging(), _open_to(actor, kind)
    query = select(Finding).where(is_open, Finding.id > (cursor_number(paging) or 0))
    found = session.scalars(query.order_by(Finding.id).offset(skip).limit(paging.limit + 1)).all()
    page, after = split_page(found, paging, lambda finding: finding.id)
    items = [FindingOut.model_validate(finding, from_attributes=True) for finding in page]
    return Page(items=items, total=total(session, Finding, is_open), next=after)


def count_findings(session: Session, actor: Actor) -> dict[FindingKind, int]:
    """By kind, largest first."""
    query = select(Finding.kind, func.count()).where(_open_to(actor)).group_by(Finding.kind)
    return dict(session.execute(query.order_by(func.count().desc(), Finding.kind)).all())


def fixable(session: Session, actor: Actor, kind: FindingKind | None) -> Sequence[int]:
    query = select(Finding.id).where(_open_to(actor, kind), Finding.fix.is_not(None))
    return session.scalars(query.order_by(Finding.id)).all()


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
    if actor.by_agent:
        raise Forbidden("Only a person dismisses a finding, in the review queue.")
    finding = _finding(session, actor, finding_id)
    finding.dismissed, finding.message, finding.proposal, finding.fix = True, "", None, None


def apply_fix(session: Session, actor: Actor, finding_id: int) -> None:
    """A preview is rolled back, so its finding stays until `close_mended` sees the fix in place."""
    finding = _finding(session, actor, finding_id)
    if finding.fix is None:
        raise Invalid(f"Finding {finding_id} has no obvious fix. Edit by hand, or dismiss it.")
    _apply(session, actor, Fix.model_validate(finding.fix))
    session.delete(finding)


def apply_fixes(write: Write, finding_ids: Sequence[int]) -> list[int]:
    """Returns those left out because their rows have changed, perhaps by an earlier one of these."""
    for finding_id in finding_ids:
        _finding(write.session, write.actor, finding_id)
    stale = []
    for finding_id in finding_ids:
        try:
            with write.recorder.attempt():
                apply_fix(write.session, write.actor, finding_id)
        except (Conflict, NotFound):
            stale.append(finding_id)
    if len(stale) == len(finding_ids):
        raise Conflict(_STALE)
    return stale


def close_mended(session: Session, model: type[Tracked], row_ids: Collection[int]) -> None:
    """Drop the findings on these rows whose fix is now in place, through an approval or by hand."""
    query = select(Finding.id, Finding.fix).where(Finding.fix.is_not(None))
    query = query.where(Finding.about_people == (model is User))
    mended = []
    for finding_id, stored in session.execute(query).all() if row_ids else ():
        if stored and (stored["target"] in row_ids or not stored["target"]):
            fix = Fix.model_validate(stored)
            if _model_of(fix) is model and _is_in_place(session, fix):
                mended.append(finding_id)
    for chunk in chunks(mended):
        session.execute(delete(Finding).where(Finding.id.in_(chunk)))


def _is_in_place(session: Session, fix: Fix) -> bool:
    if fix.action == "add person":
        return exists(session, User, User.email == fix.values["email"].lower())
    row = session.get(_model_of(fix), fix.target)
    if row is None:
        return True
    if isinstance(row, Post) and fix.action == "relink":
        return not any(url in fix.values for url, _ in links_in(row.content))
    if isinstance(row, Post) and fix.action == "trash post":
        return row.status == "trashed"
    is_edit = fix.action in ("edit post", "edit person")
    return is_edit and all(getattr(row, name) == value for name, value in fix.values.items())


def _model_of(fix: Fix) -> type[Tracked]:
    return User if "person" in fix.action else Tag if "tag" in fix.action else Post


def _open_to(actor: Actor, kind: FindingKind | None = None) -> ColumnElement[bool]:
    post_remains = select(Post.id).where(Post.id == Finding.post_id, Post.status != "trashed").exists()
    return and_(
        ~Finding.dismissed,
        Finding.kind == kind if kind else true(),
        or_(Finding.post_id.is_(None), post_remains),
        true() if actor.is_at_least("editor") else false(),
        true() if actor.is_at_least("admin") else ~Finding.about_people,
    )


def _finding(session: Session, actor: Actor, finding_id: int) -> Finding:
    query = select(Finding).where(Finding.id == finding_id, _open_to(current(session, actor)))
    finding = session.scalar(query)
    if finding is None:
        raise NotFound(f"There is no open finding {finding_id} that you can see.")
    return finding


def _apply(session: Session, actor: Actor, fix: Fix) -> None:
    model = _model_of(fix)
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
            kept_user = users.user_row(session, fix.values["into"])
            source_key = users.user_row(session, fix.target).source_key
            users.delete_user(session, actor, fix.target, give_posts_to=kept_user.id)
            # Without the key, the next import would bring the byline back.
            kept_user.source_key = kept_user.source_key or source_key
        case "split person":
            bylines.split_byline(session, actor, fix.target)
        case "add person":
            users.create_user(session, actor, UserCreate(**fix.values))
        case "edit person":
            users.update_user(session, actor, fix.target, UserUpdate(**fix.values))
