import pytest

from blogagent.errors import Ambiguous, NotFound
from blogagent.services.references import find_post, find_tag_name, find_user


def test_an_exact_name_wins_over_one_that_differs_by_accents(blog):
    names = ["Jose Peña", "José Peña"]
    people = [blog.person(name, email=f"{n}@example.com").id for n, name in enumerate(names)]
    posts = [blog.post(name, tags=[name]).id for name in names]
    for find, wanted in ((find_user, people), (find_post, posts), (find_tag_name, names)):
        assert [blog.read(find, blog.owner, name.upper()) for name in names] == wanted
        assert blog.read(find, blog.owner, "Jose\u0301 Peña") == wanted[1]
    for find, wanted in ((find_user, people), (find_post, posts)):
        assert blog.read(find, blog.owner, "José") == wanted[1]
        for unclear in ("Jose Pena", "Jose"):
            with pytest.raises(Ambiguous):
                blog.read(find, blog.owner, unclear)


def test_a_title_is_not_outdone_by_the_slug_of_its_accented_twin(blog):
    accented, bare = blog.post("Résumé"), blog.post("Resume")
    assert blog.read(find_post, blog.owner, "resume") == bare.id
    assert blog.read(find_post, blog.owner, "/posts/resume") == accented.id


@pytest.mark.parametrize(
    "reference",
    [
        "“announcing the autumn harvest”",
        "the post about harvest",
        "nanouncing harvest",
        "harvets",
        "havrest",
        "anouncing",
        "harrvest",
        "harvests",
        "https://example.com/posts/announcing-the-autumn-harvest/",
    ],
)
def test_a_post_is_found_by_its_title_some_of_it_or_a_slip(blog, reference):
    post = blog.post("Announcing the autumn harvest")
    blog.post("Harvesting", content="Announcing the autumn harvest")
    assert blog.read(find_post, blog.owner, reference) == post.id


def test_titles_that_differ_by_a_symbol_or_have_no_word_stay_apart(blog):
    posts = {title: blog.post(title).id for title in ("Why C", "Why C++", "???", "!!!", "東京の秋")}
    assert {title: blog.read(find_post, blog.owner, title) for title in posts} == posts
    assert blog.read(find_post, blog.owner, "東京") == posts["東京の秋"]


def test_a_hint_names_only_posts_that_the_person_can_read(blog):
    blog.post("Winter harvest festival")
    with pytest.raises(NotFound, match=r"Did you mean post 1 “Winter harvest festival”"):
        blog.read(find_post, blog.owner, "Winter harvest fair")
    with pytest.raises(NotFound, match=r"fair”\.$"):
        blog.read(find_post, blog.person("Ada"), "Winter harvest fair")
