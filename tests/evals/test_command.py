import json
import re
import sys

import pytest
from langchain_core.exceptions import ModelAuthenticationError, ModelRateLimitError

from blogagent import cli, providers
from blogagent.db import Database
from blogagent.evals import blog, runner
from blogagent.providers.base import Provider
from blogagent.providers.calls import Retries
from tests.support.scripted import call

RIGHT = (call("count_users"), "")


@pytest.fixture
def evaluate(model, original, monkeypatch, tmp_path, capsys):
    """Runs the command in an empty folder, and gives its exit status and what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(blog, "build", lambda _: Database(str(original.url)))  # runs only copy it

    def evaluate(*options, name="test:one"):
        monkeypatch.setattr(providers, "choose", lambda _: Provider(name, model))
        monkeypatch.setattr(sys, "argv", ["blogagent", "eval", "--task", "count-people", *options])
        with pytest.raises(SystemExit) as left:
            cli.main()
        return left.value.code, capsys.readouterr().out

    return evaluate


@pytest.fixture
def saved(tmp_path):
    return lambda: json.loads((tmp_path / "blogagent-eval.json").read_text(encoding="utf-8"))


@pytest.fixture
def pauses(monkeypatch):
    asked, sleep = [], runner.sleep
    monkeypatch.setattr(runner, "sleep", lambda seconds: asked.append(seconds) or sleep(0))
    monkeypatch.setattr(Retries, "delay", lambda *_: None)
    return asked


def test_it_reports_scores_and_failures_and_leaves_only_its_results(evaluate, model, saved, tmp_path):
    model.will(*RIGHT, *RIGHT, "There are 40.")
    status, shown = evaluate("--verbose", "--at-least", "70")
    assert status == 1
    assert "2/3" in shown
    assert "the reply makes up the number 40" in shown
    assert "median" in shown
    expected = {"passed": 2, "pass3": 0, "whole_tasks": 1, "invented_numbers": 1, "model_calls": 5}
    assert expected.items() <= saved()["summary"]["kinds"]["count"].items()
    assert saved()["runs"][0]["exchanges"][0]["steps"][0]["tool"] == "count_users"
    assert [path.name for path in tmp_path.iterdir()] == ["blogagent-eval.json"]


def test_it_resumes_only_the_same_model_and_mode(evaluate, model, saved, tmp_path):
    def new_calls(*options, **more):
        model.seen.clear()
        assert evaluate(*options, **more)[0] == 0
        return len(model.seen)

    assert new_calls("--wordings", "1") == 1
    assert new_calls() == 2
    assert new_calls() == 0
    assert new_calls(name="test:two") == 3
    assert new_calls("--fresh") == 3
    other_mode = {"runs": [run | {"mode": "baseline"} for run in saved()["runs"]]}
    (tmp_path / "blogagent-eval.json").write_text(json.dumps(other_mode))
    assert new_calls() == 3


def test_a_rate_limit_is_waited_out_and_not_scored(evaluate, model, saved, pauses):
    model.will(ModelRateLimitError("slow down"), *RIGHT)
    assert "Waiting" in evaluate("--wordings", "1")[1]
    assert pauses == [15]
    assert saved()["runs"][0]["passed"]


def test_calls_are_paced(evaluate, model, pauses):
    model.will(*RIGHT)
    evaluate("--wordings", "2", "--per-minute", "1")
    assert len(pauses) == 1
    assert 60 < pauses[0] <= 120


def test_a_refused_key_stops_it_and_keeps_the_runs_so_far(evaluate, model, saved):
    model.will(*RIGHT, ModelAuthenticationError("no"))
    assert "refused the key" in evaluate()[0]
    assert len(saved()["runs"]) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--kind", "cooking"], "Choose from count, find"),
        (["--set", "held-out"], "has (the id 'count-people'|no tasks)"),
        (["--baseline"], "for the embedded model"),
        (["--out", "nowhere/results.json"], "cannot be written"),
        (["--out", "mine.json"], "left alone"),
    ],
)
def test_bad_options_are_refused_before_any_model_call(options, words, evaluate, model, tmp_path):
    (tmp_path / "mine.json").write_text('{"mine": 1}')
    assert re.search(words, evaluate(*options)[0])
    assert not model.seen
    assert (tmp_path / "mine.json").read_text() == '{"mine": 1}'
