"""The images that come with a source: finding the file that an address means, and making it ready."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.links import is_image_file, is_local, links_in, resolved_path, split_url
from blogagent.services.site.images import Picture, prepare
from blogagent.transfer.parsing.files import walk
from blogagent.transfer.records import Entry, Progress, Source

UNUSABLE = "Images that cannot be used are left out"

_RESIZED = re.compile(r"/size/[wh]\d+\w*(/format/\w+)?(?=/)|-(\d+x\d+|scaled)(?=\.\w+$)")


class Pictures:
    def __init__(self, source: Source, scratch: Path) -> None:
        self.source, self.scratch = source, scratch
        self.ready: dict[Path, Picture | str] = {}  # without its bytes, or else why it cannot be used
        self.by_name: dict[str, list[Path]] = defaultdict(list)
        for file in walk(source.folder) if source.folder else ():
            if is_image_file(quote(file.name)):
                self.by_name[file.name].append(file)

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
                    picture = prepare(stream.read(limits.IMAGE_BYTES + 1))
                self._spool(file).write_bytes(picture.data)
                self._spool(file).with_suffix(".small").write_bytes(picture.small or b"")
                self.ready[file] = replace(picture, data=b"", small=None)
            except (Invalid, OSError) as error:
                self.ready[file] = str(error)
        return self.ready[file]

    def find(self, entry: Entry, url: str, is_image: bool) -> Path | None:
        """Sites serve their images from static/, content/images/ or uploads/, so paths agree at the end."""
        host, path, _, _ = split_url(url)
        if not (is_image or is_image_file(url)) or not (host or is_local(url)):
            return None
        if entry.verbatim and (host or not path.startswith("/images/")):
            return None
        if entry.file and not host and not path.startswith("/"):
            beside = Path(posixpath.normpath(entry.file.parent / path))
            if beside in self.by_name.get(beside.name, []):
                return beside
        absolute = resolved_path(entry.address, url)
        # A cover is often written from the site's root without its first slash.
        for address in dict.fromkeys(
            (absolute, _RESIZED.sub("", absolute), path if "/" in path else absolute)
        ):
            parts = address.strip("/").split("/")
            least = 3 if host and host not in self.source.hosts else min(2, len(parts))
            files = self.by_name.get(parts[-1], [])
            fits = [(_shared_end(parts, file.parts), -len(file.parts), file) for file in files]
            if fits and max(fits)[0] >= least:
                return max(fits)[2]
        return None


def _shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    return len(posixpath.commonprefix([list(reversed(one)), list(reversed(other))]))
