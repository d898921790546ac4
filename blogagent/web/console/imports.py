"""Importing an upload. The file lasts for one request, so no replica has to keep it."""

import asyncio
import re
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Response
from fastapi.sse import EventSourceResponse, format_sse_event

from blogagent import limits
from blogagent.errors import BlogError
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here, Visit

router = screen()
_FRAME_SECONDS = 0.25


@router.get("/import")
def import_page(here: Here) -> Response:
    here.actor.require("admin", "import")
    with here.db.read() as session:
        return here.page(session, "import.html", most=limits.IMPORT_BYTES)


@router.post("/import")
async def upload(here: Here, name: str, dry_run: bool = True, subscribers: bool = False) -> Response:
    """The file is the body itself. Each event is HTML: the progress, and last the report."""
    here.actor.require("admin", "import")
    folder = TemporaryDirectory(prefix="blogagent-upload-")
    # The name is the sender's text, and matters only for its ending and in the report.
    path = Path(folder.name, re.sub(r"[^\w .,()+-]", "_", name)[-60:].strip(". ") or "upload")
    try:
        with path.open("wb") as file:
            async for chunk in here.request.stream():
                await asyncio.to_thread(file.write, chunk)
    except BaseException:
        folder.cleanup()
        raise
    job = _Job()
    # Started here and not in the stream, so that it ends and tidies up even if the person leaves.
    result = asyncio.get_running_loop().run_in_executor(
        None, job.run, here, folder, path, dry_run, subscribers
    )
    return EventSourceResponse(job.frames(result), headers={"X-Accel-Buffering": "no"})


class _Job:
    progress = ("Reading", 0, 0)

    def run(
        self, here: Visit, folder: TemporaryDirectory[str], path: Path, dry_run: bool, subscribers: bool
    ) -> str:
        from blogagent.transfer.importer import import_path  # its parsers would cost every server memory

        with folder:
            try:
                report = import_path(
                    here.db,
                    here.actor,
                    path,
                    dry_run=dry_run,
                    subscribers=subscribers,
                    progress=self._advance,
                )
            except BlogError as error:
                return render("parts/import_report.html", report=None, error=str(error))
        return render("parts/import_report.html", report=report)

    def _advance(self, stage: str, done: int, total: int) -> None:
        self.progress = stage, done, total

    async def frames(self, result: asyncio.Future[str]) -> AsyncIterator[bytes]:
        while not result.done():
            yield format_sse_event(data_str=render("parts/import_progress.html", progress=self.progress))
            await asyncio.wait([result], timeout=_FRAME_SECONDS)
        yield format_sse_event(data_str=result.result())
