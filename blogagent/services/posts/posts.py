"""One post at a time, and lists of them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session, defer, selectinload

from blogagent.errors import Conflict, Invalid, NotFound
from blogagent.models import Post, Tag, User
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.posts import ListedPost, PostCreate, PostOut, PostSummary, PostUpdate
from blogagent.schemas.selection import Selection
from blogagent.services.people.access import Actor
from blogagent.services.people.users import redirect_if_emptied
from blogagent.services.posts import facts, translations
from blogagent.services.posts.publishing import restore, set_status, status_of
from blogagent.services.posts.selection import order_of, ranked, ranked_page
from blogagent.services.posts.tags import ensure_tags
from blogagent.services.posts.totals import total_posts
from blogagent.services.posts.visibility import editable, readable
from blogagent.services.readers.views import counts
from blogagent.services.rows import BAD_CURSOR, cursor_number, exists, free_slug, split_page
from blogagent.services.site.settings import zone
from blogagent.services.times import localise
from blogagent.services.versions import check_version
from blogagent.text import quoted, slugify


def create_post(session: Session, actor: Actor, data: PostCreate) -> PostOut:
    slug = data.slug or slug_from_title(session, data.title)
    post = Post(kind="post", status="draft", author_id=actor.id)
    _assign(session, actor, post, data.model_copy(update={"slug": slug}))
    session.add(post)
    return post_out(session, post)


def slug_from_title(session: Session, title: str, own: str | None = None) -> str:
    """One that is free, or that the post has already."""
    wanted = slugify(title) or "post"
    similar = set(session.scalars(select(Post.slug).where(Post.slug.startswith(wanted, autoescape=True))))
    return free_slug(wanted, (similar - {own}).__contains__)


def get_post(session: Session, actor: Actor, post_id: int) -> PostOut:
    return post_out(session, post_row(session, actor, post_id))


def update_post(session: Session, actor: Actor, post_id: int, data: PostUpdate) -> PostOut:
    post = editable_row(session, actor, post_id)
    check_version(post, data.version, f"Post {post_id}")
    old_path, was_public = post.path, post.published_at is not None
    former_id, was_live = post.author_id, status_of(post) == "published"
    _assign(session, actor, post, data)
    if was_live and post.author_id != former_id:
        redirect_if_emptied(session, former_id, post.author_id)
    if post.path != old_path and was_public:
        post.old_paths = {*post.old_paths, old_path} - {post.path}
    return post_out(session, post)


def clear_date(session: Session, actor: Actor, post_id: int) -> PostOut:
    """For a post that is neither published nor scheduled. In an update, null leaves the date as it is."""
    post = editable_row(session, actor, post_id)
    post.published_at = None
    return post_out(session, post)


def trash_post(session: Session, actor: Actor, post_id: int) -> PostOut:
    return update_post(session, actor, post_id, PostUpdate(status="trashed"))


def restore_post(session: Session, actor: Actor, post_id: int) -> PostOut:
    restore(post := editable_row(session, actor, post_id))
    return post_out(session, post)


def list_posts(
    session: Session, actor: Actor, wanted: Selection, paging: Paging, *, skip: int = 0
) -> Page[ListedPost]:
    """Without an order: best match first when there are words to match, and otherwise newest first."""
    if (order := order_of(wanted)) in ("newest", "oldest"):
        query = ranked(session, actor, wanted).limit(paging.limit + 1)
        place, dated = tuple_(Post.dated_at, Post.id), query.add_columns(Post.dated_at).offset(skip)
        if paging.cursor:
            mark = _read_cursor(paging.cursor)
            dated = dated.where(place > mark if order == "oldest" else place < mark)
        rows, after = split_page(
            session.execute(dated).all(), paging, lambda r: f"{r.dated_at:%Y%m%dT%H%M%S.%f}_{r.id}"
        )
        ids: Sequence[int] = [row.id for row in rows]
    else:
        start = (cursor_number(paging) or 0) + skip
        found = ranked_page(session, actor, wanted, start, paging.limit + 1)
        ids, after = split_page(found, paging, lambda _: start + paging.limit)
    words = facts.lengths(session, ids)
    views = counts.totals(session, ids) if order == "most_read" else {}
    items = [
        ListedPost(**dict(post), words=words[post.id], views=views.get(post.id))
        for post in summaries(session, ids)
    ]
    return Page(items=items, total=total_posts(session, actor, wanted), next=after)


def summaries(session: Session, ids: Sequence[int]) -> list[PostSummary]:
    options = defer(Post.content), selectinload(Post.tag_links), selectinload(Post.coauthor_links)
    posts = {
        post.id: post for post in session.scalars(select(Post).where(Post.id.in_(ids)).options(*options))
    }
    return _summaries(session, [posts[post_id] for post_id in ids])


def post_row(session: Session, actor: Actor, post_id: int) -> Post:
    post = session.scalar(select(Post).where(Post.id == post_id, readable(actor)))
    if post is None:
        raise NotFound(f"There is no post {post_id} that you can see.")
    return post


def editable_row(session: Session, actor: Actor, post_id: int) -> Post:
    post = post_row(session, actor, post_id)
    if not exists(session, Post, Post.id == post_id, editable(actor)):
        actor.require("editor", f"change post {post_id}")
    return post


def post_out(session: Session, post: Post) -> PostOut:
    session.flush()
    summary = dict(_summaries(session, [post])[0])
    return PostOut(**summary, content=post.content, comment_status=post.comment_status)


def _summaries(session: Session, posts: Sequence[Post]) -> list[PostSummary]:
    tag_ids = {tag_id for post in posts for tag_id in post.tag_ids}
    names = (
        dict(session.execute(select(Tag.id, Tag.name).where(Tag.id.in_(tag_ids))).all()) if tag_ids else {}
    )
    stored = [name for name in PostSummary.model_fields if name not in ("status", "tags")]
    return [
        PostSummary.model_validate(
            {name: getattr(post, name) for name in stored}
            | {"status": status_of(post), "tags": sorted((names[i] for i in post.tag_ids), key=str.casefold)}
        )
        for post in posts
    ]


def _assign(session: Session, actor: Actor, post: Post, data: PostCreate | PostUpdate) -> None:
    if data.slug not in (None, post.slug) and exists(session, Post, Post.slug == data.slug):
        raise Conflict(f"The slug {quoted(data.slug or '')} is already in use. Choose another.")
    for user_id in filter(None, [data.author_id, *(data.coauthor_ids or ())]):
        if session.get(User, user_id) is None:
            raise Invalid(f"Unknown author: there is no user {user_id}.")
    if data.translation_of == 0:
        post.translation_of = None
    elif data.translation_of and data.translation_of != post.translation_of:
        # The original's page will link to it, so that must be theirs to change.
        translations.link(session, post, editable_row(session, actor, data.translation_of))
    at = data.published_at
    if at:
        at = at.astimezone(UTC) if at.tzinfo else localise(at, zone(session))
    if data.tags is not None:
        post.tag_ids = ensure_tags(session, data.tags)
    coauthors = post.coauthor_ids if data.coauthor_ids is None else data.coauthor_ids
    simple = {
        "language",
        "title",
        "slug",
        "content",
        "excerpt",
        "kind",
        "author_id",
        "cover",
        "cover_alt",
        "comment_status",
    }
    for field, value in data.model_dump(include=simple, exclude_none=True).items():
        setattr(post, field, value)
    post.coauthor_ids = set(coauthors) - {post.author_id}
    if data.status:
        set_status(post, data.status, at)
    elif at:
        post.published_at = at


def _read_cursor(cursor: str) -> tuple[datetime, int]:
    instant, _, post_id = cursor.partition("_")
    try:
        return datetime.strptime(instant, "%Y%m%dT%H%M%S.%f").replace(tzinfo=UTC), int(post_id[:15])
    except ValueError:
        raise Invalid(BAD_CURSOR) from None
