"""A new table needs its declaration and nothing else."""

import ast
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import models
from blogagent.errors import Conflict, Forbidden
from blogagent.models import Base, ChangeRow, Tracked
from blogagent.services import changes
from blogagent.services.changes.declaration import TABLES
from blogagent.services.startup import open_blog


@pytest.fixture
def remark(db):
    """An undeclared model of threaded remarks on posts."""

    class Remark(Tracked):
        __module__ = uuid4().hex  # or SQLAlchemy would warn of the last test's class
        __tablename__ = "remarks"

        post_id: Mapped[int] = mapped_column(ForeignKey("posts.id"))
        parent_id: Mapped[int | None] = mapped_column(ForeignKey("remarks.id"))
        text: Mapped[str]

    Remark.__table__.create(db.engine)
    yield Remark
    TABLES.pop("remarks", None)
    Base.metadata.remove(Remark.__table__)


@pytest.fixture
def thread(blog, remark):
    """Post 1 with 50 remarks, each an answer to the one before, and post 2 with one."""

    class Remarks(changes.Table):
        model = remark
        noun = "remark"
        name_field = "text"

    changes.declare(Remarks())
    blog.post("One"), blog.post("Two")
    with changes.change(blog.db, blog.owner) as write:
        for number in range(51):
            parent = number if 0 < number < 50 else None
            write.session.add(remark(post_id=1 + number // 50, parent_id=parent, text=f"Okapi {number}"))
            write.session.flush()
    return write.change


def delete_thread(blog, remark, actor):
    with changes.change(blog.db, actor) as write:
        for row in write.session.scalars(
            select(remark).filter_by(post_id=1).order_by(remark.id.desc())
        ).all():
            write.session.delete(row)
            write.session.flush()
    return write


def remarks(blog):
    return [row_id for table, row_id in blog.data() if table == "remarks"]


def test_a_table_without_a_declaration_stops_the_start_up(remark, settings):
    with pytest.raises(RuntimeError, match="remarks has no declaration"):
        open_blog(settings)


def test_a_declared_table_gets_previews_wording_approval_and_undo(blog, remark, thread):
    before = blog.data()
    preview = delete_thread(blog, remark, replace(blog.owner, by_agent=True)).preview
    assert preview.status == "pending" and "it removes a remark" in preview.reasons
    assert preview.summary.startswith("Delete 50 remarks: remark 1 “Okapi 0”, remark 2")
    assert {field.field: field.spans[0].text for field in preview.rows[0].fields} == {
        "post": "One",
        "text": "Okapi 0",
    }
    assert blog.data() == before
    assert blog.approve(preview).summary.startswith("Deleted 50 remarks") and remarks(blog) == [51]
    blog.undo(preview)
    assert blog.data() == before


def test_by_default_only_admins_write_and_even_one_new_row_waits(blog, remark, thread):
    with pytest.raises(Forbidden, match="Only an admin can change a remark"):
        delete_thread(blog, remark, blog.person("Ed", "editor"))
    with changes.change(blog.db, replace(blog.owner, by_agent=True)) as write:
        write.session.add(remark(post_id=2, text="New"))
    assert write.change.status == "pending"


def test_a_post_with_such_rows_is_not_removed_by_undo(blog, thread):
    with pytest.raises(Conflict, match="post 2 “Two” is now in use"):
        blog.undo(blog.last_change)


@pytest.mark.parametrize("deleted_first", [False, True])
def test_its_rows_are_erased_with_their_post(blog, remark, thread, deleted_first):
    if deleted_first:
        delete_thread(blog, remark, blog.owner)
    blog.approve(blog.tool("set_status", posts=[1], to="trashed").change)
    assert blog.empty_trash().summary == "Erased 1 post and 50 remarks from the trash."
    logged = select(ChangeRow.row_id).filter_by(table_name="remarks")
    assert remarks(blog) == blog.read(lambda session: session.scalars(logged).all()) == [51]
    assert blog.look_at(thread).summary == "Created 1 remark: remark 51 “Okapi 50”."
    blog.undo(thread)
    assert not remarks(blog)


def test_the_engine_names_no_table(db):
    tracked = {table.model.__name__ for table in TABLES.values()}
    assert {"Post", "User"} <= tracked <= set(dir(models))
    for path in Path(changes.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        named = {node.name for node in nodes if isinstance(node, ast.alias)}
        named |= {node.value for node in nodes if isinstance(node, ast.Constant)}
        assert not named & (tracked | TABLES.keys()), path.name
