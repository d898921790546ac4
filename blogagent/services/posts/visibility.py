"""Which posts and tags a person may read and edit, as SQL conditions."""

from sqlalchemy import ColumnElement, and_, func, or_, select, true

from blogagent.models import Coauthor, Post, PostTag, Tag, is_public
from blogagent.services.people.access import Actor


def has_byline(user_id: int) -> ColumnElement[bool]:
    shared = select(Coauthor.post_id).where(Coauthor.user_id == user_id)
    return or_(Post.author_id == user_id, Post.id.in_(shared))


def editable(actor: Actor) -> ColumnElement[bool]:
    if actor.is_at_least("editor"):
        return true()
    if actor.is_at_least("author"):
        return has_byline(actor.id)
    return and_(has_byline(actor.id), func.coalesce(Post.trashed_from, Post.status) == "draft")


def readable(actor: Actor) -> ColumnElement[bool]:
    return or_(editable(actor), is_public())


def readable_tags(actor: Actor) -> ColumnElement[bool]:
    """A tag's name can give away a draft, so tags are seen through posts."""
    if actor.is_at_least("editor"):
        return true()
    return Tag.id.in_(select(PostTag.tag_id).join(Post).where(readable(actor)))
