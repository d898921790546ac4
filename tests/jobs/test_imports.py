import threading
from contextlib import closing
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient

from blogagent import clock
from blogagent.db import Database
from blogagent.jobs import imports as import_job
from blogagent.models import Upload, UploadPart
from blogagent.providers.base import Provider
from blogagent.services.rows import total
from blogagent.services.upkeep import backup, imports
from blogagent.web.app import create_app
from tests.conftest import settings_for
from tests.support.jobs import finished
from tests.support.server import until


def upload(blog, *, then_import):
    upload_id = blog.commit(imports.begin_upload, "old.md")
    for number, data in enumerate([b"# Ol", b"d\n\n", b"H", b"i", b"."]):
        blog.commit(imports.add_part, upload_id, number, data)
    blog.commit(imports.start, blog.owner, upload_id, dry_run=True)
    if then_import:
        blog.commit(imports.start, blog.owner, upload_id, dry_run=False)


def kept(blog):
    return blog.read(total, Upload) + blog.read(total, UploadPart)


def test_an_import_ends_in_one_change_and_its_file_is_dropped(client, blog):
    upload(blog, then_import=True)
    made, tried = finished(client)
    assert "Would import 1 post" in tried["report"] and tried["change_id"] is None
    assert client.get("/api/posts").json()["items"][0]["title"] == "Old"
    client.post(f"/api/changes/{made['change_id']}/undo").raise_for_status()
    until(lambda: not kept(blog))


def test_a_list_is_taken_as_subscribers_if_its_upload_said_so(client, blog):
    upload_id = blog.commit(imports.begin_upload, "list.csv", as_subscribers=True)
    blog.commit(imports.add_part, upload_id, 0, b"name,email\nAnn,ann@example.com\n")
    for dry_run in (True, False):
        blog.commit(imports.start, blog.owner, upload_id, dry_run=dry_run)
    assert "Imported 1 subscriber" in finished(client)[0]["report"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_backup_holds_an_import_that_has_not_run(blog, model, tmp_path):
    upload(blog, then_import=True)
    headers = blog.headers()
    with closing(Database(str(blog.db.url))) as source:
        backup.back_up(source, tmp_path / "copy.db")
    app = create_app(settings_for(f"sqlite:///{tmp_path}/copy.db"), Provider("test", model))
    with TestClient(app, headers=headers) as client:
        assert "Imported 1 post" in finished(client)[0]["report"]


def test_a_cancelled_import_writes_nothing_even_if_it_has_not_noticed(client, blog, monkeypatch):
    real, over = import_job.import_path, threading.Event()

    def cancelled_at_once(db, actor, path, dry_run, **_):
        if dry_run:
            return real(db, actor, path, dry_run=True)
        client.post("/api/jobs/2/cancel").raise_for_status()
        try:
            return real(db, actor, path)
        finally:
            over.set()

    monkeypatch.setattr(import_job, "import_path", cancelled_at_once)
    upload(blog, then_import=True)
    until(over.is_set)
    assert finished(client)[0]["status"] == "cancelled" and client.get("/api/posts").json()["total"] == 0


def test_a_file_that_was_only_tried_is_kept_for_a_day_or_until_an_erasure(client, blog, travel):
    upload(blog, then_import=False)
    finished(client)
    assert kept(blog) and not blog.read(imports.any_to_drop)
    travel(clock.now() + timedelta(days=1))
    assert blog.read(imports.any_to_drop)
    client.delete(f"/api/posts/{blog.post().id}")
    blog.empty_trash()
    assert not kept(blog) and blog.read(imports.latest, blog.owner) is None
