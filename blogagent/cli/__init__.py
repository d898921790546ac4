"""The `blogagent` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import sys

import typer

from blogagent.cli import backup, chat, evaluate, jobs, login, seed, serve, token, transfer
from blogagent.errors import BlogError


def main() -> None:
    atexit.register(gc.freeze)  # or Python would go through every object once more as it leaves
    app = typer.Typer(
        help="A self-hosted blog that you run by talking to it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for command in (
        serve.serve,
        chat.chat,
        token.token,
        login.login,
        seed.seed,
        transfer.import_,
        transfer.export,
        transfer.reconcile,
        jobs.jobs,
        backup.backup,
        backup.copy,
        evaluate.eval_,
    ):
        app.command(command.__name__.rstrip("_"))(command)
    try:
        app(prog_name="blogagent")
    except BlogError as error:
        sys.exit(f"blogagent: {error}")
