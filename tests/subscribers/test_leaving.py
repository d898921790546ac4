"""Leaving always works, and nothing but the reader takes it back."""

import pytest

from blogagent.errors import Conflict
from blogagent.services.readers import subscribers

ANN = "ann@example.com"


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def ann(blog):
    return blog.subscriber(ANN, name="Ann Quill")


def undo(client, answer):
    return client.post(f"/api/changes/{answer.headers['Blogagent-Change']}/undo")


@pytest.mark.parametrize("how", ["data", "files"])
def test_one_click_works_with_no_mail_server_and_signing_up_off(client, ann, leaving_link, statuses, how):
    link, value = leaving_link(ann), "One-Click" if how == "data" else (None, "One-Click")
    for _ in range(2):
        answer = client.post(link, follow_redirects=False, **{how: {"List-Unsubscribe": value}})
        assert answer.status_code == 200 and ANN not in answer.text
    assert statuses() == {ANN: "unsubscribed"}
    assert [client.post(bad).status_code for bad in (link[:-1], f"{link}%00")] == [404, 404]


def test_an_old_link_works_after_the_address_is_changed_or_added_again(
    client, blog, ann, leaving_link, statuses
):
    link = leaving_link(ann)
    client.delete(f"/api/subscribers/{ann.id}")
    again = blog.subscriber(ANN)
    client.patch(f"/api/subscribers/{again.id}", json={"email": "new@example.com"})
    client.post(link)
    assert statuses() == {"new@example.com": "unsubscribed"}


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
@pytest.mark.parametrize("leaves", ["before", "after"])
def test_undoing_a_deletion_does_not_subscribe_someone_who_left(client, ann, leaving_link, statuses, leaves):
    link = leaving_link(ann)
    if leaves == "before":
        client.post(link)
    deleted = client.delete(f"/api/subscribers/{ann.id}")
    if leaves == "after":
        assert client.post(link).status_code == 200
    assert undo(client, deleted).status_code == 200 and statuses() == {ANN: "unsubscribed"}


def test_an_admins_unsubscribing_is_not_undone_or_edited_away(client, blog, ann, statuses):
    url, bob = f"/api/subscribers/{ann.id}", blog.subscriber("bob@example.com")
    left = client.patch(url, json={"status": "unsubscribed"})
    refusals = [undo(client, left), client.patch(url, json={"email": "other@example.com"})]
    refusals += [client.patch(url, json={"status": s}) for s in ("subscribed", "bounced", "unconfirmed")]
    assert client.patch(url, json={"name": "Ann"}).status_code == 200
    client.delete(url)
    refusals.append(client.post("/api/subscribers", json={"email": "ANN@example.com"}))
    refusals.append(client.patch(f"/api/subscribers/{bob.id}", json={"email": ANN}))
    assert all(answer.status_code == 409 and "only they" in answer.text for answer in refusals)
    assert not blog.tool("edit_subscriber", email=ANN, action="add").ok
    assert statuses() == {"bob@example.com": "subscribed"}


def test_a_preview_does_not_subscribe_someone_who_left_while_it_waited(
    client, blog, ann, leaving_link, statuses
):
    bob = blog.subscriber("bob@example.com")
    links = leaving_link(ann), leaving_link(bob)
    client.delete(f"/api/subscribers/{ann.id}")
    blog.commit(subscribers.mark_bounced, [bob.id])
    adding, mending = (
        blog.tool("edit_subscriber", email=one.email, action="add").change for one in (ann, bob)
    )
    for link in links:
        client.post(link)
    blog.approve(adding)
    with pytest.raises(Conflict, match="stale"):
        blog.approve(mending)
    assert set(statuses().values()) == {"unsubscribed"}


def test_only_subscribers_are_recipients_and_a_bounce_does_not_replace_a_leaving(blog, ann, statuses):
    others = [
        blog.subscriber(f"{s}@example.com", status=s) for s in ("unsubscribed", "unconfirmed", "bounced")
    ]
    ids = [one.id for one in (ann, *others)]
    assert blog.read(subscribers.recipient_ids) == [one.id for one in blog.read(subscribers.recipients, ids)]
    before = statuses()
    blog.commit(subscribers.mark_bounced, ids)
    assert statuses() == before | {ANN: "bounced"} and not blog.read(subscribers.recipient_ids)


def test_leaving_covers_an_earlier_address_too(client, ann):
    client.patch(f"/api/subscribers/{ann.id}", json={"email": "new@example.com"})
    client.patch(f"/api/subscribers/{ann.id}", json={"status": "unsubscribed"})
    assert client.post("/api/subscribers", json={"email": ANN}).status_code == 409
