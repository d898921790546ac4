from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse

from blogagent.schemas.base import Paging
from blogagent.schemas.jobs import CopyImages
from blogagent.services.site import remote_images
from blogagent.services.upkeep import jobs
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done

router = screen()


@router.get("/jobs")
def jobs_page(paging: Annotated[Paging, Query()], here: Here) -> Response:
    with here.db.read() as session:
        return here.page(session, "jobs.html", jobs=jobs.list_jobs(session, here.actor, paging))


@router.get("/jobs/progress")
def progress(here: Here) -> Response:
    with here.db.read() as session:
        found = jobs.under_way(session, here.actor)
        return HTMLResponse(here.part(session, "parts/jobs_progress.html", under_way=found))


@router.post("/jobs/copy-images")
def copy_images(body: CopyImages, here: Here) -> Outcome:
    with here.db.read() as session:
        plan = remote_images.plan(session, here.actor, body.host)
    with here.db.write() as session:
        remote_images.start(session, here.actor, plan)
    return done("The images are being copied. You can leave this page.")


@router.post("/jobs/{job_id}/cancel")
def cancel(job_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        jobs.cancel(session, here.actor, job_id)
    return done(f"Cancelled job {job_id}.")
