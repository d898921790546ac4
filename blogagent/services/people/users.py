"""People."""

from urllib.parse import quote

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Forbidden, Invalid, NotFound
from blogagent.models import OWNER_ID, ROLES, Post, Role, User, is_public
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.users import ListedUser, UserCreate, UserFilter, UserOut, UserUpdate
from blogagent.services.people.access import Actor
from blogagent.services.people.selection import choose_people
from blogagent.services.posts.publishing import set_status
from blogagent.services.posts.visibility import has_byline
from blogagent.services.rows import cursor_number, exists, load, split_page, unique_slug
from blogagent.services.site.redirects import move_address
from blogagent.services.versions import check_version
from blogagent.text import plain, slugify


def create_user(session: Session, actor: Actor, data: UserCreate) -> UserOut:
    actor.require("admin", "add people")  # before the next line can tell anyone which addresses exist
    _check_email_free(session, actor, data.email)
    slug = unique_slug(session, User.slug, slugify(data.name) or "author")
    user = User(name=data.name, slug=slug, email=data.email, bio=data.bio or "", role=data.role)
    session.add(user)
    session.flush()
    return user_out(actor, user)


def get_user(session: Session, actor: Actor, user_id: int) -> UserOut:
    return user_out(actor, user_row(session, user_id))


def list_users(
    session: Session, actor: Actor, wanted: UserFilter, paging: Paging, *, skip: int = 0
) -> Page[ListedUser]:
    """The cursor is an id, or in any other order a number of rows."""
    everyone, mark = choose_people(session, wanted).query, cursor_number(paging) or 0
    query = everyone.offset(mark + skip) if wanted.order else everyone.where(User.id > mark).offset(skip)
    rows, after = split_page(
        session.execute(query.limit(paging.limit + 1)).all(),
        paging,
        lambda row: mark + skip + paging.limit if wanted.order else row.User.id,
    )
    items = [ListedUser.model_validate(dict(user_out(actor, row.User)) | row._asdict()) for row in rows]
    number = session.execute(
        select(func.count()).select_from(everyone.order_by(None).subquery())
    ).scalar_one()
    return Page(items=items, total=number, next=after)


def count_users(session: Session, actor: Actor) -> dict[Role, int]:
    """By role, from the owner down. Every member of staff may know their colleagues."""
    counts = dict(session.execute(select(User.role, func.count()).group_by(User.role)).all())
    return {role: counts.get(role, 0) for role in reversed(ROLES)}


def update_user(session: Session, actor: Actor, user_id: int, data: UserUpdate) -> UserOut:
    user = user_row(session, user_id)
    if user.id != actor.id:
        actor.require("admin", "edit other people")
    check_version(user, data.version, f"User {user_id}")
    if data.email and data.email != user.email:
        _check_email_free(session, actor, data.email)
    for field, value in data.model_dump(exclude={"version"}, exclude_none=True).items():
        setattr(user, field, value)
    session.flush()
    return user_out(actor, user)


def delete_user(session: Session, actor: Actor, user_id: int, give_posts_to: int | None = None) -> None:
    """Hand their posts to a colleague, which also merges two bylines, or else trash them.

    A post that they wrote with others stays up under a co-author.
    """
    actor.require("admin", "delete people")
    user = user_row(session, user_id)
    if user_id == OWNER_ID:
        raise Forbidden("The owner cannot be deleted.")
    if give_posts_to == user_id:
        raise Invalid("Their posts must go to someone else.")
    successors = [user_row(session, give_posts_to).id] if give_posts_to else []
    had_page = has_public_posts(session, user_id)
    for post in load(session, Post, session.scalars(select(Post.id).where(has_byline(user_id))).all()):
        bylines = [post.author_id, *post.coauthor_ids]
        place = bylines.index(user_id)
        bylines[place : place + 1] = successors
        if not bylines:
            set_status(post, "trashed")
        post.author_id = bylines[0] if bylines else OWNER_ID
        post.coauthor_ids = set(bylines) - {post.author_id}
    if give_posts_to and had_page:
        redirect_if_emptied(session, user_id, give_posts_to)
    session.flush()
    session.delete(user)


def has_public_posts(session: Session, user_id: int) -> bool:
    return exists(session, Post, has_byline(user_id), is_public())


def redirect_if_emptied(session: Session, former_id: int, successor_id: int) -> None:
    """After public posts were handed over: if their author's page is gone with them, it leads on."""
    if not has_public_posts(session, former_id):
        former, successor = user_row(session, former_id), user_row(session, successor_id)
        move_address(session, quote(f"/authors/{former.slug}"), quote(f"/authors/{successor.slug}"))


def user_row(session: Session, user_id: int) -> User:
    user = session.get(User, user_id)
    if user is None:
        raise NotFound(f"There is no user {user_id}.")
    return user


def user_out(actor: Actor, user: User) -> UserOut:
    out = UserOut.model_validate(user, from_attributes=True)
    return out if actor.sees_email_of(user.id) else out.model_copy(update={"email": None})


def _check_email_free(session: Session, actor: Actor, email: str) -> None:
    if holder := session.scalar(select(User).where(User.email == email)):
        whose = f" by {plain(holder.name)} (user {holder.id})" if actor.sees_email_of(holder.id) else ""
        raise Conflict(f"The e-mail address {plain(email)} is already in use{whose}.")
