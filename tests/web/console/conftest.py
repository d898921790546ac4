import json
from uuid import uuid4

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from blogagent.services.people import signin


class Console:
    """One person's browser, less the scripts."""

    def __init__(self, http):
        self.http = http

    def page(self, path="", expect=200, /, **query):
        response = self.http.get(f"/admin{path}", params=query or None)
        assert response.status_code == expect, response.text[:500]
        return BeautifulSoup(response.text, "lxml")

    def text(self, path="", expect=200, /, **query):
        return " ".join(self.page(path, expect, **query).main.get_text(" ").split())

    @property
    def csrf(self):
        return {"X-CSRF-Token": self.page("/tokens").select_one("meta[name=csrf]")["content"]}

    def post(self, path, expect=200, /, **body):
        response = self.http.post(f"/admin{path}", content=json.dumps(body), headers=self.csrf | JSON)
        assert response.status_code == expect, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text

    def save(self, post, action="save", expect=200, /, settle=None, **typed):
        """Press a button in an editor that was opened on `post`, as it was then."""
        copy = {"id": uuid4().hex, "origin": uuid4().hex, "serial": 1, "typed": typed}
        if post:
            base = post.model_dump(include=typed.keys() - {"published_at"})
            copy |= {"post_id": post.id, "version": post.version, "status": post.status, "base": base}
        return self.post("/posts", expect, action=action, settle=settle, **copy)

    def upload(self, path, data, **query):
        return self.http.post(f"/admin{path}", content=data, params=query, headers=self.csrf)

    def secret(self, path, /, **body):
        return BeautifulSoup(self.post(path, **body)["dialog"], "lxml").input["value"]


JSON = {"Content-Type": "application/json"}


@pytest.fixture
def stranger(app, client):
    """Makes a browser with no cookies."""

    def stranger(**options):
        http = TestClient(app, follow_redirects=False, **options)
        http.portal = client.portal  # the application's event loop, on which a turn outlives its request
        return http

    return stranger


@pytest.fixture
def link_for(db):
    def link_for(user_id=1):
        with db.write() as session:
            return signin.login_link(session, user_id)

    return link_for


@pytest.fixture
def enter(stranger, link_for):
    def enter(actor, **form):
        http = stranger()
        assert http.post(link_for(actor.id), data=form).status_code == 303
        return Console(http)

    return enter


@pytest.fixture
def owner(enter, blog):
    return enter(blog.owner)
