"""Replacing words in a post, without breaking its links or its code."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from blogagent.links import host_of, rewrite_links
from blogagent.schemas.posts import Replace
from blogagent.services.posts.prose import Region, heading_ids, regions, with_anchors
from blogagent.text import CJK, MARKS, counted, listed, quoted

_UNSPACED = f"{CJK}\u0e00-\u0e7f"  # scripts in which a word may begin anywhere
_LETTER = f"(?![{_UNSPACED}])(?:[^\\W_]|[{MARKS}])"
_APOSTROPHE = "['’]"
_SPACE = r"(?: |[ \t]*\r?\n[ \t]*)"  # prose may be wrapped at any
_FRAGMENT = re.compile(r"""(?<=[("' ]#)[^\s)"']+""")
_HOST = re.compile(r"(?:[a-z][a-z\d+]*://|//|(?:mailto:)?[^/@:]+@|(?=www\.))([^/?#:]+)", re.I)
_LEFT_ALONE = {
    "case": "where it has other capitals",
    "address": "in addresses",
    "code": "in code",
    "markup": "in link labels and other markup",
}
Edit = tuple[int, int, str]  # a start, an end, and what goes between them


@dataclass
class Replacer:
    """Counts what it does over all the texts that it is given."""

    data: Replace
    own_host: str

    def __post_init__(self) -> None:
        find = self.data.find
        pattern = re.sub(_APOSTROPHE, _APOSTROPHE, r"\r?\n".join(map(re.escape, re.split(r"\r?\n", find))))
        pattern = re.sub(r"(?<=[^ ])\\ (?=[^\\]|\\[^ ])", lambda _: _SPACE, pattern)
        self._exact = re.compile(pattern)
        if not self.data.inside_words:
            # 1.0 is not a word of its own in 1.0.1 or 2.1.0, nor a.org in my-a.org or a.org.au.
            is_name = bool(re.fullmatch(r"\S*[a-z][./]\S*\w", find, re.I))
            before = r"(?<!\w-)" if is_name and find[0].isalnum() else r"(?<!\d\.)" * find[0].isdigit()
            after = (
                (r"(?![.-]\w)" if "/" in find else r"(?!\.\w)")
                if is_name
                else r"(?!\.\d)" * find[-1].isdigit()
            )
            pattern = before + pattern + after
            pattern = f"(?<!{_LETTER}){pattern}" if re.match(_LETTER, find[0]) else pattern
            pattern += f"(?!{_LETTER})" if re.match(_LETTER, find[-1]) else ""
        # Looking for the words first is four times as fast as testing each place for a word's edge.
        self._finder = re.compile(f"(?={self._exact.pattern}){pattern}", re.IGNORECASE)
        self.changed: Counter[str] = Counter()
        self.left: Counter[str] = Counter()

    @property
    def sure_part(self) -> str:
        """What every text with a hit holds, letter for letter."""
        return max(re.split(rf"\s|{_APOSTROPHE}", self.data.find), key=len)

    def edits(self, text: str, *, is_address: bool = False) -> Iterator[Edit]:
        """In order, and none overlapping another."""
        hits = list(self._finder.finditer(text))
        upcoming = ([Region(0, len(text), "address")] if is_address else regions(text) if hits else [])[::-1]
        around: list[Region] = []
        relabel: Region | None = None
        for hit in hits:
            if relabel and relabel.end <= hit.start():
                yield _keep_label(text, relabel)
                relabel = None
            while upcoming and upcoming[-1].start <= hit.start():
                around.append(upcoming.pop())
            around = [region for region in around if region.end > hit.start()]
            # A hit that runs on past a region holds its markup, so the person means that too.
            inside = [
                r for r in around if r.end >= hit.end() and (r.kind, r.start, r.end) != ("code", *hit.span())
            ]
            if (new := self._replacement(text, hit, [r for r in inside if r.kind != "shortcut"])) is not None:
                relabel = next((region for region in inside if region.kind == "shortcut"), relabel)
                yield hit.start(), hit.end(), new
        if relabel:
            yield _keep_label(text, relabel)

    def receipt(self) -> str:
        places, addresses = self.changed.total(), self.changed["address"]
        done = f"{quoted(self.data.find)} → {quoted(self.data.replace)} in {counted(places, 'place')}"
        if addresses:
            done += f", {addresses:,} of them in addresses" if places > 1 else ", which is an address"
        return f"{done}. {self.left_alone()}".strip()

    def left_alone(self) -> str:
        parts = [
            f"{counted(self.left[k], 'place')} {where}" for k, where in _LEFT_ALONE.items() if self.left[k]
        ]
        return f"Left alone: {listed(parts)}." if parts else ""

    def _replacement(self, text: str, hit: re.Match[str], inside: list[Region]) -> str | None:
        new = self._in_the_style_of(hit[0])
        if hit[0] == new:
            return None
        kind = inside[-1].kind if inside else "prose"
        if hit[0].count("\n") > self.data.find.count("\n") and (inside or _ends_block(text, hit)):
            return None
        if not self._exact.fullmatch(hit[0]):
            self.left["case"] += kind == "prose"
        elif (
            kind == "prose"
            or (kind == "address" and _is_meant(text, hit, inside[-1], self.own_host))
            or (self.data.in_code and any(region.kind == "code" for region in inside))
        ):
            self.changed[kind] += 1
            return new
        else:
            self.left[kind] += 1
        return None

    def _in_the_style_of(self, found: str) -> str:
        """The post keeps its own kind of apostrophe, unless changing that is the point."""
        own, sought, given = (
            re.findall(_APOSTROPHE, t)[:1] for t in (found, self.data.find, self.data.replace)
        )
        return self.data.replace.replace(given[0], own[0]) if given and sought == given else self.data.replace


def follow_headings(old: str, new: str) -> str:
    """Keeps links within a body leading to headings whose words, and so whose ids, have changed."""
    if not _FRAGMENT.search(old) or len(before := heading_ids(old)) != len(after := heading_ids(new)):
        return new
    moved = {was: now for was, now in zip(before, after, strict=True) if was not in after}
    return rewrite_links(
        new, lambda url, _: f"#{moved[url[1:]]}" if url[:1] == "#" and url[1:] in moved else url
    )


def keep_anchors(old: str, new: str, linked: set[str]) -> str:
    """A reworded heading keeps its old id too, but only if linked to, since that holds the old words."""
    if len(before := heading_ids(old)) != len(after := heading_ids(new)):
        return new
    kept = {number: was for number, was in enumerate(before) if was not in after and was in linked}
    return with_anchors(new, kept) if kept else new


def _ends_block(text: str, hit: re.Match[str]) -> bool:
    """A heading or a table's row ends with its line, where a paragraph only wraps."""
    return text[text.rfind("\n", 0, hit.start()) + 1 : hit.end()].lstrip(" ")[0] in "#|"


def _is_meant(text: str, hit: re.Match[str], address: Region, own_host: str) -> bool:
    """Whether what was sought is an address or a domain, and not words that happen to stand in one."""
    start, end = hit.span()
    host = _HOST.match(text, address.start, address.end)
    if end < address.end and text[end] not in "/?#:& ," and hit[0][-1] not in "/:":
        return False  # /dal is not /dal-makhani, nor example.com example.com.au
    if "//" in hit[0]:
        return True
    if hit[0].startswith("/"):
        return not host or host_of(f"//{host[1]}") == own_host.partition(":")[0]
    if start == address.start and (end == address.end or "/" in hit[0]):
        return bool(re.search(r"[./@]", hit[0]))
    if not (host and end >= host.end(1) and start < host.end(1)):
        return False
    return "@" in hit[0] or start == host.start(1) or (text[start - 1] == "." and "." in hit[0])


def _keep_label(text: str, shortcut: Region) -> Edit:
    """[RFC 12] becomes [Proposal 12][RFC 12], which still finds its definition."""
    after = shortcut.end + 1
    return after, after + 2 * text.startswith("[]", after), f"[{text[shortcut.start : shortcut.end]}]"
