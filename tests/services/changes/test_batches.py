from datetime import UTC, datetime

from sqlalchemy import select

from blogagent.models import Base
from blogagent.services.changes.batches import delete_all, insert_all, update_all

POSTS, LINKS = Base.metadata.tables["posts"], Base.metadata.tables["post_tags"]
TEXTS = ["", "NULL", '{"a", \\b}', "%s :id 'é' 🌊\r\n"]


def test_each_row_gets_its_own_values_exactly(blog):
    *edited, other = [blog.post(f"Post {n}", content="Old").id for n in range(5)]
    extras = [{}, {"a": [1, None]}, TEXTS, []]  # a list is one value, as in a routine's posts
    dates = [None, datetime(2025, 3, 30, 1, 30, 0, 5, UTC), None, datetime(1999, 1, 1, tzinfo=UTC)]
    rows = [
        {"id": row_id, "content": text, "extra": extra, "published_at": date, "translation_of": None}
        for row_id, text, extra, date in zip(edited, TEXTS, extras, dates, strict=True)
    ]
    with blog.db.write() as session:
        update_all(session.connection(), POSTS, rows)
        found = session.execute(select(*(POSTS.c[name] for name in rows[0])).order_by("id")).mappings().all()
    assert found[:-1] == rows
    assert (found[-1]["id"], found[-1]["content"]) == (other, "Old")


def test_only_the_given_pairs_are_added_and_deleted(blog):
    one, two = blog.post("One", tags=["a", "b"]).id, blog.post("Two").id
    with blog.db.write() as session:
        connection = session.connection()
        a, b = connection.scalars(select(LINKS.c.tag_id).order_by("tag_id"))
        insert_all(connection, LINKS, [{"post_id": two, "tag_id": a}, {"post_id": two, "tag_id": b}])
        delete_all(connection, LINKS, [{"post_id": one, "tag_id": a}, {"post_id": two, "tag_id": b}])
        delete_all(connection, LINKS, [])
        assert set(connection.execute(select(LINKS.c.post_id, LINKS.c.tag_id))) == {(one, b), (two, a)}
