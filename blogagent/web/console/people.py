from fastapi import Response

from blogagent.schemas.base import Id, Paging
from blogagent.schemas.fields import described
from blogagent.schemas.selection import Selection
from blogagent.schemas.users import UserCreate, UserFilter, UserUpdate
from blogagent.services.changes import Write, bulk_change, change
from blogagent.services.people import mailed_links, signin, users
from blogagent.services.people.selection import choose_people
from blogagent.services.posts import stats
from blogagent.services.upkeep import erasure
from blogagent.web.api.common import RowId
from blogagent.web.console import filters
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, done, filled, reveal

router = screen()
_FIELDS = described(UserFilter)


class Deletion(Seen):
    give_posts_to: Id | None = None


@router.get("/people")
def people_page(here: Here, cursor: str = "") -> Response:
    query = here.request.query_params
    wanted = filled(UserFilter, **filters.typed(query, _FIELDS))
    with here.db.read() as session:
        found = users.list_users(session, here.actor, wanted, filled(Paging, cursor=cursor))
        return here.page(
            session,
            "people.html",
            people=found,
            wanted=wanted,
            more={"Filter by published posts": [*filters.controls(query, _FIELDS, apart_from=("q", "role"))]},
            echo=choose_people(session, wanted).phrase(found.total),
            deleted=erasure.erasable_users(session, here.actor) if here.actor.is_at_least("admin") else {},
        )


@router.get("/people/{user_id}")
def person_page(user_id: RowId, here: Here) -> Response:
    with here.db.read() as session:
        return here.page(
            session,
            "person.html",
            person=users.get_user(session, here.actor, user_id),
            written=stats.count_posts(session, here.actor, Selection(byline_id=user_id)).total,
            can_sign_in=signin.has_password(session, user_id),
        )


@router.post("/people")
def add(body: UserCreate, here: Here) -> Outcome:
    """Adds the person and invites them."""
    with change(here.db, here.actor) as write:
        user = users.create_user(write.session, write.actor, body)
    return invite(user.id, here)


@router.post("/people/{user_id}")
def update(user_id: RowId, body: UserUpdate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        users.update_user(write.session, write.actor, user_id, body)
    return done(write.change)


@router.post("/people/{user_id}/invite")
def invite(user_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        path, user = signin.invite(session, here.actor, user_id), users.user_row(session, user_id)
        link = here.address(session) + path
        is_mailed = mailed_links.send_invitation(session, here.actor, user, path)
    days = signin.INVITATION_LIFE.days
    advice = f"It is being mailed to {user.email}." if is_mailed else "Send it to them yourself."
    advice += f" It lets them choose a password, once, within {days} days."
    return reveal(f"Sign-in link for {user.name}", link, advice)


@router.post("/people/{user_id}/delete")
def delete(user_id: RowId, body: Deletion, here: Here) -> Outcome:
    def work(write: Write) -> None:
        body.check(users.user_row(write.session, user_id), "This profile")
        users.delete_user(write.session, write.actor, user_id, body.give_posts_to)

    write, _ = bulk_change(here.db, here.actor, work)
    return done(write.change, "/admin/people")
