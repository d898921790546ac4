from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from blogagent.cli.common import opened

Source = Annotated[
    Path, typer.Argument(help="A WordPress or Ghost export, a static site's folder or zip, or people as CSV")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole report as JSON")]
Everything = Annotated[bool, typer.Option("--all", help="List every item, not the first few of each kind")]


def import_(
    path: Source,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would happen; change nothing")
    ] = False,
    subscribers: Annotated[
        bool, typer.Option("--subscribers", help="Take a plain list as newsletter subscribers, not as staff")
    ] = False,
    as_json: AsJson = False,
    everything: Everything = False,
) -> None:
    """Bring in a blog, or a list of people or subscribers, as one change that can be undone."""
    from blogagent.services.changes import work_off
    from blogagent.services.posts import renderings
    from blogagent.transfer.importer import import_path

    with opened() as (db, actor), _progress() as progress:
        report = import_path(db, actor, path, dry_run=dry_run, subscribers=subscribers, progress=progress)
        if report.change_id:
            progress("Rendering", 0, 1)
            work_off(db, renderings.next_slice, seconds=15)  # the server does the rest
    _show(report.model_dump_json(indent=2) if as_json else "\n".join(report.lines(None if everything else 5)))


def reconcile(path: Source, as_json: AsJson = False, everything: Everything = False) -> None:
    """Compare the blog with an export or a staff list, and flag what is missing, extra or different."""
    from blogagent.transfer.reconcile import reconcile_path

    with opened() as (db, actor), _progress() as progress:
        found = reconcile_path(db, actor, path, progress=progress)
    _show(found.model_dump_json(indent=2) if as_json else "\n".join(found.lines(None if everything else 20)))


def export(folder: Annotated[Path, typer.Argument(help="A new or empty folder")]) -> None:
    """Write the blog as Markdown with its images, people and redirects, which `import` reads back."""
    from blogagent.transfer.native.exporter import export_blog

    with opened() as (db, actor):
        exported = export_blog(db, actor, folder)
    _show(f"Exported {exported} to {folder}.\nIt holds drafts and e-mail addresses, so keep it private.")


def _show(text: str) -> None:
    typer.echo(text.encode(errors="replace"))  # UTF-8 in any locale: the work is done, and must be reported


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
