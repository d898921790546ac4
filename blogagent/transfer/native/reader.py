"""Reading blogagent's own export, which is taken exactly as it is. `exporter.py` writes it."""

from datetime import UTC, date
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from blogagent import clock
from blogagent.errors import Invalid
from blogagent.schemas.base import problems
from blogagent.transfer.native import comments, views
from blogagent.transfer.parsing.dates import parse_date
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import parse_fields
from blogagent.transfer.records import Entry, Kind, Label, Person, Source, Status, TimedMove
from blogagent.transfer.subscribers import private

KEY = "blogagent"
MANIFEST = "blogagent.yaml"


class _Lenient(BaseModel):
    """People edit these files, and a title of 1984 is then a number."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class Bookkeeping(_Lenient):
    number: int = 0
    guid: str = ""
    source_key: str | None = None
    created_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None
    trashed_from: Literal["draft", "published", "private"] | None = None
    mock: bool = False
    comment_status: Literal["open", "closed"] | None = None
    language: str = ""
    translation_of: int | None = None
    """The `number` of its original."""
    timed_move: TimedMove | None = None
    internal_tags: list[str] = []
    shadowed: dict[str, Any] = {}
    """Imported fields whose names the export uses for something else."""


class FrontMatter(_Lenient):
    title: str
    slug: str = ""
    kind: Kind = "post"
    status: Status = "draft"
    draft: bool = False
    published: bool = True
    date: str | None = None
    authors: list[str] = []
    tags: list[str] = []
    excerpt: str = ""
    cover: str = ""
    cover_alt: str = ""
    aliases: list[str] = []
    blogagent: Bookkeeping


class Member(_Lenient):
    name: str
    slug: str
    email: str | None = None
    bio: str = ""
    role: str = "author"
    suspended: bool = False
    mock: bool = False
    source_key: str | None = None
    created_at: AwareDatetime | None = None


class ManifestTag(_Lenient):
    name: str
    slug: str = ""
    internal: bool = False


class Manifest(_Lenient):
    format: Literal[1]
    site: dict[str, str | bool] = {}
    people: list[Member] = []
    tags: list[ManifestTag] = []
    images: dict[str, str] = {}
    """What each image and linked file was called when it was uploaded."""
    redirects: dict[str, str] = {}
    subscribers: int = 0
    """How many addresses are kept beside it, so that their loss is noticed."""
    views_counted: list[tuple[date, date]] = []
    """The first and last day of each stretch in which counting was on."""


def read_manifest(path: Path, files: list[Path], source: Source) -> None:
    try:
        manifest = Manifest.model_validate(parse_fields(decode(path.read_bytes()), "yaml"))
    except ValidationError as error:
        raise Invalid(f"{MANIFEST} cannot be used: {problems(error)}.") from None
    except Invalid as error:
        raise Invalid(f"{MANIFEST} cannot be used: {error}.") from None
    source.format, source.settings = "a blogagent export", manifest.site
    source.tags = [Label(tag.name, tag.slug, tag.internal) for tag in manifest.tags]
    source.redirects, source.views_counted = manifest.redirects, manifest.views_counted
    if (table := path.with_name(views.FILE)) in files:
        views.read_views(table, source)
    private.read(path.parent, manifest.subscribers, source)
    if path.with_name(comments.FILE) in files:
        comments.read_comments(path.parent, source)
    folders = (path.parent / "images", path.parent / "files")
    present = {file.name: file for file in files if file.parent in folders}
    source.images = {present[file]: name for file, name in manifest.images.items() if file in present}
    for file in sorted(manifest.images.keys() - present.keys()):
        source.notes.add("Images and files that the export lacks are missing", file, "file")
    for member in manifest.people:
        person = Person(member.name, member.slug, member.email, member.bio, member.role, member.suspended)
        person.verbatim = member.model_dump(include={"mock", "source_key", "created_at"})
        source.people[member.slug.casefold()] = person


def read_entry(path: Path, written: dict[str, Any], body: str, source: Source) -> Entry:
    try:
        fields = FrontMatter.model_validate(written)
    except ValidationError as error:
        raise Invalid(problems(error)) from None
    kept, date = fields.blogagent, parse_date(fields.date, UTC)
    if fields.date and not date:
        raise Invalid(f"its date {fields.date} is impossible or ambiguous")
    hidden = fields.status == "published" and (fields.draft or not fields.published)
    # Its time may have come since the export was written.
    status = "published" if fields.status == "scheduled" and date else fields.status
    status, trashed_from, move = "draft" if hidden else status, kept.trashed_from or "draft", kept.timed_move
    if move and move.at <= clock.now():
        status, trashed_from, move = move.to, trashed_from if status == "trashed" else status, None
    return Entry(
        identity=f"blogagent:{kept.guid}",
        title=fields.title,
        slug=fields.slug or path.stem,
        kind=fields.kind,
        status=status,
        trashed_from=trashed_from,
        timed_move=move,
        date=date or kept.created_at,
        content=body.removeprefix("\r\n" if body.startswith("\r\n") else "\n"),
        excerpt=fields.excerpt,
        cover=fields.cover,
        cover_alt=fields.cover_alt,
        guid=kept.guid,
        authors=[source.byline(slug) for slug in fields.authors],
        tags=[*map(Label, fields.tags), *(Label(name, internal=True) for name in kept.internal_tags)],
        aliases=fields.aliases,
        file=path,
        comments=source.comments.pop(kept.number, []),
        comment_status=kept.comment_status,
        name=str(kept.number or ""),
        language=kept.language,
        translation_of=str(kept.translation_of or ""),
        extra={name: value for name, value in written.items() if name not in FrontMatter.model_fields}
        | kept.shadowed,
        verbatim=kept.model_dump(include={"number", "source_key", "created_at", "updated_at", "mock"})
        | {"published_at": date},
    )
