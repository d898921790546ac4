from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.schemas.base import Paging
from blogagent.schemas.posts import PostCreate
from blogagent.schemas.selection import Selection
from blogagent.services.changes import change
from blogagent.services.posts import posts


@pytest.fixture
def total(blog):
    return lambda actor=blog.owner, **wanted: (
        blog.read(posts.list_posts, actor, Selection(**wanted), Paging()).total
    )


def test_a_remembered_total_follows_writes_and_is_each_persons_own(blog, total):
    ada, post = blog.person("Ada"), blog.post("Tides")
    assert (total(), total(ada), total(q="tides"), total(q="ferry")) == (1, 0, 1, 0)
    blog.edit(post, title="Ferry", status="published")
    assert (total(), total(ada), total(q="tides"), total(q="ferry")) == (1, 1, 0, 1)


def test_it_follows_the_clock(blog, total, travel):
    now = clock.now()
    blog.post(status="scheduled", published_at=now + timedelta(days=2))
    assert total(status="published") == 0
    travel(now + timedelta(days=2))
    assert (total(status="published"), total(period="today")) == (1, 1)
    travel(now + timedelta(days=4))
    assert total(period="today") == 0


def test_it_never_holds_rows_that_were_rolled_back(blog, total):
    with pytest.raises(KeyError), change(blog.db, blog.owner) as write:
        posts.create_post(write.session, blog.owner, PostCreate(title="Never"))
        assert posts.list_posts(write.session, blog.owner, Selection(), Paging()).total == 1
        raise KeyError
    assert total() == 0
