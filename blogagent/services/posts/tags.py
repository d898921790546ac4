"""Tags. They come into being on the posts that first use them."""

from collections.abc import Iterable
from urllib.parse import quote

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, Post, PostTag, Tag
from blogagent.services.changes.log import is_waiting
from blogagent.services.people.access import Actor
from blogagent.services.rows import load, unique_slug
from blogagent.services.site.public import is_live
from blogagent.services.site.redirects import move_address
from blogagent.text import quoted, slugify


def tag_key(name: str) -> str:
    return " ".join(name.casefold().split())


def find_tag(session: Session, name: str) -> Tag | None:
    """By name in any case, or else by slug."""
    key = tag_key(name)
    return session.scalar(select(Tag).where(or_(Tag.key == key, Tag.slug == key)).order_by(Tag.key != key))


def ensure_tags(session: Session, names: Iterable[str]) -> list[int]:
    ids = []
    for name in names:
        tag = session.scalar(select(Tag).where(Tag.key == tag_key(name)))
        if tag is None:
            # As in Ghost, a leading # keeps a tag off the site.
            tag = Tag(name=name, key=tag_key(name), slug=_slug(session, name), internal=name.startswith("#"))
            session.add(tag)
            session.flush()
        ids.append(tag.id)
    return ids


def rename_tag(session: Session, actor: Actor, name: str, new_name: str) -> None:
    """Renaming a tag to the name of another merges it into that one."""
    actor.require("editor", "rename or merge tags")
    tag = find_tag(session, name)
    if tag is None:
        raise NotFound(f"There is no tag {quoted(name)}.")
    target = session.scalar(select(Tag).where(Tag.key == tag_key(new_name), Tag.id != tag.id))
    old_slug, had_page = tag.slug, is_live(session, f"/tags/{tag.slug}")
    if target is None:
        _rename(session, target := tag, new_name)
    else:
        for post in load(
            session, Post, session.scalars(select(PostTag.post_id).filter_by(tag_id=tag.id)).all()
        ):
            post.tag_ids = {*post.tag_ids, target.id} - {tag.id}
        session.flush()
        session.delete(tag)
    if had_page and not target.internal:
        move_address(session, quote(f"/tags/{old_slug}"), quote(f"/tags/{target.slug}"))


def drop_if_unused(session: Session, tag_ids: Iterable[int]) -> None:
    used = select(PostTag.tag_id).where(PostTag.tag_id == Tag.id).exists()
    unused = session.scalars(select(Tag).where(Tag.id.in_(list(tag_ids)), ~used)).all()
    awaited = awaited_tags(session) if unused else set()
    for tag in unused:
        if tag.id not in awaited:
            session.delete(tag)


def awaited_tags(session: Session) -> set[int]:
    """Those that a waiting preview would put on a post. It could not be approved without them."""
    query = select(ChangeRow.before["tag_ids"], ChangeRow.after["tag_ids"]).join(Change)
    sets = session.execute(query.where(is_waiting(), ChangeRow.table_name == Post.__tablename__))
    return {tag_id for old, new in sets for tag_id in set(new or ()) - set(old or ())}


def _rename(session: Session, tag: Tag, new_name: str) -> None:
    if slugify(new_name) != tag.slug:
        tag.slug = _slug(session, new_name)
    if tag.name.startswith("#") != new_name.startswith("#"):
        tag.internal = new_name.startswith("#")
    tag.name, tag.key = new_name, tag_key(new_name)


def _slug(session: Session, name: str) -> str:
    return unique_slug(session, Tag.slug, slugify(name) or "tag")
