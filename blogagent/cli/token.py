from typing import Annotated

import typer

from blogagent.cli.common import opened


def token(
    user: Annotated[str | None, typer.Argument(help="Id, name or e-mail; the owner by default")] = None,
    mcp: Annotated[bool, typer.Option("--mcp", help="Make a token that works at /mcp only")] = False,
) -> None:
    """Print a new API token."""
    from blogagent.schemas.credentials import TokenCreate
    from blogagent.services.people.credentials import create_token

    wanted = TokenCreate(kind="mcp" if mcp else "api", label="blogagent token")
    with opened(user) as (db, actor), db.write() as session:
        made = create_token(session, actor, wanted)
    print(made.token)
