"""Pelican."""

import re
import unicodedata
from fnmatch import fnmatchcase
from math import ceil
from pathlib import Path, PurePosixPath
from string import Formatter
from typing import Any

from text_unidecode import unidecode  # type: ignore[import-untyped]

from blogagent.errors import Invalid
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.html import to_markdown
from blogagent.transfer.parsing.permalinks import Unfilled
from blogagent.transfer.records import Byline, Entry, Feed, Kind, Label, Lists, Note
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.dialects import outside_code, standard_markdown
from blogagent.transfer.static_sites.document import (
    MARKDOWN,
    Document,
    Fields,
    as_list,
    lowered,
    name_in,
    nested,
)
from blogagent.transfer.static_sites.generator import Generator, numbered
from blogagent.transfer.static_sites.pelican_settings import UNKNOWN, read_assignments
from blogagent.transfer.static_sites.rst import read_rst

_DEFAULTS: Fields = {
    "article_url": "{slug}.html",
    "article_lang_url": "{slug}-{lang}.html",
    "page_url": "pages/{slug}.html",
    "page_lang_url": "pages/{slug}-{lang}.html",
    "category_url": "category/{slug}.html",
    "tag_url": "tag/{slug}.html",
    "author_url": "author/{slug}.html",
    "feed_all_atom": "feeds/all.atom.xml",
    "category_feed_atom": "feeds/{slug}.atom.xml",
    "author_feed_atom": "feeds/{slug}.atom.xml",
    "author_feed_rss": "feeds/{slug}.rss.xml",
    "page_paths": ["pages"],
    "article_paths": [""],
    "filename_metadata": r"(?P<date>\d{4}-\d{2}-\d{2}).*",
    "use_folder_as_category": True,
    "slug_regex_substitutions": [[r"[^\w\s-]", ""], [r"\A\s*|\s*\Z", ""], [r"[-\s]+", "-"]],
}
_MAY_HIDE = {"default_metadata", "extra_path_metadata", "ignore_files", "article_paths", "article_excludes"}
_MAY_HIDE |= {"page_excludes", "path_metadata", "filename_metadata"}
_HEADER = re.compile(
    r"\s*(?:---[ \t]*\n)?((?: {0,3}[\w-]+:.*(?:\n|\Z)(?: {4}.*\S.*\n)*)+)(?:(?:---|\.\.\.).*\n)?"
)
_LINK = (
    r"(?:\{|\||%7[BC])(?P<kind>filename|static|attach|tag|category|author|index)(?:\}|\||%7[DC])"
    r"(?P<to>[^\s)>\"']*)"
)


