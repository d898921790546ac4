"""The check, in code, that every cited address was fetched and every quotation stands in its page."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from pydantic import BaseModel, Field

from blogagent.errors import Invalid
from blogagent.links import CODE, rewrite_links
from blogagent.research.addresses import web_address
from blogagent.research.fetch import Page
from blogagent.text import CJK, fold, plain

_ADDRESS = re.compile(r"(?:https?://|\bwww\.)(?:[^\s<>()\[\]\"“”]|\([^\s()]*\))+", re.IGNORECASE)
_QUOTATION = re.compile(
    r'"([^"]+)"|[“„]([^“”]+)[”“]|«([^»]+)»|「([^」]+)」|(?<!\w)‘(.+?)’(?!\w)|^ *>(.+)', re.M
)
_WORD = re.compile(f"[{CJK}]|[^\\W_{CJK}]+")
_MARKER = re.compile(r" ?\[(\d{1,3})\](?![(:])")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SHORTEST_QUOTATION = 4  # words; fewer in quotation marks are a term or a name


class Point(BaseModel):
    statement: str = Field(description="One or two sentences of your own, in plain text")
    url: str = Field(description="The page that supports it")
    quote: str = Field(description="A sentence that supports it, copied exactly from that page")


@dataclass
class Findings:
    """Points that passed the check. Sources are numbered from 1, in the order of first use."""

    points: list[tuple[Point, int]] = field(default_factory=list)
    sources: list[Page] = field(default_factory=list)
    dropped: int = 0

    def answer(self, *, quotes: bool = False) -> str:
        return "\n".join(
            f"- {plain(point.statement, 600)} [{number}]"
            + (f" The page says: “{plain(point.quote, 400)}”" if quotes else "")
            for point, number in self.points
        )

    def bibliography(self) -> str:
        return "\n".join(
            f"{n}. {plain(page.title, 120)}: <{page.url}>" for n, page in enumerate(self.sources, 1)
        )


def check_points(points: Iterable[Point], fetched: Mapping[str, Page]) -> Findings:
    """`fetched` holds each page under the address that was asked for. A point that fails is dropped whole."""
    findings = Findings()
    pages = {_key(address): page for asked, page in fetched.items() for address in (asked, page.url)}
    for point in points:
        page = pages.get(_key(point.url))
        statement = _MARKER.sub("", point.statement).strip()
        if not (page and statement and stands_in(point.quote, page) and _is_supported(statement, [page])):
            findings.dropped += 1
            continue
        if page not in findings.sources:
            findings.sources.append(page)
        checked = point.model_copy(update={"statement": statement})
        findings.points.append((checked, findings.sources.index(page) + 1))
    return findings


def check_prose(markdown: str, sources: list[Page]) -> tuple[str, int]:
    """Without the paragraphs that link or quote anything but the sources, and how many those were."""
    markdown = _MARKER.sub(lambda found: found[0] if 0 < int(found[1]) <= len(sources) else "", markdown)
    paragraphs = re.split(r"\n\s*\n", markdown.strip())
    kept = [paragraph for paragraph in paragraphs if _is_supported(paragraph, sources)]
    return "\n\n".join(kept), len(paragraphs) - len(kept)


def unsourced_figures(text: str, sources: list[Page]) -> list[str]:
    """Numbers that no source holds. One may be a fair sum or conversion, so they are told, not removed."""
    known = {_digits(figure) for page in sources for figure in _FIGURE.findall(f"{page.title} {page.text}")}
    figures = dict.fromkeys(_FIGURE.findall(_ADDRESS.sub("", _MARKER.sub("", text))))
    return [figure for figure in figures if len(figure) > 1 and _digits(figure) not in known]


def stands_in(quotation: str, page: Page) -> bool:
    """Word for word, whatever the case, spacing and punctuation."""
    words = _words(quotation)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(_words(f'{page.title} {page.text}'))} "


def _is_supported(text: str, sources: list[Page]) -> bool:
    cited = [address.rstrip(".,;:!?*_'") for address in _ADDRESS.findall(text)]

    def collect(address: str, _is_image: bool) -> str:
        cited.append(address)
        return address

    rewrite_links(text, collect)
    prose = re.sub(CODE, "", _MARKER.sub("", text), flags=re.MULTILINE)
    quotations = ["".join(groups) for groups in _QUOTATION.findall(prose)]
    return {_key(address) for address in cited} <= {_key(page.url) for page in sources} and all(
        len(_words(quotation)) < _SHORTEST_QUOTATION or any(stands_in(quotation, page) for page in sources)
        for quotation in quotations
    )


def _digits(figure: str) -> str:
    return figure.replace(",", "").replace(".", "")


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def _key(address: str) -> str:
    try:
        return unquote(str(web_address(address))).rstrip("/")
    except Invalid:
        return address
