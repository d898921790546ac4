from typing import Annotated

import typer

from blogagent.cli.common import opened


def chat(
    message: Annotated[str | None, typer.Argument(help="Say this one thing and leave")] = None,
    user: Annotated[str | None, typer.Option(help="Chat as this person, not as the owner")] = None,
    conversation: Annotated[str, typer.Option(help="The name of the conversation to go on with")] = "default",
) -> None:
    """Talk to the blog in the terminal. No server is needed."""
    import asyncio
    from contextlib import closing

    from blogagent import providers
    from blogagent.agent.turn import Agent
    from blogagent.cli.terminal import Terminal
    from blogagent.settings import load_settings

    settings = load_settings()
    with opened(user) as (db, person), closing(providers.choose(settings)) as provider:
        provider.start()
        terminal = Terminal(Agent(db, provider, settings), person, conversation)
        if not asyncio.run(terminal.converse() if message is None else terminal.say(message)):
            raise typer.Exit(1)
