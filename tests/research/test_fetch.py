import asyncio
import gzip

import pytest

from blogagent import limits
from blogagent.errors import BlogError, Forbidden
from blogagent.research import fetch as fetching
from blogagent.settings import Settings
from tests.support.loopback import Response
from tests.support.web import DANCE, WINTER, Web, article


def get(address, allowed=""):
    return asyncio.run(fetching.fetch(address, Settings(_env_file=None, fetch_allow=allowed)))


def fetch(web, path):
    return get(web.url + path, web.settings["fetch_allow"])


def redirect(to):
    return Response(status=302, headers={"Location": to})


def test_a_page_gives_its_title_and_main_text_under_its_final_address(web):
    web.pages["/old"] = redirect("/dance#top")
    page = fetch(web, "/old")
    assert (page.url, page.title) == (f"{web.url}/dance", "The waggle dance")
    assert DANCE in page.text and "Cookie settings" not in page.text


def test_a_very_short_page_loses_its_menu_too(web):
    assert fetch(web, "/wiki/Honey_bee").text == WINTER


def test_a_page_is_read_in_the_encoding_that_it_declares(web):
    text = "Пчёлы сообщают друг другу о цветах танцем."
    web.pages["/ru"] = article("Пчёлы", text, encoding="cp1251", head='<meta charset="windows-1251">')
    assert text in fetch(web, "/ru").text


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_by_number_and_by_name_without_a_request(web, host):
    with pytest.raises(Forbidden, match="private or local"):
        get(web.url.replace("127.0.0.1", host) + "/dance")
    assert not web.requests


def test_the_rule_holds_after_a_redirect(web):
    with Web() as inner, pytest.raises(Forbidden):
        web.pages["/away"] = redirect(f"{inner.url}/dance")
        fetch(web, "/away")
    assert not inner.requests


def test_the_connection_goes_to_the_address_that_was_checked(web, monkeypatch):
    asked = []

    async def resolve(host, _port):
        asked.append(host)
        return ["127.0.0.1"]

    monkeypatch.setattr(fetching, "resolve", resolve)
    host = web.settings["fetch_allow"].replace("127.0.0.1", "pages.test")
    assert DANCE in get(f"http://{host}/dance", host).text
    assert (asked, web.requests[0].headers["host"]) == (["pages.test"], host)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response(status=500), "answered 500"),
        (Response(b"%PDF", content_type="application/pdf"), "not a web page"),
        (Response(b"", content_type="text/html"), "no readable text"),
        (Response(cut_at=0), "could not be reached"),
        (redirect("/page"), "redirects more than 5 times"),
        (redirect("file:///notes.txt"), "only http and https"),
        (
            Response(
                gzip.compress(b"a" * 20 * limits.MB), 200, "text/plain", headers={"Content-Encoding": "gzip"}
            ),
            "larger than 3 MB",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(web, response, cause):
    web.pages["/page"] = response
    with pytest.raises(BlogError, match=cause):
        fetch(web, "/page")


def test_a_slow_page_is_given_up(web, monkeypatch):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.1)
    web.pages["/slow"] = Response(delay=60)
    with pytest.raises(BlogError, match="took more than"):
        fetch(web, "/slow")
