from contextlib import closing
from itertools import product
from random import Random
from string import ascii_lowercase

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select, text

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.models import Post
from blogagent.services.posts import search
from blogagent.services.startup import open_blog
from blogagent.services.upkeep import mock_text
from tests.conftest import settings_for
from tests.support.blog import Blog


def rows(blog, query):
    with blog.db.read() as session:
        found = search.matches(session, query)
        return [tuple(row) for row in session.execute(select(found).order_by(found.c.rank, found.c.id))]


def test_words_phrases_or_and_minus(finds):
    both, turned, alone, other = "async await", "await, then async", "async only", "threads"
    found = finds(both, turned, alone, other)
    assert found("await ASYNC") == {both, turned}
    assert found('"async await"') == found("“async await”") == found("async/await") == found('"async await')
    assert found('"async await"') == {both}
    assert found("async -await") == {alone}
    assert found('async -"async await"') == {turned, alone}
    assert found("only OR threads") == {alone, other}
    assert found("async only OR then") == {alone, turned}
    assert found("only or threads") == set()
    assert found("-await") == {alone, other}
    assert found("async --await") == found("async - await") == {both, turned}


def test_a_word_is_found_in_any_form_unless_it_is_quoted(finds):
    found = finds("one bee", "two bees", "been for a beer")
    assert found("bee") == found("bees") == {"one bee", "two bees"}
    assert found('"bee"') == {"one bee"}
    assert found("-bee") == {"been for a beer"}
    assert found("bee*") == {"one bee", "two bees", "been for a beer"}
    assert found("be*") == found("eer*") == set()


def test_versions_and_symbols_are_whole_words(finds):
    versions = ["Rust 1.0.", "v1.0.0", "1.0.1", "2.1.0", "1.10", "1 or 0"]
    found = finds(*versions, "C++11", r"C\+\+", "C#", "C.", "on .NET", "a net", "a 🦀!")
    assert found("1.0") == {"Rust 1.0.", "v1.0.0"}
    assert found('"1.0"') == {"Rust 1.0."}
    assert found("1.0.1") == {"1.0.1"}
    assert found("c++") == {"C++11", r"C\+\+"}
    assert [found(query) for query in ("C#", "C", ".net", "🦀")] == [{"C#"}, {"C."}, {"on .NET"}, {"a 🦀!"}]


@pytest.mark.parametrize(
    ("body", "query", "near_miss"),
    [
        ("Un café noir", "CAFE", "caf"),
        ("Die Straße", "strasse", "stras"),
        ("我住在東京都", "東京", "京東"),
        ("京都と東京", "京", "東京都"),
        ("東京タワーとiPhone15です", "タワーとiphone15", "タワーiphone15"),
        ("서울에서 살아요", "서울", "울서"),
        ("हिन्दी भाषा", "हिन्दी", "हिन"),
        ("שָׁלוֹם עולם", "שלום", "של"),
        ("قهـــوة", "قهوة", "قه"),
        ("ＦＵＬＬ width, hy\u00adphen", "full hyphen", "phen"),
    ],
)
def test_any_script_is_found_as_people_type_it(finds, body, query, near_miss):
    found = finds(body)
    assert found(query) == found(f'"{query.split()[0]}"') == {body}
    assert found(near_miss) == set()


def test_comments_are_not_searched_unless_they_are_shown_as_code(finds):
    hidden = ["a <!-- secret --> b", "<div>\n<!-- one\n\nsecret -->\n</div>", "<!-- never closed\n\nsecret"]
    shown = ["`<!-- secret -->`", "```html\n<!-- secret -->\n```", "<!-- note -->\n\nsecret"]
    hidden += ["- ```\n  code\n  ```\n\n<!-- secret -->", "`a` <!-- secret --> `b`", "<!-- ``` secret -->"]
    hidden += ["[//]: # (a secret)"]
    shown += ["An opening <!-- keeps no secret"]
    assert finds(*hidden, *shown)("secret") == set(shown)


def test_a_phrase_crosses_a_link_but_not_the_end_of_the_title(blog, ranked):
    blog.post("Red kites", content="Fly [very **high**](https://example.com/sky) above <b>the</b> hill")
    assert ranked('"very high above the hill"') == ranked("example.com/sky") == ["Red kites"]
    assert ranked('"kites fly"') == ranked('"hill https"') == []


