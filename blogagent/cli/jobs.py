from typing import TYPE_CHECKING, Annotated

import typer

from blogagent.cli.common import opened

if TYPE_CHECKING:
    from blogagent.schemas.jobs import JobOut

_SHOWN = 20


def jobs(
    job_id: Annotated[
        int | None, typer.Argument(min=1, max=2**53 - 1, help="One job, with its report")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Follow them until all have ended")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Cancel that job")] = False,
) -> None:
    """List the latest jobs, with their progress and time left. `blogagent serve` runs them."""
    import time

    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from blogagent.errors import Invalid
    from blogagent.schemas.base import Paging
    from blogagent.services.upkeep import jobs as service

    if cancel and not job_id:
        raise Invalid("Name the job to cancel, as in `blogagent jobs 12 --cancel`.")
    with opened() as (db, actor):

        def look() -> list["JobOut"]:
            with db.read() as session:
                if job_id:
                    return [service.get_job(session, actor, job_id)]
                return service.list_jobs(session, actor, Paging(limit=_SHOWN)).items

        if cancel and job_id:
            with db.write() as session:
                service.cancel(session, actor, job_id)
        found = look()
        if watch:
            with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
                while not all(job.finished_at or job.is_for_later() for job in found):
                    live.update(Text(_lines(found)), refresh=True)
                    time.sleep(1)
                    found = look()
    print(_lines(found))
    if job_id and found[0].report:
        print(f"\n{found[0].report}")


def _lines(found: list["JobOut"]) -> str:
    width = max((len(job.title) for job in found), default=0)
    lines = [
        f"{job.id:>5}  {job.title:<{width}}  {job.status:<9}  {job.progress()}".rstrip()
        + (f"  for {job.run_at.astimezone():%a %d %b %H:%M %Z}" if job.run_at and job.is_for_later() else "")
        + (f" (change {job.change_id})" if job.change_id else "")
        for job in found
    ]
    statuses = {job.status for job in found if not job.is_for_later()}
    if "queued" in statuses and "running" not in statuses:
        lines.append("Queued jobs run while `blogagent serve` does.")
    return "\n".join(lines) or "There are no jobs."
