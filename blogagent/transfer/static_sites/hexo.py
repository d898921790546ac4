"""Hexo."""

import posixpath
import re
import unicodedata
from hashlib import sha1
from math import ceil
from pathlib import Path

from blogagent.links import is_image_file
from blogagent.transfer.parsing.permalinks import date_parts, fill, joined
from blogagent.transfer.records import Entry, Kind, Label, Lists, Note
from blogagent.transfer.restrictions import Restriction
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.document import (
    Document,
    as_list,
    is_no,
    is_yes,
    lowered,
    matches_glob,
    name_in,
    nested,
    split_terms,
)
from blogagent.transfer.static_sites.generator import Generator, numbered
from blogagent.transfer.static_sites.layout import INDEX
from blogagent.transfer.static_sites.shortcodes import Tag

_POSTS = ("_posts", "_drafts")


class Hexo(Generator):
    name = "Hexo"

    def configure(self) -> None:
        self.config = config = lowered(self.read_settings("_config.yml"))
        self.set_url(config.get("url"))
        self.prefix = joined(str(config.get("root") or self.prefix)).rstrip("/")
        self.language = str(next(iter(as_list(config.get("language"))), ""))
        self.content = self.folder(config.get("source_dir") or "source", self.root)

    def served(self) -> list[Path]:
        return [self.content]

    def excludes(self, path: Path) -> str | None:
        if not (name := name_in(self.content, path)):
            return None

        def among(setting: str) -> bool:
            globs = (str(glob).removeprefix("./") for glob in as_list(self.config.get(setting)))
            names = (str(name), path.relative_to(self.root).as_posix(), path.as_posix())
            return any(matches_glob(glob, spelling) for glob in globs for spelling in names)

        for setting in ("exclude", "ignore", *["skip_render"] * (path.suffix in self.suffixes)):
            if among(setting):
                return f"`{setting}` names it"
        parts = name.parts[1:] if name.parts[0] in _POSTS else name.parts
        is_skipped = any(part[0] == "_" for part in parts) and not among("include")
        return "its name or folder starts with _" if is_skipped else None

    def site_lists(self) -> Lists:
        found: Lists = {str(path): "/feed.xml" for path in as_list(nested(self.config, "feed", "path"))}
        home = str(nested(self.config, "index_generator", "path") or "")
        return found | {home: "/", self._list_dir("archive"): "/archive"}

    def later_pages(self, address: str, target: object, posts: int) -> list[str]:
        folder = str(self.config.get("pagination_dir") or "page")
        section = "archive_generator" if str(target).startswith("/archive") else "index_generator"
        size = nested(self.config, section, "per_page") or self.config.get("per_page", 10)
        if not isinstance(size, int) or size < 1 or (folder == "page" and section == "index_generator"):
            return []
        return [joined(address, folder, str(number)) for number in range(2, ceil(posts / size) + 1)]

    def left_out(self, document: Document) -> str | None:
        if self.kind(document) == "post":
            return None
        is_list = document.text("type", "layout") in ("tags", "categories") and not document.body.strip()
        return INDEX if is_list or document.name.parts[0].startswith("index.") else None

    def unpublished(self, document: Document) -> str | None:
        # To Hexo it is a post. But lines that look like fields may be some that were meant to hide it.
        has_stray_fields = document.written is None and re.match(r"\s*(-+\s*)?[\w-]+ ?:\s", document.body)
        return "its front matter cannot be read" if has_stray_fields else None

    def restriction(self, document: Document) -> Restriction | None:
        """By the settings of hexo-blog-encrypt and hexo-hide-posts."""
        locked = {str(nested(tag, "name")) for tag in as_list(nested(self.config, "encrypt", "tags"))}
        tags = sorted(
            locked.intersection(split_terms(document.fields.get("tags") or document.fields.get("tag")))
        )
        if tags and document.fields.get("password") != "":
            return Restriction(f"its tag {tags[0]} had a password")
        mark = str(nested(self.config, "hide_posts", "filter") or "hidden").lower()
        return Restriction(f"it was marked {mark}") if is_yes(document.fields.get(mark)) else None

    def kind(self, document: Document) -> Kind:
        return "post" if document.name.parts[0] in _POSTS else "page"

    def fill(self, document: Document, text: str, note: Note) -> str:
        def translate(tag: Tag, note: Note) -> str | None:
            if tag.written.startswith("{{"):
                return document.text(tag.name.removeprefix("page.").lower()) or None
            return self._own_tag(tag) or shortcodes.as_markdown(tag, note)

        is_off = "disablenunjucks" in document.fields and not is_no(document.fields["disablenunjucks"])
        return text if is_off else shortcodes.expand(text, translate, note)

    def render(self, document: Document, body: str, note: Note) -> str:
        photos = (shortcodes.picture(str(url)) for url in as_list(document.fields.get("photos")))
        return "\n\n".join([*photos, self.fill(document, body, note)])

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        if own := document.text("permalink"):
            return [own]
        if entry.kind == "page":
            return [str(document.name.with_suffix(".html"))]
        named = self._in_name(document)
        values: dict[str, object] = lowered(self.config.get("permalink_defaults"))
        values |= {name: text for name in document.fields if (text := document.text(name))} | named
        values |= date_parts(document.date) | {"name": named["title"].rpartition("/")[2]}
        values["post_title"] = _slugize(entry.title).lower()
        values["category"] = next(
            reversed(self._categories(document)), self.config.get("default_category") or "uncategorized"
        )
        if document.date:
            values["timestamp"] = seconds = int(document.date.timestamp())
            digest = sha1(f"{named['title']}{seconds}".encode(), usedforsecurity=False)
            values["hash"] = digest.hexdigest()[:12]
        return [fill(str(self.config.get("permalink") or ":year/:month/:day/:title/"), values)]

    def lists(self, document: Document, entry: Entry) -> Lists:
        found: Lists = {
            joined(self._list_dir("category"), path): Label(name)
            for path, name in self._categories(document).items()
        }
        for name in self.terms(document, "tags") or self.terms(document, "tag"):
            found[joined(self._list_dir("tag"), self._term_slug(name, "tag"))] = Label(name)
        if entry.date and entry.kind == "post":
            for period in ("%Y", "%Y/%m"):
                found[joined(self._list_dir("archive"), entry.date.strftime(period))] = (
                    f"/archive/{entry.date:%Y}"
                )
        return found

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        return numbered(_in_case(_slugize(text), nested(self.config, "marked", "modifyanchors")), taken)

    def _own_tag(self, tag: Tag) -> str | None:
        if not tag.unnamed:
            return None
        first = tag.unnamed[0]
        label = " ".join(word for word in tag.unnamed[1:] if word not in ("true", "false"))
        match tag.name:
            case "asset_img" | "img" if file := next(filter(is_image_file, tag.unnamed), None):
                after = tag.unnamed[tag.unnamed.index(file) + 1 :]
                return shortcodes.picture(file, " ".join(word for word in after if not word.isdigit()))
            case "asset_path":
                return first.replace(" ", "%20")
            case "asset_link":
                return f"[{label or first}]({first.replace(' ', '%20')})"
            case "post_path" | "post_link":
                name, mark, fragment = first.partition("#")
                post = self._post_called(name)
                url = f"@/{post.name if post else name}{mark}{fragment}".replace(" ", "%20")
                title = label or (post and post.text("title")) or name
                return url if tag.name == "post_path" else f"[{title}](<{url}>)"
            case "link" | "blockquote" | "quote":
                url = next((word for word in tag.unnamed if "://" in word), "")
                words = " ".join(word for word in tag.unnamed if word not in (url, "true", "false"))
                return f"[{words or url}]({url})" if url else f"{tag.rest}:"
        return None

    def _post_called(self, name: str) -> Document | None:
        posts = [document for document in self.layout.documents if self.kind(document) == "post"]
        by_file = (
            post
            for post in posts
            if name in (post.name.stem, str(post.name.with_suffix("")).partition("/")[2])
        )
        by_title = (post for post in posts if name in (post.text("title"), self._in_name(post)["title"]))
        return next(by_file, None) or next(by_title, None)

    def _in_name(self, document: Document) -> dict[str, str]:
        """What `new_post_name` says that the parts of a file's name mean."""
        name = str(document.name.with_suffix("")).partition("/")[2]
        pattern = posixpath.splitext(str(self.config.get("new_post_name") or ":title.md"))[0]
        pieces = re.split(r":(\w*[^\W_])", pattern)
        keys, literals = pieces[1::2], [re.escape(piece) for piece in pieces[::2]]
        groups = (r"(\d+)" if re.fullmatch(r"year|(i_)?(month|day)", key) else "(.+?)" for key in keys)
        found = re.fullmatch("".join(map(str.__add__, literals, [*groups, ""])), name)
        whole = {"title": "/".join(map(_slugize, name.split("/"))) if not found else name}
        return whole | (dict(zip(keys, found.groups(), strict=True)) if found else {})

    def _categories(self, document: Document) -> dict[str, str]:
        """From each one's path to its name. A list is a line of descent, and a list of lists is several."""
        given = as_list(document.fields.get("categories") or document.fields.get("category"))
        lines = (
            [as_list(line) for line in given] if any(isinstance(line, list) for line in given) else [given]
        )
        return {
            "/".join(self._term_slug(str(step), "category") for step in line[:end]): str(name)
            for line in lines
            for end, name in enumerate(line, 1)
        }

    def _term_slug(self, name: str, kind: str) -> str:
        mapped = nested(self.config, f"{kind}_map", name.lower()) or name
        return _in_case(_slugize(str(mapped)), self.config.get("filename_case"))

    def _list_dir(self, kind: str) -> str:
        usual = {"tag": "tags", "category": "categories", "archive": "archives"}
        return str(self.config.get(f"{kind}_dir") or usual[kind])


def _slugize(text: str) -> str:
    bare = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
    return re.sub(r"[\s!-/:-@\[-`{-~]+", "-", unicodedata.normalize("NFC", bare)).strip("-")


def _in_case(text: str, setting: object) -> str:
    return text.lower() if setting == 1 else text.upper() if setting == 2 else text