def test_a_name_finds_its_posts_through_renaming_and_handing_over(blog, client, ranked):
    ada = blog.person("Ada Lovelace")
    blog.post("Mention", content="Ada Lovelace. " * 30)
    own = blog.post("Own", by=ada, content="engines")
    blog.post("Shared", coauthor_ids=[ada.id])
    assert ranked("ada lovelace") == ranked('"Ada Lovelace"') == ["Shared", "Own", "Mention"]
    assert ranked("lovelace engine") == ["Own"]
    assert ranked("engines -lovelace") == []
    client.patch(f"/api/users/{ada.id}", json={"name": "Ada King"}).raise_for_status()
    assert (ranked("lovelace"), ranked("king")) == (["Mention"], ["Shared", "Own"])
    blog.edit(own, author_id=1)
    assert ranked("king") == ["Shared"]


def test_the_exact_title_is_first_and_then_titles_and_frequent_words(blog, ranked):
    blog.post("Announcing Rust 1.0")
    blog.post("Announcing Rust 1.0 Beta", content="Announcing Rust 1.0. " * 20)
    blog.post("Often", content="Announcing Rust 1.0. " * 20)
    blog.post("Once", content="We announce that Rust is 1.0.")
    assert ranked("announcing rust 1.0") == [
        "Announcing Rust 1.0",
        "Announcing Rust 1.0 Beta",
        "Often",
        "Once",
    ]


def test_the_index_follows_edits_and_undo(blog, ranked):
    post = blog.post("Birds", content="herons")
    blog.edit(post, content="egrets")
    assert (ranked("heron"), ranked("egret")) == ([], ["Birds"])
    blog.undo(blog.last_change)
    assert (ranked("heron"), ranked("egret")) == (["Birds"], [])


@pytest.mark.parametrize(
    ("language", "body", "query"),
    [
        ("de-AT", "Die Häuser", "haus"),
        ("fr", "Elle est mangée", "manger"),
        ("es", "Ella cantaría", "cantaban"),
        ("ru", "красный дом", "красная"),
        ("ar", "قرأت الكتاب", "كتاب"),
    ],
)
def test_stems_follow_the_blogs_language(client, finds, language, body, query):
    found = finds(body)
    assert found(query) == set()
    client.patch("/api/settings", json={"language": language}).raise_for_status()
    assert found(query) == {body}
    client.post(f"/api/changes/{client.get('/api/changes').json()['items'][0]['id']}/undo").raise_for_status()
    assert (found(query), found(body)) == (set(), {body})


def test_an_erased_post_leaves_no_word_stem_or_key_in_the_index(blog):
    blog.edit(blog.post("Quaggas", content="Zebroids zebroids"), status="trashed")
    blog.empty_trash()
    with blog.db.read() as session:
        tables = ["post_search", *(["post_search_data", "post_search_idx"] * blog.db.is_sqlite)]
        left = str([session.execute(text(f"SELECT * FROM {name}")).all() for name in tables])
    assert "uag" not in left and "ebroid" not in left


def test_a_language_without_a_stemmer_has_whole_words(client, finds):
    client.patch("/api/settings", json={"language": "vi"}).raise_for_status()
    assert finds("bee", "bees")("bee") == {"bee"}


def test_an_index_built_another_way_is_rebuilt_on_opening(blog, settings, ranked):
    blog.post("Bees")
    with blog.db.write() as session:
        session.execute(text("DELETE FROM post_search"))
        session.execute(text("UPDATE post_search_built SET recipe = 'older'"))
    open_blog(settings).close()
    assert ranked("bee") == ["Bees"]


def test_the_largest_post_is_indexed_to_its_last_word(blog, ranked):
    distinct = " ".join(map("".join, product(ascii_lowercase, repeat=4)))
    end = f" {'the tide ' * 300}{'x' * 5000} the very last words"
    blog.post("Long", content=distinct[: limits.POST_BYTES - len(end)] + end)
    assert ranked('"the very last words"') == ranked("aaab word") == ranked("x" * 150) == ["Long"]
    assert ranked('"last very"') == []


