"""Web search, through ddgs or SearXNG, and Wikipedia's search."""

import asyncio
from typing import TypeVar
from urllib.parse import quote

import httpx2
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from blogagent import limits
from blogagent.errors import Unavailable
from blogagent.research.fetch import headers_for
from blogagent.settings import Settings

T = TypeVar("T", bound=BaseModel)
_MOST_HITS, _MOST_ARTICLES = 5, 2
# Left to choose, ddgs puts encyclopedias of its own choice first, one of them written by a model.
ENGINES = ("duckduckgo", "startpage", "yahoo")
_HINTS = {
    ("SearXNG", 403): " (is its JSON format turned on?)",
    ("Wikipedia", 403): " (it blocks programs that give no contact: check BLOGAGENT_CONTACT)",
    ("Wikipedia", 429): " (it limits programs that give no contact: check BLOGAGENT_CONTACT)",
}


class Hit(BaseModel):
    url: str = Field("", validation_alias=AliasChoices("url", "href"))
    title: str | None = None
    snippet: str | None = Field(None, validation_alias=AliasChoices("content", "body"))


class _Results(BaseModel):
    results: list[Hit]
    unresponsive_engines: list[object] = []


class _Article(BaseModel):
    title: str


class _Articles(BaseModel):
    found: list[_Article] = Field(validation_alias=AliasPath("query", "search"))


async def web(query: str, settings: Settings) -> list[Hit]:
    if not settings.search_url:
        return await asyncio.to_thread(_ddgs, query)
    address = str(settings.search_url).rstrip("/").removesuffix("/search") + "/search"
    answer = await _ask("SearXNG", address, {"q": query, "format": "json"}, _Results, settings)
    if answer.unresponsive_engines and not answer.results:
        raise Unavailable("SearXNG gave no results, and some of its engines were blocked or did not answer")
    return answer.results[:_MOST_HITS]


async def wikipedia(query: str, settings: Settings) -> list[Hit]:
    site = str(settings.wikipedia_url).rstrip("/")
    asked = {"action": "query", "list": "search", "srsearch": query, "format": "json"}
    answer = await _ask("Wikipedia", f"{site}/w/api.php", asked, _Articles, settings)
    return [
        Hit(url=f"{site}/wiki/{quote(article.title.replace(' ', '_'))}", title=article.title)
        for article in answer.found[:_MOST_ARTICLES]
    ]


def _ddgs(query: str) -> list[Hit]:
    from ddgs import DDGS, engines
    from ddgs.exceptions import DDGSException

    chosen = [name for name in ENGINES if name in engines.ENGINES["text"]]
    if not chosen:  # it would fall back on its own choice
        raise Unavailable("the installed ddgs has none of the search engines used (set BLOGAGENT_SEARCH_URL)")
    try:
        found = DDGS().text(query, max_results=_MOST_HITS, backend=",".join(chosen))
    except DDGSException as error:
        # It raises the same for a refusal, a CAPTCHA and an empty page, and an empty page is the rarest.
        raise Unavailable(
            "the search engines gave no results, and may be blocking this machine or out of its reach "
            "(BLOGAGENT_SEARCH_URL can name a SearXNG server instead)"
        ) from error
    return [Hit.model_validate(hit) for hit in found]


async def _ask(name: str, address: str, parameters: dict[str, str], shape: type[T], settings: Settings) -> T:
    """The operator chose these addresses, so they may be private ones."""
    try:
        async with (
            asyncio.timeout(limits.FETCH_SECONDS),
            httpx2.AsyncClient(headers=headers_for(httpx2.URL(address), settings), timeout=None) as client,
        ):
            response = await client.get(address, params=parameters)
    except (TimeoutError, httpx2.HTTPError) as error:
        raise Unavailable(f"{name} could not be reached") from error
    if not response.is_success:
        hint = _HINTS.get((name, response.status_code), "")
        raise Unavailable(f"{name} answered {response.status_code}{hint}")
    try:
        return shape.model_validate_json(response.content)
    except ValidationError as error:
        raise Unavailable(f"{name} did not answer with search results") from error
