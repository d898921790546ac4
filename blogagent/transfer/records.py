"""What every reader makes of its format, so that one importer serves them all."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

from pydantic import AwareDatetime, BaseModel, Field

from blogagent.models import CommentStatus, SubscriberSource, SubscriberStatus
from blogagent.text import counted, fold

Kind = Literal["post", "page"]
Status = Literal["draft", "scheduled", "published", "private", "trashed"]
Progress = Callable[[str, int, int], None]
"""Called with the stage, how much of it is done, and its total."""

UNREADABLE = "Files that cannot be read are left out"
UNKNOWN_ADDRESS = "Old addresses that follow a rule which is not understood do not redirect"

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_SECRET = re.compile(r"passw(or)?d|passphrase|secret|token|(api|private|access|license)[-_ ]?key", re.I)


@dataclass
class Person:
    name: str
    slug: str = ""
    email: str | None = None
    bio: str = ""
    role: str | None = None
    suspended: bool = False
    identity: str = ""
    """What the source knows them by, if that lasts from one export to the next."""
    named: bool = True
    """False where the name had to be made up from the address."""
    verbatim: dict[str, Any] | None = None


@dataclass
class Reader:
    """A subscriber, with the fields of that table."""

    email: str
    name: str
    status: SubscriberStatus
    created_at: AwareDatetime | None = None
    source: SubscriberSource = "import"


@dataclass
class KeptMailbox:
    """A row of `mailboxes`, which only blogagent's own export carries."""

    mark: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    key: Annotated[str, Field(pattern="^[0-9A-Za-z_-]{20,64}$")]  # it goes into a header
    left_at: AwareDatetime | None = None
    erased: bool = False
    email: str | None = None
    """The address that its subscriber has now."""


@dataclass(frozen=True)
class Label:
    name: str
    slug: str = ""
    internal: bool = False


class Remark(BaseModel):
    """A comment."""

    key: str
    """What the source knows it by, among the comments of its post."""
    parent: str = ""
    name: str
    email: str = ""
    author: str = ""
    """A key of `Source.people`, if the staff wrote it."""
    status: CommentStatus
    date: AwareDatetime | None = None
    content: str


class TimedMove(BaseModel, frozen=True):
    to: Literal["draft", "private", "trashed"]
    at: AwareDatetime


@dataclass
class Entry:
    identity: str
    """What the source knows it by. Real files repeat even this."""
    title: str
    slug: str = ""
    kind: Kind = "post"
    status: Status = "draft"
    trashed_from: Status = "draft"
    date: datetime | None = None
    """In the source's own offset, where that is known."""
    content: str = ""
    excerpt: str = ""
    cover: str = ""
    cover_alt: str = ""
    guid: str = ""
    authors: list[str] = field(default_factory=list)
    """Keys of `Source.people`, the main author first."""
    tags: list[Label] = field(default_factory=list)
    address: str = ""
    aliases: list[str] = field(default_factory=list)
    file: Path | None = None
    name: str = ""
    """What links between a site's files call it. Its translations have the same name."""
    language: str = ""
    comments: list[Remark] = field(default_factory=list)
    comment_status: Literal["open", "closed"] | None = None
    translation_of: str = ""
    """The name of its original."""
    timed_move: TimedMove | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    verbatim: dict[str, Any] | None = None
    """Columns that only blogagent's own export carries. Such an entry is taken exactly as it is."""

    @property
    def label(self) -> str:
        return self.title or self.slug or f"Untitled, {self.address or self.identity}"


class Note(Protocol):
    """Adds a line about one post to the report. With a `unit`, such as "image", those are counted too."""

    def __call__(self, topic: str, detail: str = "", unit: str = "", amount: int = 1, /) -> None: ...


