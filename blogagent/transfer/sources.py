"""Recognising what a path holds, by its content rather than its name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo
from pathlib import Path
from tempfile import TemporaryDirectory

from blogagent.errors import Invalid, NotFound
from blogagent.transfer.ghost.reader import read_ghost
from blogagent.transfer.ghost.routing import ROUTING_FILE
from blogagent.transfer.native import reader as native
from blogagent.transfer.native import views
from blogagent.transfer.parsing import files
from blogagent.transfer.parsing.sheets import Sheet
from blogagent.transfer.people import read_people
from blogagent.transfer.records import Progress, Source
from blogagent.transfer.static_sites.document import MARKDOWN
from blogagent.transfer.static_sites.reader import read_site
from blogagent.transfer.subscribers.lists import read_subscribers, service_of
from blogagent.transfer.wordpress.reader import read_wordpress

_FORMATS = "a WordPress export (.xml), a Ghost export (.json), Markdown in a folder or zip, or people as CSV"


@contextmanager
def open_source(path: Path, zone: tzinfo, progress: Progress, subscribers: bool = False) -> Iterator[Source]:
    """Its images can be read until the block ends. `zone` is for times that name none.

    With `subscribers`, only a list is read, and as one of subscribers whatever its columns are.
    """
    if not path.is_file() and not path.is_dir():
        raise NotFound(f"There is no file or folder at {path}.")
    with TemporaryDirectory(prefix="blogagent-import-") as scratch:
        try:
            if path.is_dir():
                source = _read_folder(path.resolve(), path.resolve().name, zone, progress, subscribers)
            else:
                files.check_size(path.name, path.stat().st_size)
                source = _read_file(path, Path(scratch).resolve(), zone, progress, subscribers)
        except OSError as error:
            raise Invalid(f"{error.filename or path} cannot be read: {error.strerror}.") from None
        yield source


def _read_file(path: Path, scratch: Path, zone: tzinfo, progress: Progress, subscribers: bool) -> Source:
    raw = files.head(path)
    head = files.decode(raw).lstrip()
    if not head:
        raise Invalid(f"{path.name} is empty.")
    if raw.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        folder = files.unzip(path, scratch)
        if (folder / "[Content_Types].xml").exists() or (folder / "mimetype").exists():
            raise Invalid(f"{path.name} is a spreadsheet or document. Save a list of people as CSV.")
        return _read_folder(folder, path.name, zone, progress, subscribers)
    if subscribers:
        # Posts hold addresses too, and a list is not to be made of those.
        if re.match(r"[{[]|<[?!]|<\w+[\s>]|(---|\+\+\+)\s*\n|%PDF", head) or "\x00" in head:
            raise Invalid(f"{path.name} is not a list of subscribers. Save one as CSV.")
        return read_subscribers([Sheet(path)], zone)
    if path.suffix.lower() in MARKDOWN or re.match(r"(---|\+\+\+)\s*\n", head):
        # Alone in a folder, so that nothing which happens to lie beside it is read.
        alone = scratch / (path.name if path.suffix.lower() in MARKDOWN else f"{path.stem}.md")
        alone.write_bytes(path.read_bytes())
        return _read_folder(scratch, path.name, zone, progress)
    if path.suffix.lower() in (".csv", ".tsv") and head[0] != "<":
        return _read_list(Sheet(path), zone)
    if head[0] in "{[" or path.suffix.lower() == ".json":
        return read_ghost(path, zone, progress)
    if re.search(r"<rss[\s>]", head):
        return read_wordpress([path], zone, progress)
    if head[0] == "<" or "\x00" in head or head.startswith("%PDF"):
        raise Invalid(f"{path.name} is not {_FORMATS}.")
    return _read_list(Sheet(path), zone)


def _read_list(sheet: Sheet, zone: tzinfo) -> Source:
    return read_subscribers([sheet], zone) if service_of(sheet) else read_people(sheet)


def _read_folder(
    folder: Path, name: str, zone: tzinfo, progress: Progress, subscribers: bool = False
) -> Source:
    found = list(files.walk(folder))
    files.check_size(name, sum(path.stat().st_size for path in found))
    heads = {path: files.head(path) for path in found if path.suffix.lower() in (".xml", ".wxr", ".json")}
    wordpress = [path for path, head in heads.items() if b"<wp:wxr_version" in head]
    ghost = [path for path, head in heads.items() if path.suffix == ".json" and b'"exported_on"' in head]
    # A Ghost backup holds its themes' READMEs, and a static site may hold the export that it was made from.
    texts = [path for path in found if path.suffix.lower() in MARKDOWN or path.name == native.MANIFEST]
    is_site = any(path.name == "pelicanconf.py" for path in found) or any(
        re.match(rb"\W{0,3}(---|\+\+\+)", files.head(path)) or path.name == native.MANIFEST
        for path in texts
        if "themes" not in path.relative_to(folder).parts
    )
    tables = [path for path in found if path.suffix.lower() in (".csv", ".tsv")]
    routing = [
        path
        for path in found
        if ROUTING_FILE.fullmatch(path.name) and "themes" not in path.relative_to(folder).parts
    ]
    may_be_lists = subscribers or not (texts or is_site or wordpress or ghost)
    sheets = {path: Sheet(path) for path in tables if may_be_lists}
    # Mailchimp gives a file for each status, and Substack one list among its tables of posts.
    lists = [path for path, sheet in sheets.items() if service_of(sheet)]
    if lists or subscribers:
        if not (lists or len(tables) == 1):
            raise Invalid(f"{name} holds no one list of subscribers. Give the CSV file itself.")
        used = lists or tables
        source = read_subscribers([sheets[path] for path in used], zone)
    elif wordpress and not is_site:
        source, used = read_wordpress(wordpress, zone, progress), wordpress
    elif ghost and not is_site:
        if len(ghost) > 1:
            names = ", ".join(path.name for path in ghost)
            raise Invalid(f"{name} holds several Ghost exports ({names}). Keep only the one to import.")
        source, used = read_ghost(ghost[0], zone, progress, routing), [*ghost, *routing]
    elif len(tables) == 1 and not (texts or is_site):
        source, used = read_people(sheets[tables[0]]), tables
    else:
        source, used = read_site(folder, found, zone, progress), []
        if not source.entries and not source.people:
            causes = [item for items in source.notes.topics.values() for item in items]
            hint = f"{'; '.join(causes[:3])}." if causes else f"Give {_FORMATS}."
            raise Invalid(f"{name} holds no posts. {hint}")
    for path in (*wordpress, *ghost, *tables, *routing):
        if path not in used and not (source.settings and path.name == views.FILE):
            source.notes.add(
                "Other exports, lists and redirects in the folder are not imported", path.name, "file"
            )
    source.folder = folder
    return source
