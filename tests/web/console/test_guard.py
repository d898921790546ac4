import re

import pytest

from blogagent.models import ROLES
from blogagent.web import console

OPEN = ("/admin/signin", "/admin/forgot", "/admin/link/", "/admin/static/")


@pytest.fixture
def backend():
    return "sqlite"


def paths(method):
    screens = [module.router for module in vars(console).values() if hasattr(module, "router")]
    found = [route.path for screen in screens for route in screen.routes if method in route.methods]
    assert len(found) > 15
    return [re.sub(r"\{.*?\}", "1", path) for path in found if not path.startswith(OPEN)]


def test_every_page_and_write_needs_a_session(stranger):
    for path in paths("GET"):
        assert stranger().get(path).headers["location"].startswith("/admin/signin"), path
    for path in paths("POST"):
        assert stranger().post(path, json={}).status_code == 401, path


def test_every_write_needs_this_sessions_csrf_token(owner, enter, blog):
    others = enter(blog.owner).csrf
    for path in paths("POST"):
        for headers in ({}, others):
            assert owner.http.post(path, json={}, headers=headers).status_code == 403, path


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://other.test"}, {"Origin": "null"}]
)
def test_another_site_cannot_sign_someone_in(stranger, link_for, headers):
    assert stranger().post(link_for(), headers=headers).status_code == 403


@pytest.mark.parametrize("role", ROLES)
def test_every_page_is_served_or_refused_in_words_under_the_policy(enter, blog, role):
    actor = blog.owner if role == "owner" else blog.person("Ada", role)
    blog.post(by=actor)
    http, refused = enter(actor).http, set()
    for path in paths("GET"):
        response = http.get(path)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert response.headers["content-type"].startswith(("text/html", "text/csv"))
        assert response.headers["cache-control"] == "no-store"
        if response.status_code != 200:
            refused.add(path)
    admins = {"/admin/settings", "/admin/site", "/admin/redirects", "/admin/import", "/admin/changes/1"}
    admins |= {"/admin/mail", "/admin/subscribers", "/admin/subscribers/export"}
    editors = set() if actor.is_at_least("editor") else {"/admin/mailings"}
    authors = set() if actor.is_at_least("author") else {"/admin/comments"}
    absent = {"/admin/mailings/1", "/admin/mailings/1/letter", "/admin/subscribers/1"}
    assert refused == absent | authors | editors | (set() if actor.is_at_least("admin") else admins)


@pytest.mark.parametrize(
    "path",
    [
        "/posts?status=x",
        "/posts?cursor=x",
        "/posts?q=%00",
        "/posts/0",
        f"/changes/{10**30}",
        "/people?role=x",
        "?c=%00",
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(owner, path):
    assert owner.page(path, 422).main.p.text


def test_files_are_served_from_the_static_folder_only(stranger):
    assert stranger().get("/admin/static/actions.js").headers["content-type"].startswith("text/javascript")
    assert "import " not in stranger().get("/admin/static/..%2Fguard.py").text
