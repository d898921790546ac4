import csv
import io
import shutil

import pytest

from blogagent.errors import Invalid
from blogagent.models import Image, Mailbox, QueuedMail, Subscriber
from blogagent.services.changes import attempts, capture
from blogagent.services.readers import signing_up, subscribers
from blogagent.services.rows import total
from blogagent.services.startup import open_blog
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from blogagent.transfer.reconcile import reconcile_path
from tests.conftest import settings_for
from tests.transfer.conftest import Importing
from tests.transfer.exports import noted, read

MAILCHIMP = "Email Address,First Name,Last Name,MEMBER_RATING,OPTIN_TIME"
SUBSTACK = "email,active_subscription,expiry,plan,email_disabled,created_at"
BEEHIIV = "email,status,tier,created_at,unsubscribed_at,Subscription Date (Substack)"
GHOST = "email,name,subscribed_to_emails,created_at,deleted_at"


@pytest.fixture
def backend():
    return "sqlite"


def statuses(readers):
    return {reader.email.partition("@")[0]: reader.status for reader in readers}


def key_of(site, reader):
    return site.read(subscribers.recipients, [reader.id])[0].leaving_url.rpartition("/")[2]


@pytest.mark.parametrize(
    ("headings", "cells", "service", "status"),
    [
        (GHOST, ",true,,", "Ghost", "subscribed"),
        (GHOST, ",,,", "Ghost", "subscribed"),
        (GHOST, ",FALSE,,", "Ghost", "unsubscribed"),
        (GHOST, ",true,,2024-01-31", "Ghost", "unsubscribed"),
        (GHOST, ",perhaps,,", "Ghost", "unconfirmed"),
        (MAILCHIMP, ",,2,2018-02-12 10:54:27", "Mailchimp", "subscribed"),
        (f"{MAILCHIMP},UNSUB_TIME", ",,2,,2018-07-23 12:19:27", "Mailchimp", "unsubscribed"),
        (f"{MAILCHIMP},CLEAN_TIME", ",,2,,2020-03-23 17:30:05", "Mailchimp", "bounced"),
        (
            SUBSTACK,
            "false,,other,false,",
            "Substack",
            "subscribed",
        ),  # a free reader has no active subscription
        (SUBSTACK, "true,,yearly,true,", "Substack", "unsubscribed"),
        ("Email,Name,Stripe plan,Cancel date,Start date", ",,2024-01-31,", "Substack", "subscribed"),
        (BEEHIIV, "active,free,,,", "beehiiv", "subscribed"),
        (BEEHIIV, "inactive,free,,,", "beehiiv", "unsubscribed"),
        (BEEHIIV, "pending,free,,,", "beehiiv", "unconfirmed"),
        (BEEHIIV, "invalid,free,,,", "beehiiv", "bounced"),
        (BEEHIIV, "active,free,,2024-03-13 11:33:53 UTC,", "beehiiv", "unsubscribed"),
        (BEEHIIV, "asleep,free,,,", "beehiiv", "unconfirmed"),
        ("E-mail,Status", "Unsubscribed", "subscribers", "unsubscribed"),
    ],
)
def test_a_list_is_known_by_its_columns(tmp_path, headings, cells, service, status):
    source = read(tmp_path, f"{headings}\na@example.com,{cells}\n")
    assert service in source.format and not source.people
    assert statuses(source.subscribers.values()) == {"a": status}


def test_a_list_with_roles_stays_one_of_staff(tmp_path):
    assert read(tmp_path, "email,role,subscribed\na@example.com,editor,yes\n").people


def test_a_list_as_a_spreadsheet_saves_it_reads_the_same(tmp_path):
    clean = f"{GHOST}\na@example.com,Zoë,false,2021-03-04T05:06:07Z,\n"
    saved = "Members\r\n\r\n" + clean.replace(",", ";").replace("false", "FALSCH").replace("\n", "\r\n")
    assert read(tmp_path, saved.encode("utf-16")).subscribers == read(tmp_path, clean).subscribers


