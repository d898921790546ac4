"""The job that imports an uploaded file, or tries to. After a crash it reads the file again."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from blogagent.errors import BlogError
from blogagent.jobs.run import Run
from blogagent.models import Job, Upload, UploadPart
from blogagent.text import plain
from blogagent.transfer.importer import import_path
from blogagent.transfer.report import Report


def import_upload(run: Run) -> None:
    def advance(stage: str, done: int, total: int) -> None:
        run.check()
        if stage != run.doing:
            run.begin_stage(stage, total)
        run.done = done

    def import_it() -> dict[str, Any]:
        with run.read() as session:
            # The change is filed under the job's turn, which a cancel ends, so that it can write no more.
            owner = replace(run.owner(session), turn_id=run.turn_id)
            upload = session.get_one(Upload, run.arguments["upload"])
        options = {"dry_run": run.arguments["dry_run"], "subscribers": upload.as_subscribers}
        with TemporaryDirectory(prefix="blogagent-upload-") as folder:
            _write_out(run, upload.id, path := Path(folder, upload.name))
            report = import_path(run.db, owner, path, progress=advance, **options)
        return report.model_dump(mode="json")

    def keep(report: dict[str, Any]) -> None:
        with run.write() as session:
            session.get_one(Job, run.id).result = report

    run.step(keep, report := run.step(import_it))
    run.report = " ".join(plain(line, 500) for line in Report(**report | {"notes": []}).lines())


def _write_out(run: Run, upload_id: int, path: Path) -> None:
    try:
        with path.open("wb") as file:
            for number in count():
                run.check()
                with run.read() as session:
                    if (part := session.get(UploadPart, (upload_id, number))) is None:
                        break
                file.write(part.data)
    except OSError as error:
        raise BlogError(f"The file could not be put in the temporary folder: {error.strerror}.") from None
