import os
import shlex
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blogagent.cli.common import opened
from blogagent.errors import Invalid

if TYPE_CHECKING:
    from blogagent.db import Database


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 makes it reachable from other machines")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    grace: Annotated[int, typer.Option(min=1, help="Seconds that running requests get at shutdown")] = 20,
) -> None:
    """Run the blog: the site, the console, the API and MCP."""
    import uvicorn

    from blogagent import logs, providers
    from blogagent.settings import load_settings

    settings = load_settings()
    model = providers.choose(settings).describe()
    _check_free(host, port)  # before anything is printed that would then be untrue
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    with opened() as (db, _):
        print(f"blogagent is starting at {address}, with its data in {db}.\n{model}\n")
        print(_after_restoring(db) + _way_in(db, address))
    print(_first_request(address), flush=True)
    os.environ.setdefault("OTEL_SERVICE_NAME", "blogagent")
    uvicorn.run(
        "blogagent.web.app:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        ws="none",
        log_config=logs.config(settings.log_level),
        access_log=False,  # it would show one-time links, so `RequestLog` stands in
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=75,  # longer than proxies keep an idle connection, so it is they that close it
        timeout_graceful_shutdown=grace,
        timeout_worker_healthcheck=30,
    )


def _after_restoring(db: "Database") -> str:
    from blogagent.services.people.credentials import adopt_tokens
    from blogagent.text import counted

    with db.write() as session:
        if not (brought := adopt_tokens(session)):
            return ""
    return (
        f"This database was restored or copied, with {counted(brought, 'token')}. Any that was revoked since "
        "works again, so review Tokens in the console.\n\n"
    )


def _way_in(db: "Database", address: str) -> str:
    """A link is a secret in the log, so it is printed only until the owner has signed in."""
    from blogagent.models import OWNER_ID
    from blogagent.services.people import signin

    with db.write() as session:
        if signin.has_signed_in(session, OWNER_ID):
            return f"The console is at {address}/admin. `blogagent login` makes a sign-in link.\n"
        link = address + signin.login_link(session, OWNER_ID)
    return f"Open the console with this link, which works once, within a day:\n  {link}\n"


def _first_request(address: str) -> str:
    """The line makes its own token, so that no lasting secret lands in a server's log."""
    token = f"$(cd {shlex.quote(str(Path.cwd()))} && {shlex.quote(sys.executable)} -m blogagent token)"
    headers = f"-H \"Authorization: Bearer {token}\" -H 'Content-Type: application/json'"
    return (
        f"""Try it:\n  curl {address}/api/chat {headers} -d '{{"message": "how many users do we have?"}}'\n"""
    )


def _check_free(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise Invalid(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
