"""What would be left of erased posts: the tags, images and redirects that nothing else needs."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Image, Post, PostTag, Tag
from blogagent.services.changes.declaration import RowKey, States
from blogagent.services.changes.delta import Values
from blogagent.services.changes.erasing import logged_states
from blogagent.services.site.images import files_in, files_in_use
from blogagent.services.site.redirects import redirects_at, vacated


def of_posts(session: Session, states: States) -> Iterator[RowKey]:
    """A tag or image stays if another post has it, or had it and could get it back by an undo."""
    own = [state for versions in states.values() for state in versions]
    tags, files = _tags_and_files(own)
    tags -= {
        tag for post, tag in session.execute(select(PostTag.post_id, PostTag.tag_id)) if post not in states
    }
    files -= files_in_use(session, apart_from=states) if files else set()
    if tags or files:
        others = (
            state for post_id, state in logged_states(session, Post.__tablename__) if post_id not in states
        )
        once_tags, once_files = _tags_and_files(others)
        tags, files = tags - once_tags, files - once_files
    yield from ((Tag.__tablename__, tag_id) for tag_id in tags)
    images = session.execute(select(Image.id, Image.file)) if files else ()
    yield from ((Image.__tablename__, image_id) for image_id, file in images if file in files)
    # One that starts at a post's address was put there to outlast it.
    yield from redirects_at(session, vacated(session, Post, states, "posts", "pages"), starting=False)


def _tags_and_files(states: Iterable[Values]) -> tuple[set[int], set[str]]:
    tags: set[int] = set()
    files: set[str] = set()
    for state in states:
        tags.update(state.get("tag_ids", ()))
        files.update(files_in(f"{state.get('cover')} {state.get('content')}"))
    return tags, files
