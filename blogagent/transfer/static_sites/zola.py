"""Zola."""

import re
from pathlib import Path
from unicodedata import category

from anyascii import anyascii
from text_unidecode import unidecode  # type: ignore[import-untyped]

from blogagent.transfer.parsing.permalinks import joined
from blogagent.transfer.records import Byline, Entry, Label, Lists, Note
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.document import (
    DATE_PREFIX,
    Document,
    Fields,
    as_list,
    is_yes,
    lowered,
    matches_glob,
    nested,
)
from blogagent.transfer.static_sites.generator import Generator, numbered
from blogagent.transfer.static_sites.shortcodes import Tag


class Zola(Generator):
    name = "Zola"

    def configure(self) -> None:
        self.config = config = self.read_settings("zola.toml" if "zola.toml" in self.files else "config.toml")
        self.set_url(config.get("base_url"))
        self.language = str(config.get("default_language") or "")
        self.languages = set(config["languages"]) if isinstance(config.get("languages"), dict) else set()
        holders = (config, *lowered(config.get("languages")).values())
        listed = (taxonomy for holder in holders for taxonomy in as_list(nested(holder, "taxonomies")))
        self.taxonomies = list(dict.fromkeys(str(nested(taxonomy, "name")).lower() for taxonomy in listed))
        self.term_fields += tuple(
            n for n in self.taxonomies if n not in (*self.term_fields, "author", "authors")
        )

    def excludes(self, path: Path) -> str | None:
        for setting, folder in (("ignored_content", self.content), ("ignored_static", self.root / "static")):
            if path.is_relative_to(folder):
                names = (path.as_posix(), path.relative_to(folder).as_posix())
                globs = as_list(self.config.get(setting))
                if any(matches_glob(glob, name, star=".*") for glob in globs for name in names):
                    return f"`{setting}` names it"
        return None

    def site_lists(self) -> Lists:
        feeds = as_list(self.config.get("feed_filenames") or self.config.get("feed_filename"))
        homes = ["", *sorted(self.languages)]
        return {**dict.fromkeys(homes, "/"), **{f"{h}/{feed}": "/feed.xml" for h in homes for feed in feeds}}

    def locate(self, path: Path) -> Document | None:
        if document := super().locate(path):
            stem, _, suffix = document.name.stem.rpartition(".")
            if stem and (suffix in (*self.languages, self.language) or stem in ("index", "_index")):
                document.name = document.name.with_name(stem + path.suffix)
                document.language = "" if suffix == (self.language or "en") else suffix
        return document

    def inherited(self, document: Document) -> Fields:
        sections = (lowered(section.written) for section in self.layout.sections_above(document))
        return next(({"hidden": fields["hidden"]} for fields in sections if "hidden" in fields), {})

    def unpublished(self, document: Document) -> str | None:
        if self.layout.is_in_draft_section(document):
            return "its section is a draft"
        return super().unpublished(document)

    def fill(self, document: Document, text: str, note: Note) -> str:
        return shortcodes.expand(text, _translate, note)

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        if path := document.text("path"):
            return [path]
        if document.is_section:
            return [joined(document.language, *document.name.parent.parts)]
        keeps_dates = is_yes(nested(self.config, "slugify", "paths_keep_dates"))
        name = document.text("slug") or (document.stem if keeps_dates else DATE_PREFIX.sub("", document.stem))
        return [joined(document.language, *document.folders, self._slug(name, "paths"), "")]

    def lists(self, document: Document, entry: Entry) -> Lists:
        found, root = Lists(), str(self.config.get("taxonomy_root") or "")
        for taxonomy in self.taxonomies or ("tags", "categories"):
            for name in self.terms(document, taxonomy):
                parts = (self._slug(part, "taxonomies") for part in (taxonomy, name))
                is_person = taxonomy.startswith("author")
                found[joined(document.language, root, *parts)] = (
                    Byline(name.casefold()) if is_person else Label(name)
                )
        return found

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        return numbered(self._slug(text, "anchors"), taken)

    def _slug(self, text: str, setting: str) -> str:
        match nested(self.config, "slugify", setting):
            case "off":
                return text
            case "safe" if setting == "anchors":
                return text.strip().replace(" ", "_")
            case "safe":
                return re.sub(r'[<>:"/\\|?*]', "", text).rstrip(" .")
        # Zola spells letters as unidecode does, and spells out emoji, which only anyascii has names for.
        spelled = "".join(anyascii(c) if category(c) == "So" else unidecode(c) for c in text)
        return "-".join(re.findall(r"[a-z\d]+", spelled.lower()))


def _translate(tag: Tag, note: Note) -> str | None:
    """Only a call is a shortcode. Other braces are text to Zola."""
    if tag.name == "end" and tag.written.startswith("{%"):
        return ""
    if not (tag.name and tag.rest.startswith("(") and tag.rest.endswith(")")):
        return None
    return shortcodes.as_markdown(tag, note)
