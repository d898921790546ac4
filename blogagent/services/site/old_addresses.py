"""Where an address leads a reader: by a stored redirect, or by how other blogs spell their lists and feeds.

Every step is taken here, and only an end that is public is given out. So a reader is redirected once,
and an address that leads to something hidden looks like one that leads nowhere.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.links import host_of, is_local, old_path, split_url
from blogagent.models import Redirect
from blogagent.services.site import public
from blogagent.services.site.settings import get_site
from blogagent.text import slugify

_MOST_STEPS = 40
_FEED = re.compile(r"(.*?)/(?:feed(?:/(?:atom|rdf|rss2?))?|rss|(?:atom|feed|index|rss2?)\.xml)")
_PAGED = re.compile(r"(.*)/page/?([1-9][0-9]{0,8})")
_NAMED_LIST = re.compile(r"/(?:(tags?|category|categories)(?:/[^/]+)*|authors?)/([^/]+?)(?:\.html)?")
_DATED_LIST = re.compile(r"(?:/archives?)?(/[0-9]{4})(?:/[0-9]{2}){0,2}|/archives(?:\.html)?")
_INDEX_FILE = re.compile(r"(.*)/index\.(?:html?|php)")
# WordPress's parameters. The first name a post, and the rest a list.
_POST_KEYS = ("p", "page_id")
_LIST_KEYS = {"cat": "", "author": "", "category_name": "/tag/", "tag": "/tag/", "author_name": "/author/"}
_FEED_FORMATS = ("atom", "feed", "rdf", "rss", "rss2")


def destination(session: Session, path: str, query: str = "") -> str | None:
    """Where a request ends, ready for a Location header: a public address here, or one on another site."""
    walk, path = _Walk(session, path), f"/{path.strip('/')}"
    if not query:
        return walk.follow(path)
    if found := walk.stored(f"{path}?{unquote(query)}".replace("\x00", "")):
        return found
    # WordPress's /?p=12 is still that post when a campaign has added its own parameters.
    asked = {key: value.replace("\x00", "") for key, value in parse_qsl(query)}
    base = walk.follow(path)
    if key := next((key for key in (*_POST_KEYS, *_LIST_KEYS) if key in asked), None):
        found = walk.stored(f"{path}?{key}={asked[key]}")
        if not found and base == "/":
            found = walk.stored(f"/?{key}={asked[key]}")
            if section := _LIST_KEYS.get(key):
                found = found or walk.follow(section + asked[key])
        names_something = "feed" in asked or (key in _POST_KEYS and asked[key].isdigit())
        base = found or (None if base == "/" and names_something else base)
    if not (base and public.is_list(base)):
        return base
    if "feed" in asked:
        return _feed_of(base) if asked["feed"] in _FEED_FORMATS else None
    paged = _PAGED.fullmatch(f"/page/{asked.get('paged')}")
    return walk.page_of(base, int(paged[2])) if paged else base


def respelled(path: str) -> list[str]:
    """What this blog would call the list that another blog has at this path."""
    if named := _NAMED_LIST.fullmatch(path):
        section = "tags" if named[1] else "authors"
        return [f"/{section}/{slug}" for slug in dict.fromkeys([named[2], slugify(named[2])])]
    return [f"/archive{dated[1] or ''}"] if (dated := _DATED_LIST.fullmatch(path)) else []


def without_own_host(session: Session, url: str) -> str:
    """A whole address that names this blog is a path like any other."""
    host, path, query, fragment = split_url(url)
    is_own = host and host == host_of(get_site(session).address)
    return f"/{quote(path.lstrip('/'))}{query}{fragment}" if is_own else url


@dataclass
class _Walk:
    session: Session
    asked: str
    ends: dict[str, str | None] = field(default_factory=dict)  # None too while a path is being followed

    def follow(self, path: str) -> str | None:
        if path not in self.ends and len(self.ends) < _MOST_STEPS:
            self.ends[path] = None
            live = quote(path) if public.is_live(self.session, path) else None
            self.ends[path] = live or self.stored(path) or self._by_convention(path)
        return self.ends.get(path)

    def stored(self, path: str) -> str | None:
        target = self.session.scalar(select(Redirect.target).where(Redirect.path == path))
        return (target and self._arrive(target)) or public.moved_to(self.session, path)

    def page_of(self, listing: str, number: int) -> str:
        """The old blog had its own number of posts to a page, so it may have had more pages."""
        number = min(number, public.last_page(self.session, unquote(listing)))
        return f"{listing.rstrip('/')}/page/{number}" if number > 1 else listing

    def _arrive(self, target: str) -> str | None:
        target = without_own_host(self.session, target)
        if not is_local(target):
            return _encoded(target)
        _, path, query, fragment = split_url(target)
        found = self.follow(old_path(target)) if query else None
        if not found and (found := self.follow(f"/{path.strip('/')}")) and not re.search("[?#]", found):
            found += _encoded(query)
        return found and (found.partition("#")[0] + _encoded(fragment) if fragment else found)

    def _by_convention(self, path: str) -> str | None:
        if (feed := _FEED.fullmatch(path)) and (listing := self._list_at(feed[1])):
            return _feed_of(listing)
        if (paged := _PAGED.fullmatch(path)) and (listing := self._list_at(paged[1])):
            is_own_spelling = quote(self.asked) == f"{listing.rstrip('/')}/page/{paged[2]}"
            found = self.page_of(listing, int(paged[2]))
            return None if is_own_spelling and found != quote(self.asked) else found
        if index := _INDEX_FILE.fullmatch(path):
            return self.follow(index[1] or "/")
        return next(filter(None, map(self.follow, respelled(path))), None)

    def _list_at(self, path: str) -> str | None:
        found = self.follow(path or "/")
        return found if found and public.is_list(found) else None


def _feed_of(listing: str) -> str:
    return f"{listing.rstrip('/')}/feed.xml"


def _encoded(url: str) -> str:
    return quote(url, safe="%/:?#[]@!$&'()*+,;=")
