"""The images and linked files that come with a source: finding the one that an address means."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.links import is_image_file, is_local, links_in, resolved_path, split_url
from blogagent.models import Post
from blogagent.services.rows import load
from blogagent.services.site.images import Picture, is_storable, prepare_file
from blogagent.transfer.parsing.files import walk
from blogagent.transfer.records import Entry, Progress, Source

UNUSABLE = "Images and files that cannot be used are left out"

_RESIZED = re.compile(r"/size/[wh]\d+\w*(/format/\w+)?(?=/)|-(\d+x\d+|scaled)(?=\.\w+$)")


def _folded(path: object) -> str:
    """Windows and macOS find a file in any capitals, and macOS writes é as two characters."""
    return unicodedata.normalize("NFC", posixpath.normpath(str(path))).casefold()


class Pictures:
    def __init__(self, source: Source, scratch: Path) -> None:
        self.source, self.scratch = source, scratch
        self.ready: dict[Path, Picture | str] = {}  # without its bytes, or else why it cannot be used
        self.by_name: dict[str, list[Path]] = defaultdict(list)
        for file in walk(source.folder) if source.folder else ():
            if is_storable(file.name):
                self.by_name[_folded(file.name)].append(file)

    def prepare_for(self, entries: Iterable[Entry], progress: Progress) -> None:
        """The slow part, done before the write lock is taken. The results wait on disk, not in memory."""
        wanted = dict.fromkeys(self.source.images)
        for entry in entries if self.by_name else ():
            for url, is_image in (*links_in(entry.content), (entry.cover, True)):
                if file := self.find(entry, url, is_image):
                    wanted[file] = None
        for done, file in enumerate(wanted, 1):
            self._prepare(file)
            progress("Checking images", done, len(wanted))

    def lacking(self, session: Session, matched: dict[int, int]) -> dict[int, set[str]]:
        """By entry, the addresses in its post whose files an earlier import lacked, and this one has."""
        indexes = {post_id: index for index, post_id in matched.items()} if self.by_name else {}
        found = {}
        for post in load(session, Post, list(indexes)):
            entry = self.source.entries[indexes[post.id]]
            links = () if entry.verbatim else (*links_in(entry.content), (entry.cover, True))
            left = (link for link in links if link[0] == post.cover or link[0] in post.content)
            if urls := {url for url, is_image in left if url and self.find(entry, url, is_image)}:
                found[indexes[post.id]] = urls
        return found

    def picture(self, file: Path) -> Picture:
        found = self._prepare(file)
        if isinstance(found, str):
            raise Invalid(found)
        small = self._spool(file).with_suffix(".small").read_bytes()
        return replace(found, data=self._spool(file).read_bytes(), small=small or None)

    def _spool(self, file: Path) -> Path:
        return self.scratch / sha256(bytes(file)).hexdigest()

    def _prepare(self, file: Path) -> Picture | str:
        if file not in self.ready:
            try:
                with file.open("rb") as stream:
                    picture = prepare_file(stream.read(limits.IMAGE_BYTES + 1), file.name)
                self._spool(file).write_bytes(picture.data)
                self._spool(file).with_suffix(".small").write_bytes(picture.small or b"")
                self.ready[file] = replace(picture, data=b"", small=None)
            except (Invalid, OSError) as error:
                self.ready[file] = str(error)
        return self.ready[file]

    def find(self, entry: Entry, url: str, is_image: bool) -> Path | None:
        host, path, _, _ = split_url(url)
        if not (host or is_local(url)):
            return None
        if entry.verbatim:
            named = self.by_name.get(_folded(posixpath.basename(path)), []) if not host else []
            return next((file for file in named if path == f"/{file.parent.name}/{file.name}"), None)
        is_picture = is_image or is_image_file(url)
        is_foreign = bool(host) and host not in self.source.hosts
        path = path.replace("\\", "/")
        absolute = "/" + path.rpartition("@/")[2] if "@/" in path else resolved_path(entry.address, url)
        for place in () if is_foreign else self._places(entry, path, absolute):
            same = [
                file for file in self.by_name.get(_folded(place.name), []) if _folded(file) == _folded(place)
            ]
            # Plugins show pictures from folders that the generator skips. Nothing shows other files there.
            if same := [file for file in same if is_picture or self._was_served(file)]:
                return place if place in same else same[0]
        if not is_picture and (is_foreign or self.source.served):
            return None
        # A cover is often written from the site's root without its first slash.
        for address in (absolute, _RESIZED.sub("", absolute), path if "/" in path else absolute):
            parts = _folded(address).strip("/").split("/")
            least = 3 if is_foreign else min(2, len(parts)) if is_picture else 2
            files = (file for file in self.by_name.get(parts[-1], []) if file not in self.source.withheld)
            fits = [
                (_shared_end(parts, _folded(f).split("/")), -len(f.parts), f.name in path, f) for f in files
            ]
            if fits and max(fits)[0] >= least:
                return max(fits)[-1]
        return None

    def _was_served(self, file: Path) -> bool:
        return file not in self.source.withheld and any(map(file.is_relative_to, self.source.served))

    def _places(self, entry: Entry, path: str, absolute: str) -> Iterator[Path]:
        """Where the file would lie exactly. Failing these, paths need only agree at their end."""
        if entry.file:
            # Hexo keeps a post's files in a folder of the post's name.
            folders = (entry.file.parent, entry.file.with_suffix(""))
            below = absolute.removeprefix(split_url(entry.address)[1].rstrip("/") + "/")
            for name in (path, below):
                if not name.startswith("/"):
                    yield from (Path(posixpath.normpath(folder / name)) for folder in folders)
        for folder in self.source.served:
            for name in (absolute.removeprefix(self.source.prefix + "/"), absolute, path):
                yield Path(posixpath.normpath(folder / posixpath.normpath(f"/{name}").lstrip("/")))


def _shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    return len(posixpath.commonprefix([list(reversed(one)), list(reversed(other))]))
