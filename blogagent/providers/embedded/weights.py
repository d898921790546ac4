"""Find the embedded model's GGUF file, downloading and converting it the first time."""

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

from blogagent.errors import Invalid, Unavailable
from blogagent.providers.embedded import convert

DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PREFERRED_FILES = ("q4_k_m.gguf", "q8_0.gguf")

# Hears what is happening and the share done. It may raise, to stop the work.
Report = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Repository:
    name: str
    file: str | None = None


def parse(name: str) -> Path | Repository:
    """Read what follows `embedded:` in BLOGAGENT_MODEL."""
    match = re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?::(.+\.gguf))?", name or DEFAULT, re.IGNORECASE)
    if match and not match[1].lower().endswith(".gguf"):
        return Repository(match[1], match[2])
    if not name.lower().endswith(".gguf"):
        raise Invalid(
            f"BLOGAGENT_MODEL: {name!r} is neither a GGUF file nor a repository. "
            "Write embedded:PATH.gguf, embedded:owner/repo or embedded:owner/repo:FILE.gguf."
        )
    path = Path(name).expanduser()
    if not path.is_file():
        raise Invalid(f"BLOGAGENT_MODEL: there is no file at {path.absolute()}.")
    return path


def fetch(source: Path | Repository, cache: Path, report: Report) -> Path:
    """The path of the source's GGUF, or other named file. Once that is in the cache, no network is used."""
    if isinstance(source, Path):
        return source
    folder = cache / "models" / re.sub(r"[^\w.-]", "--", f"{source.name}/{source.file or ''}".rstrip("/"))
    target = folder / f"model{Path(source.file or 'a.gguf').suffix.lower()}"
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
            built = _build(source, work, report)
            if built.parent != work:  # another program's copy, which must stay where it is
                built = Path(shutil.copyfile(built, work / "copy"))
            built.replace(target)  # so the final name is only ever a whole file
            shutil.rmtree(work)
    except (HfHubHTTPError, httpx2.HTTPError, OfflineModeIsEnabled) as error:
        raise Unavailable(_download_failure(source, error)) from error
    finally:
        lock.release()
    return target


def _build(source: Repository, work: Path, report: Report) -> Path:
    report(f"Looking up {source.name}", None)
    listing = _list(source)
    if chosen := _choose_gguf(source, list(listing)):
        return _download(source, [listing[chosen]], work, report)[chosen]

    shards = [entry for name, entry in listing.items() if re.fullmatch(r"model[\w-]*\.safetensors", name)]
    if not shards or not listing.keys() >= set(convert.DESCRIPTIONS):
        raise Invalid(f"{source.name} holds no GGUF file and no safetensors model. Change BLOGAGENT_MODEL.")
    files = _download(source, [listing[name] for name in convert.DESCRIPTIONS], work, lambda *_: None)
    convert.check(files)
    converted = work / "converted"
    converted.unlink(missing_ok=True)
    files |= _download(source, shards, work, report, spare=int(0.54 * sum(shard.size for shard in shards)))
    convert.convert(files, converted, lambda share: report(f"Converting {source.name}, once", share))
    return converted


def _list(source: Repository) -> dict[str, hub.RepoFile]:
    # `list_repo_tree` has no timeout, and retries for a long while on a machine that is offline.
    url = f"{hub.constants.ENDPOINT}/api/models/{source.name}/tree/main?recursive=true"
    response = hub.get_session().get(url, headers=build_hf_headers(), timeout=30)
    hub.hf_raise_for_status(response)
    files = (entry for entry in response.json() if entry["type"] == "file")
    return {entry["path"]: hub.RepoFile(**entry) for entry in files}  # type: ignore[no-untyped-call]


def _choose_gguf(source: Repository, names: list[str]) -> str | None:
    ggufs = [name for name in names if name.lower().endswith(".gguf") and "mmproj" not in name]
    if source.file in names:
        return source.file
    if source.file is None:
        if len(ggufs) <= 1:
            return next(iter(ggufs), None)
        for ending in PREFERRED_FILES:
            for name in ggufs:
                if name.lower().endswith(ending):
                    return name
    raise Invalid(
        f"Name one of the GGUF files of {source.name}, as BLOGAGENT_MODEL=embedded:{source.name}:FILE. "
        f"It has: {', '.join(ggufs[:20]) or 'none'}."
    )


def _download(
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
            raise Unavailable(f"{source.name} arrived damaged. Send a message to download it again.")
    return paths


def _download_failure(source: Repository, error: Exception) -> str:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return (
            f"The model hub has no {source.name} that you may download. Check the name in BLOGAGENT_MODEL, "
            "and set HF_TOKEN if the repository is private or gated."
        )
    return (
        f"{source.name} could not be downloaded. Check the connection and send a message: the download goes "
        "on from where it stopped. Or set GOOGLE_API_KEY to use Gemini."
    )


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
