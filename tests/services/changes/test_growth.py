"""PostgreSQL expects a change that its statistics do not know to have one row, and plans joins to suit."""

import pytest
from sqlalchemy import event

from blogagent.schemas.posts import Retag
from blogagent.schemas.selection import Selection
from blogagent.services.changes import bulk_change, undo
from blogagent.services.posts import bulk
from blogagent.services.upkeep import mock

POSTS = 400
MOST_READ = (
    "SELECT max(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relname = 'change_rows'"
)


@pytest.fixture(params=["postgres"])
def backend(request):
    return request.param


def test_undo_and_redo_read_each_logged_row_a_few_times(blog):
    def made(work):
        return bulk_change(blog.db, blog.owner, work)[0].change

    made(lambda w: mock.create_mock_posts(w.session, w.actor, POSTS, seed=1))
    with blog.db.write() as session:
        session.connection().exec_driver_sql("ANALYZE")
    read = []
    event.listen(blog.db.engine, "commit", lambda c: read.append(c.exec_driver_sql(MOST_READ).scalar()))

    tagged = made(lambda w: bulk.retag(w.session, w.actor, Retag(posts=Selection(), add=["sea"])))
    undone = made(lambda w: undo(w, [tagged.id]))
    assert blog.look_at(tagged).status == "undone"
    made(lambda w: undo(w, [undone.id]))
    assert blog.look_at(tagged).status == "applied"
    assert POSTS <= max(read) < 20 * POSTS
