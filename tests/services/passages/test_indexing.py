import threading
from contextlib import closing

from fastapi.testclient import TestClient
from sqlalchemy import select

from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.models import IndexedPost, Job, PassageVectors, RelatedPost
from blogagent.services.changes import generation
from blogagent.services.posts import posts
from blogagent.services.posts.passages import indexing, related
from blogagent.services.posts.passages.attached import attach, attached
from blogagent.services.posts.passages.finding import find
from blogagent.services.rows import total
from blogagent.services.startup import open_blog
from blogagent.services.upkeep.copying import copy_database
from tests.conftest import settings_for
from tests.support.jobs import finished
from tests.support.server import until


def sections(*words):
    return "\n\n".join(f"# {word}\n\n{f'{word} again. ' * 30}" for word in words)


def named_posts(blog):
    columns = IndexedPost.post_id, PassageVectors.post_id, RelatedPost.post_id, RelatedPost.other_id
    return {i for column in columns for i in blog.read(lambda s, c=column: s.scalars(select(c)).all())}


def titles(client, question):
    return [item["title"] for item in client.get("/api/search", params={"q": question}).json()["items"]]


def test_a_write_queues_a_job_that_indexes_it_and_is_no_change(client, blog):
    post = blog.post("Summer", content="The bees swarmed.")
    before = blog.read(generation)
    (job,) = finished(client)
    assert (job["kind"], job["status"], job["done"], job["total"]) == ("index", "done", 1, 1)
    assert client.get("/api/search?q=apiary").json() == {
        "items": [{"id": post.id, "title": "Summer", "url": "/posts/summer", "snippet": "The bees swarmed."}],
        "fit": "clear",
        "note": None,
    }
    assert blog.read(generation) == before


def test_writes_and_questions_go_on_while_the_encoder_works(client, blog, encoder, monkeypatch):
    began, go_on = threading.Event(), threading.Event()
    monkeypatch.setattr(
        "blogagent.encoders.search.load",
        lambda *_: lambda text: began.set() or (go_on.wait(60) and encoder(text)),
    )
    post = blog.post("Summer", content="The bees swarmed.")
    assert began.wait(60)
    blog.edit(post, content="The ferry sank.")
    assert titles(client, "ferry") == ["Summer"]
    go_on.set()
    finished(client)
    assert (titles(client, "vessel"), titles(client, "apiary")) == (["Summer"], [])


def test_posts_from_a_time_without_it_are_indexed_at_the_next_start(app, blog, settings):
    attach(blog.db.engine, settings.model_copy(update={"search_by_meaning": False}))
    blog.post("Summer", content="The bees swarmed.")
    assert blog.read(total, Job) == 0
    with TestClient(app, headers=blog.headers()) as client:
        finished(client)
        assert titles(client, "apiary") == ["Summer"]


def test_a_failed_download_is_reported_and_words_still_work(client, blog, monkeypatch):
    def fail(*_):
        raise Unavailable("It could not be downloaded.")

    monkeypatch.setattr("blogagent.encoders.search.load", fail)
    blog.post("Summer", content="The bees swarmed.")
    assert [(job["status"], job["report"]) for job in finished(client)] == [
        ("failed", "It could not be downloaded.")
    ]
    found = client.get("/api/search?q=bees").json()
    assert (len(found["items"]), found["note"]) == (1, "Searched by words only. It could not be downloaded.")


def test_a_replica_without_the_encoder_answers_by_words_while_it_downloads(
    archive, ask, encoder, monkeypatch
):
    arrived = threading.Event()
    monkeypatch.setattr("blogagent.encoders.search.is_downloaded", lambda _: False)
    monkeypatch.setattr("blogagent.encoders.search.load", lambda *_: arrived.wait(60) and encoder)
    assert (ask("apiary"), list(ask("bees"))) == ({}, ["Summer"])
    arrived.set()
    assert list(until(lambda: ask("apiary"))) == ["Summer"]


def test_pages_load_no_encoder(archive, client, monkeypatch):
    finished(client)
    assert client.get("/posts/summer").is_success
    with client.app.state.db.read() as session:
        assert attached(session).encoder._encode is None


def test_only_the_passages_that_changed_are_embedded_again(blog, index, encoder):
    post = blog.post(content=sections("Bees", "Bread", "Ferry"))
    index()
    encoder.seen.clear()
    blog.edit(post, content=sections("Heron", "Bees", "Ferry"))
    index()
    assert [text.split("\n")[1] for text in encoder.seen] == ["Heron"]
    blog.edit(post, tags=["birds"], status="published")
    assert blog.read(indexing.unindexed) == []


def test_it_follows_undo(blog, archive, index, ask):
    blog.edit(archive[0], content="It rained.")
    index()
    blog.undo(blog.last_change)
    index()
    assert list(ask("apiary")) == ["Summer"]
    post = blog.post("Again", content="The bees swarmed.")
    index()
    undone = blog.undo(blog.last_change)
    assert post.id not in named_posts(blog)
    blog.undo(undone)
    index()
    assert set(ask("apiary")) == {"Summer", "Again"}


def test_erasing_takes_vectors_at_once_and_a_job_under_way_brings_none_back(blog, index, encoder):
    kept, erased = (blog.post("Bees", content=f"The bees swarmed {when}.") for when in ("today", "again"))
    index()
    assert blog.read(total, RelatedPost) == 2
    nearest = blog.read(related.Centres.read).nearest([kept.id, erased.id])
    blog.edit(erased, content="The bees left.")
    (source,) = blog.read(indexing.sources, [erased.id])
    blog.write(posts.trash_post, blog.owner, erased.id)
    blog.empty_trash()
    assert named_posts(blog) == {kept.id}
    blog.commit(indexing.save, indexing.embed(source, encoder))
    blog.commit(related.save, nearest)
    assert named_posts(blog) == {kept.id}


def test_a_copy_of_the_blog_needs_no_indexing(blog, archive, tmp_path):
    url = f"sqlite:///{tmp_path}/copy.db"
    with closing(Database(url)) as target:
        copy_database(blog.db, target)
    with closing(open_blog(settings_for(url, search_by_meaning=True))) as db, db.read() as session:
        assert not indexing.is_behind(session)
        assert [hit.post.title for hit in find(session, blog.owner, "apiary", 5).hits] == ["Summer"]
