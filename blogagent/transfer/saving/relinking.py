"""Pointing imported bodies at the posts and images in their new places."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import quote

from blogagent.errors import Invalid
from blogagent.links import (
    is_image_file,
    is_local,
    links_in,
    old_path,
    resolved_path,
    rewrite_links,
    split_url,
)
from blogagent.models import Post
from blogagent.transfer.records import Entry, Note, Source
from blogagent.transfer.saving.addresses import Place
from blogagent.transfer.saving.fragments import Sections
from blogagent.transfer.saving.pictures import UNUSABLE, Pictures
from blogagent.transfer.static_sites.document import MARKDOWN

_ARCHIVE = re.compile(r".*?/(tags?|category|categories|authors?)/(?:[^?]*/)?([^/?]+?)(?:\.html)?")
_FILE_NAME = re.compile(
    r"(?s)(.*?)(\.(?!md$)[a-z]{2}(?:-\w+)?)?(?:\.(?:md|markdown|mdown|mkdn?|mdx|html|rst))?"
)


class Relinker:
    def __init__(
        self,
        source: Source,
        pictures: Pictures,
        places: Sequence[Place],
        archives: dict[str, str],
        lists: dict[str, str],
        store: Callable[[Path], str],
    ) -> None:
        """`archives` maps `tags/OLD` and `authors/OLD` to paths, and `lists` whole old addresses.

        `store` keeps an image or a file, and gives its URL.
        """
        self.source, self.pictures, self.archives, self.store = source, pictures, archives, store
        pairs = list(zip(source.entries, places, strict=True))
        self.by_path = {old_path(a): found.path for entry, found in pairs for a in entry.aliases}
        self.by_path |= {
            old_path(entry.address): found.path for entry, found in reversed(pairs) if entry.address
        }
        self.by_path |= {path: found.path for _, found in pairs for path in found.old_paths}
        self.lists = lists | {old_path(old): new for old, new in source.redirects.items() if is_local(new)}
        self.by_file = {entry.file: found.path for entry, found in pairs if entry.file}
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in source.entries:
            self.by_name[posixpath.basename(entry.name).casefold()].append(entry)
        self.bodies = {found.path: entry.content for entry, found in pairs}
        self.sections = cache(Sections)
        self.moved_files: dict[str, str] = {}
        """From where readers found an image or a file to where it is now."""
        self.hosts = source.hosts or self._likely_hosts()

    def _likely_hosts(self) -> set[str]:
        """Ghost and loose Markdown do not say where they lived, but their links to their own posts do."""
        urls = {
            url for entry in self.source.entries if not entry.verbatim for url, _ in links_in(entry.content)
        }
        links = {(split_url(url)[0], old_path(url)) for url in urls if not is_image_file(url)}
        every = Counter(host for host, _ in links)
        known = Counter(host for host, path in links if host and path != "/" and path in self.by_path)
        hosts = {host for host, count in known.items() if count >= max(3, every[host] / 2)}
        for host in sorted(hosts):
            self.source.notes.add(
                "Links to what seems to be the old site now lead to the posts here", host, "site"
            )
        return hosts

    def relink(self, entry: Entry) -> None:
        note = self.source.notes.about(entry)
        entry.content = rewrite_links(entry.content, lambda url, image: self._url(entry, url, image, note))
        if entry.cover:
            entry.cover = self._url(entry, entry.cover, True, note)
            entry.cover = f"https:{entry.cover}" if entry.cover.startswith("//") else entry.cover
            if not re.match(r"https?://|/(?![/\\])", entry.cover):
                note(UNUSABLE, entry.cover[:100], "file")
                entry.cover = ""

    def add_files(self, entry: Entry, post: Post, urls: set[str]) -> None:
        """For a post that is here already. Only those addresses change, so edits made since are kept."""
        note = self.source.notes.about(entry)
        entry = entry if post.status == "published" else replace(entry, status="draft")  # see `_stored`

        def stored(url: str, image: bool) -> str:
            file = self.pictures.find(entry, url, image) if url in urls else None
            return self._stored(entry, file, url, note) if file else url

        post.content, post.cover = rewrite_links(post.content, stored), stored(post.cover, True)

    def _url(self, entry: Entry, url: str, image: bool, note: Note) -> str:
        host, path, query, fragment = split_url(url)
        if file := self.pictures.find(entry, url, image):
            return self._stored(entry, file, url, note)
        if entry.verbatim:
            return url
        if url.startswith("#"):
            return self._fragment(entry.content, url)
        if not (host or is_local(url)):
            if image and url.startswith("data:"):
                note("Images written into the text as data are not shown")
            return url
        if image and host:
            note(
                "Remote images show only while their site is up; Settings → Jobs copies them here",
                url,
                "image",
            )
        if host and (image or host not in self.hosts):
            return url
        if target := None if image else self._target(entry, path, resolved_path(entry.address, url), query):
            return quote(target) + self._fragment(self.bodies.get(target), fragment)
        if host:
            note("Links to the old site that match no post are left as they are", url, "link")
            return url
        if image:
            note("Images that the export lacks are missing", url, "image")
        else:
            note("Links to pages and files that the export lacks lead nowhere", url, "link")
        return url

    def _fragment(self, body: str | None, fragment: str) -> str:
        if not body or fragment in ("", "#") or f'id="{fragment[1:]}"' in body:  # rendering is slow
            return fragment
        return self.sections(body).mended(fragment)

    def _stored(self, entry: Entry, file: Path, url: str, note: Note) -> str:
        try:
            stored = self.store(file)
        except Invalid as error:
            note(UNUSABLE, f"{file.name}: {error}", "file")
            return url
        host, _, _, fragment = split_url(url)
        # The files of a hidden post must stay at addresses that cannot be guessed.
        if entry.status == "published" and not entry.verbatim and (not host or host in self.hosts):
            self.moved_files.setdefault(quote(self._old_place(entry, file, url)), stored)
        return stored + (fragment if not is_image_file(url) else "")

    def _old_place(self, entry: Entry, file: Path, url: str) -> str:
        if entry.file and file.parent == entry.file.with_suffix("") and "_posts" in file.parts:
            return resolved_path(entry.address.removesuffix(".html"), quote(file.name))
        if entry.file and entry.file.name.startswith("index.") and file.is_relative_to(entry.file.parent):
            return resolved_path(entry.address, quote(file.relative_to(entry.file.parent).as_posix()))
        folder = next((folder for folder in self.source.served if file.is_relative_to(folder)), None)
        if folder and not url.startswith("/"):
            return f"{self.source.prefix}/{file.relative_to(folder).as_posix()}"
        return resolved_path(entry.address, re.sub(r".*@/", "/", url))

    def _by_file_name(self, entry: Entry, name: str) -> str | None:
        """Templates name a file with or without its folders, its language and its extension."""
        beside = Path(posixpath.normpath(entry.file.parent / name)) if entry.file else None
        if beside and beside in self.by_file and not entry.language:
            return self.by_file[beside]
        parts = _FILE_NAME.fullmatch(posixpath.normpath(f"/{name}").casefold())
        assert parts
        for wanted, language in (
            (parts[1] + (parts[2] or ""), entry.language),
            (parts[1], (parts[2] or "")[1:]),
        ):
            wanted = wanted.removesuffix("/index")
            fitting = [
                other
                for other in self.by_name.get(posixpath.basename(wanted), [])
                if f"/{other.name}".casefold().endswith(wanted)
                or wanted.endswith(f"/{other.name}".casefold())
            ]
            if fitting:
                best = min(
                    fitting,
                    key=lambda other: (
                        other.language != language,
                        bool(other.language),
                        posixpath.dirname(other.name) != posixpath.dirname(entry.name),
                        len(other.name),
                    ),
                )
                return self.by_file[best.file] if best.file else None
        return "/" if parts[1].endswith("/_index") else None

    def _target(self, entry: Entry, path: str, absolute: str, query: str) -> str | None:
        if "@/" in path or Path(path).suffix in (*MARKDOWN, ".rst"):
            if found := self._by_file_name(entry, path.rpartition("@/")[2]):
                return found
            absolute = f"{self.source.prefix}/{path.rpartition('@/')[2]}" if "@/" in path else absolute
        here = "/" + absolute.strip("/")
        number = re.search(r"[?&]((?:p|page_id)=\d+)", query)
        forms = (
            [f"{here}?{number[1]}"]
            if number
            else [here + query, here, re.sub(r"(/index)?\.html$", "", here), f"{here}.html"]
        )
        if found := next((self.by_path[form] for form in forms if form in self.by_path), None):
            return found
        if moved := self.lists.get(here + query) or self.lists.get(here):
            return self.by_path.get(old_path(moved), split_url(moved)[1])
        if archive := _ARCHIVE.fullmatch(here):
            return self.archives.get(
                f"{'authors' if archive[1][0] == 'a' else 'tags'}/{archive[2].casefold()}"
            )
        return "/" if here == "/" and not query else None
