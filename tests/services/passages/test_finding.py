from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.errors import Invalid
from blogagent.schemas.site import SiteUpdate
from blogagent.services.posts import posts
from blogagent.services.posts.passages import nearest
from blogagent.services.posts.passages.attached import attach, attached
from blogagent.services.posts.passages.finding import find
from blogagent.services.posts.passages.ranking import Fit
from blogagent.services.site.settings import update_site


def outcome(blog, question, by=None):
    found = blog.read(find, by or blog.owner, question, 5)
    return found.fit, found.note


def test_a_post_is_found_in_other_words(archive, ask):
    assert ask("the apiary") == {"Summer": "The bees swarmed."}


def test_the_words_that_a_question_is_asked_with_do_not_count(blog, archive):
    assert outcome(blog, "What have we said about bees?") == (Fit.CLEAR, None)


def test_another_subject_finds_nothing(blog, archive, ask):
    assert (ask("mortgage rates"), outcome(blog, "mortgage rates")) == ({}, (Fit.NONE, None))


def test_an_exact_title_is_first(blog, index, ask):
    blog.post("Bees", content="Nothing much happened this year, sadly.")
    blog.post("Bees and bees", content="Bees, bees, bees.")
    index()
    assert list(ask("bees")) == ["Bees", "Bees and bees"]


def test_the_passage_that_fits_is_the_one_quoted(blog, index, ask):
    blog.post("Notes", content=f"# One\n\n{'Ferry times. ' * 20}\n\n# Two\n\n{'Bees swarm. ' * 20}")
    index()
    assert ask("hive")["Notes"].startswith("Two\nBees swarm.")


def test_a_post_that_is_not_indexed_yet_is_found_by_its_words(blog, archive, ask):
    blog.post("New", content="A heron stood there.")
    assert next(iter(ask("Where was the heron?"))) == "New"
    assert "not indexed yet" in outcome(blog, "heron")[1]


def test_text_that_was_edited_out_is_neither_quoted_nor_searched(blog, archive, ask):
    blog.edit(archive[0], content="It rained.")
    assert (ask("apiary"), ask("summer")["Summer"]) == ({}, "It rained.")


@pytest.mark.parametrize("scanned", [1000, 1])
@pytest.mark.parametrize("status", ["draft", "private", "scheduled"])
def test_who_may_read_a_post_is_decided_at_each_question(blog, archive, ask, monkeypatch, status, scanned):
    monkeypatch.setattr(nearest, "MOST_SCANNED", scanned)
    ann = blog.person("Ann")
    assert list(ask("apiary", ann)) == ["Summer"]
    later = {"published_at": clock.now() + timedelta(days=1)}
    blog.edit(archive[0], status=status, **later if status == "scheduled" else {})
    assert (ask("apiary", ann), ask("bees", ann), list(ask("apiary"))) == ({}, {}, ["Summer"])


def test_a_draft_does_not_alter_what_others_are_told(blog, archive):
    ann = blog.person("Ann")
    before = outcome(blog, "ferry takeover", ann)
    blog.post("Secret", content="The takeover of the ferry.")
    assert outcome(blog, "ferry takeover", ann) == before


def test_the_trash_is_not_searched(blog, archive, ask):
    blog.write(posts.trash_post, blog.owner, archive[0].id)
    assert ask("bees") == {}


def test_a_large_blog_moves_to_the_index_which_follows_edits(blog, archive, ask, index, monkeypatch):
    pytest.importorskip("faiss")
    monkeypatch.setattr(nearest, "MOST_SCANNED", 3)
    assert list(ask("vessel")) == ["Crossing"]
    blog.post("Winter", content="The ferry froze.")
    index()
    assert set(ask("vessel")) == {"Crossing", "Winter"}
    blog.edit(archive[2], content="Bread again.")
    index()
    assert (set(ask("vessel")), set(ask("loaf"))) == ({"Winter"}, {"Baking", "Crossing"})
    assert isinstance(blog.read(attached).index.store, nearest.Quantized)


def test_switched_off_it_searches_by_words_and_says_so(blog, archive, ask, settings):
    attach(blog.db.engine, settings.model_copy(update={"search_by_meaning": False}))
    assert (ask("apiary"), list(ask("When did the bees swarm?"))) == ({}, ["Summer"])
    assert outcome(blog, "bees")[1] == "Searched by words only. BLOGAGENT_SEARCH_BY_MEANING is off."


def test_without_its_libraries_it_searches_by_words_and_says_so(blog, archive, settings, monkeypatch):
    monkeypatch.setattr("blogagent.encoders.search._LIBRARIES", ("absent",))
    attach(blog.db.engine, settings)
    assert outcome(blog, "bees") == (Fit.CLEAR, "Searched by words only. This installation lacks absent.")


def test_other_languages_are_searched_by_words(blog, archive, ask, index):
    blog.post("养蜂", content="今年蜜蜂很多。")
    index()
    assert list(ask("我们写过关于蜜蜂的文章吗")) == ["养蜂"]
    blog.write(update_site, blog.owner, SiteUpdate(language="fr"))
    assert outcome(blog, "bees")[1] == "Searched by words only. The encoder reads English only."


@pytest.mark.parametrize("question", ['"', "*", "mortgage OR", "-", "rates " * 150, "'; --", "\u0301"])
def test_any_text_is_a_question(archive, ask, question):
    assert ask(question) == {}


@pytest.mark.parametrize("question", [" ", "x" * 5000])
def test_an_empty_or_endless_question_is_refused(ask, question):
    with pytest.raises(Invalid):
        ask(question)