class Pelican(Generator):
    name = "Pelican"
    suffixes = frozenset({*MARKDOWN, ".rst"})

    def configure(self) -> None:
        settings: Fields = {}
        for name in self.named(r"pelicanconf\.py") + self.named(r"publishconf\.py"):
            try:
                read_assignments(decode(self.files[name].read_bytes()), settings)
            except Invalid as error:
                self.note_unreadable(name, error)
        self.computed = {name.lower() for name, value in settings.items() if value is UNKNOWN}
        for name in self.computed.intersection(_MAY_HIDE):
            self.doubts[self.root] = f"the setting {name.upper()}, which may hide posts, is computed"
        self.config = _DEFAULTS | {n: v for n, v in lowered(settings).items() if n not in self.computed}
        self.set_url(self.config.get("siteurl"))
        self.language = str(self.config.get("default_lang") or "")
        self.content = self.folder(self.config.get("path"), self.content)
        self.faults: dict[Path, list[str]] = {}

    def served(self) -> list[Path]:
        return [self.content]

    def excludes(self, path: Path) -> str | None:
        if not (name := name_in(self.content, path)):
            return None
        globs = [str(glob).removeprefix("**/") for glob in as_list(self.config.get("ignore_files"))]
        if any(fnmatchcase(part, glob) for glob in globs for part in (*name.parts, str(name))):
            return "IGNORE_FILES names it"
        if path.suffix not in self.suffixes:
            return None
        kind = "page" if self._within(name, "page_paths") else "article"
        if self._within(name, f"{kind}_excludes"):
            return f"{kind.upper()}_EXCLUDES names it"
        return None if self._within(name, f"{kind}_paths") else "it is outside ARTICLE_PATHS"

    def site_lists(self) -> Lists:
        feeds = (self.config.get(f"feed_{kind}") for kind in ("atom", "rss", "all_atom", "all_rss"))
        found: Lists = {str(path): "/feed.xml" for path in feeds if path}
        found[""] = "/"
        found[str(self.config.get("archives_save_as") or "archives.html")] = "/archive"
        return found | {str(self.config.get("authors_save_as") or "authors.html"): "/authors"}

    def later_pages(self, address: str, target: object, posts: int) -> list[str]:
        size = self.config.get("default_pagination")
        if not isinstance(size, int) or size < 1 or (isinstance(target, str) and target != "/"):
            return []
        name = address.removesuffix(".html") if address.endswith(".html") else f"{address.rstrip('/')}/index"
        return [f"{name}{number}.html" for number in range(2, ceil(posts / size) + 1)]

    def parse(self, document: Document, text: str) -> None:
        text = text.replace("\r\n", "\n")
        if document.path.suffix == ".rst":
            document.written, document.body, self.faults[document.path] = read_rst(text)
        elif "yaml" in str(self.config.get("plugins")) or not (header := _HEADER.match(text)):
            super().parse(document, text)
        else:
            lines = re.findall(r"(?m)^ {0,3}([\w-]+):(.*(?:\n {4}.*)*)", header[1])
            document.written = {name: _unquoted(" ".join(value.split())) for name, value in lines}
            document.body = text[header.end() :]
        if language := str(nested(document.written, "lang") or "").lower():
            document.language = "" if language == (self.language or "en").lower() else language

    def inherited(self, document: Document) -> Fields:
        given = lowered(self.config.get("default_metadata"))
        if self.kind(document) == "post":
            folder = document.name.parent.name if self.config["use_folder_as_category"] else ""
            given |= {"category": folder} if folder else {}
        for path, fields in sorted(lowered(self.config.get("extra_path_metadata")).items()):
            given |= lowered(fields) if PurePosixPath(str(document.name).lower()).is_relative_to(path) else {}
        for setting, text in (
            ("filename_metadata", document.name.stem),
            ("path_metadata", str(document.name)),
        ):
            try:
                found = re.match(str(self.config.get(setting) or ""), text)
            except re.error as error:
                raise Invalid(f"{setting.upper()} cannot be read ({error})") from None
            given |= {name: value for name, value in lowered(found and found.groupdict()).items() if value}
        return given

    def left_out(self, document: Document) -> str | None:
        return None

    def unpublished(self, document: Document) -> str | None:
        if not document.text("title"):
            return "it has no title"
        if self.kind(document) == "post" and not document.date and not self.config.get("default_date"):
            return "it has no date"
        return "its save_as is empty" if document.fields.get("save_as") == "" else None

    def kind(self, document: Document) -> Kind:
        return "page" if self._within(document.name, "page_paths") else "post"

    def slug(self, document: Document) -> str:
        source = (
            document.name.stem if self.config.get("slugify_source") == "basename" else document.text("title")
        )
        return document.text("slug") or self._slugify(source)

    def authors(self, document: Document) -> list[object]:
        several = document.fields.get("authors")
        if isinstance(several, str):
            return [name.strip() for name in several.split(";" if ";" in several else ",") if name.strip()]
        return super().authors(document)

    def terms(self, document: Document, field: str) -> list[str]:
        text = document.text(field)
        if field == "category" and text:
            return [text]
        return [name.strip() for name in text.split(";")] if ";" in text else super().terms(document, field)

    def render(self, document: Document, body: str, note: Note) -> str:
        if document.path.suffix == ".rst":
            for fault in self.faults[document.path]:
                note("Parts of reStructuredText that cannot be read are left out", fault)
            return self.fill(document, to_markdown(body, note), note)
        return standard_markdown(self.fill(document, body, note), note)

    def fill(self, document: Document, text: str, note: Note) -> str:
        def link(found: re.Match[str]) -> str:
            kind, to = found["kind"], found["to"]
            if kind in ("tag", "category", "author"):
                return f"/{kind}/{self._slugify(to)}"
            return "/" if kind == "index" else f"@{to}" if to.startswith("/") else to

        if "liquid_tags" in str(self.config.get("plugins")):
            text = shortcodes.expand(text, _liquid_tag, note)
        return outside_code(_LINK, link, text)

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        if own := [text for name in ("url", "save_as") if (text := document.text(name))]:
            return own
        values: Fields = {name: document.text(name) for name in document.fields}
        values |= {"slug": self.slug(document), "lang": document.text("lang") or self.language or "en"}
        values["category"] = self._slugify(
            document.text("category") or str(self.config.get("default_category") or "misc")
        )
        values["author"] = self._slugify(str(next(iter(self.authors(document)), "")))
        values |= {"date": document.date} if document.date else {}
        setting = ("page" if entry.kind == "page" else "article") + "_lang" * bool(document.language)
        return self._paths(setting, values)

    def lists(self, document: Document, entry: Entry) -> Lists:
        found = Lists()
        groups = {"category": self.terms(document, "category"), "tag": self.terms(document, "tags")}
        for kind, names in (groups | {"author": list(map(str, self.authors(document)))}).items():
            for name in names:
                values = {"slug": self._slugify(name), "name": name}
                target = Byline(name.casefold()) if kind == "author" else Label(name)
                found |= dict.fromkeys(self._paths(kind, values), target)
                for pattern in filter(None, (self.config.get(f"{kind}_feed_{f}") for f in ("atom", "rss"))):
                    found[_formatted(str(pattern).replace("%s", "{slug}"), values)] = Feed(target)
        for period in ("year", "month") if entry.date and entry.kind == "post" else ():
            paths = self._paths(f"{period}_archive", {"date": entry.date})
            found |= dict.fromkeys(paths, f"/archive/{entry.date:%Y}")
        return found

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        if not any("toc" in str(self.config.get(name)) for name in ("markdown", "md_extensions", "plugins")):
            return None
        bare = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return numbered(
            re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", bare).strip().lower()), {"", *taken}, "_"
        )

    def _paths(self, setting: str, values: Fields) -> list[str]:
        names = (f"{setting}_url", f"{setting}_save_as")
        if names[0] in self.computed:
            raise Unfilled(f"{names[0].upper()} is computed")
        return [_formatted(str(self.config[name]), values) for name in names if self.config.get(name)]

    def _within(self, name: PurePosixPath, setting: str) -> bool:
        folders = self.config.get(setting) or []
        return any(name.is_relative_to(str(f)) for f in (folders if isinstance(folders, list) else [folders]))

    def _slugify(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", re.sub(r"<[^<>]*>", "", text))
        text = text if self.config.get("slugify_use_unicode") else unidecode(text)
        try:
            for pattern, replacement in self.config["slug_regex_substitutions"]:
                text = re.sub(pattern, replacement, text, flags=re.I)
        except (re.error, TypeError, ValueError) as error:
            raise Invalid(f"SLUG_REGEX_SUBSTITUTIONS cannot be read ({error})") from None
        return text.strip() if self.config.get("slugify_preserve_case") else text.strip().lower()


def _formatted(pattern: str, values: dict[str, Any]) -> str:
    """Not str.format, which would let a pattern reach into the values' attributes."""
    path = ""
    try:
        for literal, name, spec, _ in Formatter().parse(pattern):
            path += literal + (format(values[name], spec or "" if name == "date" else "") if name else "")
    except (KeyError, ValueError):
        raise Unfilled(pattern) from None
    return path


def _unquoted(value: str) -> object:
    """Fields between dashes are often written as YAML, though Pelican reads them as text."""
    if value[:1] + value[-1:] == "[]" and "][" not in value and "] " not in value:
        return [item.strip(" \"'") for item in value[1:-1].split(",")]
    return value[1:-1] if re.fullmatch(r"\"[^\"]*\"|'[^']*'", value) else value


def _liquid_tag(tag: shortcodes.Tag, note: Note) -> str | None:
    return shortcodes.as_markdown(tag, note) if tag.written.startswith("{%") else None
