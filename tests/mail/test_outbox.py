import pytest

from blogagent.models import QueuedMail
from blogagent.services.mail import outbox
from blogagent.services.rows import total
from tests.support.jobs import finished
from tests.support.mail import text_of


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
