from itertools import count
from urllib.parse import unquote

import pytest
from sqlalchemy import select

from blogagent.models import Post, Tag, User
from blogagent.services.changes import change, undo
from blogagent.transfer.importer import import_path
from tests.support.blog import Blog
from tests.transfer.exports import save


class Importing(Blog):
    """A blog whose owner imports things into it."""

    def __init__(self, db, folder):
        super().__init__(db)
        self.folder, self._numbers = folder, count()

    def file(self, content):
        return save(self.folder / f"given-{next(self._numbers)}" / "export", content)

    def take(self, content, **options):
        return import_path(self.db, self.owner, self.file(content), **options)

    def do(self, service, *arguments):
        return self.write(service, self.owner, *arguments)

    def undo(self, change_id):
        with change(self.db, self.owner) as write:
            undo(write, [change_id])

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
def site(db, tmp_path):
    return Importing(db, tmp_path)


@pytest.fixture
def leads(client):
    """Where a reader who asks for an address ends up, or None."""

    def leads(address):
        response = client.get(address)
        return unquote(response.url.raw_path.decode()) if response.status_code == 200 else None

    return leads
