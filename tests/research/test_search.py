import asyncio

import pytest
from ddgs.engines import ENGINES

from blogagent.errors import Unavailable
from blogagent.research import search
from blogagent.settings import Settings
from tests.support.loopback import Response


def run(engine, **settings):
    return asyncio.run(engine("bees & wasps", Settings(_env_file=None, **settings)))


@pytest.fixture
def ddgs_on_loopback(web, monkeypatch):
    """The real library, left with one engine, which asks our server."""
    engine = type("Local", (ENGINES["text"]["duckduckgo"],), {"search_url": f"{web.url}/html"})
    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": engine})
    monkeypatch.delenv("DDGS_PROXY", raising=False)


def test_searxng_is_asked_when_its_address_is_set(web):
    assert [hit.url for hit in run(search.web, **web.settings)] == [f"{web.url}/dance"]
    assert web.queries == ["bees & wasps"]


def test_searxng_without_json_says_what_to_turn_on(web):
    web.pages["/search"] = Response(status=403)
    with pytest.raises(Unavailable, match="JSON format"):
        run(search.web, **web.settings)


def test_an_answer_that_is_not_results_is_named(web):
    web.pages["/w/api.php"] = Response(b"<html>Sign in to the Wi-Fi</html>")
    with pytest.raises(Unavailable, match="Wikipedia did not answer with search results"):
        run(search.wikipedia, **web.settings)


def test_wikipedia_gives_the_addresses_of_articles(web):
    web.articles = ["Bee (insect)?"]
    assert run(search.wikipedia, **web.settings)[0].url == f"{web.url}/wiki/Bee_%28insect%29%3F"


def test_ddgs_is_the_default(web, ddgs_on_loopback):
    html = f"<div class='body'><h2>Bees</h2><a href='{web.url}/dance'>They dance.</a></div>"
    web.pages["/html"] = Response(html.encode(), content_type="text/html")
    assert run(search.web) == [search.Hit(url=f"{web.url}/dance", title="Bees", body="They dance.")]


@pytest.mark.parametrize(
    "answer",
    [Response(status=202), Response(status=403), Response(b"<p>Are you a robot?</p>"), Response(cut_at=0)],
)
def test_an_engine_that_refuses_is_not_said_to_have_found_nothing(web, ddgs_on_loopback, answer):
    web.pages["/html"] = answer
    with pytest.raises(Unavailable, match="may be blocking"):
        run(search.web)


def test_searxng_finding_nothing_differs_from_its_engines_being_blocked(web):
    web.hits = []
    assert run(search.web, **web.settings) == []
    web.pages["/search"] = Response({"results": [], "unresponsive_engines": [["duckduckgo", "CAPTCHA"]]})
    with pytest.raises(Unavailable, match="blocked"):
        run(search.web, **web.settings)


def test_ddgs_asks_no_engine_but_the_chosen_ones(web, ddgs_on_loopback):
    other = {"search_url": f"{web.url}/other", "provider": "other", "priority": 2}
    ENGINES["text"]["grokipedia"] = type("Other", (ENGINES["text"]["duckduckgo"],), other)
    with pytest.raises(Unavailable, match="may be blocking"):
        run(search.web)
    del ENGINES["text"]["duckduckgo"]
    with pytest.raises(Unavailable, match="none of the search engines"):
        run(search.web)
    assert [request.path.partition("?")[0] for request in web.requests] == ["/html"]


def test_the_installed_ddgs_has_the_chosen_engines():
    assert set(search.ENGINES) <= set(ENGINES["text"])


def test_wikipedias_refusal_names_the_contact_setting(web):
    web.pages["/w/api.php"] = Response(status=403)
    with pytest.raises(Unavailable, match="BLOGAGENT_CONTACT"):
        run(search.wikipedia, **web.settings)
