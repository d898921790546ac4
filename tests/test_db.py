import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import inspect

from blogagent.db import VERSION_TABLE, Database
from blogagent.errors import Invalid
from blogagent.services.startup import open_blog
from tests.conftest import settings_for

ROOT = Path(__file__).parent.parent


def run_sql(url, statement):
    with closing(Database(url)) as db, db.write() as session:
        result = session.connection().exec_driver_sql(statement)
        return result.all() if result.returns_rows else inspect(session.connection()).get_table_names()


def command(url, *arguments):
    environment = {**os.environ, "BLOGAGENT_DATABASE_URL": url}
    return subprocess.Popen(
        [sys.executable, "-m", *arguments], env=environment, cwd=ROOT, stdout=subprocess.DEVNULL
    )


def test_processes_that_start_together_found_one_blog(new_database):
    url = new_database(empty=True)
    assert [p.wait() for p in [command(url, "blogagent", "token") for _ in range(3)]] == [0, 0, 0]
    assert run_sql(url, "SELECT id, role FROM users") == [(1, "owner")]


def test_the_migrations_match_the_models(new_database):
    assert command(new_database(), "alembic", "check").wait() == 0


@pytest.mark.parametrize("table", ["users", "alembic_version"])
def test_someone_elses_database_is_refused_untouched(new_database, table):
    url = new_database(empty=True)
    run_sql(url, f"CREATE TABLE {table} (id integer)")
    with pytest.raises(Invalid, match="another program's tables"):
        open_blog(settings_for(url))
    assert run_sql(url, f"DELETE FROM {table}") == [table]


def test_a_newer_schema_is_refused(new_database):
    run_sql(url := new_database(), f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(Invalid, match="newer blogagent"):
        open_blog(settings_for(url))


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (path := tmp_path / "notes.db").write_text("my notes " * 200)
    with pytest.raises(Invalid, match="not a database"):
        open_blog(settings_for(f"sqlite:///{path}"))
    assert path.read_text() == "my notes " * 200


@pytest.mark.parametrize("url", ["blog.db", "mysql://u:secret@h/d", "sqlite://"])
def test_an_unusable_address_is_refused_without_repeating_it(url):
    with pytest.raises(Invalid, match="BLOGAGENT_DATABASE_URL") as refusal:
        Database(url)
    assert "secret" not in str(refusal.value)


def test_both_spellings_of_postgres_use_psycopg_and_hide_the_password():
    for scheme in ("postgres", "postgresql"):
        db = Database(f"{scheme}://u:secret@127.0.0.1/d")
        assert db.engine.driver == "psycopg" and "secret" not in str(db)