def test_mailchimps_files_are_read_together_and_the_strictest_row_wins(tmp_path):
    files = {
        "subscribed_export.csv": f"{MAILCHIMP}\na@example.com,,,,\nb@example.com,,,,\nnobody,,,,\n",
        "unsubscribed_export.csv": f"{MAILCHIMP},UNSUB_TIME\nB@example.com,,,,,2020-01-01\n",
        "nonsubscribed_export.csv": f"{MAILCHIMP}\nc@example.com,,,,\n",
    }
    source = read(tmp_path, files)
    assert statuses(source.subscribers.values()) == {
        "a": "subscribed",
        "b": "unsubscribed",
        "c": "unconfirmed",
    }
    assert noted(source, "cannot be used")[0].startswith("subscribed_export.csv, line 4")


def test_of_substacks_export_only_the_list_is_read(tmp_path):
    files = {
        "email_list.x.csv": f"{SUBSTACK}\na@example.com,false,,other,false,\n",
        "posts.csv": "post_id,title,subtitle\n1,Hello,\n",
        "posts/1.delivers.csv": "post_id,timestamp,email,active_subscription\n1,,gone@example.com,false\n",
    }
    assert list(read(tmp_path, files).subscribers) == ["a@example.com"]


def test_a_plain_list_is_staff_unless_it_is_said_to_be_subscribers(site):
    plain = "Name,Email,Status\nAnn,a@example.com,active\n"
    assert "--subscribers" in "".join(site.take(plain, dry_run=True).lines())
    assert site.take(plain, subscribers=True).subscribers == 1 and len(site.users) == 1
    assert site.take("Bob <b@example.com>\nc@example.com\n", subscribers=True).subscribers == 2
    for other in ("name\nAnn\n", '{"db": "d@example.com"}', {"a.md": "d@example.com"}):
        with pytest.raises(Invalid, match="subscribers"):
            site.take(other, subscribers=True)
    with pytest.raises(Invalid, match="lists subscribers"):
        reconcile_path(site.db, site.owner, site.file(f"{GHOST}\na@example.com,,,,\n"))


def test_an_import_keeps_the_day_of_joining_sends_nothing_and_can_be_undone(smtp, site):
    rows = "a@example.com,active,free,2023-04-11 14:02:46 UTC,,2022-03-12\nb@example.com,inactive,free,,,\n"
    assert site.take(f"{BEEHIIV}\n{rows}", dry_run=True).subscribers == 2 and not site.read(total, Mailbox)
    report = site.take(f"{BEEHIIV}\n{rows}")
    assert "2 subscribers (1 subscribed, 1 unsubscribed)" in report.lines()[0]
    assert site.rows(Subscriber)[0].created_at.year == 2022 and not site.rows(QueuedMail)
    assert site.take(f"{BEEHIIV}\n{rows}").subscribers_already_here == 2
    site.undo(report.change_id)
    assert not site.rows(Subscriber)


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_an_import_stops_mail_but_never_restarts_it(site, client):
    left, deleted, erased, _ = (site.subscriber(f"{name}@example.com") for name in "abcd")
    site.subscriber("e@example.com", status="bounced")
    for reader in (left, deleted):
        site.commit(signing_up.leave, key_of(site, reader))
    site.do(subscribers.delete_subscriber, deleted.id)
    client.post(f"/api/subscribers/{erased.id}/erase")
    rows = "".join(f"{name}@example.com,{name != 'd'}\n" for name in "abcde")
    report = site.take(f"email,subscribed_to_emails\n{rows}")
    assert statuses(site.rows(Subscriber)) == dict.fromkeys("abd", "unsubscribed") | {"e": "bounced"}
    assert "erased here are left out (1 reader)." in "".join(report.lines())
    assert "@" not in report.model_dump_json()


