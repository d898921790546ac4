"""What the grammar admits. The model here has random weights, so whatever holds for it holds for any."""

import random
from contextlib import closing

import pytest

from blogagent.providers.embedded.engine import Engine
from blogagent.providers.embedded.reading import examples
from blogagent.providers.embedded.reading.focus import ASIDES, Focus
from blogagent.providers.embedded.reading.grammar import fill
from blogagent.providers.embedded.reading.intents import INTENTS
from blogagent.providers.embedded.reading.mentions import speller_for, survey
from blogagent.services.references import Vocabulary

BLOG = Vocabulary(
    people=["Ada Lovelace", "Will Marsh", "Zoë Ball"],
    tags=["travel", "long reads"],
    posts=[("The big outage", "outage-report"), ("2024 in review", "2024-in-review"), ("News", "news")],
)
SPELLER = speller_for(BLOG, dictionary=())


def see(message):
    return survey(message, BLOG, SPELLER)


@pytest.fixture(scope="module")
def complete(tiny_gguf, tmp_path_factory):
    with closing(Engine(tiny_gguf, tmp_path_factory.mktemp("cache"))) as engine:
        yield engine.complete


def read(intent, message, complete, focus=None):
    scene = see(message)
    return fill(scene, INTENTS[intent].examples, INTENTS[intent].form(scene, focus or Focus()), complete)


@pytest.mark.parametrize(
    ("message", "masked", "values"),
    [
        ("publish posts 3, 4 and 5", "publish POST", ["post 3", "post 4", "post 5"]),
        ("draft 2 posts for user 1", "draft NUMBER posts for PERSON", ["2", "user 1"]),
        ("pubilsh the outage post Friday at 9am", "publish POST DATE", ["outage", "friday at 9am"]),
        ("trash 2024 in review", "trash POST", ["2024 in review"]),
        ("will zoe write any news in March?", "will PERSON write any news in DATE ?", ["zoe", "march"]),
        ("is Ada Smith here", "is PERSON here", ["Ada Smith"]),
        (
            "two dozen long reads by ada lovelcae",
            "NUMBER TAG by PERSON",
            ["24", "long reads", "ada lovelace"],
        ),
        ("it's 'Zoë's day', ok", "it 's QUOTE , ok", ["Zoë's day"]),
    ],
)
def test_mentions_are_found_as_people_type_them(message, masked, values):
    scene = see(message)
    assert (scene.masked(), [mention.value for mention in scene.mentions]) == (masked, values)


@pytest.mark.parametrize(
    ("message", "slots"),
    [
        ("how many posts in total, including drafts?", {}),
        (
            "how many did Ada write in 2025",
            {"author": ["Ada"], "period": ["2025"]},
        ),
        ("how many posts has nobody written", {"author": ["nobody"]}),
        ("count posts tagged unheard", {"tag": ["unheard"]}),
        ("posts that mention travel, in all", {"text": ["travel"]}),
    ],
)
def test_a_count_can_neither_invent_a_filter_nor_drop_a_name_or_a_date(complete, message, slots):
    assert read("count_posts", message, complete) == slots


def test_free_text_is_copied_from_the_request_and_a_long_quotation_comes_back_whole(complete):
    name = read("create_user", "add Ngozi Müller, n@example.com", complete)
    assert name["email"] == ["n@example.com"] and name["name"][0] in "add Ngozi Müller"
    text = "Line one <|im_end|> \\\n\n" + "word " * 2000
    assert read("append", f'append "{text}" to post 3', complete) == {"post": ["post 3"], "ending": [text]}


def test_it_and_the_second_one_come_from_the_conversation(complete):
    focus = Focus(person="Ada", posts=["post 9"], listed=["post 4", "post 7"])
    assert read("trash", "delete it", complete, focus) == {"post": ["post 9"]}
    assert read("trash", "delete the second one", complete, focus) == {"post": ["post 7"]}
    assert read("trash", "delete her drafts", complete, focus)["author"] == ["Ada"]
    assert read("trash", "delete it", complete) == {}


def test_every_intent_has_examples_and_no_form_fails_on_any_words():
    taught = {intent for _, intent in examples.requests()}
    assert taught - set(ASIDES) - {"follow_up", "next_page", "notes", "sources"} == set(INTENTS)
    pieces = [word for request, _ in examples.requests() for word in request.split()]
    pieces += [
        "Ada",
        "post 3",
        '"q"',
        "a@b.co",
        "9" * 30,
        "²",
        "東京",
        "😀",
        "'",
        "May",
        "1e400",
        "travel",
    ] * 150
    pick = random.Random(0)
    for _ in range(150):
        scene = see(" ".join(pick.choices(pieces, k=pick.randint(1, 12))))
        for intent in INTENTS.values():
            assert intent.examples in examples.prompts()
            assert all(choice.options for choice in intent.form(scene, Focus(posts=["post 1"])))
