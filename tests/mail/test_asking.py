import json
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from blogagent import clock
from blogagent.errors import Conflict
from blogagent.models import Delivery, Mailing, MailingProgress, Message
from blogagent.services.readers.mailings.letter import LEAVING_LINK
from blogagent.services.rows import total
from blogagent.services.startup import open_blog
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from tests.conftest import settings_for
from tests.support.blog import Blog
from tests.support.jobs import finished
from tests.support.mail import ended, make_ready, reader, send, text_of
from tests.support.scripted import call, together

BOTH = pytest.mark.parametrize("backend", ["sqlite", "postgres"])
EVERYONE = [reader(n) for n in range(3)]


def in_days(days):
    return clock.now() + timedelta(days=days)


@BOTH
def test_it_waits_for_a_person_and_sends_what_it_showed_to_those_it_counted(post, smtp, client):
    asked = client.post(f"/api/posts/{post.id}/send")
    preview = asked.json()
    assert (asked.status_code, preview["reasons"]) == (202, ["mail cannot be undone"])
    assert preview["summary"] == "Start mailing post 1 “Harvest” to 3 subscribers."
    shown = client.get("/api/mailings/1/letter").json()
    assert finished(client) == [] and client.get("/api/mailings").json()["total"] == 0

    client.post("/api/subscribers", json={"email": "late@example.com"}).raise_for_status()
    assert not client.post(f"/api/changes/{preview['id']}/approve").json()["can_undo"]
    assert ended(client, "/api/mailings/1")["sent"] == 3 and smtp.recipients == EVERYONE
    for mail in smtp.mails:
        link = mail["List-Unsubscribe"].strip("<>")
        assert text_of(mail) == shown["text"].replace(LEAVING_LINK, link)
        assert text_of(mail, "html").strip() == shown["html"].replace(LEAVING_LINK, link).strip()
    assert len({mail["List-Unsubscribe"] for mail in smtp.mails}) == 3


def test_in_chat_it_is_a_preview_and_the_outcome_comes_back(post, smtp, client, blog, say, model):
    answer = say("Send the harvest post to subscribers", call("send_post", post="harvest"), "It waits.")
    assert all(part in answer["reply"] for part in ("3 subscribers", "cannot be undone", "The plums are in."))
    assert answer["changes"][0]["status"] == "pending" and not smtp.received
    say("yes")
    ended(client, "/api/mailings/1")
    said = blog.read(lambda session: session.scalars(select(Message.content).order_by(Message.id)).all())
    assert said[-1].endswith("is done. Sent to 3 subscribers.") and "@example.com" not in str(said)


