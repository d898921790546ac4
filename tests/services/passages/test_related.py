from bs4 import BeautifulSoup
from sqlalchemy import select

from blogagent.services.posts.passages import related
from tests.support.jobs import finished

BEES = "The bees swarmed over the orchard"
LONG = " ".join(f"word{n}" for n in range(100))


def shown(client, post):
    return [a.text for a in BeautifulSoup(client.get(post.url).text, "lxml").select(".related a")]


def test_a_cached_page_gains_a_new_related_post_and_loses_a_withdrawn_one(client, blog):
    first = blog.post("May", content=BEES, status="published")
    blog.post("Baking", content="Bread needs time.", status="published")
    finished(client)
    assert shown(client, first) == []
    second = blog.post("<June>", content=BEES, status="published")
    shown(client, first)
    finished(client)
    assert (shown(client, first), shown(client, second)) == (["<June>"], ["May"])
    blog.edit(second, status="draft")
    assert shown(client, first) == []


def test_drafts_neither_show_nor_crowd_out_nor_drop_cached_pages(client, blog):
    first = blog.post("May", content=BEES, status="published")
    blog.post("June", content=f"{BEES} wall", status="published")
    finished(client)
    before = blog.read(related.edition)
    for _ in range(10):
        blog.post("May", content=BEES)
    finished(client)
    assert (shown(client, first), blog.read(related.edition)) == (["June"], before)


def test_a_post_that_is_rewritten_leaves_the_lists_that_it_was_in(blog, index):
    first, second = (blog.post(title, content=BEES, status="published") for title in ("May", "June"))
    index()
    blog.edit(second, content="Bread needs time.")
    index()
    assert blog.read(lambda session: session.scalars(select(related.near(first.id).c.id)).all()) == []


def test_the_check_finds_near_copies_but_not_posts_that_only_mean_the_same(blog, index):
    blog.post("One", content=LONG)
    blog.post("Two", content=LONG.replace("word50", "**other**"))
    blog.post("Six", content=" ".join(reversed(LONG.split())))
    index()
    assert [found.message for found in blog.check()] == [
        "These have about 94% of their text in common: post 1 “One” and post 2 “Two”."
    ]


def test_an_exact_copy_is_reported_once_and_keeps_its_fix(blog, index):
    for _ in range(2):
        blog.post("One", content=LONG)
    index()
    assert [found.fix.action for found in blog.check()] == ["trash post"]


def test_a_numbered_series_is_not_taken_for_copies(blog, index):
    for number in ("1.1", "1.2"):
        blog.post(f"Release {number}", content=f"{LONG} {number}")
    index()
    assert blog.check() == []
