"""The folder in which llama.cpp keeps the prefixes that it has read, within a bound."""

import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from blogagent.limits import MB

MOST_BYTES = 4096 * MB
SPARE_DISK_BYTES = 2048 * MB  # more than the longest prefix takes, so a cache never fills the disk


class Prefixes:
    """Restoring a truncated file aborts the whole process, so each file's name states its true size."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def find(self, key: str) -> Path | None:
        whole = (file for file in self.folder.glob(f"{key}.*") if file.suffix == f".{file.stat().st_size}")
        return next(whole, None)

    def add(self, key: str, save: Callable[[Path], bool]) -> None:
        """Keep what `save` writes. Failing to costs speed later, and nothing now."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # anyone may clear a cache
        if shutil.disk_usage(self.folder).free < SPARE_DISK_BYTES:
            return
        draft = self.folder / secrets.token_hex(8)
        if save(draft):
            draft.replace(self.folder / f"{key}.{draft.stat().st_size}")
        draft.unlink(missing_ok=True)
        room = MOST_BYTES
        with suppress(FileNotFoundError):  # another model's engine is tidying the same folder
            for file in sorted(self.folder.iterdir(), key=lambda file: -file.stat().st_mtime_ns):
                room -= file.stat().st_size
                if room < 0:
                    file.unlink()
