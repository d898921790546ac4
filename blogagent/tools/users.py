"""Tools for people."""

from pydantic import Field

from blogagent.errors import Invalid
from blogagent.models import Role
from blogagent.schemas.base import Paging
from blogagent.schemas.selection import Selection
from blogagent.schemas.users import GrantableRole, ListedUser, UserCreate, UserFilter, UserOut, UserUpdate
from blogagent.services.changes import written_by_others
from blogagent.services.people import users
from blogagent.services.people.selection import choose_people
from blogagent.services.posts import stats
from blogagent.services.references import find_user
from blogagent.services.site.settings import zone
from blogagent.services.times import show_day
from blogagent.text import counted, plain
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.listing import Paged, numbered


class Person(Arguments):
    user: str


class NewUser(Arguments):
    name: str
    email: str
    bio: str | None = None
    role: GrantableRole = Field("author", description="Default author")


class ByRole(Arguments):
    role: Role | None = None


class UserList(Paged, UserFilter):
    telling = ("max_posts",)


class UserEdit(Person):
    clearable = ("bio",)

    name: str | None = None
    email: str | None = None
    bio: str | None = None
    role: GrantableRole | None = None
    suspended: bool | None = Field(None, description="True blocks sign-in and keeps their bylines")


class Leaver(Person):
    give_posts_to: str | None = None


def create_user(call: Call, given: NewUser) -> Result:
    """Add a real person, with the e-mail address that you were given."""
    users.create_user(call.session, call.actor, UserCreate(**dict(given)))
    return Result()


def get_user(call: Call, given: Person) -> Result:
    """One person's profile."""
    user = users.get_user(call.session, call.actor, find_user(call.session, call.actor, given.user))
    posts = stats.count_posts(call.session, call.actor, Selection(author_id=user.id)).total
    text = f"{_line(user)}, {counted(posts, 'post')}." + (
        f"\n\nBio: {plain(user.bio, 1000)}" if user.bio else ""
    )
    exposes = bool(user.bio) and written_by_others(call.session, call.actor, "users", user.id)
    return Result(text, data={"users": [user.id]}, exposes=exposes)


def list_users(call: Call, given: UserList) -> Result:
    """List people, also by their published posts."""
    page = users.list_users(call.session, call.actor, given, Paging(limit=given.limit), skip=given.skip)
    heading = choose_people(call.session, given).phrase(page.total)
    heading += f", {given.order.replace('_', ' ')} first" if given.order else ""
    lines = [_line(user) + _record(call, user, given) for user in page.items]
    return Result(
        numbered(heading, lines, page.total, given),
        data={"users": [user.id for user in page.items], "total": page.total},
        caption=f"{heading}.",
    )


def count_users(call: Call, given: ByRole) -> Result:
    """Count people, with the number in each role."""
    by_role = users.count_users(call.session, call.actor)
    everyone = counted(total := sum(by_role.values()), "user")
    if given.role:
        line = f"{counted(total := by_role[given.role], given.role)}, of {everyone}."
    else:
        line = (
            f"{everyone}: {', '.join(counted(number, role) for role, number in by_role.items() if number)}."
        )
    return Result(line, receipt=line, data={"total": total})


def update_user(call: Call, given: UserEdit) -> Result:
    """Change a person's name, e-mail, bio or role, or suspend or reinstate them."""
    if not (edits := given.model_dump(exclude={"user"}, exclude_none=True)):
        raise Invalid("What should change: their name, e-mail, bio or role?")
    user_id = find_user(call.session, call.actor, given.user)
    users.update_user(call.session, call.actor, user_id, UserUpdate(**edits))
    return Result()


def delete_user(call: Call, given: Leaver) -> Result:
    """Remove an account. Its posts go to give_posts_to, or else to the trash. Also merges two bylines."""
    user_id = find_user(call.session, call.actor, given.user)
    users.delete_user(call.session, call.actor, user_id, call.user(given.give_posts_to))
    return Result()


def _line(user: UserOut) -> str:
    marks = [
        user.role,
        user.email and plain(user.email),
        user.suspended and "suspended",
        user.mock and "mock",
    ]
    return ", ".join(
        [f"{plain(user.name)} (user {user.id})", *(mark for mark in marks if isinstance(mark, str))]
    )


def _record(call: Call, user: ListedUser, wanted: UserFilter) -> str:
    if user.posts is None:
        return ""
    if user.last_post_at is None:
        return "; has published nothing"
    last = show_day(user.last_post_at.astimezone(zone(call.session)))
    return (
        f"; {counted(user.posts, 'post')}{' in that period' if wanted.period else ''}, last published {last}"
    )


TOOLS = [
    Tool(create_user, writes=True),
    Tool(get_user),
    Tool(list_users),
    Tool(count_users),
    Tool(update_user, writes=True, destructive=True),
    Tool(delete_user, writes=True, destructive=True),
]
