import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar

from fastapi import Response

from blogagent import limits
from blogagent.errors import Unavailable
from blogagent.services.upkeep import imports
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome

T = TypeVar("T")
router = screen()


@router.get("/import")
def import_page(here: Here) -> Response:
    from blogagent.transfer.report import Report  # the importer's modules would cost every server memory

    here.actor.require("admin", "import")
    with here.db.read() as session:
        latest = imports.latest(session, here.actor)
        report = Report(**latest.report) if latest and latest.report else None
        return here.page(session, "import.html", most=limits.IMPORT_BYTES, latest=latest, report=report)


@router.post("/import")
async def upload(here: Here, name: str, subscribers: bool = False) -> Outcome:
    """The file is the body itself. Its dry run is queued once it is whole."""

    async def write(service: Callable[..., T], *given: Any, **options: Any) -> T:
        def commit() -> T:
            with here.db.write("uploads") as session:
                return service(session, *given, **options)

        return await asyncio.to_thread(commit)

    here.actor.require("admin", "import")
    upload_id, numbers, part = await write(imports.begin_upload, name, subscribers), count(), bytearray()
    try:
        async for chunk in here.request.stream():
            part += chunk
            if len(part) >= imports.PART_BYTES:
                await write(imports.add_part, upload_id, next(numbers), bytes(part))
                part.clear()
        await write(imports.add_part, upload_id, next(numbers), bytes(part))
    except Exception:
        with suppress(Unavailable):
            await write(imports.abandon, upload_id)
        raise
    await write(imports.start, here.actor, upload_id, dry_run=True)
    return Outcome()


@router.post("/import/{upload_id}")
def import_it(upload_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        imports.start(session, here.actor, upload_id, dry_run=False)
    return Outcome()
