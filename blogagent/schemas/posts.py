import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from blogagent import limits
from blogagent.models import Kind, Status
from blogagent.schemas.base import Id, Input, SeenVersion
from blogagent.schemas.selection import Selection, Words
from blogagent.schemas.site import language_tag


def within_post_limit(text: str) -> str:
    if len(text.encode()) > limits.POST_BYTES:
        raise ValueError(f"a post can hold at most {limits.POST_BYTES // limits.MB} MB")
    return text


def _slug(text: str) -> str:
    if re.search(r"[\s/\\?#%<>\"\x00-\x1f\x7f]", text) or not text.strip("."):
        raise ValueError('a slug holds no spaces and none of / \\ ? # % < > "')
    return text


def _sane_time(value: datetime) -> datetime:
    if not 1900 <= value.year <= 2200:
        raise ValueError("the year must be between 1900 and 2200")
    return value


def _image_address(text: str) -> str:
    if text and not re.match(r"https?://|/(?![/\\])", text):
        raise ValueError("a cover is an http(s) address or a path that starts with /")
    return text


def _language(text: str) -> str:
    return text and language_tag(text)


Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Content = Annotated[str, AfterValidator(within_post_limit)]
Slug = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_slug)]
Excerpt = Annotated[str, StringConstraints(max_length=2000)]
TagName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
TagNames = Annotated[list[TagName], Field(max_length=100)]
Time = Annotated[datetime, AfterValidator(_sane_time)]
Dimension = Literal["author", "tag", "status", "month", "year"]


class _PostFields(Input):
    slug: Slug | None = None
    content: Content | None = None
    excerpt: Excerpt | None = None
    kind: Kind | None = None
    status: Status | None = None
    author_id: Id | None = None
    coauthor_ids: Annotated[list[Id], Field(max_length=50)] | None = None
    tags: TagNames | None = None
    published_at: Time | None = Field(None, description="In the blog's time zone unless it has an offset")
    cover: Annotated[str, Field(max_length=2000), AfterValidator(_image_address)] | None = None
    cover_alt: Annotated[str, Field(max_length=500)] | None = None
    language: Annotated[str, Field(max_length=80), AfterValidator(_language)] | None = Field(
        None, description="A tag such as de or pt-BR, or empty for the blog's own"
    )
    translation_of: Literal[0] | Id | None = Field(None, description="The original's id, or 0 for none")
    comment_status: Literal["open", "closed"] | None = None


class PostCreate(_PostFields):
    """A draft of your own unless you say otherwise."""

    title: Title


class PostUpdate(_PostFields):
    """Fields that are absent or null stay as they are."""

    read_only = ("id", "url", "mock", "created_at", "updated_at", "words", "views")

    title: Title | None = None
    version: SeenVersion = None


class PostSummary(BaseModel):
    id: int
    kind: Kind
    title: str
    slug: str
    excerpt: str
    status: Status
    author_id: int
    coauthor_ids: list[int]
    tags: list[str]
    published_at: datetime | None
    created_at: datetime
    updated_at: datetime
    url: str
    cover: str
    cover_alt: str
    language: str
    translation_of: int | None
    mock: bool
    version: int


class ListedPost(PostSummary):
    words: int = Field(description="In the body, as a reader gets it")
    views: int | None = Field(None, description="Since counting began, where the order is `most_read`")


class PostOut(PostSummary):
    content: str
    comment_status: Literal["open", "closed"] | None = Field(description="Null: open unless it is a page")


class Group(BaseModel):
    keys: list[str]
    count: int


class Stats(BaseModel):
    total: int = Field(description="A post with two tags or authors is in two groups, but counted once here")
    summary: str = Field(description="The total with every filter applied, in words")
    group_by: list[Dimension]
    groups: list[Group]


class StatsPage(Stats):
    """As many groups as a table can show."""

    row_totals: dict[str, int] = Field({}, description="Over all columns, where only some are here")
    note: str = Field("", description="What is left out, as Markdown")

    def rows(self, only_column: str) -> dict[str, dict[str, int]]:
        """Counts by the first key, and then by the second."""
        rows: dict[str, dict[str, int]] = {}
        for group in self.groups:
            rows.setdefault(group.keys[0], {})[[*group.keys, only_column][1]] = group.count
        return rows


class Revision(BaseModel):
    version: int
    change_id: int
    at: datetime
    actor: str
    by_agent: bool
    fields: list[str]


class Retag(Input):
    posts: Selection
    add: TagNames = Field(default_factory=list)
    remove: TagNames = Field(default_factory=list)


class Replace(Input):
    posts: Selection
    find: Annotated[str, Field(min_length=1, max_length=20_000, description="Exact, in case too")]
    replace: Annotated[str, Field(max_length=100_000)]
    inside_words: bool = False
    in_code: bool = Field(False, description="Also in code blocks and inline code")


class Move(Input):
    posts: Selection
    status: Literal["published", "draft", "private", "trashed", "restored"]
    when: Words | None = Field(None, description='To do it later, such as "Friday 9am"')


class Reassign(Input):
    posts: Selection
    author_id: Id | None = None
    add_coauthor_id: Id | None = None
    remove_coauthor_id: Id | None = None


class TagRename(Input):
    name: TagName
    new_name: TagName
