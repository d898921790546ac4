from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Id, Page, Paging
from blogagent.schemas.changes import ChangeOut, ErasureOut
from blogagent.schemas.users import ListedUser, UserCreate, UserFilter, UserOut, UserUpdate
from blogagent.services.changes import bulk_change, change
from blogagent.services.people import users
from blogagent.services.upkeep import erasure
from blogagent.web.api import erasing
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/users", tags=["users"])


class UserQuery(UserFilter, Paging):
    pass


@router.get("")
def list_users(query: Annotated[UserQuery, Query()], db: Db, caller: Caller) -> Page[ListedUser]:
    with db.read() as session:
        return users.list_users(session, caller, query, query)


@router.post("", status_code=201, response_model=UserOut)
def create_user(body: UserCreate, response: Response, db: Db, caller: Caller) -> UserOut | Response:
    with change(db, caller) as write:
        user = users.create_user(write.session, caller, body)
    return outcome(write, response, user)


@router.get("/me")
def get_me(db: Db, caller: Caller) -> UserOut:
    return get_user(caller.id, db, caller)


@router.get("/{user_id}")
def get_user(user_id: RowId, db: Db, caller: Caller) -> UserOut:
    with db.read() as session:
        return users.get_user(session, caller, user_id)


@router.patch("/{user_id}", response_model=UserOut)
def update_user(
    user_id: RowId, body: UserUpdate, response: Response, db: Db, caller: Caller
) -> UserOut | Response:
    with change(db, caller) as write:
        user = users.update_user(write.session, caller, user_id, body)
    return outcome(write, response, user)


@router.delete("/{user_id}", status_code=204)
def delete_user(
    user_id: RowId, response: Response, db: Db, caller: Caller, give_posts_to: Id | None = None
) -> None:
    """Their posts go to `give_posts_to`, which also merges two bylines, or else to the trash."""
    write, _ = bulk_change(db, caller, lambda w: users.delete_user(w.session, caller, user_id, give_posts_to))
    outcome(write, response, None)


@router.get("/{user_id}/erase")
def plan_erasure(user_id: RowId, db: Db, caller: Caller) -> ErasureOut:
    """What erasing this deleted person would take with it."""
    return erasing.preview(db, caller, erasure.plan_user, user_id)


@router.post("/{user_id}/erase")
def erase_user(user_id: RowId, db: Db, caller: Caller, confirm: str | None = None) -> ChangeOut | None:
    """Clear a deleted person from the log and from conversations. For admins; cannot be undone."""
    return erasing.erase(db, caller, erasure.plan_user, user_id, key=confirm)
