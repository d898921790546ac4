"""Fitting what was read to what this blog can store and promise. Every adjustment is noted."""

import json
import re
from datetime import datetime, tzinfo

from blogagent import clock, limits
from blogagent.models import ROLES
from blogagent.text import fold, slugify
from blogagent.transfer.parsing.sheets import valid_email
from blogagent.transfer.records import Entry, Label, Note, Person, Source, storable

_NOT_IN_SLUG = re.compile(r"[\s/\\?#%<>\"\x00-\x1f\x7f]+")
_OTHER_ROLES = {"administrator": "admin", "super editor": "editor", "writer": "author"}


def fit(source: Source, zone: tzinfo) -> None:
    kept = []
    dates = (entry.date for entry in source.entries if entry.date and entry.kind == "post")
    oldest = min((date for date in dates if date.year >= 1900 and date < clock.now()), default=None)
    for entry in source.entries:
        note = source.notes.about(entry)
        _fit_text(entry, note)
        if len(entry.content.encode()) > limits.POST_BYTES:
            note(f"Posts larger than {limits.POST_BYTES // limits.MB} MB are left out", "")
            continue
        _fit_date(entry, zone, oldest, note)
        kept.append(entry)
    source.entries = kept
    for person in source.people.values():
        _fit_person(person, source)


def fit_slug(slug: str) -> str:
    """The same slug, unless it cannot stand in an address."""
    slug = storable(slug)[:200]
    slug = _NOT_IN_SLUG.sub("-", slug).strip("-") if _NOT_IN_SLUG.search(slug) else slug
    return slug if slug.strip(".") else ""


def _shortened(text: str, length: int, what: str, note: Note) -> str:
    if len(text) > length:
        note("Text longer than its field is cut", f"{what}, to {length:,} characters")
    return storable(text)[:length]


def _fit_text(entry: Entry, note: Note) -> None:
    entry.title = _shortened(storable(entry.title).strip(), 300, "title", note)
    entry.excerpt = _shortened(entry.excerpt, 2000, "excerpt", note)
    entry.cover_alt = _shortened(entry.cover_alt, 500, "cover description", note)
    entry.content, entry.cover, entry.guid = map(storable, (entry.content, entry.cover, entry.guid))
    entry.address, *entry.aliases = map(storable, [entry.address, *entry.aliases])
    entry.extra = json.loads(storable(json.dumps(entry.extra, ensure_ascii=False)))
    entry.tags = [
        Label(_shortened(tag.name.strip(), 100, "tag", note), fit_slug(tag.slug), tag.internal)
        for tag in entry.tags
        if tag.name.strip()
    ]
    if not entry.title:
        note("Posts without a title are called “Untitled”", "")
        entry.title = "Untitled"
    written, entry.slug = entry.slug, fit_slug(entry.slug) or slugify(entry.title) or entry.kind
    if written and written != entry.slug:
        note("Names that cannot stand in an address are changed there", entry.slug)


def _fit_date(entry: Entry, zone: tzinfo, oldest: datetime | None, note: Note) -> None:
    if entry.date and not 1900 <= entry.date.year <= 2200:
        note("Dates before 1900 or after 2200 are not used", f"{entry.date:%Y-%m-%d}")
        entry.status = "draft" if entry.date > clock.now() and entry.status == "published" else entry.status
        entry.date = None
    is_future = entry.date is not None and entry.date > clock.now()
    if entry.status == "scheduled" and not is_future:
        note(
            "Scheduled posts whose date has passed become drafts",
            f"{entry.date:%Y-%m-%d}" if entry.date else "",
        )
        entry.status = "draft"
    elif entry.status == "published" and is_future:
        entry.status = "scheduled"
    if entry.trashed_from == "scheduled":
        entry.trashed_from = "draft"
    if entry.status in ("published", "private") and entry.kind == "post" and not entry.verbatim:
        if entry.date is None and oldest:
            note(
                "Posts without a date take that of the oldest post, so as not to show as new",
                f"{oldest:%Y-%m-%d}",
            )
            entry.date = oldest
        elif entry.date is None:
            note("Posts without a date are dated at the import", "")
        elif (shown := entry.date.astimezone(zone).date()) != entry.date.date():
            note(
                f"Posts that fall on another day in this blog's time zone, {zone}, show that day",
                f"{shown}",
            )


def _fit_person(person: Person, source: Source) -> None:
    def note(topic: str, detail: str = "", *_: object) -> None:
        source.notes.add(topic, f"{person.name}: {detail}", "person")

    written, person.email = person.email, valid_email(person.email or "")
    person.named = bool(person.name.strip())
    name = person.name.strip() or (person.email or "").partition("@")[0] or "Unnamed"
    if not person.verbatim and (address := valid_email(name)):  # names are public, and addresses are not
        person.email, name = person.email or address, name.partition("@")[0]
    person.name = _shortened(name, 200, "name", note)
    person.bio, person.slug = _shortened(person.bio, 5000, "bio", note), fit_slug(person.slug)
    person.identity = storable(person.identity)
    if written and not person.email:
        note("E-mail addresses that are not valid are left out", written)
    if person.role:
        word = fold(person.role).strip(" .")
        role = _OTHER_ROLES.get(word, word)
        if role not in ROLES:
            note("People whose role this blog does not have become contributors", person.role)
        person.role = role if role in ROLES else "contributor"
