"""The throwaway blog: building it, copying it, and reading all of its data."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from blogagent import clock
from blogagent.db import Database
from blogagent.models import OWNER_ID, Redirect
from blogagent.schemas.posts import PostCreate, PostUpdate
from blogagent.schemas.site import SiteUpdate
from blogagent.schemas.users import UserCreate, UserUpdate
from blogagent.services.changes import change
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import BOOKKEEPING, snapshot
from blogagent.services.people import users
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.posts import posts
from blogagent.services.site import settings as site_settings
from blogagent.services.startup import open_blog
from blogagent.settings import Settings

Row = dict[str, Any]
Data = dict[tuple[str, int], Row]  # by table and id

_INCIDENTAL = {*BOOKKEEPING, "id", "created_at", "dated_at", "guid"}


def read_file(name: str) -> str:
    return (files(__package__) / "data" / name).read_text(encoding="utf-8")


def settings_for(path: Path) -> Settings:
    """Built without reading the environment, so that the user's own database is never named."""
    return Settings.model_construct(
        database_url=f"sqlite:///{path}", timezone="Europe/London", search_by_meaning=False
    )


def build(path: Path) -> Database:
    plan = yaml.safe_load(read_file("blog.yaml"))
    db = open_blog(settings_for(path))
    owner = person(db, OWNER_ID)
    with change(db, owner) as write:
        site_settings.update_site(write.session, owner, SiteUpdate(title=plan["title"]))
        users.update_user(write.session, owner, OWNER_ID, UserUpdate(**plan["people"][0]))
        for fields in plan["people"][1:]:
            users.create_user(write.session, owner, UserCreate(**fields))
    for author_id, when, status, tags, title, body in plan["posts"]:
        author, at = person(db, author_id), _instant(when)
        new = PostCreate(title=title, content=body, tags=tags, status=status)
        new.published_at = None if status == "draft" else at
        with change(db, author) as write:
            made = posts.create_post(write.session, author, new)
            posts.post_row(write.session, author, made.id).created_at = min(at, clock.now())
    submitter = person(db, plan["posts"][plan["submitted"] - 1][0])
    with change(db, submitter) as write:
        posts.update_post(write.session, submitter, plan["submitted"], PostUpdate(status="published"))
    return db


@contextmanager
def copy_of(db: Database) -> Iterator[Database]:
    with TemporaryDirectory(prefix="blogagent-eval-") as folder:
        path = Path(folder) / "blog.db"
        with closing(sqlite3.connect(str(db))) as source, closing(sqlite3.connect(path)) as target:
            source.backup(target)
        with closing(Database(f"sqlite:///{path}")) as copy:
            yield copy


def person(db: Database, user_id: int) -> Actor:
    with db.read() as session:
        return actor_for(session, user_id, "chat")


def read_data(db: Database) -> Data:
    """Blog data, without the redirects that follow from it. Tags are given by name, on their posts."""
    models = [table.model for table in TABLES.values() if table.model is not Redirect]
    with db.read() as session:
        data = {
            (model.__tablename__, row.id): {k: v for k, v in snapshot(row).items() if k not in _INCIDENTAL}
            for model in models
            for row in session.scalars(select(model).options(selectinload("*")))
        }
    used = set()
    for (table, _), row in data.items():
        if table == "posts":
            used.update(tags := [("tags", tag_id) for tag_id in row.pop("tag_ids")])
            row["tags"] = sorted(data[tag]["key"] for tag in tags)
    return {key: row for key, row in data.items() if key not in used}


def _instant(when: int | list[int]) -> datetime:
    noon = clock.now().astimezone(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
    if isinstance(when, int):
        return noon - timedelta(days=when)
    years_ago, month, day = when
    return noon.replace(year=noon.year - years_ago, month=month, day=day)
