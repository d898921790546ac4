from typing import Annotated

from fastapi import APIRouter, Query

from blogagent.schemas.base import Page, Paging
from blogagent.schemas.jobs import CopyImages, JobOut
from blogagent.schemas.rework import Estimate, Rework
from blogagent.services.posts.rework import planning
from blogagent.services.site import remote_images
from blogagent.services.upkeep import jobs
from blogagent.web.api.common import RowId
from blogagent.web.deps import Caller, Db, TheAgent

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("")
def list_jobs(paging: Annotated[Paging, Query()], db: Db, caller: Caller) -> Page[JobOut]:
    """Your own, the newest first. Editors also see the blog's own, such as indexing, and admins see all."""
    with db.read() as session:
        return jobs.list_jobs(session, caller, paging)


@router.post("/copy-images", status_code=202)
def copy_images(db: Db, caller: Caller, body: CopyImages | None = None) -> JobOut:
    """Start copying the images that posts show from other sites into the blog. It ends in one change."""
    with db.read() as session:
        plan = remote_images.plan(session, caller, body.host if body else None)
    with db.write() as session:
        return jobs.get_job(session, caller, remote_images.start(session, caller, plan))


@router.post("/rework/estimate")
def estimate_rework(body: Rework, db: Db, caller: Caller, agent: TheAgent) -> Estimate:
    """What the same request to `/jobs/rework` would take. It starts nothing."""
    with db.read() as session:
        return planning.plan(session, caller, body, agent.provider.pace).estimate


@router.post("/rework", status_code=202)
def rework(body: Rework, db: Db, caller: Caller, agent: TheAgent) -> JobOut:
    """Start the model's work on each selected post. It ends in one preview, the job's `change_id`."""
    with db.read() as session:
        plan = planning.plan(session, caller, body, agent.provider.pace)
    with db.write() as session:
        return jobs.get_job(session, caller, plan.start(session, caller))


@router.get("/{job_id}")
def get_job(job_id: RowId, db: Db, caller: Caller) -> JobOut:
    with db.read() as session:
        return jobs.get_job(session, caller, job_id)


@router.post("/{job_id}/cancel")
def cancel_job(job_id: RowId, db: Db, caller: Caller) -> JobOut:
    """A job that has ended is a conflict, unless it was cancelled."""
    with db.write() as session:
        return jobs.cancel(session, caller, job_id)
