from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.models import QueuedMail
from blogagent.services.mail import outbox
from blogagent.services.rows import total
from tests.support.jobs import finished
from tests.support.mail import SENDER, text_of
from tests.support.server import until


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_a_queued_mail_goes_if_its_transaction_commits_and_is_not_kept(smtp, client, db):
    with pytest.raises(ZeroDivisionError), db.write() as session:
        outbox.queue(session, "ann@example.com", "Never", "Rolled back")
        raise ZeroDivisionError
    with db.write() as session:
        assert outbox.queue(session, "bo@example.com", "Grüße", "Your link:\n.\nhttps://example.com/secret")

    assert finished(client)[0]["report"] == "Sent 1 mail."
    [mail] = smtp.mails
    assert (mail["To"], mail["Subject"]) == ("bo@example.com", "Grüße")
    assert mail["From"] == "My blog <news@blog.example.com>"
    assert text_of(mail) == "Your link:\n.\nhttps://example.com/secret\n"
    with db.read() as session:
        assert total(session, QueuedMail) == 0


def test_with_no_server_nothing_is_queued(db):
    with db.write() as session:
        assert not outbox.queue(session, "ann@example.com", "Hello", "Hello")
        assert total(session, QueuedMail) == 0


def test_a_mail_that_is_put_off_is_tried_again_and_one_that_is_refused_is_dropped(smtp, client, blog):
    smtp.replies = {"ann@example.com": ["451 Later"], "bo@example.com": ["550 <bo@example.com> is unknown"]}
    for name in ("ann", "bo"):
        blog.commit(outbox.queue, f"{name}@example.com", "Hello", "Hello")
    smtp.wait_for(1)
    reports = str([job["report"] for job in finished(client)])
    assert "is unknown" in reports and "bo@" not in reports
    assert smtp.recipients == ["ann@example.com"] and blog.read(outbox.size) == 0


def test_a_mail_waits_for_the_server_but_not_beyond_its_life(smtp, client, blog, travel, monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", (7200,))
    smtp.replies[SENDER] = ["421 Down for repairs"]
    with blog.db.write() as session:
        outbox.queue(session, "ann@example.com", "Brief", "Hello", life=timedelta(hours=1))
        outbox.queue(session, "bo@example.com", "Lasting", "Hello")
    until(lambda: "Down for repairs" in client.get("/api/jobs").text)
    travel(clock.now() + timedelta(hours=3))
    until(lambda: blog.read(outbox.size) == 0)
    assert smtp.recipients == ["bo@example.com"]
