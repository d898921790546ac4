"""The fields by which generators, their themes and their plugins hide a file."""

from datetime import tzinfo

from blogagent import clock
from blogagent.transfer.parsing.dates import parse_date
from blogagent.transfer.records import Entry
from blogagent.transfer.restrictions import Restriction, hold, restriction_in
from blogagent.transfer.static_sites.document import Document, is_no, is_yes, lowered
from blogagent.transfer.static_sites.generator import Generator
from blogagent.transfer.static_sites.shortcodes import restricting_tag

_DRAFT = {"draft", "pending", "auto-draft", "unpublished", "review", "wip", "skip"}
_SCHEDULED = {"future", "scheduled"}
_PUBLIC = {"", "publish", "published", "public", "live", *_SCHEDULED}


def set_visibility(entry: Entry, document: Document, generator: Generator, zone: tzinfo) -> None:
    fields, note = document.fields, generator.notes.about(entry)
    status = document.text("status").lower()
    build = lowered(fields.get("build") or fields.get("_build"))
    expiry = parse_date(document.text("expirydate", "unpublishdate"), zone)
    if status in ("trash", "trashed"):
        entry.status = "trashed"
    elif (
        (fields.get("draft") and not is_no(fields["draft"]))
        or any(is_no(fields.get(name)) for name in ("published", "publish", "render"))
        or is_no(build.get("render"))
        or build.get("render") == "link"
        or {"_drafts", "drafts"}.intersection(document.folders)
        or status in _DRAFT
        or (expiry and expiry < clock.now())
    ):
        entry.status = "draft"
    elif reason := generator.unpublished(document):
        note("Files that the old site did not publish become drafts", reason)
        entry.status = "draft"
    else:
        entry.status = "scheduled" if status in _SCHEDULED else "published"
        if expiry:
            note("Posts will not expire here", f"{expiry:%Y-%m-%d}")
        hold(
            entry, generator.restriction(document) or _restriction(document, generator, zone), generator.notes
        )


def _restriction(document: Document, generator: Generator, zone: tzinfo) -> Restriction | None:
    fields, status = document.fields, document.text("status").lower()
    listing = lowered(fields.get("build") or fields.get("_build")).get("list")
    if fields.get("password") not in (None, "") and fields["password"] is not False:
        return Restriction("it had a password")
    if is_no(listing) or listing == "local":
        return Restriction(f"it had build.list: {listing}")
    for name in ("private", "hidden", "hide", "unlisted"):
        if is_yes(fields.get(name)) or status == name:
            return Restriction(f"it was marked {name}")
    if is_no(fields.get("public")) or is_no(fields.get("visible")) or is_no(fields.get("listed")):
        return Restriction("it was marked as not for everyone")
    if (visibility := str(fields.get("visibility") or "public")).lower() != "public":
        return Restriction(f"its visibility was {visibility}")
    if found := restriction_in((document.written or {}) | fields):
        return found
    if status not in _PUBLIC:
        return Restriction(f"its status “{status}” is unknown", certain=False)
    if tag := restricting_tag(document.body):
        return Restriction(f"a part of it is inside the tag {tag}", certain=False)
    for name in ("expirydate", "unpublishdate", "publishdate"):
        if document.text(name) and not parse_date(document.text(name), zone):
            return Restriction(f"its {name} cannot be read", certain=False)
    doubt = next((generator.doubts[f] for f in document.path.parents if f in generator.doubts), None)
    return Restriction(doubt, certain=False) if doubt else None
