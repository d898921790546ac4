"""Short ways to set a blog up and look at it."""

from dataclasses import replace
from io import BytesIO
from uuid import uuid4

from PIL import Image
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from blogagent.schemas.credentials import TokenCreate
from blogagent.schemas.posts import PostCreate, PostUpdate
from blogagent.schemas.subscribers import SubscriberCreate
from blogagent.schemas.users import UserCreate
from blogagent.services.changes import approve, change, get_change, undo
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import BOOKKEEPING, snapshot
from blogagent.services.people import credentials, users
from blogagent.services.people.access import actor_for
from blogagent.services.posts import posts
from blogagent.services.readers import subscribers
from blogagent.services.upkeep import checks, erasure
from blogagent.tools import TOOLS


def picture(colour):
    Image.new("RGB", (8, 8), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


class Blog:
    def __init__(self, db):
        self.db = db
        self.owner = self.read(actor_for, 1, "rest")
        self.last_change = None

    def read(self, service, *arguments, **options):
        with self.db.read() as session:
            return service(session, *arguments, **options)

    def write(self, service, actor, *arguments, **options):
        with change(self.db, actor) as write:
            result = service(write.session, actor, *arguments, **options)
        self.last_change = write.change
        return result

    def commit(self, service, *arguments, **options):
        """For a write that is not to blog data, and so is no change."""
        with self.db.write() as session:
            return service(session, *arguments, **options)

    def check(self, by=None):
        return self.commit(
            checks.keep_for_review, by or self.owner, self.read(checks.check_blog, by or self.owner)
        )

    def empty_trash(self, by=None):
        return self._erase(erasure.plan_trash, by)

    def erase(self, person):
        return self._erase(erasure.plan_user, None, person.id)

    def _erase(self, plan, by, *arguments):
        with change(self.db, by or self.owner) as write:
            erasure.carry_out(write, plan(write.session, write.actor, *arguments))
        return write.change

    def approve(self, preview, by=None, **options):
        return approve(self.db, by or self.owner, preview.id, **options)

    def undo(self, made, by=None, **options):
        with change(self.db, by or self.owner) as write:
            undo(write, [made.id], **options)
        return write.change

    def look_at(self, made, by=None, rows=5):
        return self.read(get_change, by or self.owner, made.id, rows=rows)

    def person(self, name, role="author", **fields):
        data = UserCreate(
            **{"name": name, "email": f"{name.replace(' ', '.')}@example.com", "role": role, **fields}
        )
        return self.read(actor_for, self.write(users.create_user, self.owner, data).id, "rest")

    def subscriber(self, email, **fields):
        return self.write(subscribers.add_subscriber, self.owner, SubscriberCreate(email=email, **fields))

    def post(self, title="Hello", by=None, **fields):
        return self.write(posts.create_post, by or self.owner, PostCreate(title=title, **fields))

    def edit(self, post, by=None, **fields):
        return self.write(posts.update_post, by or self.owner, post.id, PostUpdate(**fields))

    def get(self, post):
        return self.read(posts.get_post, self.owner, post.id)

    def token(self, actor=None, kind="api"):
        with self.db.write() as session:
            return credentials.create_token(session, actor or self.owner, TokenCreate(kind=kind)).token

    def headers(self, actor=None):
        return {"Authorization": f"Bearer {self.token(actor)}"}

    def tool(self, tool, /, by=None, turn=None, exposed=False, **arguments):
        """One call, as a model would make it for that person."""
        actor = replace(
            by or self.owner, channel="chat", by_agent=True, exposed=exposed, turn_id=turn or uuid4().hex
        )
        return TOOLS[tool].run(self.db, actor, arguments)

    def data(self, without=BOOKKEEPING):
        """All blog data, by table and id."""
        models = [table.model for table in TABLES.values()]
        with self.db.read() as session:
            return {
                (model.__tablename__, row.id): {k: v for k, v in snapshot(row).items() if k not in without}
                for model in models
                for row in session.scalars(select(model).options(selectinload("*")))
            }