def test_a_bulk_change_takes_what_was_counted_and_says_that_forms_count(blog):
    for body in ("a bee", "two bees", "a beer"):
        blog.post(content=f"{body} at work")
    for query, said in (
        ("bee", "2 posts containing “bee” (counting other"),
        ('"bee"', "1 post containing exactly"),
    ):
        assert said in blog.tool("count_posts", text=query).receipt
        assert said in blog.tool("set_status", text=query, to="trashed").receipt
    assert blog.tool("count_posts", text="bee wor").receipt.startswith("0 posts")


def test_only_a_search_box_completes_a_word_and_only_if_it_must(blog):
    blog.post("Closures", content="A bee has been here.")
    blog.post("Draft", content="clos", status="private")
    drafts = Post.status == "draft"
    typed = ["clos", "bee", "nothing", "cl", "-clos", '"clos"', "bee clos "]
    completed = ["clos*", "bee", "nothing", "cl", "-clos", '"clos"', "bee clos*"]
    assert [blog.read(search.as_typed, query, drafts) for query in typed] == completed


SYNTAX = st.sampled_from(
    [*"\"'-*^~:(){}\\%_!&|<> \0¶“ͺ゛ـ", "OR", "NEAR", "bee", "owner", "東", "c++", "1.0"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, max_examples=150)
@given(st.lists(SYNTAX | st.text(max_size=4), max_size=12).map("".join))
def test_any_text_is_a_query(blog, query):
    assert rows(blog, query) == []
    assert search.describe(query)
    assert blog.read(search.as_typed, query) == query


def test_a_query_is_answered_up_to_its_limits_and_refused_past_them(blog):
    many = [f"w{number}" for number in range(limits.SEARCH_TERMS)]
    blog.post("Many", by=blog.person(" ".join(many[:20])), content=" ".join(many) + " " + "潮汐" * 500)
    assert len(rows(blog, " ".join(many))) == len(rows(blog, "潮汐" * 500)) == 1
    assert rows(blog, "".join(chr(0x4E00 + number) for number in range(limits.SEARCH_CHARACTERS))) == []
    for query in (" ".join([*many, "more"]), "x" * (limits.SEARCH_CHARACTERS + 1)):
        with pytest.raises(Invalid, match="at most"):
            rows(blog, query)


@pytest.mark.parametrize("backend", ["postgres"])
def test_both_databases_give_the_same_posts_with_the_same_ranks(blog, tmp_path):
    random = Random(1)
    articles = [mock_text.article(random)[:2] for _ in range(40)]
    articles += [("東京 C++", "วันนี้ฉันดื่มกาแฟ قَهْوَة 1.0.0"), ("Café", "C# 東京都 café café")]
    queries = ["東京", "กาแฟ", "قهوة", "c++ OR c#", "1.0", "cafe", "ada", "the -ada"]
    for title, content in articles[:25]:
        one, two, three = content.split()[(start := random.randrange(20)) : start + 3]
        queries += [title, f'"{one} {two}"', f"{one} OR {three} -{two}", f"{three[:4]}*", f"ada {two}"]
    with closing(open_blog(settings_for(f"sqlite:///{tmp_path}/other.db"))) as db:
        answers = []
        for each in (blog, Blog(db)):
            authors = each.owner, each.person("Ada")
            for number, (title, content) in enumerate(articles):
                each.post(title, by=authors[number % 2], content=content)
            answers.append({query: rows(each, query) for query in queries})
    assert answers[0] == answers[1]
    assert sum(len({rank for _, rank in found}) > 1 for found in answers[0].values()) > 25


@pytest.mark.parametrize("shortlist", [2, 4, 400])
def test_the_best_matches_are_the_same_wherever_the_shortlist_ends(blog, monkeypatch, shortlist):
    monkeypatch.setattr("blogagent.services.posts.search.matching._SHORTLIST", shortlist)
    ids = [blog.post("Bee", status="private").id for _ in range(3)]
    ids += [blog.post("Other", content="bee").id for _ in range(3)]
    assert blog.read(search.best, "bee", 4) == [ids[2], ids[1], ids[0], ids[5]]
    assert blog.read(search.best, "bee", 2, Post.status == "draft") == [ids[5], ids[4]]
