from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection

from blogagent.db import VERSION_TABLE, Database
from blogagent.models.base import Base, Instant
from blogagent.settings import load_settings

# How the names of the tables begin that DBOS makes for itself, when the first job runs.
DBOS_TABLES = (
    *("dbos_", "workflow_", "operation_outputs", "notifications", "streams", "queues"),
    *("application_versions", "event_dispatch_kv", "external_objects", "durable_object_state"),
)


def is_modelled(name: str | None, _kind: str, _parents: Any) -> bool:
    """The search index differs by database, so migrations make it and no model describes it."""
    return not (name or "").startswith(("post_search", *DBOS_TABLES))


def render(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """Keep the application's types out of migrations, which must outlive them."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, Instant) else False


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        version_table=VERSION_TABLE,
        include_name=is_modelled,
        render_item=render,
    )
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    database = Database(load_settings().database_url)
    with database.write() as session:
        run(session.connection())
    database.close()
