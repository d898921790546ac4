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


def test_ddgs_finding_nothing_differs_from_being_unreachable(web, ddgs_on_loopback):
    web.pages["/html"] = Response(b"<p>Nothing</p>", content_type="text/html")
    assert run(search.web) == []
    web.down = True
    with pytest.raises(Unavailable, match="could not be reached"):
        run(search.web)
