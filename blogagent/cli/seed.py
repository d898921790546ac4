from functools import partial
from typing import Annotated

import typer

from blogagent.cli.common import opened


def seed(
    users: Annotated[int, typer.Option(min=0, max=100_000, help="How many mock people")] = 5,
    posts: Annotated[int, typer.Option(min=0, max=1_000_000, help="How many mock posts")] = 30,
    seed: Annotated[int | None, typer.Option(help="The same number gives the same data")] = None,
) -> None:
    """Fill the blog with mock people and three years of mock posts, most of them published."""
    from rich.console import Console
    from rich.progress import Progress

    from blogagent.services.changes import Write, bulk_change
    from blogagent.services.upkeep import mock
    from blogagent.text import counted

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("Seeding", total=users + posts)

    def work(write: Write) -> None:
        write.recorder.expect(users + posts)
        bar.reset(task)
        advance = partial(bar.advance, task)
        mock.create_mock_users(write.session, write.actor, users, seed=seed, progress=advance)
        mock.create_mock_posts(write.session, write.actor, posts, backlog=True, seed=seed, progress=advance)

    with opened() as (db, actor), bar:
        write, _ = bulk_change(db, actor, work)
    print(f"Created {counted(users, 'mock user')} and {counted(posts, 'mock post')}.")
    if write.change:
        print(f'To take them out again, say "undo change {write.change.id}" or "remove all mock data".')
