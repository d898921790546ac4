"""Web search, through ddgs or SearXNG, and Wikipedia's search."""

import asyncio
from typing import TypeVar
from urllib.parse import quote

import httpx2
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from blogagent import limits
from blogagent.errors import Unavailable
from blogagent.research.fetch import HEADERS
from blogagent.settings import Settings

T = TypeVar("T", bound=BaseModel)
_MOST_HITS, _MOST_ARTICLES = 5, 2


class Hit(BaseModel):
    url: str = Field("", validation_alias=AliasChoices("url", "href"))
    title: str | None = None
    snippet: str | None = Field(None, validation_alias=AliasChoices("content", "body"))


class _Results(BaseModel):
    results: list[Hit]


class _Article(BaseModel):
    title: str


class _Articles(BaseModel):
    found: list[_Article] = Field(validation_alias=AliasPath("query", "search"))


async def web(query: str, settings: Settings) -> list[Hit]:
    if not settings.search_url:
        return await asyncio.to_thread(_ddgs, query)
    address = str(settings.search_url).rstrip("/").removesuffix("/search") + "/search"
    answer = await _ask("SearXNG", address, {"q": query, "format": "json"}, _Results)
    return answer.results[:_MOST_HITS]


async def wikipedia(query: str, settings: Settings) -> list[Hit]:
    site = str(settings.wikipedia_url).rstrip("/")
    asked = {"action": "query", "list": "search", "srsearch": query, "format": "json"}
    answer = await _ask("Wikipedia", f"{site}/w/api.php", asked, _Articles)
    return [
        Hit(url=f"{site}/wiki/{quote(article.title.replace(' ', '_'))}", title=article.title)
        for article in answer.found[:_MOST_ARTICLES]
    ]


def _ddgs(query: str) -> list[Hit]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        return [Hit.model_validate(hit) for hit in DDGS().text(query, max_results=_MOST_HITS)]
    except DDGSException as error:
        if str(error) == "No results found.":  # it has no type of its own
            return []
        raise Unavailable("web search could not be reached") from error


async def _ask(name: str, address: str, parameters: dict[str, str], shape: type[T]) -> T:
    """The operator chose these addresses, so they may be private ones."""
    try:
        async with (
            asyncio.timeout(limits.FETCH_SECONDS),
            httpx2.AsyncClient(headers=HEADERS, timeout=None) as client,
        ):
            response = await client.get(address, params=parameters)
    except (TimeoutError, httpx2.HTTPError) as error:
        raise Unavailable(f"{name} could not be reached") from error
    if not response.is_success:
        hint = " (is its JSON format turned on?)" * ((name, response.status_code) == ("SearXNG", 403))
        raise Unavailable(f"{name} answered {response.status_code}{hint}")
    try:
        return shape.model_validate_json(response.content)
    except ValidationError as error:
        raise Unavailable(f"{name} did not answer with search results") from error
