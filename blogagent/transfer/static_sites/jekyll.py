"""Jekyll, and Octopress, which is built on it."""

import posixpath
import re
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from unicodedata import category

from blogagent.errors import Invalid
from blogagent.transfer.parsing.dates import named_zone
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import parse_value, syntax_of
from blogagent.transfer.parsing.permalinks import date_parts, fill, joined
from blogagent.transfer.records import UNREADABLE, Entry, Feed, Kind, Label, Lists, Note
from blogagent.transfer.static_sites.dialects import standard_markdown
from blogagent.transfer.static_sites.document import (
    DATE_PREFIX,
    Document,
    Fields,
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
from blogagent.transfer.static_sites.liquid import Liquid

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_CODES = {"short_year": "%y", "y_day": "%j", "short_month": "%b", "long_month": "%B", "week": "%V"}
_DATE_CODES |= {"w_year": "%G", "w_day": "%u", "short_day": "%a", "long_day": "%A"}
_ALWAYS_EXCLUDED = ("vendor/bundle", "vendor/cache", "vendor/gems", "vendor/ruby", "gemfiles")
_LISTS_POSTS = re.compile(r"\bfor \w+ in (site\.(posts|tags|categories)|paginator\.)")


class Jekyll(Generator):
    name = "Jekyll"

    def configure(self) -> None:
        self.settings = self.read_settings(next(iter(self.named(r"_config\.(ya?ml|toml)")), ""))
        self.config = config = lowered(self.settings)
        self.set_url(config.get("url"))
        if base := str(config.get("baseurl") or config.get("root") or "").strip("/"):
            self.prefix = joined(re.sub(r"^\w+://[^/]*", "", base)).rstrip("/")
        self.language = str(config.get("lang") or config.get("locale") or config.get("language") or "")
        self.content = self.folder(config.get("source"), self.root)
        listed = config.get("collections")
        self.collections = lowered(listed) or dict.fromkeys(map(str, as_list(listed)))

    def served(self) -> list[Path]:
        return [self.content]

    def excludes(self, path: Path) -> str | None:
        if not (name := name_in(self.content, path)):
            return None
        steps = [str(step) for step in (name, *name.parents[:-1])]

        def among(patterns: list[object]) -> bool:
            tidied = (str(pattern).removeprefix("./").lstrip("/") for pattern in patterns)
            return any(fnmatchcase(s, p) or s.startswith(p) for p in tidied if p for s in steps)

        included = {str(pattern).strip("/") for pattern in as_list(self.config.get("include"))}
        if str(name) not in included and among([*split_terms(self.config.get("exclude")), *_ALWAYS_EXCLUDED]):
            return "`exclude` names it"
        known = {"_posts", "_drafts", *(f"_{label}" for label in self.collections), *included}
        known |= {"_pages"} if not self.config else set()
        if any(part[0] in "_#~" and part not in known for part in name.parts) and str(name) not in included:
            return "its name or folder starts with _"
        return None

    def site_lists(self) -> Lists:
        paged = re.sub(r"/?page/?:num/?$", "", str(self.config.get("paginate_path") or ""))
        feed = nested(self.config, "feed", "path")
        return {**({paged: "/"} if ":" not in paged else {}), **({str(feed): "/feed.xml"} if feed else {})}

    def inherited(self, document: Document) -> Fields:
        rules = []
        for rule in as_list(self.config.get("defaults")):
            scope = lowered(nested(rule, "scope"))
            path, kind = str(scope.get("path") or "").strip("./"), self._collection(document)
            applies = not path or matches_glob(f"{{{path},{path}/**}}", str(document.name), star=".*")
            if applies and scope.get("type", kind) in (kind, kind.removesuffix("s")):
                rules.append((len(path), "type" in scope, lowered(nested(rule, "values"))))
        return {
            name: value for *_, given in sorted(rules, key=lambda r: r[:2]) for name, value in given.items()
        }

    def left_out(self, document: Document) -> str | None:
        if self.kind(document) == "post":
            return None
        if document.written is None:
            return "no front matter"
        is_home = document.is_index and len(document.name.parts) == 1
        is_template = document.path.suffix == ".html" or self.layout.is_list(document)
        if is_home or (is_template and _LISTS_POSTS.search(document.body)):
            return INDEX
        return INDEX if document.text("layout") in ("home", "archives", "posts") else None

    def unpublished(self, document: Document) -> str | None:
        label = self._collection(document)
        if label == "posts":
            return None if DATE_PREFIX.match(document.name.name) else "its name has no date"
        output = nested(self.collections, label, "output")
        is_hidden = label in self.collections and (is_no(output) if label == "pages" else not is_yes(output))
        return f"the collection {label} has no `output: true`" if is_hidden else None

    def kind(self, document: Document) -> Kind:
        return "post" if self._collection(document) in ("posts", "drafts") else "page"

    def terms(self, document: Document, field: str) -> list[str]:
        return split_terms(document.fields.get(field), on_spaces=field.endswith("s"))

    def fill(self, document: Document, text: str, note: Note) -> str:
        def read(tag: str, name: str) -> str | None:
            includes = self.content / str(self.config.get("includes_dir") or "_includes")
            path = posixpath.normpath(
                (document.path.parent if tag == "include_relative" else includes) / name
            )
            file = self.files.get(Path(posixpath.relpath(path, self.root)).as_posix())
            return decode(file.read_bytes()) if file else None

        if re.search(r"\{[{%]", text) and not is_no(document.fields.get("render_with_liquid")):
            page = document.fields | (document.written or {}) | {"date": document.date}
            text = Liquid(self.prefix, read, note).fill(text, {"site": self._site, "page": page})
        return text

    def render(self, document: Document, body: str, note: Note) -> str:
        text = self.fill(document, body, note)
        return text if document.path.suffix == ".html" else standard_markdown(text, note)

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        label, own = self._collection(document), document.text("permalink")
        style = str(self.config.get("permalink") or "date")
        style = _STYLES.get(style, style)
        ending = "/" if style.endswith("/") else ":output_ext"
        name = document.text("slug") or DATE_PREFIX.sub("", document.name.stem)
        values = {"output_ext": ".html", "collection": label, "basename": document.name.stem}
        values |= {"title": _slug(name, "._~!$&'()+,;=@"), "slug": _slug(name).lower()}
        values |= {"name": _slug(document.name.stem).lower()}
        categories = [category.lower() for category in self._categories(document)]
        values["categories"] = "/".join(dict.fromkeys(categories))
        values["slugified_categories"] = "/".join(dict.fromkeys(map(_slug, categories)))
        if label == "pages" and "_pages" not in document.name.parts:
            values["path"] = "/".join(document.name.parent.parts)
            usual = "/:path/" if document.is_index else f"/:path/:basename{ending}"
        else:
            values["path"] = str(document.name.with_suffix("")).partition(f"_{label}/")[2]
            usual = (
                style
                if entry.kind == "post"
                else f"/{':collection' * (label in self.collections)}/:path{ending}"
            )
        pattern = own or str(nested(self.collections, label, "permalink") or usual)
        # The day is that of the site's time zone, or else of the machine that built it.
        zone = named_zone(self.config.get("timezone"), UTC)
        has_time = document.date and ":" in document.text("date")
        dates = [document.date.astimezone(zone)] if document.date and has_time else []
        found = [
            fill(_STYLES.get(pattern, pattern), values | _dated(date)) for date in (*dates, document.date)
        ]
        # GitHub Pages serves a.html as a too.
        is_bare = not found[0].endswith("/") and not PurePosixPath(found[0]).suffix
        return found + [f"{found[0]}.html"] * is_bare + [found[0].removesuffix(".html")] * (label == "pages")

    def lists(self, document: Document, entry: Entry) -> Lists:
        archives, found = lowered(self.config.get("jekyll-archives")), Lists()
        folder = self.config.get("category_dir")  # Octopress
        groups = {"category": self._categories(document), "tag": [tag.name for tag in entry.tags]}
        for kind, names in groups.items():
            usual = f"{folder}/:name" if folder and kind == "category" else f"/{kind}/:name" * bool(archives)
            if pattern := str(nested(archives, "permalinks", kind) or usual):
                found |= {fill(pattern, {"name": _slug(name).lower()}): Label(name) for name in names}
        for name in set(groups["category"]) & set(
            map(str, as_list(nested(self.config, "feed", "categories")))
        ):
            found[f"/feed/{name}.xml"] = Feed(Label(name))
        return found

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        if str(nested(self.config, "kramdown", "input")).lower() == "kramdown":
            text = re.sub(r"^[^a-zA-Z]+|[^a-zA-Z\d -]", "", text) or "section"
        return numbered(re.sub(r"[^\w -]|---?", "", text.lower()).replace(" ", "-"), taken)

    def _collection(self, document: Document) -> str:
        folders = (part[1:] for part in document.name.parent.parts if part[0] == "_")
        return next((name for name in folders if name in ("posts", "drafts", *self.collections)), "pages")

    def _categories(self, document: Document) -> list[str]:
        parts = document.name.parts
        above = parts[: parts.index("_posts")] if "_posts" in parts else ()
        folders = [name for name in above if name != self.config.get("collections_dir")]
        return [*folders, *self.terms(document, "category"), *self.terms(document, "categories")]

    @cached_property
    def _site(self) -> Fields:
        data: Fields = {}
        for name in self.named(r"(.*/)?_data/.*\.(ya?ml|json)"):
            *folders, stem = PurePosixPath(name.partition("_data/")[2]).with_suffix("").parts
            inner = data
            for folder in folders:
                inner = inner[folder] = lowered(inner.get(folder))
            try:
                inner[stem] = parse_value(decode(self.files[name].read_bytes()), syntax_of(name))
            except Invalid as error:
                self.notes.add(UNREADABLE, f"{name}: {error}", "file")
        return self.settings | {"url": "", "baseurl": self.prefix, "data": data}


def _slug(text: str, kept: str = "") -> str:
    return "-".join("".join(c if category(c)[0] in "LMN" or c in kept else " " for c in text).split())


def _dated(date: datetime | None) -> dict[str, str]:
    return date_parts(date) | {name: date.strftime(code) for name, code in _DATE_CODES.items() if date}
