"""Importing a source as one change that can be undone."""

from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.services.changes import Write, bulk_change, catch_up
from blogagent.services.people.access import Actor, current
from blogagent.services.site import settings as site_settings
from blogagent.text import plain
from blogagent.transfer.records import Progress, storable
from blogagent.transfer.report import Report, topics
from blogagent.transfer.saving.fitting import fit
from blogagent.transfer.saving.matching import leave_out_erased, match_posts, source_key
from blogagent.transfer.saving.pictures import Pictures
from blogagent.transfer.saving.writer import Writer
from blogagent.transfer.sources import open_source
from blogagent.transfer.subscribers.saving import save_subscribers


class _DryRun(Exception):
    """Rolls the change back. A dry run does the real work, so that its report is the real one."""

    def __init__(self, report: Report) -> None:
        self.report = report


def import_path(
    db: Database,
    actor: Actor,
    path: Path | str,
    *,
    dry_run: bool = False,
    subscribers: bool = False,
    progress: Progress | None = None,
) -> Report:
    """`progress` is called with the stage, how much of it is done, and its total."""
    path, progress = Path(path), progress or (lambda *_: None)
    with db.read() as session:
        current(session, actor).require("admin", "import")
        zone = site_settings.zone(session)
    with open_source(path, zone, progress, subscribers) as source, TemporaryDirectory() as scratch:
        fit(source, zone)
        with db.read() as session:
            leave_out_erased(session, source)
            keys = [source_key(entry) for entry in source.entries]
            known = match_posts(session, source.entries, keys)
            pictures = Pictures(source, Path(scratch))
            lacking = pictures.lacking(session, known)
        wanting = (entry for n, entry in enumerate(source.entries) if n not in known or n in lacking)
        pictures.prepare_for(wanting, progress)
        name = storable(path.absolute().name)

        def work(write: Write) -> Report:
            write.recorder.expect(len(source.entries) - len(known) + len(lacking))
            write.headline = f"Import {plain(name)}"
            report = Report(name=name, format=source.format, dry_run=dry_run)
            copy = deepcopy(source)  # writing changes it, and may have to be repeated
            Writer(write.session, actor, copy, pictures, report).write(keys, lacking, progress)
            save_subscribers(write.session, copy, report, progress)
            report.notes = topics(copy.notes)
            if dry_run:
                raise _DryRun(report)
            return report

        try:
            write, report = bulk_change(db, actor, work)
        except _DryRun as dry:
            return dry.report
    with suppress(Unavailable):  # the import itself is made
        catch_up(db)
    report.change_id = write.change.id if write.change else None
    return report
