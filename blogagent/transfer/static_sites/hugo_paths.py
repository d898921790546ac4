"""Hugo's permalink patterns, and the targets by which its settings choose pages."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

from blogagent.text import fold
from blogagent.transfer.parsing.dates import parse_date
from blogagent.transfer.parsing.permalinks import Unfilled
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

_PLAIN = "/:folders/:slugorcontentbasename/"  # `folders` is ours: Hugo has no name for its usual path
# Hugo's names for the parts of a date, and those of Go, which writes 2 January 2006 at 15:04:05.
_DATE_CODES = {
    "year": "%Y",
    "month": "%m",
    "monthname": "%B",
    "day": "%d",
    "weekday": "%w",
    "weekdayname": "%A",
}
_GO_CODES = {"2006": "%Y", "January": "%B", "Jan": "%b", "Monday": "%A", "Mon": "%a", "002": "%j", "01": "%m"}
_GO_CODES |= {"02": "%d", "06": "%y", "15": "%H", "04": "%M", "05": "%S", "1": "%m", "2": "%d"}
_GO_PART = "|".join(_GO_CODES)


def urlize(text: str, settings: Fields) -> str:
    kept = (c for c in text if unicodedata.category(c)[0] in "LMN" or c in "./\\_#+~-@" or c.isspace())
    path = re.sub(r"-?\s+-?", "-", "".join(kept).strip())
    if is_yes(settings.get("removepathaccents")):
        path = fold(path)
    return (path if is_yes(settings.get("disablepathtolower")) else path.lower()).replace("#", "%23")


def is_target(target: object, document: Document, language: str, kind: str = "") -> bool:
    path = "/" + "/".join(document.parts).lower().replace(" ", "-")
    facts = {"kind": kind or _kind(document), "lang": language, "environment": "production"}
    wanted = {name: str(glob).lower() for name, glob in lowered(target).items()}
    languages = as_list(nested(target, "sites", "matrix", "languages")) or ["*"]
    paths = (path, f"/{document.name}".lower())  # older versions matched the file's name
    return (
        all(matches_glob(wanted.get(name, "*"), fact) for name, fact in facts.items())
        and any(matches_glob(wanted.get("path", "**"), form[start:]) for form in paths for start in (0, 1))
        and any(matches_glob(str(glob).lower(), language) for glob in languages)
    )


def rule_for(document: Document, settings: Fields, language: str, kind: str = "") -> str:
    rules, kind = settings.get("permalinks"), kind or _kind(document)
    if isinstance(rules, list):
        fitting = (rule for rule in rules if is_target(nested(rule, "target"), document, language, kind))
        return str(nested(next(fitting, None), "pattern") or _PLAIN)
    section = document.name.parts[0].lower() if document.folders or document.is_section else "/"
    rule = nested(rules, kind, section) or (nested(rules, section) if kind != "section" else None)
    return rule if isinstance(rule, str) else _PLAIN


def permalink(pattern: str, document: Document, above: Sequence[Document], settings: Fields) -> str:
    slug = document.text("slug")
    if ":filename" in as_list(nested(settings, "frontmatter", "date")) and DATE_PREFIX.match(document.stem):
        slug = slug or DATE_PREFIX.sub("", document.stem)
    # A folder at the top is a section. A deeper one is only if it has an _index.md.
    indexes = {index.parts: index for index in above}
    folders = document.parts if document.is_section and above else document.folders
    depth = max((len(parts) for parts in indexes if parts == folders[: len(parts)]), default=1)
    sections = list(folders[:depth])
    slugs = [
        index.text("slug", "title") or name if (index := indexes.get(folders[:end])) else name
        for end, name in enumerate(sections, 1)
    ]
    title, stem = document.text("title").replace("/", "-"), document.stem
    values = {"title": title, "slug": slug or title, "filename": stem, "contentbasename": stem}
    values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or stem)
    values |= {"section": "".join(sections[:1]), "sectionslug": "".join(slugs[:1])}
    values["folders"] = "/".join(document.folders)
    # The address follows `date`, though the post may have appeared on its `publishDate`.
    date = document.date and (parse_date(document.text("date"), document.date.tzinfo or UTC) or document.date)

    def value(found: re.Match[str]) -> str:
        name = found[1]
        if name in ("sections", "sectionslugs"):
            return urlize("/".join(_sliced(sections if name == "sections" else slugs, found[2])), settings)
        if (text := values.get(name, _date_part(name, date) if date else None)) is None:
            raise Unfilled(f"{found[0]} in {pattern}")
        return urlize(text, settings)

    path = re.sub(r"(?<!\\):([^\W_]+)(?:\[((?:\d*|last)(?::(?:\d*|last))?)\])?", value, pattern).replace(
        "\\:", ":"
    )
    return path if is_yes(settings.get("disablepathtolower")) else path.lower()


def _kind(document: Document) -> str:
    return "section" if document.is_section else "page"


def _sliced(names: list[str], bounds: str | None) -> list[str]:
    ends = [-1 if end == "last" else int(end) if end else None for end in (bounds or ":").split(":")]
    return names[ends[0] : ends[1]] if len(ends) == 2 else names[ends[0] :][:1]


def _date_part(name: str, date: datetime) -> str | None:
    if name in _DATE_CODES:
        return date.strftime(_DATE_CODES[name])
    if name == "yearday":
        return f"{date:%j}".lstrip("0")
    if not re.fullmatch(f"(?:{_GO_PART})+", name):
        return None
    parts = [(part, date.strftime(_GO_CODES[part])) for part in re.findall(_GO_PART, name)]
    return "".join(text.lstrip("0") if part in ("1", "2") else text for part, text in parts)
