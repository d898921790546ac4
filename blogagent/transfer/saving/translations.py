"""Giving imported posts their languages, and linking each translation to its original."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from sqlalchemy.orm import Session

from blogagent.models import Post
from blogagent.schemas.site import language_tag
from blogagent.transfer.records import Entry


def language_of(entry: Entry) -> str:
    with suppress(ValueError):  # a site can call its languages anything
        return language_tag(entry.language) if entry.language else ""
    return ""


def link(session: Session, entries: Sequence[Entry], ids: Mapping[int, int], new: Collection[int]) -> None:
    """`ids` has the post of each entry, by index. Without their original, translations link to the first."""
    originals = {e.name: ids[at] for at, e in enumerate(entries) if e.name and not e.translation_of}
    for at, entry in enumerate(entries):
        if entry.translation_of:
            original = originals.setdefault(entry.translation_of, ids[at])
            if at in new and original != ids[at]:
                session.get_one(Post, ids[at]).translation_of = original
