"""Where Ghost put its posts and lists (routes.yaml), and its redirects (redirects.json or .yaml)."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from blogagent.errors import Invalid
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import parse_value, syntax_of
from blogagent.transfer.parsing.permalinks import Unfilled, date_parts, fill
from blogagent.transfer.records import UNKNOWN_ADDRESS, UNREADABLE, Byline, Entry, Source

ROUTING_FILE = re.compile(r"(redirects|routes)\.(json|ya?ml)")

_GROUP = re.compile(r"(?<!\\)\((?!\?)[^()]*\)")
_DIGITS = re.compile(r"\(?(?:\\d|\[0-9\])(?:\{[\d,]+\}|\+)\)?")


def read_files(files: Sequence[Path], name: str, source: Source) -> Iterator[Any]:
    for file in files:
        if file.stem == name:
            try:
                yield parse_value(decode(file.read_bytes()), syntax_of(file.name))
            except Invalid as error:
                source.notes.add(UNREADABLE, f"{file.name}: {error}", "file")


def _table(fields: object, name: str) -> dict[str, Any]:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, dict) else {}


class Routes:
    def __init__(self, routes: object, permalink: str, source: Source) -> None:
        self.source = source
        self.collections = _table(routes, "collections") or {"/": {"permalink": permalink}}
        self.taxonomies = _table(routes, "taxonomies") or {"tag": "/tag/{slug}/", "author": "/author/{slug}/"}
        source.lists |= dict.fromkeys(self.collections, "/")
        for path, route in _table(routes, "routes").items():
            if isinstance(route, dict) and "xml" in str(route.get("content_type")):
                source.lists[path] = "/feed.xml"
            elif isinstance(route, dict) and route.get("controller") == "channel":
                source.lists[path] = "/"

    def place(self, entry: Entry, number: str) -> None:
        """Gives a post its old addresses, and notes those of the lists that showed it."""
        tags = [tag for tag in entry.tags if not tag.internal]
        people = {key: self.source.people[key].slug for key in entry.authors}
        values = {"id": number, "slug": entry.slug, "primary_tag": tags[0].slug if tags else "all"}
        values |= dict.fromkeys(("author", "primary_author"), next(iter(people.values()), "all"))
        facts = {"tag": [tag.slug for tag in entry.tags], "author": list(people.values())}
        facts |= {name: [values[name]] for name in ("primary_tag", "primary_author")}
        addresses = []
        try:
            for collection in self.collections.values() if entry.kind == "post" else ():
                rule = collection if isinstance(collection, dict) else {}
                if (holds := _holds(str(rule.get("filter") or ""), facts)) is not False:
                    addresses.append(_filled(rule.get("permalink"), values | date_parts(entry.date)))
                if holds:
                    break
            for kind, pattern in self.taxonomies.items():
                if kind == "tag":
                    self.source.lists |= {_filled(pattern, {"slug": t.slug}): t for t in tags if t.slug}
                else:
                    self.source.lists |= {
                        _filled(pattern, {"slug": s}): Byline(k) for k, s in people.items() if s
                    }
        except Unfilled as error:
            self.source.notes.about(entry)(UNKNOWN_ADDRESS, str(error))
        entry.address, *entry.aliases = [*addresses, f"/{entry.slug}"]


def _filled(pattern: object, values: dict[str, str]) -> str:
    return fill(re.sub(r"\{(\w+)\}", r":\1", str(pattern or "/:slug/")), values)


def _holds(condition: str, facts: dict[str, list[str]]) -> bool | None:
    """None for a filter that is more than one test, whose collection may or may not hold the post."""
    simple = re.fullmatch(r"(\w+?)s?(?:\.slug)?: *(-?)\[?([\w, '-]+)\]?", condition.strip())
    if not simple or simple[1] not in facts:
        return None if condition else True
    return bool(set(re.findall(r"[\w-]+", simple[3])) & set(facts[simple[1]])) != bool(simple[2])


def add_redirects(document: object, source: Source) -> None:
    """Each starts at a regular expression. One that is a pattern is spelled out for what it leads to here."""
    if isinstance(document, list):
        rules = [(rule.get("from"), rule.get("to")) for rule in document if isinstance(rule, dict)]
    else:
        rules = [rule for status in ("301", "302") for rule in _table(document, status).items()]
    known: dict[str, datetime | None] = dict.fromkeys(source.lists)
    known |= {entry.address: entry.date for entry in source.entries if entry.address}
    for written, target in ((str(start), str(end)) for start, end in rules if start and end):
        pattern = re.sub(r"^\^|(\\?/\??)?\$?$", "", re.sub(r"^/(\^.*)/i$|^(.*)/i$", r"\1\2", written))
        target = target if re.match(r"/|https?://", target) else f"/{target}"
        if (path := _literal(pattern)) and "$" not in target:
            source.redirects.setdefault(path, target)
        elif spelled := dict(_spelled_out(pattern, target, known)):
            source.redirects = spelled | source.redirects
            topic = "Redirects by pattern are kept only for the posts and lists in this export"
            source.notes.add(topic, f"{written} → {target}", "pattern")
        else:
            source.notes.add("Redirects by pattern are left out", f"{written} → {target}", "pattern")


def _literal(pattern: str) -> str | None:
    """A bare dot or question mark is nearly always meant as itself."""
    if re.search(r"[][(){}*+|^$]|\\[A-Za-z]", re.sub(r"\\\W", "", pattern)):
        return None
    return "/" + re.sub(r"\\(\W)", r"\1", pattern).lstrip("/")


def _spelled_out(pattern: str, target: str, known: dict[str, datetime | None]) -> Iterator[tuple[str, str]]:
    pieces = re.split(r"\$(\d)", target.rstrip("/"))
    numbers = [int(number) for number in pieces[1::2]]
    try:
        rule = re.compile(pattern + "/?")
    except re.error:
        return
    shape = re.compile("(.+)".join(map(re.escape, pieces[::2])))
    for address, date in known.items() if 0 < len(numbers) < 5 else ():
        if found := shape.fullmatch(address.rstrip("/")):
            path = _literal(_with_groups(pattern, dict(zip(numbers, found.groups(), strict=True)), date))
            if path and path.strip("/") != address.strip("/") and rule.search(f"{path}/"):
                yield path, address


def _with_groups(pattern: str, values: dict[int, str], date: datetime | None) -> str:
    """Digits that the target does not use are taken for the post's year, month and day."""
    places, parts = count(1), iter(f"{date:%Y %m %d}".split() if date else ())
    filled = _GROUP.sub(lambda group: re.escape(v) if (v := values.get(next(places))) else group[0], pattern)
    return _DIGITS.sub(lambda digits: next(parts, digits[0]), filled)
