from urllib.parse import urlsplit

import pytest
from sqlalchemy import select

from blogagent import limits
from blogagent.models import Blob, Job, StagedImage
from blogagent.services.rows import total
from tests.conftest import settings_for
from tests.support.blog import picture
from tests.support.jobs import OldHost, finished
from tests.support.loopback import Response
from tests.support.scripted import call
from tests.support.server import until


@pytest.fixture
def old():
    with OldHost() as old:
        yield old


@pytest.fixture
def settings(new_database, old):
    return settings_for(new_database(), fetch_allow=old.host)


def start(client, headers=None, **body):
    response = client.post("/api/jobs/copy-images", json=body, headers=headers)
    assert response.status_code == 202, response.text
    client.app.state.jobs.wake()
    return response.json()


def copy(client, **body):
    start(client, **body)
    return finished(client)[0]


def said(client):
    return client.get("/api/conversations/default").json()["items"]


def test_images_are_copied_in_one_change_that_one_undo_takes_back(client, blog, old):
    body = (
        f"[![Red]({old.url}/red.png#wide)]({old.url}/blue.png) <img src='{old.url}/red.png'>\n\n"
        f"[A page]({old.url}/about) `![code]({old.url}/green.png)`"
    )
    first = blog.post("One", content=body, status="published")
    second = blog.post("Two", cover=f"{old.url}/red.png")
    assert old.url + "/red.png" in client.get(first.url).text
    before = blog.data()

    job = copy(client)

    assert (job["status"], job["done"], job["total"]) == ("done", 2, 2)
    assert job["report"] == "Copied 2 images into 2 posts."
    assert sorted(old.asked) == ["/blue.png", "/red.png"]
    red = blog.get(second).cover
    [blue] = {image["url"] for image in client.get("/api/images").json()["items"]} - {red}
    assert client.get(red).content == picture("red")
    assert blog.get(first).content == (
        f'[![Red]({red}#wide)]({blue}) <img src="{red}">\n\n'
        f"[A page]({old.url}/about) `![code]({old.url}/green.png)`"
    )
    assert red in client.get(first.url).text
    client.post(f"/api/changes/{job['change_id']}/undo").raise_for_status()
    assert blog.data() == before


