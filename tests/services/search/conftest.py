import pytest

from blogagent.schemas.base import Paging
from blogagent.schemas.selection import Selection
from blogagent.services.posts.posts import list_posts


@pytest.fixture
def ranked(blog):
    """The titles that a query finds, best first."""

    def ranked(query):
        page = blog.read(list_posts, blog.owner, Selection(q=query), Paging(limit=200))
        assert page.total == len(page.items)
        return [post.title for post in page.items]

    return ranked


@pytest.fixture
def finds(blog, ranked):
    """Writes the bodies as posts, and tells which of them a query finds."""

    def write(*bodies):
        by_title = {blog.post("?" * (n + 1), content=body).title: body for n, body in enumerate(bodies)}
        return lambda query: {by_title[title] for title in ranked(query)}

    return write
