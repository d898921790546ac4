import pytest

from blogagent.services.posts.passages.finding import find
from tests.conftest import settings_for
from tests.support import meaning


@pytest.fixture
def encoder(monkeypatch):
    encoder = meaning.Synonyms()
    monkeypatch.setattr("blogagent.encoders.search.load", lambda *_: encoder)
    monkeypatch.setattr("blogagent.encoders.search.is_downloaded", lambda _: True)
    monkeypatch.setattr("blogagent.encoders.search._LIBRARIES", ())
    return encoder


@pytest.fixture
def settings(new_database, encoder):
    return settings_for(new_database(), search_by_meaning=True)


@pytest.fixture
def index(blog, encoder):
    return lambda: meaning.index(blog, encoder)


@pytest.fixture
def ask(blog):
    """The title and the quoted text of each hit."""

    def hits(session, question, by):
        return {hit.post.title: hit.passage.text for hit in find(session, by, question, 5).hits}

    return lambda question, by=None: blog.read(hits, question, by or blog.owner)


@pytest.fixture
def archive(blog, index):
    texts = {"Summer": "The bees swarmed.", "Baking": "Bread needs time.", "Crossing": "The ferry sank."}
    posts = [blog.post(title, content=text, status="published") for title, text in texts.items()]
    index()
    return posts
