"""Downloading from the model hub into the cache: once, whole and verified, however many processes ask."""

import hashlib
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import httpx2
import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, tqdm  # type: ignore[attr-defined]

from blogagent.errors import Unavailable

# Hears what is happening and the share done. It may raise, to stop the work.
Report = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Repository:
    name: str
    file: str | None = None


class Refused(Unavailable):
    """The hub has no such repository, or not for this user."""


class Unreachable(Unavailable):
    pass


def place(source: Repository, cache: Path) -> Path:
    folder = cache / "models" / re.sub(r"[^\w.-]", "--", f"{source.name}/{source.file or ''}".rstrip("/"))
    return folder / f"model{Path(source.file or 'a.gguf').suffix.lower()}"


def fetch(source: Repository, cache: Path, report: Report, build: Callable[[Path], Path]) -> Path:
    """The file that `build` makes in a working folder. Once that is in the cache, no network is used."""
    target = place(source, cache)
    folder = target.parent
    if target.exists():
        return target
    work = folder / "download"
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=0.5)
        if not lock.is_locked:
            so_far = _size(_bytes_in(work))
            report(f"Another process is fetching {source.name} ({so_far} so far)", None)
    try:
        if not target.exists():
            work.mkdir(exist_ok=True)
            built = build(work)
            if built.parent != work:  # another program's copy, which must stay where it is
                built = Path(shutil.copyfile(built, work / "copy"))
            built.replace(target)  # so the final name is only ever a whole file
            shutil.rmtree(work)
    except (HfHubHTTPError, httpx2.HTTPError, OfflineModeIsEnabled) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise Refused(f"The model hub has no {source.name} that you may download.") from error
        raise Unreachable(f"{source.name} could not be downloaded.") from error
    finally:
        lock.release()
    return target


def list_files(source: Repository) -> dict[str, hub.RepoFile]:
    # `list_repo_tree` has no timeout, and retries for a long while on a machine that is offline.
    url = f"{hub.constants.ENDPOINT}/api/models/{source.name}/tree/main?recursive=true"
    response = hub.get_session().get(url, headers=build_hf_headers(), timeout=30)
    hub.hf_raise_for_status(response)
    files = (entry for entry in response.json() if entry["type"] == "file")
    return {entry["path"]: hub.RepoFile(**entry) for entry in files}  # type: ignore[no-untyped-call]


def download(
    source: Repository, entries: list[hub.RepoFile], work: Path, report: Report, spare: int = 0
) -> dict[str, Path]:
    """Fetch files, going on from what an earlier try left. `hf_hub_download` would start again."""
    paths, missing = {}, []
    for entry in entries:
        shared = hub.try_to_load_from_cache(source.name, entry.path)  # fetched by some other program
        if isinstance(shared, str) and Path(shared).stat().st_size == entry.size:
            paths[entry.path] = Path(shared)
        else:
            # Named for its content, so that a part of an older version is never continued.
            paths[entry.path] = work / hashlib.sha256(entry.blob_id.encode()).hexdigest()
            paths[entry.path].touch()
            missing.append(entry)
    total = sum(entry.size for entry in missing)

    def fetched() -> int:
        return sum(paths[entry.path].stat().st_size for entry in missing)

    needed, free = total - fetched() + spare, shutil.disk_usage(work).free
    if needed > free:
        raise Unavailable(
            f"{source.name} needs {_size(needed)} more in {work.parent}, where {_size(free)} is free. "
            "Make room, or set BLOGAGENT_MODEL_CACHE to another folder."
        )

    def announce() -> None:
        report(f"Downloading {source.name}, once ({_size(total)})", fetched() / total)

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            announce()

    for entry in missing:
        path = paths[entry.path]
        announce()
        with path.open("ab", buffering=0) as file:
            http_get(
                hub.hf_hub_url(source.name, entry.path),
                file,
                resume_size=path.stat().st_size,
                expected_size=entry.size,
                headers=build_hf_headers(),
                tqdm_class=cast(Any, Progress),
            )
        if entry.lfs and _sha256(path) != entry.lfs.sha256:
            path.unlink()
            raise Unavailable(f"{source.name} arrived damaged. The next try downloads it again.")
    return paths


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.iterdir())
    except FileNotFoundError:  # its owner has not begun, or has just finished
        return 0


def _size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
