import sys
from typing import Annotated

import typer

from blogagent.cli.common import opened


def login(
    user: Annotated[str | None, typer.Argument(help="Id, name or e-mail; the owner by default")] = None,
    address: Annotated[
        str | None, typer.Option(help="Where the blog is served; by default the address in its settings")
    ] = None,
) -> None:
    """Print a one-time link that signs in to the console."""
    from blogagent.services.people import signin
    from blogagent.services.site import settings as site_settings
    from blogagent.text import clip

    with opened(user) as (db, actor), db.write() as session:
        known = address or site_settings.get_site(session).address
        path = signin.login_link(session, actor.id)
    hint = "" if known else " If the blog is served elsewhere, give --address."
    print(f"This link signs {clip(actor.name)} in once, within a day.{hint}", file=sys.stderr)
    print(f"{(known or 'http://127.0.0.1:8000').rstrip('/')}{path}")
