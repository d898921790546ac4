"""What the fields of a post say, under the names that generators and their themes give them."""

import re
from datetime import UTC, datetime, tzinfo

from blogagent.links import is_image_file
from blogagent.transfer.parsing.dates import BAD_DATE, date_in_path, parse_date
from blogagent.transfer.records import Entry, Label, Source, without_secrets
from blogagent.transfer.static_sites.document import Document, as_list, lowered, matches_glob, nested
from blogagent.transfer.static_sites.generator import Generator

ALIASES = ("aliases", "alias", "redirect_from")
_DATES = ("publishdate", "pubdate", "published_at", "date", "pubdatetime", "published", "created")
_EXCERPTS = ("excerpt", "summary", "description")
_COVERS = ("cover", "image", "featured_image", "feature_image", "featuredimage", "cover_image", "heroimage")
_COVERS_OF_THEMES = ["featureimage", "thumbnail", "banner", "banner_img", "index_img", "top_img", "header"]
_COVERS_OF_THEMES += ["header-img", "header_image", "cover-img", "images"]
_COVER_NAME = re.compile(r"(feature|cover|hero|thumbnail)(d?[-_]?image)?d?(\.\w+)?|header", re.I)
_UNDERSTOOD = {"title", "slug", "permalink", "url", "path", "author", "authors", "draft", "status", "kind"}


def date_of(document: Document, site_zone: tzinfo, zone: tzinfo) -> datetime | None:
    for value in map(document.text, _DATES):
        # A bare day is no instant: it must stay that day on this blog.
        if date := parse_date(value, site_zone if ":" in value else zone):
            return date
    paths = (str(document.name), document.text("path", "permalink", "url"))
    return next(filter(None, (date_in_path(path, zone) for path in paths)), None)


def describe(entry: Entry, document: Document, generator: Generator, source: Source) -> None:
    """Gives the entry its excerpt, cover, tags and authors, and keeps the fields that mean nothing here."""
    fields, note = document.fields, source.notes.about(entry)
    used = {*_UNDERSTOOD, *_DATES, *ALIASES, *generator.term_fields}
    if fields.get("date") and not parse_date(fields["date"], UTC):
        note(BAD_DATE, str(fields["date"]))
    if name := next((n for n in _EXCERPTS if fields.get(n) and isinstance(fields[n], str)), None):
        entry.excerpt = generator.fill(document, fields[name], note).strip()
        used.add(name)
    name, cover, entry.cover_alt = _cover(document, generator)
    entry.cover = generator.fill(document, cover, note).strip()
    used.add(name)
    terms = (term for name in generator.term_fields for term in generator.terms(document, name))
    entry.tags = [Label(term, internal=term.startswith("#")) for term in terms]
    entry.authors = [key for author in generator.authors(document) if (key := _byline(author, source))]
    unknown = {name: value for name, value in (document.written or {}).items() if name.lower() not in used}
    entry.extra = without_secrets(unknown, note)


def _cover(document: Document, generator: Generator) -> tuple[str, str, str]:
    """The field that names it, its address and its description."""
    resources = {str(nested(item, "name")): item for item in as_list(document.fields.get("resources"))}
    beside = generator.beside.get(document.path.parent, []) if document.is_index else []

    def file_of(resource: object) -> str:
        src = str(nested(resource, "src") or "")
        return next((file.name for file in beside if matches_glob(src.lower(), file.name.lower())), src)

    for name in (*_COVERS, *_COVERS_OF_THEMES):
        value = next(iter(as_list(document.fields.get(name))), None)
        cover = lowered(value) or {"image": value}
        keys = ("image", "path", "src", "feature", "url", "overlay_image", "teaser", "filename")
        url = next((cover[key] for key in keys if isinstance(cover.get(key), str) and cover[key]), "")
        url = file_of(resources[url]) if url in resources else url
        if url and (name in _COVERS or is_image_file(url)):
            return name if name in _COVERS else "", url, str(cover.get("alt") or "")
    for name, resource in resources.items():
        if _COVER_NAME.fullmatch(name):
            return "", file_of(resource), str(nested(resource, "title") or "")
    # Hugo takes a picture in a post's own folder for its cover by the name alone.
    named = [file for file in beside if is_image_file(file.name) and _COVER_NAME.fullmatch(file.stem)]
    return "", next((file.name for file in named if file.name not in document.body), ""), ""


def _byline(author: object, source: Source) -> str | None:
    details = lowered(author)
    fallback = details.get("login", "") if isinstance(author, dict) else author
    name = " ".join(str(details.get("display_name") or details.get("name") or fallback).split())
    if not name:
        return None
    person = source.people[key := source.byline(name)]
    person.email = person.email or str(details.get("email") or "") or None
    person.bio = person.bio or str(details.get("bio") or "")
    return key
