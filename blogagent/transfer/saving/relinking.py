"""Pointing imported bodies at the posts and images in their new places."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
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
from blogagent.transfer.records import Entry, Note
from blogagent.transfer.saving.addresses import Place
from blogagent.transfer.saving.pictures import UNUSABLE, Pictures
from blogagent.transfer.static_sites.site import MARKDOWN

_ARCHIVE = re.compile(r".*?/(tags?|category|categories|authors?)/(?:[^?]*/)?([^/?]+)")


class Relinker:
    def __init__(
        self,
        pictures: Pictures,
        places: Sequence[Place],
        archives: dict[str, str],
        store: Callable[[Path], str],
    ) -> None:
        """`archives` maps `tags/OLD` and `authors/OLD` to paths. `store` keeps an image, giving its URL."""
        self.source = source = pictures.source
        self.pictures, self.archives, self.store = pictures, archives, store
        pairs = list(zip(source.entries, places, strict=True))
        self.by_path = {old_path(a): found.path for entry, found in pairs for a in entry.aliases}
        self.by_path |= {
            old_path(entry.address): found.path for entry, found in reversed(pairs) if entry.address
        }
        self.by_path |= {path: found.path for _, found in pairs for path in found.old_paths}
        self.by_file = {entry.file: found.path for entry, found in pairs if entry.file}
        self.by_name: dict[str, list[Path]] = defaultdict(list)
        for file in self.by_file:
            self.by_name[_bare(file).name].append(file)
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
            self.source.notes.add("Links to what seems to be the old site now lead to the posts here", host)
        return hosts

    def relink(self, entry: Entry) -> None:
        note = self.source.notes.about(entry)
        entry.content = rewrite_links(entry.content, lambda url, image: self._url(entry, url, image, note))
        if entry.cover:
            entry.cover = self._url(entry, entry.cover, True, note)
            entry.cover = f"https:{entry.cover}" if entry.cover.startswith("//") else entry.cover
            if not re.match(r"https?://|/(?![/\\])", entry.cover):
                note(UNUSABLE, entry.cover[:100])
                entry.cover = ""

    def _url(self, entry: Entry, url: str, image: bool, note: Note) -> str:
        host, path, query, fragment = split_url(url)
        if file := self.pictures.find(entry, url, image):
            return self._stored(file, url, note)
        if entry.verbatim:
            return url
        if not (host or is_local(url)):
            if image and url.startswith("data:"):
                note("Images written into the text as data are not shown", "")
            return url
        if image and host:
            note("Remote images are not fetched, and show only while their site is up", url)
        if host and (image or host not in self.hosts):
            return url
        if target := None if image else self._target(entry, path, resolved_path(entry.address, url), query):
            return quote(target) + fragment
        if host:
            note("Links to the old site that match no post are left as they are", url)
            return url
        note(f"{'Images' if image else 'Linked pages and files'} that the export lacks are missing", url)
        return url

    def _stored(self, file: Path, url: str, note: Note) -> str:
        try:
            return self.store(file)
        except Invalid as error:
            note(UNUSABLE, f"{file.name}: {error}")
            return url

    def _target(self, entry: Entry, path: str, absolute: str, query: str) -> str | None:
        if "@/" in path or Path(path).suffix in MARKDOWN:
            name = path.rpartition("@/")[2]
            beside = Path(posixpath.normpath(entry.file.parent / name)) if entry.file else None
            wanted = _bare(Path("/", name))
            named = [
                f
                for f in self.by_name.get(wanted.name, [])
                if _bare(f).as_posix().endswith(wanted.as_posix())
            ]
            for file in (beside, *sorted(named, key=lambda file: len(file.parts))):
                if file in self.by_file:
                    return self.by_file[file]
        here = "/" + absolute.strip("/")
        number = re.search(r"[?&]((?:p|page_id)=\d+)", query)
        forms = (
            [f"{here}?{number[1]}"]
            if number
            else [here + query, here, re.sub(r"(/index)?\.html$", "", here), f"{here}.html"]
        )
        if found := next((self.by_path[form] for form in forms if form in self.by_path), None):
            return found
        if archive := _ARCHIVE.fullmatch(here):
            return self.archives.get(
                f"{'authors' if archive[1][0] == 'a' else 'tags'}/{archive[2].casefold()}"
            )
        return "/" if here == "/" and not query else None


def _bare(file: Path) -> Path:
    """A file as templates name it: with no extension, and a bundle by its folder."""
    file = file.with_suffix("") if file.suffix in MARKDOWN or file.suffix == ".html" else file
    return file.parent if file.name == "index" else file