def test_what_failed_is_named_and_keeps_its_address(client, blog, old, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_BYTES", limits.MB)
    old.files["/gone.png"] = Response(status=404)
    old.files["/page.png"] = Response(b"<p>Moved</p>", content_type="text/html")
    old.files["/huge.png"] = Response(bytes(limits.MB + 1))
    with OldHost() as private:
        bad = [f"{old.url}/{name}.png" for name in ("gone", "page", "huge")] + [f"{private.url}/red.png"]
        post = blog.post(content=" ".join(f"![]({url})" for url in [*bad, f"{old.url}/red.png"]))
        report = copy(client)["report"]
    assert not private.asked
    causes = ["it answered 404", "That file is not a JPEG", "it is larger than 1 MB", "it is a private"]
    for url, cause in zip(bad, causes, strict=True):
        assert f"- {url} in post {post.id}: {cause}" in report
        assert url in blog.get(post).content
    assert report.startswith("Copied 1 image into 1 post.")


def test_a_post_that_was_edited_meanwhile_is_skipped_and_named(client, blog, old):
    edited, other = (blog.post(name, content=f"![]({old.url}/{name}.png)") for name in ("red", "blue"))
    with old.holding("/red.png"):
        start(client)
        until(lambda: "/red.png" in old.asked)
        blog.edit(edited, content=(mine := f"Mine ![]({old.url}/red.png)"))
    [job] = finished(client)
    assert f"Skipped post {edited.id}, edited meanwhile" in job["report"]
    assert blog.get(edited).content == mine and old.url not in blog.get(other).content
    assert blog.read(total, Blob) == 1


def test_a_cancelled_job_leaves_no_bytes_but_those_that_an_undo_needs(client, blog, old):
    image = client.post("/api/images", files={"file": ("red.png", picture("red"))}).json()
    deletion = client.delete(f"/api/images/{image['id']}").headers["Blogagent-Change"]
    blog.post(content=old.gallery("red", "blue", "green", "pink", "grey"))
    before = blog.data()
    with old.holding("/grey.png"):
        job = start(client)
        until(lambda: "/grey.png" in old.asked)
        assert blog.read(total, Blob) == 4
        assert client.post(f"/api/jobs/{job['id']}/cancel").json()["status"] == "cancelled"
    assert (blog.data(), blog.read(total, Blob), blog.read(total, StagedImage)) == (before, 1, 0)
    client.post(f"/api/changes/{deletion}/undo").raise_for_status()
    assert client.get(image["url"]).content == picture("red")


def test_it_needs_an_admin_from_start_to_end(client, blog, old):
    post = blog.post(content=old.gallery("red"))
    editor, admin = blog.person("Ed", "editor"), blog.person("Ada", "admin")
    assert client.post("/api/jobs/copy-images", headers=blog.headers(editor)).status_code == 403
    with old.holding("/red.png"):
        start(client, blog.headers(admin))
        until(lambda: old.asked)
        assert client.post("/api/jobs/copy-images").status_code == 409
        client.patch(f"/api/users/{admin.id}", json={"role": "editor"}).raise_for_status()
    [job] = finished(client)
    assert (job["status"], job["change_id"]) == ("failed", None) and "Only an admin" in job["report"]
    assert blog.get(post).content == post.content


def test_only_the_named_host_is_asked_and_never_the_blog_itself(client, blog, old):
    with OldHost() as other:
        blog.post(content=old.gallery("red") + other.gallery("blue"))
        assert copy(client, host=f"{old.url}/")["report"] == "Copied 1 image into 1 post."
        client.patch("/api/settings", json={"address": other.url}).raise_for_status()
        refusal = client.post("/api/jobs/copy-images")
    assert refusal.status_code == 404 and "No post shows an image from another site" in refusal.text


def test_chat_previews_it_then_hears_how_it_ended_and_can_undo_it(client, blog, old, say):
    post = blog.post(content=old.gallery("red"))
    reply = say("copy our images", call("copy_images"), "It waits.")["reply"]
    assert f"fetches 1 image from {urlsplit(old.url).netloc} (1), and points 1 post at the copies" in reply
    assert not finished(client) and not old.asked
    assert "Started a job" in say("yes")["reply"]
    [job] = finished(client)
    report = said(client)[-1]
    assert report["content"] == f"Job {job['id']}, “Copy remote images”, is done. Copied 1 image into 1 post."
    assert [change["id"] for change in report["changes"]] == [job["change_id"]]
    if any(change["status"] == "pending" for change in say("undo", call("undo"), "Here.")["changes"]):
        say("yes")
    assert blog.get(post).content == post.content


def test_an_image_that_was_added_after_the_preview_is_not_fetched(client, blog, old):
    post = blog.post(content=old.gallery("red"))
    preview = blog.tool("copy_images").change
    blog.edit(post, content=old.gallery("red", "blue"))
    blog.post("Later", content=old.gallery("green"))
    blog.approve(preview)
    assert finished(client)[0]["report"].startswith("Nothing was copied.\n\nSkipped post 1")
    assert not old.asked


def test_yes_still_answers_the_preview_before_a_report(client, blog, old, say):
    blog.post(content=old.gallery("red"))
    with old.holding("/red.png"):
        say("copy our images", call("copy_images"), "It waits.")
        say("yes")
        say("add Ed", call("create_user", name="Ed", email="ed@example.com", role="editor"), "It waits.")
    finished(client)
    assert [change["status"] for change in say("yes")["changes"]] == ["applied"]


def test_erasing_a_post_takes_its_addresses_out_of_reports(client, blog, old, say):
    old.files["/secret-plan.png"] = Response(status=404)
    post = blog.post(content=old.gallery("secret-plan"))
    blog.post("Other", content=old.gallery("red"))
    say("copy our images", call("copy_images"), "It waits.")
    say("yes")
    assert "secret-plan" in finished(client)[0]["report"]
    client.delete(f"/api/posts/{post.id}").raise_for_status()
    blog.empty_trash()
    with blog.db.read() as session:
        stored = session.execute(select(Job.__table__)).all()
    assert "secret-plan" not in f"{stored} {said(client)}"


def test_linked_files_are_copied_only_from_a_host_that_is_named(client, blog, old):
    old.files["/menu.pdf"] = Response(b"%PDF-1.4", content_type="application/pdf")
    old.files["/gone.pdf"] = Response(b"Sign in", content_type="text/html")
    others = f"[b]({old.url}/gone.pdf) [c]({old.url}/about)"
    post = blog.post(content=f"[a]({old.url}/menu.pdf#page=2) {others}")
    assert client.post("/api/jobs/copy-images", json={}).status_code == 404
    report = copy(client, host=old.host)["report"]
    assert "Copied 1 file into 1 post" in report and "it is a web page" in report
    copied, fragment = blog.get(post).content.removeprefix("[a](").split("#")
    assert client.get(copied).content == b"%PDF-1.4" and fragment == f"page=2) {others}"
    assert copied.startswith("/files/") and "/about" not in old.asked
