import re

import pytest
from fastapi.testclient import TestClient

from blogagent.errors import Invalid
from blogagent.providers.base import Provider
from blogagent.settings import load_settings
from blogagent.web.app import create_app
from blogagent.web.site.theming import Theme


@pytest.fixture
def backend():
    return "sqlite"


def test_a_theme_replaces_the_files_that_it_has_and_inherits_the_rest(settings, model, publish, tmp_path):
    (tmp_path / "theme/static").mkdir(parents=True)
    base = '\ufeff{% extends "default/base.html" %}{% block footer %}Ours: {{ post.title }}{% endblock %}'
    (tmp_path / "theme/base.html").write_text(base, "utf-8")
    (tmp_path / "theme/static/site.css").write_text("body { color: teal }")
    (tmp_path / "theme/static/.secret").write_text("x")
    post = publish("A <b>")
    app = create_app(settings.model_copy(update={"theme": tmp_path / "theme"}), Provider("t:t", model))
    with TestClient(app) as reader:
        page = reader.get(post.url).text
        assert page.startswith("<!doctype") and "Ours: A &lt;b&gt;" in page
        ours, inherited = map(reader.get, re.findall(r'"stylesheet" href="(.*?)"', page))
        assert (ours.text, ours.headers["content-type"]) == ("body { color: teal }", "text/css")
        assert ".prose" in inherited.text
        assert "immutable" in ours.headers["cache-control"]
        assert reader.get("/theme/site.css?v=another").headers["cache-control"] == "no-cache"
        assert app.state.theme.static(".secret", "") is None


def test_a_broken_theme_is_refused_at_the_start(tmp_path, monkeypatch):
    (tmp_path / "post.html").write_text("\n{% if %}")
    with pytest.raises(Invalid, match=r"post\.html, line 2"):
        Theme(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLOGAGENT_THEME", "missing")
    with pytest.raises(Invalid, match=r"BLOGAGENT_THEME.*directory"):
        load_settings()
