"""Ghost exports, from Ghost 1 to 6."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from blogagent.errors import Invalid
from blogagent.transfer.ghost.body import body_html
from blogagent.transfer.ghost.routing import Routes, add_redirects, read_files
from blogagent.transfer.parsing.dates import BAD_DATE, named_zone, parse_date
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.html import SCRIPTS, to_markdown
from blogagent.transfer.records import Entry, Label, Person, Progress, Source, Status, read_status
from blogagent.transfer.restrictions import Restriction, hold

Row = dict[str, Any]

_STATUSES: dict[str, Status] = {"published": "published", "scheduled": "scheduled", "sent": "published"}
_KEPT = re.compile(r"(meta|og|twitter)_\w+|canonical_url|feature_image_caption|custom_template")
_LEFT_OUT = ("members", "subscribers", "comments", "newsletters", "products", "offers", "snippets")
_SECRETS = ("integrations", "api_keys", "webhooks", "invites")


def read_ghost(path: Path, zone: tzinfo, progress: Progress, routing: Sequence[Path] = ()) -> Source:
    try:
        document = json.loads(decode(path.read_bytes()), strict=False)
    except json.JSONDecodeError as error:
        raise Invalid(
            f"{path.name} is cut short or is not valid JSON (line {error.lineno}: {error.msg}). "
            "Export or download it again."
        ) from None
    except RecursionError:
        raise Invalid(f"{path.name} is nested too deeply to be a Ghost export.") from None
    match document:
        case {"db": [{"data": {"posts": list()} as tables}, *_]} | {"data": {"posts": list()} as tables}:
            pass
        case {"db": {"data": {"posts": list()} as tables}} | ({"posts": list()} as tables):
            pass
        case _:
            raise Invalid(f"{path.name} is JSON, but not a Ghost export: it has no list of posts.")
    try:
        _Tables.model_validate(tables)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise Invalid(
            f"{path.name} is not laid out as Ghost exports are ({place}: {fault['msg']})."
        ) from None
    return _Reader(tables, zone, routing).read(progress)


class _Fields(BaseModel):
    """The types that the reader relies on, in whichever table they stand."""

    name: str | None = None
    slug: str | None = None
    email: str | None = None
    bio: str | None = None
    status: str | None = None
    html: str | None = None
    custom_excerpt: str | None = None
    feature_image: str | None = None
    feature_image_alt: str | None = None
    image: str | None = None
    key: str | None = None
    sort_order: int | None = None
    authors: list["_Fields"] | None = None
    roles: list["_Fields | str"] | None = None
    tags: list["_Fields | str"] | None = None


class _Tables(BaseModel):
    posts: list[_Fields]
    posts_authors: list[_Fields] | None = None
    posts_meta: list[_Fields] | None = None
    posts_tags: list[_Fields] | None = None
    roles: list[_Fields] | None = None
    roles_users: list[_Fields] | None = None
    settings: list[_Fields] | None = None
    tags: list[_Fields] | None = None
    users: list[_Fields] | None = None


class _Reader:
    def __init__(self, tables: dict[str, list[Row]], zone: tzinfo, routing: Sequence[Path]) -> None:
        self.tables = defaultdict(
            list, {name: rows for name, rows in tables.items() if isinstance(rows, list)}
        )
        self.source = Source("Ghost")
        self.settings = {row.get("key"): row.get("value") for row in self.tables["settings"]}
        named = self.settings.get("timezone") or self.settings.get("active_timezone")
        self.zone = named_zone(named, zone)
        stated = (self.settings.get(name) for name in ("locale", "lang", "default_locale"))
        self.source.language = str(next(filter(None, stated), ""))
        self.routing, routes = routing, next(read_files(routing, "routes", self.source), None)
        self.routes = Routes(routes, str(self.settings.get("permalinks") or "/:slug/"), self.source)
        self.tags = {str(row.get("id")): _label(row) for row in self.tables["tags"]}
        self.post_tags = self._links("posts_tags", "post_id", "tag_id")
        self.post_authors = self._links("posts_authors", "post_id", "author_id")
        self.meta = {str(row.get("post_id")): row for row in self.tables["posts_meta"]}

    def _links(self, table: str, owner: str, target: str) -> dict[str, list[str]]:
        links = defaultdict(list)
        for row in sorted(self.tables[table], key=lambda row: int(row.get("sort_order") or 0)):
            links[str(row.get(owner))].append(str(row.get(target)))
        return links

    def read(self, progress: Progress) -> Source:
        role_names = {str(row.get("id")): row.get("name") for row in self.tables["roles"]}
        roles = self._links("roles_users", "user_id", "role_id")
        for row in self.tables["users"]:
            held = [role_names.get(role) for role in roles[str(row.get("id"))]] or row.get("roles") or [None]
            self._person(row).role = held[0].get("name") if isinstance(held[0], dict) else held[0]
        for done, row in enumerate(self.tables["posts"], 1):
            self.source.entries.append(self._entry(self.meta.get(str(row.get("id")), {}) | row))
            progress("Converting", done, len(self.tables["posts"]))
        for redirects in read_files(self.routing, "redirects", self.source):
            add_redirects(redirects, self.source)
        self._note_the_rest()
        return self.source

    def _person(self, row: Row) -> Person:
        email = row.get("email") or None
        person = Person(row.get("name") or row.get("slug") or "", row.get("slug") or "", email)
        person.bio, person.suspended = row.get("bio") or "", row.get("status") == "inactive"
        person.identity = f"ghost:{row.get('id')}:{email or person.slug}"
        if row.get("profile_image") or row.get("website"):
            self.source.notes.add("Profile pictures and links are left out", person.name, "person")
        return self.source.people.setdefault(_key(row), person)

    def _entry(self, row: Row) -> Entry:
        number, slug = str(row.get("id")), row.get("slug") or ""
        entry = Entry(f"ghost:{row.get('uuid') or row.get('id') or slug}", str(row.get("title") or ""), slug)
        note = self.source.notes.about(entry)
        entry.kind = "page" if row.get("type") == "page" or _true(row.get("page")) else "post"
        entry.status = read_status(row.get("status") or "", _STATUSES, note)
        date = parse_date(row.get("published_at"), UTC) or parse_date(row.get("created_at"), UTC)
        if row.get("published_at") and not parse_date(row["published_at"], UTC):
            note(BAD_DATE, str(row["published_at"]))
        entry.date = date.astimezone(self.zone) if date else None
        entry.content = to_markdown(body_html(row, note).replace("__GHOST_URL__", ""), note)
        entry.excerpt = row.get("custom_excerpt") or ""
        entry.cover = (row.get("feature_image") or row.get("image") or "").replace("__GHOST_URL__", "")
        entry.cover_alt = row.get("feature_image_alt") or ""
        entry.guid = str(row.get("id") or "") if row.get("uuid") else ""  # what Ghost's feed gives
        entry.extra = {name: value for name, value in row.items() if value and _KEPT.fullmatch(name)}
        entry.tags = [self.tags[tag] for tag in self.post_tags[number] if tag in self.tags]
        entry.tags += [
            _label(tag if isinstance(tag, dict) else {"name": tag}) for tag in row.get("tags") or []
        ]
        entry.authors = self._authors(row)
        if slug:
            self.routes.place(entry, number)
        hold(entry, self._restriction(row), self.source.notes)
        if row.get("codeinjection_head") or row.get("codeinjection_foot"):
            note(SCRIPTS, "code injection")
        if _true(row.get("featured")):
            note("Pinned and featured posts take their place by date", "")
        return entry

    def _authors(self, row: Row) -> list[str]:
        keys = list(self.post_authors[str(row.get("id"))])
        for author in row.get("authors") or []:
            self._person(author)
            keys.append(_key(author))
        if not keys and row.get("author_id"):
            keys = [str(row["author_id"])]
        for key in keys:
            if key not in self.source.people:
                self.source.people[key] = Person(f"Ghost author {key}", identity=f"ghost:{key}")
                self.source.notes.add(
                    "Authors whom the export does not name get a byline to rename", key, "person"
                )
        return keys

    def _restriction(self, row: Row) -> Restriction | None:
        if _true(row.get("email_only")) or row.get("status") == "sent":
            return Restriction("it was sent by e-mail only")
        if (visibility := row.get("visibility") or "public") != "public":
            return Restriction(f"its access was “{visibility}”")
        # A tag of its own kind, so that these can be released without the posts for members.
        is_private = _true(self.settings.get("is_private"))
        return Restriction("the whole site had a password", certain=False) if is_private else None

    def _note_the_rest(self) -> None:
        add = self.source.notes.add
        for table in (*_LEFT_OUT, *_SECRETS):
            if self.tables[table]:
                add(
                    "Ghost's other records are left out",
                    f"{table} ({len(self.tables[table])})",
                    "record",
                    len(self.tables[table]),
                )
        for name in ("navigation", "secondary_navigation"):
            if self.settings.get(name) not in (None, "", "[]"):
                add("Menus are left out", name, "menu")
        if self.settings:
            add(
                "Site settings are left out",
                "title, design, passwords and keys",
                "setting",
                len(self.settings),
            )


def _key(user: Row) -> str:
    return str(user.get("id") or user.get("email") or user.get("slug") or user.get("name"))


def _label(row: Row) -> Label:
    name = str(row.get("name") or row.get("slug") or "")
    return Label(name, row.get("slug") or "", row.get("visibility") == "internal" or name.startswith("#"))


def _true(value: object) -> bool:
    return value in (True, "true", "1")
