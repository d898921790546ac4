import time
from datetime import timedelta

import pytest
from sqlalchemy import update

from blogagent import clock
from blogagent.jobs import mailings
from blogagent.models import Delivery, Job
from blogagent.services.mail import outbox
from blogagent.services.readers import subscribers
from tests.conftest import settings_for
from tests.support.mail import SENDER, ended, make_ready, reader, send
from tests.support.server import until

MANY = 25
BOTH = pytest.mark.parametrize("backend", ["sqlite", "postgres"])


@pytest.fixture
def post(smtp, blog):
    make_ready(blog, MANY)
    return blog.post("Harvest", status="published")


def subscribed(blog):
    return blog.read(subscribers.counts)["subscribed"]


def everyone(but=()):
    return sorted(reader(n) for n in range(MANY) if n not in but)


@BOTH
def test_temporary_refusals_are_retried_and_only_a_bad_address_is_marked(post, smtp, blog, client):
    smtp.replies = {
        reader(0): ["451 4.7.1 Greylisted"],
        reader(1): ["452 4.2.2 Mailbox full"] * 3,
        reader(2): ["550 5.1.1 No such user"],
        reader(3): ["550 Unknown user"],
        reader(4): ["554 5.7.1 Rejected by policy"],
        reader(5): ["421 Too many on one connection"],
    }
    found = ended(client, send(client, post))
    assert (found["status"], found["sent"], found["bounced"], found["refused"]) == ("sent", MANY - 4, 2, 2)
    assert sorted(smtp.recipients) == everyone(but=[1, 2, 3, 4])
    bounced = client.get("/api/subscribers", params={"status": "bounced"}).json()["items"]
    assert sorted(one["email"] for one in bounced) == [reader(2), reader(3)]


def test_a_long_wait_for_one_reader_holds_up_no_other_mailing(post, smtp, blog, client, monkeypatch, travel):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", (600,))
    smtp.replies[reader(0)] = ["451 Later"]
    first = send(client, post)
    assert ended(client, send(client, blog.post("Frost", status="published")))["sent"] == MANY
    assert client.get(first).json()["waiting"] == 1
    travel(clock.now() + timedelta(minutes=11))
    assert ended(client, first)["sent"] == MANY and len(smtp.received) == 2 * MANY


@pytest.mark.parametrize(
    ("refused", "reply", "told"),
    [
        ("sender", "550 Not your domain", "refused the sender"),
        ("sender", "451 Come back later", "refused the sender"),
        ("recipients", "530 5.7.0 Authentication required", "refused the login"),
        ("recipients", "550 relay not permitted", "none of 10 mails in a row"),
        ("recipients", "550 5.1.0 Sender address rejected", "none of 10 mails in a row"),
        ("recipients", "550 No", ""),
        ("message", "554 5.7.1 Looks like spam", "none of 10 mails in a row"),
    ],
)
def test_a_refusal_that_is_not_the_readers_fault_marks_nobody(post, smtp, blog, client, refused, reply, told):
    addresses = {"sender": [SENDER], "recipients": everyone(), "message": []}[refused]
    smtp.replies, smtp.on_data = {address: [reply] * 9 for address in addresses}, lambda _: reply
    found = ended(client, send(client, post))
    assert told in found["note"] and (found["sent"], found["bounced"], subscribed(blog)) == (0, 0, MANY)

    smtp.replies, smtp.on_data = {}, lambda _: None
    ended(client, send(client, post))
    assert sorted(smtp.recipients) == everyone()


def test_a_server_that_throttles_is_waited_for(post, smtp, client):
    smtp.replies = {address: ["451 4.7.0 Slow down"] for address in everyone()}
    assert ended(client, send(client, post))["sent"] == MANY and sorted(smtp.recipients) == everyone()


def test_a_mail_whose_answer_was_lost_is_unknown_and_never_sent_again(post, smtp, client):
    smtp.hang_up_at = 3
    found = ended(client, send(client, post))
    assert (found["sent"], found["unknown"]) == (MANY - 1, 1) and sorted(smtp.recipients) == everyone()
    assert client.post("/api/posts/1/send").status_code == 409


@BOTH
def test_someone_who_leaves_mid_send_gets_nothing(post, smtp, client, monkeypatch):
    monkeypatch.setattr(mailings, "_CLAIM_SECONDS", 1000)  # so that the next reader is claimed already
    released = smtp.hold_at(5)
    mailing = send(client, post)
    smtp.wait_for(5)
    for number in (5, 20):
        client.patch(f"/api/subscribers/{number + 1}", json={"status": "unsubscribed"}).raise_for_status()
    released.set()
    assert ended(client, mailing)["skipped"] == 2 and sorted(smtp.recipients) == everyone(but=[5, 20])


@pytest.mark.parametrize("how", ["stop", "cancel", "withdraw"])
def test_it_stops_at_the_next_mail_and_can_go_on_to_the_rest(post, smtp, blog, client, how):
    released = smtp.hold_at(5)
    mailing = send(client, post)
    smtp.wait_for(5)
    assert "being sent already" in client.post("/api/posts/1/send").json()["detail"]
    if how == "withdraw":
        blog.edit(post, status="draft")
        blog.edit(post, status="published")
    else:
        client.post(f"{mailing}/stop" if how == "stop" else "/api/jobs/1/cancel").raise_for_status()
    released.set()
    found = until(lambda: (found := client.get(mailing).json())["unknown"] == 0 and found)
    assert (found["status"], found["sent"], found["waiting"]) == ("stopped", 5, MANY - 5)
    ended(client, send(client, post))
    assert sorted(smtp.recipients) == everyone()


def test_a_mail_left_in_flight_is_listed_while_its_post_goes_to_others(post, smtp, blog, client):
    first = send(client, post)
    ended(client, first)
    blog.commit(lambda session: session.execute(update(Delivery).filter_by(id=1).values(status="sending")))
    blog.subscriber("late@example.com")
    released = smtp.hold_at(MANY + 1)
    second = send(client, post)
    failures = client.get(f"{first}/failures").json()["items"]
    released.set()
    ended(client, second)
    assert [(one["email"], one["status"]) for one in failures] == [(reader(0), "unknown")]


class TestWithACap:
    @pytest.fixture
    def settings(self, new_database, smtp):
        return settings_for(new_database(), mail_per_hour=3600, **smtp.settings)

    def test_mails_keep_their_distance_across_mailings(self, post, smtp, blog, client, travel):
        travel(start := clock.now())
        editor = blog.person("Edna", "editor")
        blog.post("Frost", status="published")
        blog.approve(blog.tool("send_post", by=editor, post="2").change, by=editor)
        send(client, post)
        until(lambda: sum(job["total"] for job in client.get("/api/jobs").json()["items"]) == 2 * MANY)
        assert len(smtp.wait_for(1)) == 1
        travel(start + timedelta(seconds=1))
        smtp.wait_for(2)
        time.sleep(0.2)  # in which the others would go
        assert len(smtp.received) == 2


def test_mail_that_goes_between_crashes_clears_their_count(post, smtp, blog, client, monkeypatch):
    send_some, seen = mailings._Sender.send_some, []

    def after_four_crashes(sender):
        sender._run._got_further = False  # as when the earlier steps were only replayed
        blog.commit(lambda session: session.execute(update(Job).values(crashes=4)))
        more = send_some(sender)
        seen.append(blog.read(lambda session: session.get(Job, sender._run.id).crashes))
        return more

    monkeypatch.setattr(mailings._Sender, "send_some", after_four_crashes)
    assert ended(client, send(client, post))["sent"] == MANY and seen[0] == 0
