"""Find the embedded model's GGUF file, downloading and converting it the first time."""

import re
from pathlib import Path

from blogagent.encoders import hub
from blogagent.encoders.hub import Report, Repository
from blogagent.errors import Invalid, Unavailable
from blogagent.providers.embedded import convert

DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PREFERRED_FILES = ("q4_k_m.gguf", "q8_0.gguf")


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
    try:
        return hub.fetch(source, cache, report, lambda work: _build(source, work, report))
    except hub.Refused as error:
        raise Unavailable(
            f"{error} Check the name in BLOGAGENT_MODEL, "
            "and set HF_TOKEN if the repository is private or gated."
        ) from error
    except hub.Unreachable as error:
        raise Unavailable(
            f"{error} Check the connection and send a message: the download goes on from where it stopped. "
            "Or set GOOGLE_API_KEY to use Gemini."
        ) from error


def _build(source: Repository, work: Path, report: Report) -> Path:
    report(f"Looking up {source.name}", None)
    listing = hub.list_files(source)
    if chosen := _choose_gguf(source, list(listing)):
        return hub.download(source, [listing[chosen]], work, report)[chosen]

    shards = [entry for name, entry in listing.items() if re.fullmatch(r"model[\w-]*\.safetensors", name)]
    if not shards or not listing.keys() >= set(convert.DESCRIPTIONS):
        raise Invalid(f"{source.name} holds no GGUF file and no safetensors model. Change BLOGAGENT_MODEL.")
    small = [listing[name] for name in (*convert.DESCRIPTIONS, convert.TEMPLATE) if name in listing]
    files = hub.download(source, small, work, lambda *_: None)
    convert.check(files)
    converted = work / "converted"
    converted.unlink(missing_ok=True)
    files |= hub.download(source, shards, work, report, spare=int(0.54 * sum(shard.size for shard in shards)))
    convert.convert(files, converted, lambda share: report(f"Converting {source.name}, once", share))
    return converted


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
