from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from blogagent import limits
from blogagent.schemas.base import Input
from blogagent.services.posts.passages.finding import find
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["search"])


class SearchQuery(Input):
    q: str = Field(description="Words, or a whole question")
    limit: int = Field(10, ge=1, le=limits.QUESTION_RESULTS)


class SearchHit(BaseModel):
    id: int
    title: str
    url: str
    snippet: str = Field(description="The passage that fits best, as plain text")


class SearchResults(BaseModel):
    items: list[SearchHit]
    fit: Literal["clear", "loose", "none"] = Field(description="How well the best of them fits")
    note: str | None = Field(description="Says so if any post was searched by words only")


@router.get("/search")
def search_posts(query: Annotated[SearchQuery, Query()], db: Db, caller: Caller) -> SearchResults:
    """The posts that best answer a question, by words and meaning together."""
    with db.read() as session:
        found = find(session, caller, query.q, query.limit)
        items = [
            SearchHit(id=hit.post.id, title=hit.post.title, url=hit.post.url, snippet=hit.passage.text)
            for hit in found.hits
        ]
    return SearchResults(items=items, fit=found.fit.name.lower(), note=found.note)
