from collections import Counter
from random import Random

import pytest

from blogagent.providers.embedded.parser.calls import SIGNATURES
from scripts.training import examples
from scripts.training.check import check, faults
from scripts.training.filling import fill
from scripts.training.rows import carelessly


def test_every_example_fits_the_tools():
    assert list(faults(examples.files())) == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("count them", "a turn is written"),
        ("count them => count_things()", "no call count_things"),
        ('count them => count_posts(colour="red")', "no argument `colour`"),
        ('live ones => count_posts(status="live")', "is one of draft"),
        ('posts by Ada => count_posts(author="Bo")', "not copied"),
        ('posts by {P1} => count_posts(author="{P2}")', "not in the request"),
        ('posts of yore => count_posts(period="yore")', "cannot read period"),
        ('show it => get_post(post="$it")', "points at nothing"),
        ('move {T1} => set_status(posts="{T1}")', "refuses `to`"),
        ("[nl] hoeveel? => count_posts()", "foreign"),
    ],
)
def test_a_bad_example_is_told_what_is_wrong(line, fault):
    with pytest.raises(examples.Fault, match=fault):
        check(examples.read(line))


def test_a_time_is_said_in_the_language_of_the_request_and_passed_on_in_english():
    example = examples.read('[de] {M1} => count_posts(period="{M1}")')
    turns = [fill(example, Random(seed)).turns[0] for seed in range(60)]
    assert ("März", ["March"]) in [(turn.request, turn.calls[0].arguments["period"]) for turn in turns]


def test_exclusions_are_separate_or_joint():
    line = 'x => count_posts(tag=["a", "b"], not_author="Ada", except_tag="c", except_period="2020")'
    assert examples.read(line).turns[0].calls[0].for_tool() == {
        "tags": ["a", "b"],
        "exclude": [{"author": "Ada"}, {"tag": "c", "period": "2020"}],
    }


def test_every_call_has_examples():
    read = [examples.read(line) for path in examples.files() for _, line in examples.lines(path)]
    taught = Counter(call.name for example in read for turn in example.turns for call in turn.calls)
    assert [name for name in SIGNATURES if taught[name] < 10] == []


def test_slips_reach_a_verb_that_is_also_a_choice_but_never_a_copied_text():
    example = examples.read('pause the backups routine => change_routine(routine="backups", action="pause")')
    filled = fill(example, Random(0))
    said = {carelessly(filled.turns[0].request, filled, Random(seed)) for seed in range(600)}
    assert "puase the backups routine" in said and all(" backups " in each for each in said)
