"""A folder of Markdown with front matter: Jekyll, Hugo, Zola, or none of them."""

import posixpath
import re
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any

from blogagent import clock, limits
from blogagent.errors import Invalid
from blogagent.links import host_of
from blogagent.transfer.native import reader as native
from blogagent.transfer.parsing.dates import BAD_DATE, date_in_path, parse_date
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import split_front_matter
from blogagent.transfer.parsing.html import to_markdown
from blogagent.transfer.records import (
    RESTRICTED,
    UNREADABLE,
    Entry,
    Kind,
    Label,
    Note,
    Progress,
    Source,
    Status,
    without_secrets,
)
from blogagent.transfer.static_sites.site import DATE_PREFIX, MARKDOWN, find_site, lowered, split_terms, words
from blogagent.transfer.static_sites.templating import expand_tags

_POST_FOLDERS = {"_posts", "_drafts", "post", "posts", "blog", "articles", "news", "drafts"}
_MACHINERY = {"archetypes", "layouts", "templates", "themes", "vendor", "_includes", "_layouts"}
_PAPERWORK = re.compile(r"(readme|license|licence|changelog|contributing|code.of.conduct|404)(\.|$)", re.I)
_DATES = ("publishdate", "pubdate", "published_at", "date", "pubdatetime", "published", "created")
_EXCERPTS = ("excerpt", "summary", "description")
_COVERS = ("cover", "image", "featured_image", "feature_image", "featuredimage", "cover_image", "heroimage")
_TERMS = ("tags", "tag", "categories", "category")
_ALIASES = ("aliases", "alias", "redirect_from")
_UNDERSTOOD = {"title", "slug", "permalink", "url", "path", "author", "authors", "draft", "status", "kind"}
_UNDERSTOOD |= {*_DATES, *_TERMS, *_ALIASES}


@dataclass
class _File:
    path: Path
    folders: list[str]
    """From the content folder down, less the folder of its own that an index.md has."""
    stem: str
    name: str
    written: dict[str, Any] | None
    fields: dict[str, Any]
    body: str


def read_markdown(folder: Path, files: list[Path], zone: tzinfo, progress: Progress) -> Source:
    return _Reader(folder, files, zone).read(progress)


def _yes(value: object) -> bool:
    return str(value).strip().lower() in ("true", "yes", "y", "on", "1")


def _no(value: object) -> bool:
    return str(value).strip().lower() in ("false", "no", "n", "off", "0", "never")


