"""Names for what a public page can show, such as "post 12".

A page notes the subjects that it reads, and a change stores those that it touches. A cached page is dropped
only when the two meet.
"""

from collections.abc import Iterable

from sqlalchemy.orm import Session

EVERYTHING = "everything"  # every page shows this
ADDRESSES = "addresses"  # which addresses answer, and when their posts last changed
ORDER = "order"  # which posts are public, and their dates
GROUPS = "groups"  # which tags and authors there are, and which posts each has


def post(post_id: int) -> str:
    return f"post {post_id}"


def link(post_id: int) -> str:
    """Its title and address, and that it is public."""
    return f"link {post_id}"


def links_of(post_id: int) -> str:
    """Which other posts its page links to."""
    return f"links of {post_id}"


def place(post_id: int) -> str:
    """No page notes this. `site/editions.py` turns it into the lists and links that would show the post."""
    return f"place {post_id}"


def comments(post_id: int) -> str:
    return f"comments {post_id}"


def tag(tag_id: int) -> str:
    return f"tag {tag_id}"


def user(user_id: int) -> str:
    return f"user {user_id}"


def lists(tag_ids: Iterable[int] = (), user_ids: Iterable[int] = ()) -> list[str]:
    """Which posts those tags and people have."""
    return [f"posts of {owner}" for owner in (*map(tag, tag_ids), *map(user, user_ids))]


def placed(subjects: Iterable[str]) -> list[int]:
    return [int(subject.split()[1]) for subject in subjects if subject.startswith("place ")]


def note(session: Session, *subjects: str) -> None:
    noted(session).update(subjects)


def noted(session: Session) -> set[str]:
    found: set[str] = session.info.setdefault("subjects", {EVERYTHING})
    return found
