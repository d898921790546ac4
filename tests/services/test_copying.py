from contextlib import closing
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import inspect

from blogagent.db import Database
from blogagent.errors import Conflict, Invalid, NotFound
from blogagent.models import Base, Post
from blogagent.providers.base import Provider
from blogagent.schemas.signin import Welcome
from blogagent.services.changes import change
from blogagent.services.people import signin
from blogagent.services.upkeep import copying
from blogagent.services.upkeep.copying import copy_database
from blogagent.web.app import create_app
from tests.conftest import settings_for
from tests.support.scripted import Scripted, call
from tests.web.site.test_images import photo, upload

PASSWORD = "a long enough password"


@pytest.fixture
def other_url(backend, cluster, tmp_path):
    """An empty database of the other kind."""
    name = f"copy_{uuid4().hex}"
    if backend == "postgres":
        yield f"sqlite:///{tmp_path / name}.db"
        return
    cluster.sql(f"CREATE DATABASE {name}")
    yield cluster.url(name)
    cluster.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def other(other_url):
    with closing(Database(other_url)) as other:
        yield other


def test_a_blog_carries_on_in_the_other_database(blog, db, client, say, other, other_url):
    welcome = Welcome(email="owner@example.com", password=PASSWORD)
    secret = blog.commit(signin.login_link, 1).rpartition("/")[2]
    with change(db, blog.owner) as write:
        signed_in = signin.use_link(write.session, secret, welcome)
    image = upload(client, photo()).json()["url"]
    post = blog.post("Tides 潮", content="First", status="published", tags=["sea"], cover=image)
    blog.edit(post, content="Estuary", slug="moved")
    edit = blog.last_change.id
    say("add an editor", call("create_user", name="Ed", email="ed@example.com", role="editor"), "It waits.")
    (waiting,) = client.get("/api/changes?status=pending").json()["items"]
    reserved = client.get(f"/api/changes/{waiting['id']}").json()["rows"][0]["id"]
    reads = ["/api/changes", "/api/posts/1", "/api/posts/1/revisions", "/api/conversations/default"]
    before = [client.get(path).raise_for_status().json() for path in reads]

    copied = copy_database(db, other)

    assert set(copied.rows) == set(Base.metadata.tables) and not copied.is_behind
    app = create_app(settings_for(other_url), Provider("test:scripted", model := Scripted()))
    with TestClient(app, headers={"Authorization": client.headers["Authorization"]}) as moved:
        assert [moved.get(path).json() for path in reads] == before
        assert moved.get(image).content == photo()
        assert "Tides" in moved.get("/search?q=estuary+潮").text
        assert moved.get(post.url).url.path == "/posts/moved"
        newcomer = moved.post("/api/users", json={"name": "Al", "email": "al@example.com"}).json()
        assert newcomer["id"] > reserved
        assert moved.post(f"/api/changes/{waiting['id']}/approve").json()["status"] == "applied"
        assert moved.get(f"/api/users/{reserved}").json()["name"] == "Ed"
        moved.post(f"/api/changes/{edit}/undo").raise_for_status()
        assert moved.get("/api/posts/1").json()["content"] == "First"
        model.will("Welcome back.")
        assert "Welcome back." in moved.post("/api/chat", json={"message": "hello"}).json()["reply"]
    with other.write() as session:
        assert signin.session_actor(session, signed_in).id == 1
        assert signin.begin_attempt(session, "owner@example.com", "here").check(PASSWORD).correct


def test_a_target_that_holds_anything_is_left_alone(blog, db, other):
    with other.write() as session:
        session.connection().exec_driver_sql("CREATE TABLE site (id integer)")
    with pytest.raises(Invalid, match="another program's tables"):
        copy_database(db, other)
    with pytest.raises(NotFound, match="no blog"):
        copy_database(other, db)
    with pytest.raises(Conflict, match="holds a blog already"):
        copy_database(db, db)
    assert inspect(other.engine).get_table_names() == ["site"]


def test_a_write_during_the_copy_is_left_out_whole_and_reported(blog, db, other, monkeypatch):
    copy_table = copying._copy_table

    def while_writing(*arguments):
        blog.post(tags=[uuid4().hex])
        return copy_table(*arguments)

    monkeypatch.setattr(copying, "_copy_table", while_writing)
    copied = copy_database(db, other)
    assert copied.is_behind and copied.rows["posts"] == copied.rows["post_tags"] == copied.rows["tags"] == 0


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_copy_that_fails_leaves_nothing_and_can_be_tried_again(blog, db, other):
    def retitle(title):
        with db.write() as session:
            session.connection().execute(Post.__table__.update().values(title=title))

    blog.post()
    retitle("\x00")
    with pytest.raises(Invalid, match="Nothing was copied, because a row of posts"):
        copy_database(db, other)
    retitle("Mended")
    assert copy_database(db, other).rows["users"] == 1


@pytest.mark.parametrize("backend", ["postgres"])
def test_a_row_that_reads_back_differently_is_noticed(blog, db, other):
    other.migrate()
    with other.write() as session:
        session.connection().exec_driver_sql(
            "CREATE TRIGGER spoil AFTER INSERT ON users BEGIN UPDATE users SET bio = 'x'; END"
        )
    with pytest.raises(Invalid, match="users did not read back"):
        copy_database(db, other)
