"""Folders and zips, read without leaving them."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from bs4 import UnicodeDammit

from blogagent import limits
from blogagent.errors import Invalid, TooLarge

_NEVER_CONTENT = {"node_modules", "__MACOSX", "_site"}


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(65536)


def check_size(name: str, size: int) -> None:
    if size > limits.IMPORT_BYTES:
        raise TooLarge(
            f"{name} holds {size // limits.MB:,} MB, and an import may hold "
            f"{limits.IMPORT_BYTES // limits.MB:,} MB. Split it and import each part."
        )


def walk(folder: Path) -> Iterator[Path]:
    """Every file in the folder, in order. A link that leads out of it is not followed."""
    root = folder.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NEVER_CONTENT)
        for name in sorted(names):
            path = Path(parent, name)
            if name[0] != "." and path.is_file() and path.resolve().is_relative_to(root):
                yield path


def unzip(path: Path, target: Path) -> Path:
    """Returns the folder that was zipped."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            # zipfile never yields more than a member's declared size, so the sum is a true bound.
            check_size(f"{path.name}, unpacked,", sum(max(member.file_size, 4096) for member in members))
            for member in members:
                member.filename = _name(member)
                name = PurePosixPath(member.filename)
                if name.is_absolute() or ".." in name.parts:
                    raise Invalid(f"{path.name} holds {member.filename!r}, which lies outside its folder.")
                if member.flag_bits & 1:
                    raise Invalid(f"{path.name} has a password. Unpack it and import the folder.")
                archive.extract(member, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise Invalid(f"{path.name} is cut short or cannot be unpacked ({error}).") from None
    inside = [item for item in target.iterdir() if item.name[0] != "." and item.name not in _NEVER_CONTENT]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else target


def _name(member: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 names without the flag that says so, and older Windows tools write backslashes.
    name = member.filename if member.flag_bits & 0x800 else decode(member.filename.encode("cp437"))
    return name.replace("\\", "/")
