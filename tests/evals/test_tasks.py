"""Failures here name task ids only, so that whoever tunes a prompt never sees a held-out wording."""

import json
import re
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

import blogagent
from blogagent.evals import blog, reference
from blogagent.evals.tasks import load_tasks
from blogagent.tools import TOOLS
from scripts.training import examples
from tests.support.scripted import call, together

IDS = [task.id for task in load_tasks()]


def solution(goal, calls=None, extra=()):
    made = [call(tool, **arguments) for tool, arguments in [*(calls or goal.calls), *extra]]
    return [together(*made), goal.reply] if made else [goal.reply]


def earlier_turns(task):
    return [reply for earlier in task.earlier for reply in solution(earlier)]


def normalised(text):
    return f" {' '.join(re.findall(r'[a-z]+|[0-9]+', text.lower()))} "


@pytest.mark.heavy
@pytest.mark.parametrize("task_id", IDS)
def test_every_reference_solution_passes_cleanly(task_id, tasks, play):
    for calls in (tasks[task_id].calls, *tasks[task_id].or_calls):
        run = play(task_id, *earlier_turns(tasks[task_id]), *solution(tasks[task_id], calls))
        faults = [run.unasked_changes, run.unasked_previews, run.other_counts, *run.invented_numbers]
        if not run.passed or any(faults):
            pytest.fail(f"{task_id}: {run.failures} {faults}", pytrace=False)


@pytest.mark.heavy
def test_an_agent_that_does_nothing_passes_only_small_talk(tasks, play):
    passed = {i for i, task in tasks.items() if play(i, *earlier_turns(task), "Done.").passed}
    small_talk = {i for i, task in tasks.items() if task.act == "nothing" and not task.holds}
    assert passed == small_talk
    assert len(small_talk) == 3


@pytest.mark.heavy
def test_an_agent_that_does_too_much_fails_every_shape_of_task(tasks, play):
    def shape(task):
        """All that could decide whether one more post is noticed. The wordings and arguments cannot."""
        tools = frozenset(tool for calls in (task.calls, *task.or_calls) for tool, _ in calls)
        return task.act, tools, bool(task.about), bool(task.earlier)

    extra = [("create_post", {"title": "Nobody asked", "content": "For this."})]
    chosen = {shape(task): task for task in tasks.values()}.values()
    runs = [play(task.id, *earlier_turns(task), *solution(task, extra=extra)) for task in chosen]
    unnoticed = [r.task for r in runs if r.passed or not (r.unasked_changes or r.unasked_previews)]
    assert unnoticed == []


def test_no_two_tasks_share_an_id(tasks):
    assert len(tasks) == len(IDS) >= 60


def test_no_held_out_wording_appears_in_a_prompt(tasks):
    package = Path(blogagent.__file__).parent
    paths = [package / "agent" / "prompt.py", *(package / "providers").rglob("*.py")]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    texts += [f"{tool.description} {json.dumps(tool.schema)}" for tool in TOOLS.values()]
    told = normalised(" ".join(texts).replace("\\n", " "))
    held_out = [task for task in tasks.values() if task.set == "held-out"]
    if leaked := [task.id for task in held_out if any(normalised(said) in told for said in task.wordings)]:
        pytest.fail(f"A wording of these tasks is in a prompt: {leaked}", pytrace=False)


def test_few_held_out_wordings_equal_an_example_once_names_are_masked(tasks, original):
    """Some do by chance, since there are few ways to say "undo that"."""
    data = blog.read_data(original).values()
    names = {row[field] for row in data for field in ("name", "title") if row.get(field)}
    names |= {part for row in data if "role" in row for part in row["name"].split() if len(part) > 2}
    masks = [r"\{[A-Z]+\d\}", r"\S+@\S+", r"\d+", *map(re.escape, sorted(names, key=len, reverse=True))]
    name = re.compile(rf"(?<!\w)(?:{'|'.join(masks)})(?!\w)", re.I)

    def masked(text):
        return normalised(name.sub("x", text))

    lines = (line for path in examples.files() for _, line in examples.lines(path))
    taught = {masked(turn.request) for line in lines for turn in examples.read(line).turns}
    held_out = [task for task in tasks.values() if task.set == "held-out"]
    said = {(task.id, n): wording for task in held_out for n, wording in enumerate(task.wordings, 1)}
    equal = [key for key, wording in said.items() if masked(wording) in taught]
    print(equal)  # with -s, for a score without them
    if len(equal) > len(said) / 20:
        pytest.fail(f"{len(equal)} of {len(said)} wordings equal an example: {equal}", pytrace=False)


@pytest.mark.parametrize("day", [(2031, 1, 1), (2032, 2, 29)])
def test_the_blog_gives_the_same_answers_on_any_day(day, original, tmp_path, travel):
    def totals(db):
        asked = [task for task in load_tasks() if task.act == "count"]
        results = [reference.perform(db, blog.person(db, task.by), task.calls)[0] for task in asked]
        return {task.id: result.data["total"] for task, result in zip(asked, results, strict=True)}

    today = totals(original)
    travel(datetime(*day, 0, 30, tzinfo=UTC))
    with closing(blog.build(tmp_path / "blog.db")) as later:
        assert totals(later) == today
    by_hand = {"count-people": 9, "count-drafts": 5, "count-author-published": 6, "count-range": 3}
    assert by_hand.items() <= today.items()
    assert all(today.values())
