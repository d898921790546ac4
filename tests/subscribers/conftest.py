import pytest
from sqlalchemy import select

from blogagent.models import Subscriber
from blogagent.services.readers import subscribers


@pytest.fixture
def statuses(db):
    def statuses():
        with db.read() as session:
            return dict(session.execute(select(Subscriber.email, Subscriber.status)).all())

    return statuses


@pytest.fixture
def leaving_link(blog):
    return lambda reader: blog.read(subscribers.recipients, [reader.id])[0].leaving_url
