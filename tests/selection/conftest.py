from types import SimpleNamespace

import pytest

from tests.web.console.conftest import enter, link_for, owner, stranger  # noqa: F401


@pytest.fixture
def archive(blog):
    """Posts 1 to 5, oldest first, a page, and a post in the trash."""
    ada, bo, cy = blog.person("Ada"), blog.person("Bo"), blog.person("Cy", "editor")

    def add(title, by, year, words, text="", **fields):
        fields = {"status": "published", "published_at": f"{year}-06-01T12:00Z", **fields}
        blog.post(title, author_id=by.id, content=f"{'word ' * words}\n\n{text}", **fields)

    add("Über bees", ada, 2019, 30, "[a](https://www.github.com/x/y)", tags=["news", "bees"], excerpt="Hi")
    add("Release 1.0", ada, 2020, 50, "![](/a.png) quayside", tags=["release", "news"], excerpt="Hi")
    add(
        "Hives", bo, 2021, 10, "[b](/posts/uber-bees#top)", tags=["bees"], coauthor_ids=[ada.id], excerpt="Hi"
    )
    add("Release 2.0", bo, 2023, 40, tags=["release"], cover="/c.png", cover_alt="A hive")
    add("100% honey", cy, 2024, 20, status="draft")
    add("About", cy, 2018, 5, kind="page", tags=["news"])
    add("Binned", ada, 2024, 99, status="trashed", tags=["bees"])
    return SimpleNamespace(ada=ada, bo=bo, cy=cy)