class Notes:
    """All that was left out or will look different, by topic."""

    def __init__(self) -> None:
        self.topics: dict[str, list[str]] = defaultdict(list)
        self.amounts: dict[str, Counter[str]] = defaultdict(Counter)
        self.entries: dict[str, dict[int, Entry]] = defaultdict(dict)
        self.advice: dict[str, str] = {}

    def add(self, topic: str, item: str, unit: str, amount: int = 1) -> None:
        self.topics[topic].append(item)
        if unit:
            self.amounts[topic][unit] += amount

    def count(self, topic: str, unit: str, amount: int) -> None:
        """For things that are not to be named."""
        self.topics.setdefault(topic, [])
        self.amounts[topic][unit] += amount

    def about(self, entry: Entry) -> Note:
        seen: set[tuple[str, str]] = set()

        def note(topic: str, detail: str = "", unit: str = "", amount: int = 1) -> None:
            if (topic, detail) not in seen:
                seen.add((topic, detail))
                self.entries[topic][id(entry)] = entry
                self.add(topic, f"{entry.label}: {detail}" if detail else entry.label, unit, amount)

        return note


@dataclass(frozen=True)
class Byline:
    key: str
    """Of `Source.people`."""


@dataclass(frozen=True)
class Feed:
    of: Label | Byline


Lists = dict[str, str | Label | Byline | Feed]
"""From the old address of a list or feed to a tag, an author, the feed of one, or a path here."""


@dataclass
class Source:
    format: str
    entries: list[Entry] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)
    tags: list[Label] = field(default_factory=list)
    """Tags to keep even if no post has them."""
    hosts: set[str] = field(default_factory=set)
    """Where the blog used to live: links to these are links between its posts."""
    folder: Path | None = None
    """Where images may be looked for. Nothing outside it is read."""
    served: list[Path] = field(default_factory=list)
    """The folders whose files the old site gave out under their own paths, if that is known."""
    withheld: set[Path] = field(default_factory=set)
    """Files that the old site was told not to give out."""
    prefix: str = ""
    """The folder that the blog lived under, such as /blog."""
    language: str = ""
    lists: Lists = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)
    """Those that the old site had itself."""
    images: dict[Path, str] = field(default_factory=dict)
    """Images to keep even if no post shows them, with their names."""
    settings: dict[str, Any] = field(default_factory=dict)
    views: dict[int, list[tuple[date, str, int]]] = field(default_factory=dict)
    """By the number of a post in our own export: a day, a referrer and a count."""
    views_counted: list[tuple[date, date]] = field(default_factory=list)
    subscribers: dict[str, Reader] = field(default_factory=dict)
    mailboxes: list[KeptMailbox] = field(default_factory=list)
    comments: dict[int, list[Remark]] = field(default_factory=dict)
    """By the number of a post in our own export, until that post is read."""
    people_only: bool = False
    notes: Notes = field(default_factory=Notes)

    def byline(self, name: str) -> str:
        """The key of the person so named, who is added if the source did not list them."""
        key = name.casefold()
        self.people.setdefault(key, Person(name))
        return key


def storable(text: str) -> str:
    return _HALF_A_PAIR.sub("\ufffd", text.replace("\x00", ""))


def note_comments(note: Note, amounts: Counter[str]) -> None:
    for topic, amount in amounts.items():
        note(topic, counted(amount, "comment"), "comment", amount)


def read_status(written: str, known: dict[str, Status], note: Note) -> Status:
    word = fold(written).strip(" .")
    if word not in known and word != "draft":
        note("Posts with a status that this blog does not have become drafts", written or "none")
    return known.get(word, "draft")


def without_secrets(fields: dict[str, Any], note: Note) -> dict[str, Any]:
    def within(value: Any) -> Any:
        if isinstance(value, list):
            return [within(item) for item in value]
        return without_secrets(value, note) if isinstance(value, dict) else value

    kept = {}
    for name, value in fields.items():
        if _SECRET.search(name):
            note("Passwords and keys are left out", name, "field")
        else:
            kept[name] = within(value)
    return kept
