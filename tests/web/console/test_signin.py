import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select

from blogagent import clock
from blogagent.cli.serve import _after_restoring, _way_in
from blogagent.errors import RateLimited
from blogagent.models import Base, Credential
from blogagent.services.people import signin
from blogagent.services.startup import open_blog
from blogagent.services.upkeep.backup import back_up
from tests.conftest import settings_for
from tests.support.blog import Blog

PASSWORD = "correct horse battery"
MAYA = {"name": "Maya", "email": "maya@example.com", "password": PASSWORD}


@pytest.fixture
def attempt(stranger):
    def attempt(email=MAYA["email"], password=PASSWORD, **query):
        return stranger().post("/admin/signin", data={"email": email, "password": password}, params=query)

    return attempt


@pytest.fixture
def maya(enter, blog):
    return enter(blog.owner, **MAYA)


def test_a_link_survives_being_fetched_and_works_once(stranger, link_for):
    link = link_for()
    fetched = stranger().get(link)
    assert fetched.status_code == 200 and "set-cookie" not in fetched.headers
    assert stranger().post(link, data=MAYA).status_code == 303
    again = stranger().post(link, data=MAYA)
    assert again.status_code == 404 and "has been used" in again.text


def test_a_link_used_by_many_at_once_lets_one_in(stranger, link_for):
    link = link_for()
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(lambda _: stranger().post(link, data=MAYA).status_code, range(6)))
    assert statuses == [303, *[404] * 5]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"password": "short"}, "at least 10"),
        ({"email": ""}, "Give an e-mail"),
        ({"email": "ada@example.com"}, "in use"),
    ],
)
def test_a_refused_form_keeps_the_link_and_the_name(stranger, link_for, blog, form, cause):
    blog.person("Ada")
    link = link_for()
    refused = stranger().post(link, data=MAYA | form)
    assert cause in refused.text and 'value="Maya"' in refused.text
    assert stranger().post(link, data=MAYA).status_code == 303


def test_links_and_sessions_expire(stranger, link_for, owner, travel):
    link, now = link_for(), clock.now()
    travel(now + timedelta(hours=25))
    assert stranger().post(link).status_code == 404
    owner.page()
    travel(now + timedelta(days=31))
    assert owner.http.get("/admin").headers["location"] == "/admin/signin"


def test_the_first_link_is_printed_until_the_owner_has_signed_in(db, stranger):
    printed = [_way_in(db, "").split()[-1] for _ in range(2)]
    assert stranger().post(printed[0], data={"skip": "yes"}).status_code == 303
    assert "/admin/link/" not in _way_in(db, "")
    assert stranger().post(printed[1]).status_code == 404


def test_the_login_command_prints_only_a_link_for_the_person_named(settings, blog, stranger, tmp_path):
    blog.person("Ada")
    environment = {
        "BLOGAGENT_DATABASE_URL": settings.database_url,
        "PYTHONPATH": str(Path(__file__).parents[3]),
    }
    command = [sys.executable, "-m", "blogagent", "login", "Ada", "--address", "http://testserver/"]
    ran = subprocess.run(command, env=os.environ | environment, cwd=tmp_path, capture_output=True, text=True)
    assert 'value="ada@example.com"' in stranger().get(ran.stdout.strip()).text


def test_a_password_signs_in_and_is_stored_only_as_an_argon2_hash(maya, attempt, db):
    assert attempt(" Maya@Example.com ").status_code == 303
    with db.read() as session:
        assert session.scalar(select(Credential.digest).filter_by(kind="password")).startswith("$argon2id$")
        everything = str([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    assert PASSWORD not in everything and maya.http.cookies["blogagent_session"] not in everything


def test_an_unknown_address_and_a_wrong_password_get_the_same_answer(maya, attempt):
    wrong, unknown = attempt(password="nope"), attempt("mayb@example.com")
    assert wrong.status_code == unknown.status_code == 401
    assert wrong.text == unknown.text.replace("mayb@", "maya@")


def test_attempts_are_throttled_on_every_replica_until_time_passes(maya, attempt, settings, travel):
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda _: attempt(password="nope").status_code, range(12)))
    assert statuses == [401] * 10 + [429] * 2
    assert int(attempt().headers["retry-after"]) > 800
    with closing(open_blog(settings)) as replica, pytest.raises(RateLimited):
        Blog(replica).commit(signin.begin_attempt, MAYA["email"], "testclient")
    travel(clock.now() + timedelta(minutes=16))
    assert attempt().status_code == 303


def test_one_client_cannot_block_a_password_but_many_cannot_guess_on(maya, attempt, blog, monkeypatch):
    for _ in range(10):
        blog.commit(signin.begin_attempt, MAYA["email"], "a stranger")
    assert attempt().status_code == 303
    monkeypatch.setattr(signin, "ATTEMPTS_PER_ACCOUNT", 3)
    for number in range(3):
        blog.commit(signin.begin_attempt, MAYA["email"], f"stranger {number}")
    assert attempt().status_code == 429


def test_one_client_cannot_try_many_addresses(attempt, monkeypatch):
    monkeypatch.setattr(signin, "ATTEMPTS_PER_CLIENT", 3)
    assert [attempt(f"p{n}@example.com").status_code for n in range(4)] == [401, 401, 401, 429]