class _Reader:
    def __init__(self, folder: Path, files: list[Path], zone: tzinfo) -> None:
        self.source = Source("Markdown")
        self.site = find_site(folder, files, self.source.notes)
        self.zone, self.site_zone = zone, self.site.zone(zone)
        self.source.hosts = {host_of(self.site.url)} - {""}
        self.files: list[_File] = []
        for path in files:
            if path.name == native.MANIFEST:
                native.read_manifest(path, files, self.source)
        for path in files:
            if path.suffix.lower() in MARKDOWN or path.suffix == ".html":
                self._load(path, path.relative_to(folder).as_posix())
            elif path.suffix in (".textile", ".adoc", ".asciidoc", ".rst", ".org", ".ipynb", ".Rmd"):
                self.source.notes.add(UNREADABLE, f"{path.relative_to(folder)}: it is not Markdown")
        self.source.entries.sort(key=lambda entry: (entry.verbatim or {})["number"])
        self.indexes = {f.path.parent: f for f in self.files if re.match(r"_?index\.", f.path.name)}
        dated = [file for file in self.files if self._date(file)]
        self.holding_posts = {f.path.parent for f in dated if not re.match(r"_?index\.", f.path.name)}
        # Hexo has a _posts folder too, and no dates in its names.
        names = [bool(DATE_PREFIX.match(file.stem)) for file in self.files if "_posts" in file.folders]
        self.dated_names = sum(names) > len(names) / 2
        in_sections = sum(bool(file.folders) for file in dated)
        generated = bool(self.site.config) or self.site.content in self.indexes
        self.top_holds_pages = any(_POST_FOLDERS.intersection(file.folders) for file in dated) or (
            generated and in_sections > len(dated) - in_sections
        )

    def _load(self, path: Path, shown: str) -> None:
        inside = path.is_relative_to(self.site.content)
        parts = list(path.relative_to(self.site.content).parts) if inside else []
        if not inside or parts[0] in _MACHINERY:
            if path.suffix != ".html":
                self.source.notes.add("Files that are not posts are left out", f"{shown}: not content")
            return
        try:
            if path.stat().st_size > 2 * limits.POST_BYTES:
                raise Invalid("it is larger than a post may be")
            text = decode(path.read_bytes())
            written, body = split_front_matter(text if "\n" in text else text.replace("\r", "\n"))
            if written and native.KEY in written:
                self.source.entries.append(native.read_entry(path, written, body, self.source))
                return
        except Invalid as error:
            self.source.notes.add(UNREADABLE, f"{shown}: {error}")
            return
        if path.suffix == ".html" and written is None:
            return
        if (
            self.site.content.name in _POST_FOLDERS
            and not self.site.config
            and (len(parts) == 1 or not self.site.jekyll)
        ):
            parts.insert(0, self.site.content.name)
        name, stem = "/".join(parts), path.stem
        if re.fullmatch(r"index(\.[\w-]+)?", stem) and len(parts) > 1:
            stem = parts.pop(-2)
        own = lowered(written)
        fields = self.site.defaults(name) | lowered(own.get("extra")) | lowered(own.get("params")) | own
        fields = lowered(own.get("taxonomies")) | fields
        self.files.append(_File(path, parts[:-1], stem, name, written, fields, re.sub(r"\r\n?", "\n", body)))

    def read(self, progress: Progress) -> Source:
        stubs = []
        for done, file in enumerate(self.files, 1):
            if reason := self._not_a_post(file):
                self.source.notes.add("Files that are not posts are left out", f"{file.name}: {reason}")
                stubs += [file] if reason == "a redirect" else []
            else:
                self.source.entries.append(self._entry(file))
            progress("Converting", done, len(self.files))
        by_address = {entry.address.strip("/"): entry for entry in self.source.entries}
        for stub in stubs:
            if target := by_address.get(self._redirect(stub).removeprefix(self.site.url).strip("/")):
                blank = Entry("", "", stub.stem, "page")
                target.aliases += self.site.addresses(blank, stub.fields, stub.folders, stub.stem)
        return self.source

    def _redirect(self, file: _File) -> str:
        given = (words(file.fields.get(name)) for name in ("redirect_to", "redirect", "redirecturl"))
        return next((str(urls[0]) for urls in given if urls), "")

    def _not_a_post(self, file: _File) -> str | None:
        folder, name, fields = file.path.parent, file.path.name, file.fields
        is_index = name.startswith("index.")
        bundle = self.indexes.get(folder)
        in_bundle = bundle and bundle.path.name[0] != "_" and not is_index and folder != self.site.content
        if name.startswith("_index.") or (is_index and folder == self.site.content and len(self.files) > 1):
            return "an index"
        if is_index and not self._date(file) and folder in self.holding_posts:
            return "an index"
        if self._redirect(file) or str(fields.get("layout") or fields.get("type")).startswith("redirect"):
            return "a redirect"
        if _yes(fields.get("headless")) or (bundle and _yes(bundle.fields.get("headless"))):
            return "a part of another page"
        if self.site.jekyll and not {"_posts", "_drafts"}.intersection(file.folders):
            if file.written is None:
                return "no front matter"
            if any(part[0] == "_" and part != "_pages" for part in file.name.split("/")):
                return "neither a post nor a page"
            if file.path.suffix == ".html" and "{%" in file.body:
                return "a template"
        elif in_bundle and not self._date(file):
            return "a part of another page"
        if _PAPERWORK.match(name) and (file.written is None or name.startswith("404")):
            return "not content"
        if not file.body.strip() and not (fields.get("title") and self._date(file)):
            return "no text of its own"
        return None

    def _date(self, file: _File) -> datetime | None:
        for name in _DATES:
            value = str(file.fields.get(name) or "")
            # A bare day is no instant: it must stay that day on this blog.
            if date := parse_date(value, self.site_zone if ":" in value else self.zone):
                return date
        return self._date_in_names(file)

    def _date_in_names(self, file: _File) -> datetime | None:
        paths = (file.name, *(file.fields.get(name) for name in ("path", "permalink", "url")))
        return next(filter(None, (date_in_path(str(path), self.zone) for path in paths)), None)

    def _kind(self, file: _File, dated: bool) -> Kind:
        declared = [str(file.fields.get(name)) for name in ("kind", "type", "layout", "template")]
        if {"_posts", "_drafts"}.intersection(file.folders):
            return "post"
        if "page" in declared[:3] or {"page", "pages", "_pages"}.intersection(file.folders[:1]):
            return "page"
        if self.site.jekyll:
            return "page"
        if "post" in declared or _POST_FOLDERS.intersection(file.folders) or self._date_in_names(file):
            return "post"
        if not dated:
            return "page" if file.written and (self.holding_posts or self.indexes) else "post"
        return "page" if self.top_holds_pages and not file.folders else "post"

    def _status(self, file: _File, note: Note) -> Status:
        fields = file.fields
        for folder in file.path.parents:
            if (section := self.indexes.get(folder)) and section.path.name[0] == "_":
                for cascade in words(section.fields.get("cascade")):
                    fields = lowered(cascade) | fields
                if _yes(section.fields.get("draft")):
                    return "draft"
        status = str(fields.get("status") or "published").lower()
        build = lowered(fields.get("build") or fields.get("_build"))
        expiry = parse_date(fields.get("expirydate") or fields.get("unpublishdate"), self.site_zone)
        if status in ("trash", "trashed"):
            return "trashed"
        if (
            (fields.get("draft") and not _no(fields["draft"]))
            or any(
                _no(value)
                for value in (*map(fields.get, ("published", "publish", "render")), build.get("render"))
            )
            or {"_drafts", "drafts"}.intersection(file.folders)
            or status in ("draft", "pending", "auto-draft", "unpublished", "review", "wip")
            or (expiry and expiry < clock.now())
        ):
            return "draft"
        if "_posts" in file.folders and self.dated_names and not self._date_in_names(file):
            note("Files in _posts with no date in their name, which Jekyll hid, become drafts", "")
            return "draft"
        if file.written is None and "_posts" not in file.folders:
            note("Files without front matter become drafts", "")
            return "draft"
        if (
            status in ("private", "hidden")
            or fields.get("password")
            or any(_yes(fields.get(name)) for name in ("private", "hidden", "unlisted"))
            or str(fields.get("visibility") or "public").lower() != "public"
        ):
            note(RESTRICTED, "")
            return "private"
        if expiry:
            note("Posts will not expire here", f"{expiry:%Y-%m-%d}")
        return "scheduled" if status in ("future", "scheduled") else "published"

    def _entry(self, file: _File) -> Entry:
        fields, body = file.fields, file.body.strip("\n")
        title = str(fields["title"]) if fields.get("title") is not None else ""
        if not title and (heading := re.match(r"# +(.+)\n*", body)):
            title, body = heading[1].strip("# "), body[heading.end() :]
        bare = DATE_PREFIX.sub("", file.stem)
        entry = Entry(f"markdown:{file.name}", title or bare.replace("-", " ").capitalize(), file=file.path)
        note = self.source.notes.about(entry)
        address = next(
            (fields[n] for n in ("path", "url", "permalink") if isinstance(fields.get(n), str)), ""
        )
        last = re.sub(r"(/index)?\.html?$", "", address).strip("/").rpartition("/")[2]
        entry.slug = str(fields.get("slug") or (last if last and ":" not in address else bare))
        entry.date = self._date(file)
        if fields.get("date") and not parse_date(fields["date"], UTC):
            note(
                BAD_DATE,
                str(fields["date"]),
            )
        entry.kind, entry.status = self._kind(file, bool(entry.date)), self._status(file, note)
        variables = {"site": self.site.config | {"baseurl": self.site.prefix, "url": ""}, "page": fields}
        entry.content = expand_tags(body, variables, note).rstrip()
        if file.path.suffix == ".html":
            entry.content = to_markdown(entry.content, note)
        used = set(_UNDERSTOOD)
        if name := next((n for n in _EXCERPTS if fields.get(n) and isinstance(fields[n], str)), None):
            entry.excerpt = fields[name].strip()
            used.add(name)
        for name in _COVERS:
            cover = lowered(fields.get(name)) or {"image": fields.get(name)}
            url = next((cover[key] for key in ("image", "path", "src", "feature") if cover.get(key)), None)
            if isinstance(url, str) and not entry.cover:
                entry.cover, entry.cover_alt = expand_tags(url, variables, note), str(cover.get("alt") or "")
                used.add(name)
        for name in _TERMS:
            terms = split_terms(fields.get(name), self.site.jekyll and name.endswith("s"))
            entry.tags += [Label(term, internal=term.startswith("#")) for term in terms]
        entry.authors = self._authors(fields)
        self._addresses(entry, file)
        unknown = {name: value for name, value in (file.written or {}).items() if name.lower() not in used}
        entry.extra = without_secrets(unknown, note)
        return entry

    def _authors(self, fields: dict[str, Any]) -> list[str]:
        config = self.site.config
        given = fields.get("authors") or fields.get("author")
        keys = []
        for author in words(given or config.get("author") or lowered(config.get("params")).get("author")):
            details = lowered(author) or lowered(self.site.authors.get(str(author).lower()))
            fallback = details.get("login", "") if isinstance(author, dict) else author
            if name := " ".join(str(details.get("display_name") or details.get("name") or fallback).split()):
                keys.append(self.source.byline(name))
                person = self.source.people[keys[-1]]
                person.email = person.email or str(details.get("email") or "") or None
                person.bio = person.bio or str(details.get("bio") or "")
        return keys

    def _addresses(self, entry: Entry, file: _File) -> None:
        entry.address, *entry.aliases = self.site.addresses(entry, file.fields, file.folders, file.stem)
        zola = "path" in file.fields or "base_url" in self.site.config
        for alias in (str(alias) for name in _ALIASES for alias in words(file.fields.get(name))):
            if host_of(alias):
                entry.aliases.append(alias)
                continue
            entry.aliases.append(posixpath.normpath(f"{self.site.prefix}/{alias.lstrip('/')}"))
            if not (zola or self.site.jekyll or alias.startswith("/")):  # Hugo puts it beside the page
                entry.aliases.append(posixpath.normpath(f"{entry.address.rstrip('/')}/../{alias}"))
