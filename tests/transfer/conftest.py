from itertools import count

import pytest
from sqlalchemy import select

from blogagent.models import OWNER_ID, Post, Tag, User
from blogagent.services.access import actor_for
from blogagent.services.changes import change, undo
from blogagent.services.startup import open_blog
from blogagent.settings import Settings
from blogagent.transfer.importer import import_path
from tests.transfer.exports import save


class Blog:
    """A blog as its owner, who imports things into it."""

    def __init__(self, db, folder):
        self.db, self.folder, self._numbers = db, folder, count()
        self.owner = self.actor(OWNER_ID)

    def actor(self, user_id):
        with self.db.read() as session:
            return actor_for(session, user_id, "command")

    def file(self, content):
        return save(self.folder / f"given-{next(self._numbers)}" / "export", content)

    def take(self, content, **options):
        return import_path(self.db, self.owner, self.file(content), **options)

    def do(self, service, *arguments, **options):
        with change(self.db, self.owner) as write:
            return service(write.session, self.owner, *arguments, **options)

    def undo(self, change_id):
        with change(self.db, self.owner) as write:
            undo(write, self.owner, [change_id])

    def rows(self, model):
        with self.db.read() as session:
            rows = session.scalars(select(model).order_by(model.id)).all()
            for row in rows:
                for name in getattr(row, "set_fields", ()):
                    getattr(row, name)  # loaded while there is a session
            return rows

    posts = property(lambda self: self.rows(Post))
    users = property(lambda self: self.rows(User))
    tags = property(lambda self: self.rows(Tag))


@pytest.fixture
def site(tmp_path):
    db = open_blog(Settings(database_url=f"sqlite:///{tmp_path}/blog.db", timezone="UTC"))
    yield Blog(db, tmp_path)
    db.close()