@pytest.mark.parametrize("begin", [signin.begin_attempt, signin.begin_reset])
def test_an_ipv6_network_counts_as_one_client(blog, monkeypatch, begin):
    monkeypatch.setattr(signin, "ATTEMPTS_PER_CLIENT", 1)
    blog.commit(begin, "ann@example.com", "2001:db8::1")
    blog.commit(begin, "bo@example.com", "2001:db8:0:1::1")
    with pytest.raises(RateLimited):
        blog.commit(begin, "cy@example.com", "2001:db8::2")


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/admin/changes/1?rows=5", "/admin/changes/1?rows=5"),
        ("//example.com/admin", "/admin"),
        ("/admin/\r\nX: 1", "/admin"),
    ],
)
def test_signing_in_leads_back_only_into_the_console(maya, attempt, wanted, reached):
    assert attempt(next=wanted).headers["location"] == reached


@pytest.mark.parametrize(
    ("headers", "secure"),
    [({}, False), ({"X-Forwarded-Proto": "https"}, True), ({"Origin": "https://testserver"}, True)],
)
def test_the_cookie_is_secure_behind_tls(stranger, link_for, headers, secure):
    cookie = stranger().post(link_for(), headers=headers).headers["set-cookie"]
    assert {"HttpOnly", "Path=/admin", "SameSite=lax"} <= set(cookie.split("; "))
    assert ("Secure" in cookie.split("; ")) == secure


def test_no_secret_stands_in_for_another(owner, stranger, blog, link_for):
    session, token = owner.http.cookies["blogagent_session"], blog.token()
    for headers in ({"Cookie": f"blogagent_session={session}"}, {"Authorization": f"Bearer {session}"}):
        assert stranger().get("/api/users", headers=headers).status_code == 401
    for secret in (token, link_for().rpartition("/")[2]):
        assert stranger().get("/admin", headers={"Cookie": f"blogagent_session={secret}"}).status_code == 303
    assert stranger().post(f"/admin/link/{token}").status_code == 404


def test_signing_out_ends_the_session_on_the_server(owner, stranger):
    cookie = {"Cookie": f"blogagent_session={owner.http.cookies['blogagent_session']}"}
    owner.post("/signout")
    assert stranger().get("/admin", headers=cookie).status_code == 303


def test_a_new_password_needs_the_old_one_and_signs_other_devices_out(maya, enter, blog, attempt):
    other = enter(blog.owner)
    maya.post("/password", 422, current="nope", password="a new long one")
    maya.post("/password", current=PASSWORD, password="a new long one")
    maya.page()
    other.page("", 303)
    assert [attempt().status_code, attempt(password="a new long one").status_code] == [401, 303]


def test_an_invited_writer_must_choose_a_password(owner, stranger, attempt):
    link = owner.secret("/people", name="Ada", email="ada@example.com", role="editor")
    assert stranger().post(link, data={"skip": "yes"}).status_code == 422
    assert stranger().post(link, data={"password": PASSWORD}).status_code == 303
    assert attempt("ada@example.com").status_code == 303


def test_a_reset_replaces_the_earlier_link_and_ends_old_sessions(owner, blog, enter, stranger):
    ada = blog.person("Ada")
    old = enter(ada, password=PASSWORD)
    first, second = (owner.secret(f"/people/{ada.id}/invite") for _ in range(2))
    assert stranger().get(first).status_code == 404
    stranger().post(second, data={"password": "a new long one"})
    old.page("", 303)


def test_only_admins_make_links_and_never_the_owners(blog, enter):
    admin, editor = blog.person("Al", "admin"), blog.person("Ed", "editor")
    enter(admin).post("/people/1/invite", 403)
    enter(admin).post(f"/people/{admin.id}/invite", 403)
    enter(editor).post(f"/people/{admin.id}/invite", 403)


def test_an_invitation_dies_with_its_makers_rights(owner, blog, enter, stranger):
    admin = blog.person("Al", "admin")
    link = enter(admin).secret("/people", name="Spare", email="spare@example.com", role="admin")
    owner.post(f"/people/{admin.id}", role="author")
    assert stranger().post(link, data={"password": PASSWORD}).status_code == 404


def test_a_suspended_person_is_out_at_once(owner, blog, enter, attempt):
    ada = blog.person("Ada")
    hers = enter(ada, password=PASSWORD)
    owner.post(f"/people/{ada.id}", suspended="True")
    hers.page("", 303)
    assert "suspended" in attempt("ada@example.com").text


@pytest.mark.parametrize("way", ["profile", "link"])
def test_replacing_a_password_revokes_that_persons_tokens(blog, enter, stranger, link_for, way):
    def statuses():
        return [stranger().get("/api/users", headers=headers).status_code for headers in tokens]

    tokens = blog.headers(), blog.headers(blog.person("Ada"))
    maya = enter(blog.owner, **MAYA)
    assert statuses() == [200, 200]
    if way == "profile":
        maya.post("/password", current=PASSWORD, password="a new long one")
    else:
        stranger().post(link_for(), data={"password": "a new long one"})
    assert statuses() == [401, 200]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_first_start_from_a_backup_says_to_review_tokens(blog, tmp_path):
    blog.token()
    back_up(blog.db, tmp_path / "backup.db")
    assert _after_restoring(blog.db) == ""
    with closing(open_blog(settings_for(f"sqlite:///{tmp_path}/backup.db"))) as restored:
        assert "with 1 token." in _after_restoring(restored)
        assert _after_restoring(restored) == ""
