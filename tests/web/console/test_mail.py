import re
from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.models import QueuedMail
from blogagent.schemas.users import UserUpdate
from blogagent.services.changes import reject
from blogagent.services.people import users
from blogagent.services.posts import notices
from blogagent.services.rows import total
from tests.support.jobs import finished
from tests.support.mail import ADDRESS, SENDER, make_ready, text_of

PASSWORD = "correct horse battery"


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def sent(smtp, blog, client):
    """All mail so far, once none is waiting."""
    make_ready(blog, readers=0)
    return lambda: (finished(client), smtp.mails)[1]


@pytest.fixture
def ada(blog, enter):
    enter(ada := blog.person("Ada"), password=PASSWORD)
    return ada


def path_in(mail):
    return re.search(rf"{ADDRESS}(/admin/\S+)", text_of(mail))[1]


def test_with_no_server_the_console_says_what_to_set(owner, stranger):
    assert "BLOGAGENT_SMTP_URL" in owner.text("/mail") and "BLOGAGENT_SMTP_URL" in owner.text("/mailings")
    assert "Send it to them yourself" in owner.post("/people", name="Ada", email="ada@example.com")["dialog"]
    assert "/admin/forgot" not in stranger().get("/admin/signin").text
    assert "sends no mail" in stranger().post("/admin/forgot", data={"email": "ada@example.com"}).text


def test_the_test_button_sends_or_explains(smtp, owner, enter, blog):
    assert "took a test" in owner.post("/mail/test", to="me@example.com")["toast"]
    smtp.replies[SENDER] = ["553 Not yours"]
    assert "Check BLOGAGENT_MAIL_FROM" in owner.post("/mail/test", 409, to="me@example.com")["detail"]
    enter(blog.person("Edna", "editor")).post("/mail/test", 403, to="me@example.com")
    assert smtp.recipients == ["me@example.com"]


def test_an_invitation_is_mailed_and_works(sent, owner, stranger):
    assert "mailed to ada@example.com" in owner.post("/people", name="Ada", email="ada@example.com")["dialog"]
    [mail] = sent()
    assert stranger().post(path_in(mail), data={"password": PASSWORD}).status_code == 303


def test_a_reset_link_has_the_blogs_address_works_once_and_ends_other_sessions(
    sent, ada, enter, stranger, blog
):
    before, http = enter(ada), stranger()
    http.post("/admin/forgot", data={"email": " ADA@example.com"}, headers={"Host": "other.example.org"})
    [mail] = sent()
    assert "other.example.org" not in mail.as_string() and blog.read(total, QueuedMail) == 0
    assert http.get(path := path_in(mail)).status_code == 200
    assert http.post(path, data={"skip": "yes"}).status_code == 422
    assert http.post(path, data={"password": "a new long password"}).status_code == 303
    assert stranger().post(path, data={"password": "a third password"}).status_code == 404
    before.page("", 303)


def test_the_form_reveals_nothing_and_lets_in_nobody_new(sent, ada, blog, enter, stranger):
    blog.person("Imported")
    enter(gone := blog.person("Gone"), password=PASSWORD)
    blog.write(users.update_user, blog.owner, gone.id, UserUpdate(suspended=True))
    emails = [f"{name}@example.com" for name in ("ada", "nobody", "imported", "gone")]
    assert len({stranger().post("/admin/forgot", data={"email": email}).text for email in emails}) == 1
    assert [mail["To"] for mail in sent()] == ["ada@example.com"]


def test_the_form_floods_nobody_and_locks_nobody_out(sent, ada, stranger, travel):
    def ask(name):
        return stranger().post("/admin/forgot", data={"email": f"{name}@example.com"}).status_code

    assert [ask("ada") for _ in range(11)] == [ask("nobody") for _ in range(11)] == [200] * 10 + [429]
    assert len(sent()) == 1
    given = {"email": "ada@example.com", "password": PASSWORD}
    assert stranger().post("/admin/signin", data=given).status_code == 303
    for _ in range(6):
        travel(clock.now() + timedelta(minutes=20))
        ask("ada")
        mails = sent()
    assert len(mails) == 5


@pytest.mark.parametrize("what", ["an hour passes", "the address changes"])
def test_a_reset_link_ends(sent, ada, blog, stranger, travel, what):
    stranger().post("/admin/forgot", data={"email": "ada@example.com"})
    [mail] = sent()
    if what == "an hour passes":
        travel(clock.now() + timedelta(minutes=61))
    else:
        blog.write(users.update_user, blog.owner, ada.id, UserUpdate(email="new@example.com"))
    assert stranger().get(path_in(mail)).status_code == 404


def test_review_notices_go_to_editors_who_use_the_blog_and_back_to_the_writer(sent, blog, enter, monkeypatch):
    tom, edna = blog.person("Tom", "contributor"), blog.person("Edna", "editor")
    blog.person("Imported", "editor")
    enter(tom), enter(edna)
    post = blog.post("Tides", by=tom)

    def submit():
        blog.edit(post, by=tom, status="published")
        return blog.last_change

    reject(blog.db, edna, submit().id, "Shorter, please.")
    reject(blog.db, tom, submit().id)  # withdrawing tells nobody
    monkeypatch.setattr(notices, "MOST_IN_AN_HOUR", 2)
    blog.approve(submit(), by=edna)
    mails = sent()
    assert [(mail["To"], mail["Subject"]) for mail in mails] == [
        ("edna@example.com", "Tom submitted “Tides” for review"),
        ("tom@example.com", "Edna returned “Tides”"),
        ("edna@example.com", "Tom submitted “Tides” for review"),
        ("tom@example.com", "Edna approved “Tides”"),
    ]
    assert "Shorter, please." in text_of(mails[1]) and path_in(mails[1]) == "/admin/posts/1"


def test_a_preview_has_a_page_and_can_be_sent_to_oneself(smtp, blog, enter):
    make_ready(blog)
    blog.post("Harvest", status="published")
    edna = enter(blog.person("Edna", "editor"))
    assert edna.post("/posts/1/send")["location"] == "/admin/mailings/1"
    assert "mail cannot be undone" in edna.text("/mailings/1")
    edna.post("/mailings/1/test")
    assert [(mail["To"], mail["Subject"]) for mail in smtp.mails] == [("edna@example.com", "[Test] Harvest")]