def test_publishing_and_sending_in_one_turn_is_one_preview(smtp, client, blog, say):
    make_ready(blog)
    blog.post("Harvest")
    both = together(call("set_status", posts=["1"], to="published"), call("send_post", post="1"))
    [waiting] = [c for c in say("Publish and send it", both, "Done.")["changes"] if c["status"] == "pending"]
    assert "Publish post 1" in waiting["summary"] and "Start mailing post 1" in waiting["summary"]
    say("yes")
    assert ended(client, "/api/mailings/1")["sent"] == 3


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"status": "draft"}, "is a draft"),
        ({"status": "private"}, "is private"),
        ({"status": "trashed"}, "in the trash"),
        ({"status": "published", "kind": "page"}, "only posts"),
        ({"status": "published", "content": "a " * 100_001}, "too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_a_public_post_can_go(post, blog, client, fields, why):
    assert why in client.post(f"/api/posts/{blog.post(**fields).id}/send").json()["detail"]


def test_it_says_what_is_missing(blog):
    blog.post(status="published")
    assert "Set BLOGAGENT_SMTP_URL and BLOGAGENT_MAIL_FROM" in blog.tool("send_post", post="1").text


def test_it_needs_an_address_and_subscribers(smtp, blog):
    blog.post(status="published")
    assert "public address" in blog.tool("send_post", post="1").text
    make_ready(blog, readers=0)
    assert "no subscribers" in blog.tool("send_post", post="1").text


def test_editors_send_and_only_admins_see_addresses(post, smtp, blog, client):
    author, editor = (blog.headers(blog.person(role, role)) for role in ("author", "editor"))
    smtp.replies[reader(0)] = [f"550 5.1.1 <{reader(0)}> is unknown"]
    assert client.post("/api/posts/1/send", headers=author).status_code == 403
    preview = client.post("/api/posts/1/send", headers=editor).json()
    assert client.post(f"/api/changes/{preview['id']}/approve").status_code == 403
    client.post(f"/api/changes/{preview['id']}/approve", headers=editor)
    ended(client, "/api/mailings/1")
    for path in ("", "/1", "/1/letter"):
        assert client.get(f"/api/mailings{path}", headers=author).status_code == 403
        assert reader(0) not in client.get(f"/api/mailings{path}", headers=editor).raise_for_status().text
    assert client.post("/api/mailings/1/stop", headers=author).status_code == 403
    assert client.get("/api/mailings/1/failures", headers=editor).status_code == 403
    assert client.get("/api/mailings/1/failures").json()["items"] == [
        {"subscriber_id": 1, "email": reader(0), "status": "bounced", "reply": "550 5.1.1 <…> is unknown"}
    ]


@pytest.mark.parametrize("edit", [{"content": "The pears are in."}, {"status": "draft"}])
def test_a_preview_goes_stale_when_its_post_is_edited(post, blog, edit):
    preview = blog.tool("send_post", post="1").change
    blog.edit(post, tags=["fruit"])
    assert blog.look_at(preview).status == "pending"
    blog.edit(post, **edit)
    with pytest.raises(Conflict, match="Post 1 has been changed since"):
        blog.approve(preview)


@BOTH
def test_asking_twice_reaches_only_those_who_have_not_had_it(post, smtp, blog, client):
    other = blog.tool("send_post", post="1").change
    ended(client, send(client, post))
    assert blog.look_at(other).status == "stale"
    assert "nobody gets a post twice" in client.post("/api/posts/1/send").json()["detail"]

    client.delete("/api/subscribers/1").raise_for_status()
    client.patch("/api/subscribers/2", json={"email": "moved@example.com"}).raise_for_status()
    for email in (reader(0), "new@example.com"):
        client.post("/api/subscribers", json={"email": email}).raise_for_status()
    again = blog.tool("send_post", post="1").change
    assert "to 1 subscriber" in again.summary and "leaves out 3 subscribers" in again.remark
    ended(client, send(client, post))
    assert smtp.recipients == [*EVERYONE, "new@example.com"]


@BOTH
def test_a_scheduled_post_goes_at_its_new_date_to_those_who_are_subscribed_then(
    post, smtp, blog, client, travel
):
    later = blog.post("Frost", status="scheduled", published_at=in_days(2))
    mailing = send(client, later)
    assert "set to be sent already" in client.post(f"/api/posts/{later.id}/send").json()["detail"]
    blog.edit(later, published_at=(date := in_days(9)))
    client.post("/api/subscribers", json={"email": "late@example.com"})
    travel(date - timedelta(days=1))
    ended(client, send(client, post))  # so the runner has looked for work since
    assert client.get(mailing).json()["status"] == "scheduled" and len(smtp.received) == 4
    travel(date)
    assert ended(client, mailing)["sent"] == 4


@pytest.mark.parametrize("status", ["draft", "private", "trashed"])
def test_withdrawing_a_scheduled_post_stops_its_mailing_for_good(post, smtp, blog, client, status):
    later = blog.post("Frost", status="scheduled", published_at=in_days(2))
    mailing = send(client, later)
    blog.edit(later, status=status)
    blog.undo(blog.last_change)
    assert ended(client, mailing)["note"] == "The post was withdrawn." and not smtp.received


def test_an_edit_after_approval_goes_only_once_it_is_previewed_too(post, smtp, blog, client):
    later = blog.post("Frost", content="Frist", status="scheduled", published_at=in_days(2))
    first = send(client, later)
    blog.edit(later, content="First")
    assert client.get(first).json()["outdated"] and "Frist" in client.get(f"{first}/letter").json()["text"]
    second = send(client, later)
    assert client.get(first).json()["note"] == "Mailing 2 replaced it."
    blog.edit(later, content="Unseen", status="published", published_at=clock.now())
    assert ended(client, second)["sent"] == 3 and all("First" in text_of(mail) for mail in smtp.mails)


def test_a_mailing_that_is_days_overdue_does_not_go_unasked(post, smtp, blog, client, travel):
    mailing = send(client, blog.post("Frost", status="scheduled", published_at=in_days(2)))
    travel(in_days(4))
    assert "overdue" in ended(client, mailing)["note"] and not smtp.received


@BOTH
def test_erasing_a_post_erases_its_mailings(post, blog, client, say):
    say("Send it", call("send_post", post="1"), "It waits.")
    say("yes")
    ended(client, "/api/mailings/1")
    blog.edit(post, status="trashed")
    blog.empty_trash()
    assert [blog.read(total, model) for model in (Mailing, MailingProgress, Delivery)] == [0, 0, 0]
    assert client.get("/api/mailings/1/letter").status_code == 404
    kept = blog.read(lambda session: session.execute(select(Message.content, Message.steps)).all())
    assert not any(word in f"{kept}{client.get('/api/changes').text}" for word in ("plums", "Harvest"))


def test_an_erased_subscriber_is_still_counted_but_as_nobody(post, blog, client):
    ended(client, send(client, post))
    client.post("/api/subscribers/1/erase").raise_for_status()
    nobodys = Delivery.subscriber_id.is_(None), Delivery.address.is_(None)
    assert blog.read(total, Delivery, *nobodys) == 1 and client.get("/api/mailings/1").json()["sent"] == 3


def test_erasing_the_sender_leaves_the_record_of_who_was_sent_it(post, blog, client):
    editor = blog.person("Edna", "editor")
    blog.approve(blog.tool("send_post", by=editor, post="1").change, by=editor)
    ended(client, "/api/mailings/1")
    client.delete(f"/api/users/{editor.id}").raise_for_status()
    blog.erase(editor)
    assert client.get("/api/mailings/1").json()["sent"] == 3


def test_the_export_has_a_record_of_mailings_and_importing_it_sends_nothing(
    post, smtp, blog, client, tmp_path
):
    ended(client, send(client, post))
    export_blog(blog.db, blog.owner, tmp_path / "out")
    [record] = json.loads((tmp_path / "out/mailings.json").read_text())
    assert (record["subject"], record["sent"]) == ("Harvest", 3)
    import_path(blog.db, blog.owner, tmp_path / "out")
    assert len(finished(client)) == 1 and len(smtp.received) == 3


def test_a_moved_blog_warns_of_a_post_that_was_mailed_before(
    post, smtp, blog, client, new_database, tmp_path
):
    blog.post("Unsent", status="published")
    ended(client, send(client, post))
    export_blog(blog.db, blog.owner, tmp_path / "out")
    with closing(open_blog(settings_for(new_database(), **smtp.settings))) as db:
        moved = Blog(db)
        import_path(db, moved.owner, tmp_path / "out")
        asked = [moved.tool("send_post", post=title) for title in ("Harvest", "Unsent")]
    assert [(each.ok, "may get it twice" in each.receipt) for each in asked] == [(True, True), (True, False)]
