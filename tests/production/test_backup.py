import resource
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from blogagent.db import Database
from blogagent.errors import BlogError
from blogagent.services.startup import open_blog
from blogagent.services.upkeep import mock
from blogagent.services.upkeep.backup import back_up
from tests.production.harness import assert_log_matches_data, titles
from tests.support.blog import Blog
from tests.support.server import command, until

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@on_sqlite
def test_a_backup_taken_under_writes_restores_to_a_working_blog(serve, blog, settings, tmp_path):
    blog.write(mock.create_mock_posts, blog.owner, 200, seed=1)
    server, acknowledged, done = serve(), [], threading.Event()
    server.chat("Remember the Kittiwake")

    def write():
        while not done.wait(0.01):
            post = {"title": f"Live {len(acknowledged)}", "status": "published", "tags": ["live"]}
            acknowledged.append(server.post("/api/posts", json=post).raise_for_status().json())

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            before = list(until(lambda: acknowledged))
            assert command(tmp_path, settings.database_url, "backup", "copy.db").wait() == 0
        finally:
            done.set()
    writer.result(), server.kill()
    assert (tmp_path / "copy.db").stat().st_mode & 0o077 == 0

    server.database = f"sqlite:///{shutil.copy(tmp_path / 'copy.db', tmp_path / 'restored.db')}"
    assert server.start().ready().get(before[-1]["url"]).status_code == 200
    assert "Kittiwake" in server.get("/api/conversations/default").text
    assert server.get("/api/posts?q=live").json()["total"] >= len(before)
    assert server.post("/api/changes/2/undo").status_code == 200
    with closing(Database(server.database)) as db:
        live = titles(Blog(db))
        assert live == [post["title"] for post in acknowledged[: len(live)]]
        assert (
            Blog(db).read(lambda s: s.connection().exec_driver_sql("PRAGMA journal_mode").scalar()) == "wal"
        )
        assert_log_matches_data(Blog(db))


@on_sqlite
def test_a_refused_backup_names_the_cause_and_touches_nothing(db, tmp_path):
    (taken := tmp_path / "taken.db").write_text("an earlier backup")
    files = set(tmp_path.iterdir())
    for source, target, cause in [
        (db, taken, "exists already"),
        (db, tmp_path / "no" / "folder.db", "No such file"),
        (Database(f"sqlite:///{tmp_path}/typo.db"), tmp_path / "new.db", "no blog at"),
        (Database(f"sqlite:///{taken}"), tmp_path / "new.db", "not a database"),
        (Database("postgresql://blog@localhost/never-reached"), tmp_path / "new.db", "pg_dump"),
    ]:
        with pytest.raises(BlogError, match=cause):
            back_up(source, target)
    assert set(tmp_path.iterdir()) == files and taken.read_text() == "an earlier backup"


@on_sqlite
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_backup_to_a_full_disk_leaves_no_half_file(db, settings, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    with command(folder, settings.database_url, "backup", "copy.db", stderr=subprocess.PIPE) as process:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
        assert "No backup was made" in process.stderr.read()
    assert process.returncode == 1 and not list(folder.iterdir())


@pytest.mark.parametrize("backend", ["postgres"])
def test_pg_dump_restores_to_a_working_blog(blog, cluster, settings, new_database, tmp_path):
    blog.write(mock.create_mock_posts, blog.owner, 20, backlog=True, seed=1)
    empty, dump = new_database(empty=True), tmp_path / "blog.dump"
    subprocess.run(
        [cluster.binaries / "pg_dump", "--format=custom", "--file", dump, settings.database_url], check=True
    )
    subprocess.run([cluster.binaries / "pg_restore", "--dbname", empty, dump], check=True)
    with closing(open_blog(settings.model_copy(update={"database_url": empty}))) as db:
        assert Blog(db).data() == blog.data()
        assert Blog(db).post("The next").id == 21
        assert_log_matches_data(Blog(db))