def test_the_csv_holds_no_formula_and_reads_back(site, client, tmp_path):
    names = ["=1+1", "+44", "@x", "a;=1", 'a;"-1', "'=kept", "O'Brien, “Zoë”"]
    for number, (name, status) in enumerate(
        zip(names, ["bounced", "unconfirmed", "unsubscribed"] + ["subscribed"] * 4, strict=True)
    ):
        site.subscriber(f"={number}@example.com", name=name, status=status)
    file = client.get("/api/subscribers/export").content
    for separator in ",;":
        cells = [c for row in csv.reader(io.StringIO(file.decode()), delimiter=separator) for c in row]
        assert not [cell for cell in cells if cell.lstrip('"').startswith(tuple("=+-@"))]
    back = [(r.email, r.name, r.status) for r in read(tmp_path, file).subscribers.values()]
    assert back == [(r.email, r.name, r.status) for r in site.rows(Subscriber)]


@pytest.fixture
def moved(new_database, tmp_path):
    db = open_blog(settings_for(new_database()))
    yield Importing(db, tmp_path)
    db.close()


@pytest.mark.parametrize(("backend", "large"), [("sqlite", False), ("sqlite", True), ("postgres", True)])
def test_an_export_carries_subscribers_their_links_and_who_left(
    site, moved, client, tmp_path, monkeypatch, large
):
    ann, gone = site.subscriber("a@example.com", name="Ann"), site.subscriber("gone@example.com")
    site.subscriber("b@example.com", status="unsubscribed")
    key = key_of(site, ann)
    client.patch(f"/api/subscribers/{ann.id}", json={"email": "ann@example.com"})
    client.post(f"/api/subscribers/{gone.id}/erase")
    export_blog(site.db, site.owner, tmp_path / "out")
    if large:
        monkeypatch.setattr(capture, "MOST_ROWS_LOCKED", 1)
        monkeypatch.setattr(capture, "_FEW_ROWS", 0)
    import_path(moved.db, moved.owner, tmp_path / "out")

    def fields(blog):
        return [(r.email, r.name, r.status, r.source, r.created_at) for r in blog.rows(Subscriber)]

    assert fields(moved) == fields(site)
    assert moved.take("gone@example.com", subscribers=True).subscribers == 0
    moved.commit(signing_up.leave, key)
    assert statuses(moved.rows(Subscriber))["ann"] == "unsubscribed"


def test_an_export_keeps_addresses_where_nothing_publishes_them(site, moved, tmp_path):
    site.subscriber("reader@example.com")
    site.post(content="[list](/.private/subscribers.json)", status="published")
    export_blog(site.db, site.owner, out := tmp_path / "out")
    (file,) = [path for path in out.rglob("*") if path.is_file() and b"reader@" in path.read_bytes()]
    assert file.parent.name == ".private" and file.stat().st_mode & 0o077 == 0
    assert import_path(moved.db, moved.owner, out).subscribers == 1 and not moved.rows(Image)
    shutil.rmtree(file.parent)
    assert "subscribers are missing" in "".join(import_path(moved.db, moved.owner, out).lines())


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_someone_who_leaves_during_a_large_import_is_not_subscribed_by_it(site, monkeypatch):
    key = key_of(site, ann := site.subscriber("a@example.com"))
    site.do(subscribers.delete_subscriber, ann.id)
    lock = attempts._Aside.lock

    def after_leaving(*arguments, **options):
        site.commit(signing_up.leave, key)
        return lock(*arguments, **options)

    monkeypatch.setattr(capture, "MOST_ROWS_LOCKED", 1)
    monkeypatch.setattr(capture, "_FEW_ROWS", 0)
    monkeypatch.setattr(attempts._Aside, "lock", after_leaving)
    site.take("a@example.com\nb@example.com\n", subscribers=True)
    assert statuses(site.rows(Subscriber)) == {"a": "unsubscribed", "b": "subscribed"}
