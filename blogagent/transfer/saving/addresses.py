"""Where each imported post will live, and which old addresses will lead to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.links import OWN_PAGES, old_path
from blogagent.models import OldPath, Post
from blogagent.transfer.records import Entry, Notes


@dataclass
class Place:
    slug: str
    path: str
    old_paths: list[str] = field(default_factory=list)


class Slugs:
    """Hands out free slugs in constant time, though a thousand posts be called “Untitled”."""

    def __init__(self, taken: Sequence[str]) -> None:
        self.taken, self._last = set(taken), dict[str, int]()

    def take(self, wanted: str, *, numbered: bool = False) -> str:
        slug = wanted
        while slug in self.taken or (numbered and slug == wanted):
            self._last[wanted] = self._last.get(wanted, 1) + 1
            slug = f"{wanted[:190]}-{self._last[wanted]}"
        self.taken.add(slug)
        return slug


def place(session: Session, entries: Sequence[Entry], matched: dict[int, int], notes: Notes) -> list[Place]:
    """One for each entry. One that is here already keeps the place that it has."""
    here = {
        row.id: Place(row.slug, f"/{row.kind}s/{row.slug}")
        for row in session.execute(select(Post.id, Post.kind, Post.slug))
    }
    places = {index: here[post_id] for index, post_id in matched.items()}
    slugs = Slugs([found.slug for found in here.values()])
    # What readers know comes first, and nobody gets a numbered slug that is another post's own.
    new = sorted(set(range(len(entries))) - set(matched), key=lambda i: (entries[i].status != "published", i))
    # Nor does a post move in where readers expect another.
    expected = {old_path(entries[i].address).casefold(): i for i in reversed(new) if entries[i].address}
    for renaming in (False, True):
        for index in new:
            entry = entries[index]
            holder = entries[expected.get(f"/{entry.kind}s/{entry.slug}".casefold(), index)]
            is_free = holder is entry or (entry.status == "published" and holder.status != "published")
            if index not in places and (renaming or (is_free and entry.slug not in slugs.taken)):
                slug = slugs.take(entry.slug, numbered=renaming)
                places[index] = Place(slug, f"/{entry.kind}s/{slug}")
                if renaming:
                    notes.about(entry)("Posts whose address is taken get a number in theirs", slug)
    holders = dict.fromkeys(session.scalars(select(OldPath.path)), "")
    holders |= {found.path: found.path for found in (*here.values(), *places.values())}
    claims = [(index, entries[index].address) for index in new]
    claims += [(index, alias) for index in new for alias in entries[index].aliases]
    for index, address in dict.fromkeys(claims):
        entry, found = entries[index], places[index]
        path = address if entry.verbatim else old_path(address)
        if not address or path in found.old_paths or (path == found.path and not entry.verbatim):
            continue
        free = len(path.encode()) < 2000 and not OWN_PAGES.fullmatch(path) and path not in holders
        if free or entry.verbatim:
            holders[path] = found.path
            found.old_paths.append(path)
        else:
            notes.about(entry)("Old addresses that lead elsewhere here do not redirect", path, "address")
    return [places[index] for index in range(len(entries))]
