"""The form, the mail and the links, as a reader meets them."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from blogagent import clock, limits
from blogagent.errors import RateLimited
from blogagent.models import Change, ChangeRow, QueuedMail, SignUp
from blogagent.services.changes import generation, site_generation
from blogagent.services.readers import signing_up, subscribers
from blogagent.services.rows import total
from blogagent.web.site import subscribing
from tests.support.mail import text_of

ADDRESS = "https://blog.example.com"
ANN = "ann@example.com"


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def sign_up(smtp, client, monkeypatch):
    monkeypatch.setattr(subscribing, "ANSWER_SECONDS", 0)
    client.patch("/api/settings", json={"address": ADDRESS, "subscribing": True})
    return lambda email, **more: client.post("/subscribe", data={"email": email, **more})


@pytest.fixture
def link(smtp, client):
    """The link in the mail of that number."""

    def link(number=1):
        client.app.state.jobs.wake()
        return re.search(r"http\S+", text_of(smtp.wait_for(number)[number - 1]))[0]

    return link


@pytest.fixture
def ask(smtp, blog):
    """Signs up with no server running, so that the mails stay in the queue."""
    blog.approve(blog.tool("blog_settings", address=ADDRESS, subscribing=True).change)
    return lambda email, client="192.0.2.1": blog.commit(signing_up.sign_up, email, client)


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_a_reader_signs_up_confirms_leaves_and_comes_back(client, blog, sign_up, link, statuses):
    assert 'action="/subscribe"' in client.get("/").text
    before = blog.read(site_generation), client.get("/api/changes").json()
    assert sign_up(" Ann@Example.com ").status_code == 200
    assert link().startswith(f"{ADDRESS}/subscribe/")
    assert "<button" in client.get(link()).text and client.head(link()).status_code == 200
    assert statuses() == {ANN: "unconfirmed"}
    assert all("You are subscribed" in client.post(link()).text for _ in range(2))
    assert statuses() == {ANN: "subscribed"}

    (recipient,) = blog.read(subscribers.recipients, blog.read(subscribers.recipient_ids))
    assert client.get(recipient.leaving_url).headers["cache-control"] == "no-store"
    assert statuses() == {ANN: "subscribed"}
    client.post(recipient.leaving_url)
    assert client.post(link()).status_code == 404  # an old link does not take the leaving back
    sign_up(ANN)
    assert statuses() == {ANN: "unsubscribed"}
    client.post(link(2))
    assert statuses() == {ANN: "subscribed"}
    assert (blog.read(site_generation), client.get("/api/changes").json()) == before


def test_there_is_no_form_until_an_admin_turns_it_on(smtp, client, statuses):
    client.patch("/api/settings", json={"address": ADDRESS})
    client.post("/api/redirects", json={"path": "/subscribe", "target": "/archive"})
    assert "subscribe" not in client.get("/").text.lower()
    assert client.get("/subscribe").url.path == "/archive"
    assert client.post("/subscribe", data={"email": ANN}).status_code == 404 and not statuses()


def test_there_is_no_form_while_no_mail_could_be_sent(client, blog):
    assert "BLOGAGENT_SMTP_URL" in blog.tool("blog_settings", subscribing=True).receipt
    client.patch("/api/settings", json={"address": ADDRESS, "subscribing": True})
    assert "subscribe" not in client.get("/").text.lower()
    assert client.post("/subscribe", data={"email": ANN}).status_code == 404


def test_the_answer_is_the_same_and_waits_for_the_same_deadline_whoever_is_named(
    blog, sign_up, monkeypatch, statuses
):
    for status in ("subscribed", "unsubscribed", "bounced", "unconfirmed"):
        blog.subscriber(f"{status}@example.com", status=status)
    before, waits = statuses(), []

    async def sleep(seconds):
        waits.append(round(seconds, -3))

    monkeypatch.setattr(subscribing, "ANSWER_SECONDS", 10_000)
    monkeypatch.setattr(subscribing, "sleep", sleep)
    answers = {email: sign_up(email) for email in [*before, ANN]}
    pages = [answer.text.replace(email, "") for email, answer in [*answers.items(), (ANN, sign_up(ANN))]]
    assert len(set(pages)) == 1 and waits == [10_000] * 6
    assert statuses() == before | {ANN: "unconfirmed"}


@pytest.mark.parametrize(
    "typed", ["", "ann", '"><script>@x', "a@example.com\r\nBcc: b@example.com", "a\x00@b.com"]
)
def test_what_is_no_address_is_refused_and_shown_as_text(sign_up, statuses, typed):
    answer = sign_up(typed)
    assert answer.status_code == 422 and "not an e-mail address" in answer.text
    assert "<script" not in answer.text and not statuses()


def test_a_robot_that_fills_every_field_is_ignored(sign_up, statuses):
    assert sign_up(ANN, website="https://example.com").status_code == 200 and not statuses()


def test_one_inbox_gets_few_mails_however_it_is_spelt(blog, ask, travel, statuses):
    for number in range(5):
        ask(ANN, f"192.0.2.{number}")
    assert blog.read(total, QueuedMail) == 1
    for number, email in enumerate([ANN, "ann+1@example.com", "a.nn@example.com", "ann+2@example.com", ANN]):
        travel(clock.now() + timedelta(hours=1))
        ask(email, f"192.0.2.{number}")
    assert blog.read(total, QueuedMail) == limits.CONFIRMATIONS and len(statuses()) == 2


@pytest.mark.parametrize(
    ("limit", "client"),
    [("PER_CLIENT", "2001:db8::{}"), ("PER_HOUR", "192.0.2.{}"), ("KEPT", "192.0.2.{}")],
)
def test_sign_ups_are_limited(ask, monkeypatch, travel, statuses, limit, client):
    monkeypatch.setattr(limits, f"SIGN_UPS_{limit}", 2)
    ask("a@example.com", client.format(1)), ask("a@example.com", client.format(2))
    with pytest.raises(RateLimited) as refusal:
        ask(ANN, client.format(3))
    travel(clock.now() + timedelta(seconds=refusal.value.retry_after))
    ask(ANN, client.format(3))
    assert ANN in statuses()


def test_a_refusal_is_a_page_that_keeps_the_typing(sign_up, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_UPS_PER_CLIENT", 1)
    sign_up("bob@example.com")
    answer = sign_up(ANN)
    assert answer.status_code == 429 and answer.headers["retry-after"] and f'value="{ANN}"' in answer.text


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_addresses_that_nobody_confirms_leave_no_trace(blog, ask, travel, statuses):
    blog.subscriber("kept@example.com", status="unconfirmed")
    changes = blog.read(total, Change)
    for number in range(5):
        ask(f"junk{number}@example.com")
    seen = blog.read(generation)
    travel(clock.now() + signing_up.LINK_LIFE)
    ask(ANN)
    assert set(statuses()) == {"kept@example.com", ANN} and blog.read(total, SignUp) == 1
    assert "junk" not in str(blog.read(lambda session: session.execute(select(ChangeRow.__table__)).all()))
    assert blog.read(total, Change) == changes + 2 and blog.read(generation) > seen


def test_a_link_expires_and_confirms_no_other_address(client, sign_up, link, travel, statuses):
    sign_up(ANN), sign_up("bob@example.com")
    first, second = link(1), link(2)
    client.patch("/api/subscribers/1", json={"email": "eve@example.com"})
    assert client.post(first).status_code == 404
    travel(clock.now() + signing_up.LINK_LIFE)
    assert "expired" in client.post(second).text and set(statuses().values()) == {"unconfirmed"}
