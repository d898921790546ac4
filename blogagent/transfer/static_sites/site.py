"""How a Jekyll, Hugo or Zola site is laid out, and the addresses that it gave its files."""

import re
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any

from blogagent.errors import Invalid
from blogagent.links import split_url
from blogagent.transfer.parsing.dates import named_zone
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import parse_fields
from blogagent.transfer.records import Entry, Notes

MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx"}
DATE_PREFIX = re.compile(r"^\d{4}-\d\d?-\d\d?(?:T[\d:+Z-]+?)?[-_](?=.)")

_CONFIG = re.compile(r"(config/_default/)?(_config|config|hugo|zola)\.(ya?ml|toml|json)")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title.html",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title.html",
    "none": "/:categories/:title.html",
}
_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "short_year": "%y", "y_day": "%j", "yearday": "%j"}
_DATE_PARTS |= {"hour": "%H", "minute": "%M", "second": "%S", "monthname": "%B", "short_month": "%b"}


def lowered(fields: object) -> dict[str, Any]:
    """Hugo ignores the case of a field's name."""
    return {name.lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}


def words(value: object) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "", False)]


@dataclass
class Site:
    content: Path
    jekyll: bool
    config: dict[str, Any] = field(default_factory=dict)
    authors: dict[str, Any] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return str(self.config.get("url") or self.config.get("base_url") or self.config.get("baseurl") or "")

    @property
    def prefix(self) -> str:
        base = str(self.config.get("baseurl") or self.config.get("base_url") or "")
        return split_url(base)[1].rstrip("/")

    def zone(self, default: tzinfo) -> tzinfo:
        return named_zone(self.config.get("timezone"), default)

    def defaults(self, name: str) -> dict[str, Any]:
        """The fields that Jekyll's configuration gives this file."""
        kind = "posts" if "_posts/" in name else "drafts" if "_drafts/" in name else "pages"
        given: dict[str, Any] = {}
        for rule in map(lowered, words(self.config.get("defaults"))):
            scope = lowered(rule.get("scope"))
            start = str(scope.get("path") or "").strip("./").partition("*")[0]
            if name.startswith(start) and scope.get("type", kind) == kind:
                given |= lowered(rule.get("values"))
        return given

    def addresses(self, entry: Entry, fields: dict[str, Any], folders: list[str], stem: str) -> list[str]:
        """Where the generator put the file, the likeliest first. Hugo and Zola differ, and look alike."""
        values = {"slug": entry.slug, "title": entry.slug, "name": stem, "output_ext": ".html"}
        if date := entry.date:
            values |= {name: date.strftime(code).lower() for name, code in _DATE_PARTS.items()}
            values |= {"i_month": str(date.month), "i_day": str(date.day)}
        given = next((fields[name] for name in ("permalink", "url", "path") if fields.get(name)), None)
        if self.jekyll:
            above = folders[: folders.index("_posts")] if "_posts" in folders else []
            categories = [
                *above,
                *words(fields.get("category")),
                *split_terms(fields.get("categories"), True),
            ]
            values["categories"] = "/".join(dict.fromkeys(str(name).lower() for name in categories))
            style = str(self.config.get("permalink") or "date")
            page = "/".join([*(name for name in folders if name[0] != "_"), stem])
            patterns = [_JEKYLL_STYLES.get(style, style)] if entry.kind == "post" else [f"{page}.html", page]
        else:
            slug = str(fields.get("slug") or stem)
            title = re.sub(r"[^\w.-]+", "", re.sub(r"\s+", "-", entry.title)).lower()
            values |= {"title": title, "slug": str(fields.get("slug") or title), "filename": stem}
            values |= {"contentbasename": stem, "slugorfilename": slug, "slugorcontentbasename": slug}
            values |= {"section": "".join(folders[:1]), "sections": "/".join(folders)}
            rules = lowered(self.config.get("permalinks"))
            rule = (lowered(rules.get("page")) or rules).get(values["section"] or "/")
            plain = ["/".join([*folders, name]).lower().replace(" ", "-") for name in (slug, entry.slug)]
            patterns = [rule] if isinstance(rule, str) else plain
        if isinstance(given, str) and not split_url(given)[0]:
            patterns = [given]
        filled = (re.sub(r":([a-z_]+)", lambda p: values.get(p[1], p[0]), pattern) for pattern in patterns)
        return [re.sub("/+", "/", f"{self.prefix}/{path}") for path in filled]


def split_terms(value: object, on_spaces: bool) -> list[str]:
    if isinstance(value, str):
        value = value.split(",") if "," in value or not on_spaces else value.split()
    names = (
        item.get("name") or item.get("title") if isinstance(item, dict) else item for item in words(value)
    )
    return [str(name).strip() for name in names if name is not None and str(name).strip()]


def find_site(folder: Path, files: list[Path], notes: Notes) -> Site:
    # A repository may keep its site in a folder such as docs/.
    configured = {file.parent for file in files if _CONFIG.fullmatch(file.name)}
    roots = [
        path
        for path in (folder, *sorted(configured))
        if any((path / n).is_dir() for n in ("_posts", "content"))
    ]
    root = min(roots, key=lambda path: len(path.parts), default=folder)
    root = folder if "themes" in root.relative_to(folder).parts else root
    names = {file.relative_to(root).as_posix(): file for file in files if file.is_relative_to(root)}
    jekyll = root.name == "_posts" or any(re.search(r"(^|/)_(posts|drafts)/", name) for name in names)
    has_content = not jekyll and any(
        n.startswith("content/") and f.suffix in MARKDOWN for n, f in names.items()
    )
    site = Site(root / "content" if has_content else root, jekyll)
    for name, file in names.items():
        is_authors = re.fullmatch(r"_?data/authors\.(ya?ml|toml|json)", name)
        if is_authors or _CONFIG.fullmatch(name):
            try:
                fields = parse_fields(decode(file.read_bytes()), "toml" if file.suffix == ".toml" else "yaml")
            except Invalid as error:
                notes.add("Configuration that cannot be read is not used", f"{name}: {error}")
                continue
            (site.authors if is_authors else site.config).update(lowered(fields))
    site.authors = lowered(site.config.get("authors")) | site.authors
    return site
