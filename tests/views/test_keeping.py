"""Views through export, import, undo, erasure and copying."""

import re
from contextlib import closing

import pytest
from sqlalchemy import select

from blogagent.db import Database
from blogagent.models import ViewCount
from blogagent.services.changes import get_change
from blogagent.services.startup import open_blog
from blogagent.services.upkeep.copying import copy_database
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from tests.conftest import settings_for
from tests.support.blog import Blog
from tests.support.scripted import call

pytestmark = pytest.mark.usefixtures("read")
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def folder(blog, tmp_path):
    export_blog(blog.db, blog.owner, tmp_path / "export")
    return tmp_path / "export"


@pytest.fixture
def other(new_database):
    with closing(open_blog(settings_for(new_database(empty=True)))) as db:
        yield Blog(db)


def answers(blog):
    texts = [blog.tool("count_views", group_by=by).text for by in ("day", "post", "referrer")]
    return [re.sub(r"\(post \d+\)", "", text) for text in texts]


def posts_counted(blog):
    return blog.read(lambda session: set(session.scalars(select(ViewCount.post_id))))


def test_views_move_with_an_export_once_and_follow_its_undo(blog, folder, other):
    import_path(other.db, other.owner, folder, dry_run=True)
    assert not posts_counted(other)
    report = import_path(other.db, other.owner, folder)
    import_path(other.db, other.owner, folder)
    assert answers(other) == answers(blog) and not report.notes
    undone = other.undo(other.read(get_change, other.owner, report.change_id))
    assert other.tool("count_views").data["total"] == 0
    other.undo(undone)
    assert answers(other) == answers(blog)


@on_sqlite
def test_a_table_saved_by_a_spreadsheet_is_read_and_bad_rows_are_named(folder, other):
    other.post("Takes the first id")
    text = (folder / "views.csv").read_text().replace(",", ";")
    bad = "1;2026-02-30;(direct);1\n1;2026-02-03;<b>;1\n1;2026-02-03;(direct);-4\n;;;\n"
    (folder / "views.csv").write_text(text + bad, "utf-8-sig")
    notes = {note.topic: note.items for note in import_path(other.db, other.owner, folder).notes}
    assert notes["Views that cannot be read are left out"] == [f"views.csv, line {n}" for n in (8, 9, 10)]
    assert other.tool("count_views", posts="The ferry").data["total"] == 104


def test_erasing_a_post_takes_its_views_and_its_title_in_answers(blog, client, say, owner):
    say("Most read?", call("count_views", group_by="post"), "There.")
    client.delete("/api/posts/1")
    assert posts_counted(blog) == {1, 2, 4}
    blog.empty_trash()
    shown = owner.text(c="default")
    assert posts_counted(blog) == {2, 4} and "Harvest" in shown and "ferry" not in shown


def test_a_copy_has_the_views(blog, new_database):
    address = new_database(empty=True)
    with closing(Database(address)) as target:
        copy_database(blog.db, target)
    with closing(open_blog(settings_for(address))) as copy:
        assert answers(Blog(copy)) == answers(blog)
