"""Made-up people and posts, marked so that they can be removed later."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, Coauthor, Comment, Credential, Post, User
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row
from blogagent.services.posts.tags import drop_if_unused, ensure_tags
from blogagent.services.rows import chunks, free_slug, load
from blogagent.services.upkeep import mock_text
from blogagent.text import slugify

Progress = Callable[[int], None]


@dataclass(frozen=True)
class Spared:
    users: int
    posts: int


def create_mock_users(
    session: Session, actor: Actor, count: int, *, seed: int | None = None, progress: Progress | None = None
) -> list[int]:
    actor.require("admin", "add people")
    people = mock_text.people(Random(seed))
    taken = set(session.scalars(select(User.slug)))
    emails = set(session.scalars(select(User.email)))
    ids = []
    for chunk in chunks(range(count)):
        users = []
        for _ in chunk:
            name, bio = next(people)
            slug = free_slug(slugify(name), lambda slug: slug in taken or _email(slug) in emails)
            taken.add(slug)
            users.append(User(name=name, slug=slug, email=_email(slug), bio=bio, mock=True))
        ids += _insert(session, users, progress)
    return ids


def create_mock_posts(
    session: Session,
    actor: Actor,
    count: int,
    *,
    author_id: int | None = None,
    backlog: bool = False,
    seed: int | None = None,
    progress: Progress | None = None,
) -> list[int]:
    """Drafts, or with `backlog` three years of mostly published posts.

    Without an author they are spread over the mock users, so that no real byline gets made-up work.
    """
    random = Random(seed)
    mock_users = select(User.id).where(User.mock).order_by(User.id)
    others = session.scalars(mock_users).all() if actor.is_at_least("editor") else []
    authors = [user_row(session, author_id).id] if author_id else others or [actor.id]
    taken = set(session.scalars(select(Post.slug)))
    tag_ids: dict[str, int] = {}
    today = clock.now().replace(hour=0, minute=0, second=0, microsecond=0)
    ids = []
    for chunk in chunks(range(count)):
        posts = []
        for _ in chunk:
            title, content, tag = mock_text.article(random)
            taken.add(slug := free_slug(slugify(title), taken.__contains__))
            post = Post(title=title, slug=slug, content=content, author_id=random.choice(authors), mock=True)
            if backlog:
                post.created_at = today - timedelta(minutes=random.randrange(1, 3 * 365 * 24 * 60))
                if random.random() < 0.8:
                    post.status, post.published_at = "published", post.created_at
                if tag not in tag_ids:
                    tag_ids[tag] = ensure_tags(session, [tag])[0]
                post.tag_ids = [tag_ids[tag]]
            posts.append(post)
        ids += _insert(session, posts, progress)
    return ids


def remove_mock_data(session: Session, actor: Actor) -> Spared:
    """Spares mock posts and profiles that someone has edited, and people with a real post or a sign-in."""
    actor.require("admin", "remove mock data")
    post_ids = session.scalars(select(Post.id).where(Post.mock)).all()
    user_ids = session.scalars(select(User.id).where(User.mock)).all()
    if not post_ids and not user_ids:
        raise NotFound("There is no mock data to remove.")
    kept_posts = _edited(session, Post, {"title", "content"})
    tags, going = set(), sorted(set(post_ids) - kept_posts)
    for chunk in chunks(going):
        for comment in session.scalars(select(Comment).where(Comment.post_id.in_(chunk))).all():
            session.delete(comment)
    for post in load(session, Post, going):
        tags.update(post.tag_ids)
        session.delete(post)
    drop_if_unused(session, tags)
    uses = (Post.author_id, Coauthor.user_id, Credential.user_id)
    used = {user_id for column in uses for user_id in session.scalars(select(column).distinct())}
    kept_users = used & set(user_ids) | _edited(session, User, {"name", "email", "bio"})
    for user in load(session, User, [user_id for user_id in user_ids if user_id not in kept_users]):
        session.delete(user)
    return Spared(len(kept_users), len(kept_posts))


def _edited(session: Session, model: type[Post] | type[User], fields: set[str]) -> set[int]:
    """The mock rows in which one of those fields was edited, by a change that still stands."""
    edits = (
        select(ChangeRow.row_id, ChangeRow.after, Change.undoes)
        .join(Change)
        .where(Change.status == "applied")
    )
    edits = edits.where(ChangeRow.table_name == model.__tablename__, ChangeRow.before.is_not(None))
    edits = edits.where(ChangeRow.row_id.in_(select(model.id).where(model.mock)))
    return {
        row_id for row_id, after, undoes in session.execute(edits) if not undoes and fields & set(after or ())
    }


def _insert(session: Session, rows: list[User] | list[Post], progress: Progress | None) -> list[int]:
    session.add_all(rows)
    session.flush()
    if progress:
        progress(len(rows))
    return [row.id for row in rows]


def _email(slug: str) -> str:
    return f"{slug.replace('-', '.')}@example.com"
