"""Each of these is one change, whatever the number of posts. The answer is null if all was already so."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter

from blogagent.db import Database
from blogagent.schemas.changes import ChangeOut, ErasureOut
from blogagent.schemas.posts import Move, Reassign, Replace, Retag, TagRename
from blogagent.services.changes import bulk_change
from blogagent.services.people.access import Actor
from blogagent.services.posts import bulk, tags
from blogagent.services.upkeep import erasure, mock
from blogagent.web.api import erasing
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["bulk"])


def _apply(db: Database, caller: Actor, service: Callable[..., object], *given: Any) -> ChangeOut | None:
    write, _ = bulk_change(db, caller, lambda w: service(w.session, caller, *given))
    return write.change


@router.post("/bulk/tags")
def retag(body: Retag, db: Db, caller: Caller) -> ChangeOut | None:
    return _apply(db, caller, bulk.retag, body)


@router.post("/bulk/replace")
def replace_text(body: Replace, db: Db, caller: Caller) -> ChangeOut | None:
    """The answer's `remark` counts the places that were changed, and those left alone."""
    write, _ = bulk_change(db, caller, lambda w: w.remark(bulk.replace_text(w.session, w.actor, body)))
    return write.change


@router.post("/bulk/status")
def set_status(body: Move, db: Db, caller: Caller) -> ChangeOut | None:
    return _apply(db, caller, bulk.move, body)


@router.post("/bulk/authors")
def set_authors(body: Reassign, db: Db, caller: Caller) -> ChangeOut | None:
    return _apply(db, caller, bulk.reassign, body)


@router.post("/tags/rename")
def rename_tag(body: TagRename, db: Db, caller: Caller) -> ChangeOut | None:
    """Renaming a tag to the name of another merges it into that one."""
    return _apply(db, caller, tags.rename_tag, body.name, body.new_name)


@router.delete("/mock-data")
def remove_mock_data(db: Db, caller: Caller) -> ChangeOut | None:
    return _apply(db, caller, mock.remove_mock_data)


@router.get("/trash")
def plan_trash(db: Db, caller: Caller) -> ErasureOut:
    """What emptying the trash would erase."""
    return erasing.preview(db, caller, erasure.plan_trash)


@router.delete("/trash")
def empty_trash(db: Db, caller: Caller, confirm: str | None = None) -> ChangeOut | None:
    """Erase trashed and undone posts, with what only they used. For admins; cannot be undone."""
    return erasing.erase(db, caller, erasure.plan_trash, key=confirm)
