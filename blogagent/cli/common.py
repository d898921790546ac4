from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blogagent.db import Database
    from blogagent.services.people.access import Actor


@contextmanager
def opened(user: str | None = None) -> Iterator[tuple["Database", "Actor"]]:
    """The blog and who acts on it: whoever can run commands here has the database, and so is the owner."""
    from blogagent import heap
    from blogagent.models import OWNER_ID
    from blogagent.services.people.access import actor_for
    from blogagent.services.references import find_user
    from blogagent.services.startup import open_blog
    from blogagent.settings import load_settings

    with closing(open_blog(load_settings())) as db, heap.frozen():
        with db.read() as session:
            actor = actor_for(session, OWNER_ID, "command")
            if user:
                actor = actor_for(session, find_user(session, actor, user), "command")
        yield db, actor
