"""The addresses in a Markdown body: finding them, and changing them without touching anything else."""

import posixpath
import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

CODE = (
    r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t\r]*$|\Z)"
    r"|(?<![`\\])(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
)
"""Fenced and inline code, where nothing is a link. Needs `re.MULTILINE`."""

OWN_PAGES = re.compile(
    r"/(|admin|api(/.*)?|docs|healthz|readyz|mcp|archive|authors|pages|page/\d+|search"
    r"|robots\.txt|(sitemap|feed|rss|atom)\.xml|feed|rss)"
)
"""The addresses that are served whatever the blog holds."""

_DESTINATION = r"<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+"
_ADDRESS = re.compile(
    rf"(?:^|(?=[`!\]<]))(?:{CODE}|<!--(?s:.*?)(?:-->|\Z)"
    rf"|!\[(?:[^\[\]\\]|\\.|\[[^\[\]]*\]){{0,1000}}\]\(\s*(?P<image>{_DESTINATION})"
    rf"|(?<!\\)\]\(\s*(?P<link>{_DESTINATION})"
    r"|^ {0,3}\[(?!\^)(?P<name>[^\[\]\n]+)\]:[ \t]*\n?[ \t]*(?P<defined><[^<>\n]*>|\S+)"
    r"(?=[ \t\r]*$|[ \t]+[\"'(])"
    r"|(?i:<img\b[^<>]*?\ssrc)=(?P<src>\"[^\"]*\"|'[^']*'|[^\s<>]+)"
    r"|(?i:<a\b[^<>]*?\shref|<(?:audio|video|source)\b[^<>]*?\ssrc)=(?P<href>\"[^\"]*\"|'[^']*'|[^\s<>]+)"
    r"|(?P<bare><https?://[^\s<>]+>))",
    re.M,
)
_IMAGE_FILE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)$", re.I)
_URL = re.compile(r"(?:(?:https?:)?//(?:[^/?#]*@)?([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?", re.S | re.I)


def rewrite_links(markdown: str, change: Callable[[str, bool], str]) -> str:
    """`change` is given each address and whether it is shown as an image, and returns the one to use."""

    def replace(found: re.Match[str]) -> str:
        group = found.lastgroup
        if group not in ("image", "link", "defined", "src", "href", "bare"):
            return found[0]
        written = found[group]
        url = written[1:-1] if written[0] in "<\"'" else written
        url = unescape(url) if group in ("src", "href") else url
        new = change(url, group in ("image", "src") or (group == "defined" and is_image_file(url)))
        if new == url:
            return found[0]
        if group == "bare":
            return f"[{url}]({new})"
        before = found[0][: found.start(group) - found.start()]
        return before + (f'"{escape(new)}"' if group in ("src", "href") else new.replace(" ", "%20"))

    return _ADDRESS.sub(replace, markdown)


def links_in(markdown: str) -> list[tuple[str, bool]]:
    found: dict[tuple[str, bool], None] = {}

    def collect(url: str, image: bool) -> str:
        found[url, image] = None
        return url

    rewrite_links(markdown, collect)
    return list(found)


def split_url(url: str) -> tuple[str, str, str, str]:
    """Host (without www), decoded path, ?query and #fragment. Unlike urlsplit, it takes any text."""
    parts = _URL.fullmatch(url.strip())
    assert parts
    host, path, query, fragment = (part or "" for part in parts.groups())
    return host.lower().removeprefix("www."), unquote(path), query, fragment


def host_of(url: str) -> str:
    return split_url(url)[0]


def is_local(url: str) -> bool:
    """Whether it leads to another address on the same site, without naming the site."""
    return not re.match(r"[A-Za-z][A-Za-z\d+.-]*:|//|#|$", url)


def is_image_file(url: str) -> bool:
    return bool(_IMAGE_FILE.search(split_url(url)[1]))


def old_path(url: str) -> str:
    """An address in the form that redirects are stored in."""
    _, path, query, _ = split_url(url)
    return f"/{path.strip('/')}{unquote(query).rstrip('?')}".replace("\x00", "")


def resolved_path(page: str, url: str) -> str:
    """The path that `url` means on a page of another site, which ends in .html or else is a folder."""
    base, (host, path, _, _) = split_url(page)[1], split_url(url)
    folder = "/" if host else posixpath.dirname(base) if base.endswith(".html") else base
    return posixpath.normpath(posixpath.join("/", folder, path))
