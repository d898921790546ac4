"""Tags. They come into being on the posts that first use them."""

from collections.abc import Iterable

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Post, PostTag, Tag
from blogagent.services.people.access import Actor
from blogagent.services.rows import load, unique_slug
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
    if target is None:
        if slugify(new_name) != tag.slug:
            tag.slug = _slug(session, new_name)
        if tag.name.startswith("#") != new_name.startswith("#"):
            tag.internal = new_name.startswith("#")
        tag.name, tag.key = new_name, tag_key(new_name)
        return
    for post in load(session, Post, session.scalars(select(PostTag.post_id).filter_by(tag_id=tag.id)).all()):
        post.tag_ids = {*post.tag_ids, target.id} - {tag.id}
    session.flush()
    session.delete(tag)


def drop_if_unused(session: Session, tag_ids: Iterable[int]) -> None:
    used = select(PostTag.tag_id).where(PostTag.tag_id == Tag.id).exists()
    for tag in session.scalars(select(Tag).where(Tag.id.in_(list(tag_ids)), ~used)).all():
        session.delete(tag)


def _slug(session: Session, name: str) -> str:
    return unique_slug(session, Tag.slug, slugify(name) or "tag")
