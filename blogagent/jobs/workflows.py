"""Recording a job's steps with DBOS. Only this module imports it, and it is loaded with the first job."""

import json
import logging
from collections.abc import Callable, Collection
from typing import Any
from uuid import uuid4

from dbos import DBOS, Serializer, SetWorkflowID
from dbos import error as dbos_error
from sqlalchemy import func, select

from blogagent import __version__
from blogagent.db import Database, close_engine
from blogagent.jobs.run import Stopped


class _Json(Serializer):
    """In place of pickle, so that opening someone's backup runs none of their code."""

    def serialize(self, data: Any) -> str:
        return json.dumps(data)

    def deserialize(self, serialized_data: str) -> Any:
        return json.loads(serialized_data)

    def name(self) -> str:
        return "json"


class _Unrecorded(BaseException):
    """Carries a step's error past DBOS, which would store it and whatever text it quotes."""


class Workflows:
    """A process can have one at a time."""

    def __init__(self, db: Database, execute: Callable[[int], None]) -> None:
        # With a handler in place DBOS adds none of its own, and its lines go through the server's log.
        log = logging.getLogger("dbos")
        log.handlers = [logging.NullHandler()]
        with db.read() as session:  # beside the blog's tables, which needs no right to create a schema
            schema = None if db.is_sqlite else session.scalar(select(func.current_schema()))
        self._engine = db.separate_engine()
        DBOS(
            config={
                "name": "blogagent",
                "system_database_engine": self._engine,
                "system_database_url": db.url.render_as_string(hide_password=False),
                "dbos_system_schema": schema,
                "application_version": __version__,
                "executor_id": uuid4().hex,  # so that it recovers nothing itself: leases decide that
                "serializer": _Json(),
                "use_listen_notify": False,
                "notification_listener_polling_interval_sec": 0.05,  # closing waits for this idle loop
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        self._workflow = DBOS.workflow(name="job", max_recovery_attempts=None)(lambda job_id: execute(job_id))
        try:
            DBOS.launch()
        except BaseException:
            self.close()
            raise

    def start(self, job_id: int) -> None:
        """From where it was. Steps that another release recorded may not fit, so then it starts over."""
        workflow_id = f"{job_id} {__version__}"
        found = DBOS.get_workflow_status(workflow_id)
        if found and found.status in ("PENDING", "ENQUEUED"):
            DBOS.resume_workflow(workflow_id)
            return
        if found:
            DBOS.delete_workflow(workflow_id)
        with SetWorkflowID(workflow_id):
            DBOS.start_workflow(self._workflow, job_id)

    def prune(self, needed: Callable[[], Collection[int]]) -> None:
        recorded = [each.workflow_id for each in DBOS.list_workflows(load_input=False, load_output=False)]
        kept = needed()  # asked second, so that it covers every job that is listed
        DBOS.delete_workflows([name for name in recorded if int(name.split()[0]) not in kept])

    def close(self) -> None:
        DBOS.destroy(destroy_registry=True)
        close_engine(self._engine)


def record(name: str, work: Callable[[], Any]) -> Any:
    def step() -> Any:
        try:
            return work()
        except Exception as error:
            raise _Unrecorded(error) from None

    try:
        return DBOS.run_step({"name": name}, step)
    except _Unrecorded as carrier:
        error = carrier.args[0]
    except dbos_error.DBOSWorkflowConflictIDError:
        error = Stopped()
    raise error
