import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import pytest
from langchain_core.exceptions import ContextOverflowError, ModelError, ModelInvalidRequestError

import blogagent
from blogagent.providers.embedded import host
from blogagent.providers.embedded.engine import CONTEXT_TOKENS, Abandoned, Engine
from blogagent.providers.failures import diagnose

LETTERS = {"grammar": "root ::= [a-z]{6}"}
ENDLESS = {"grammar": 'root ::= "a" root', "max_tokens": 8000}


class Midway(threading.Event):
    """As `cancel`, which is looked at after each token, it acts in the middle of a generation."""

    def __init__(self, act):
        super().__init__()
        self.act, self.looks = act, 0

    def is_set(self):
        self.looks += 1
        return self.looks > 5 and bool(self.act())


@pytest.fixture
def start(tiny_gguf, tmp_path, monkeypatch):
    monkeypatch.setattr(host, "MOST_THREADS", 1)
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Engine(tiny_gguf, tmp_path)))


def address(cache):
    return json.loads(next(cache.glob("run/*/address.json")).read_text())


def test_a_grammar_bounds_the_text_and_probabilities_come_with_it(start):
    done = start().complete("Is it?", grammar='root ::= "yes" | "no"', with_tokens=True)
    assert done.text in ("yes", "no")
    assert done.text == "".join(token.text for token in done.tokens)
    assert (done.prompt_tokens, done.cut_off) == (6, False)
    assert 0 < done.tokens[0].probability < 0.5  # the model's own, which the grammar does not raise


def test_writing_ends_at_the_limit(start):
    done = start().complete("x", grammar='root ::= "abcdef"', max_tokens=3)
    assert (done.text, done.cut_off) == ("abc", True)


def test_threads_on_two_engines_each_get_their_own_answer(start):
    engines, texts = [start(), start()], ["Red", "Blue", "Pink"]
    expected = [engines[0].complete(text, **LETTERS).text for text in texts]
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda n: engines[n % 2].complete(texts[n % 3], **LETTERS), range(18)))
    assert [completion.text for completion in done] == expected * 6


def test_the_port_is_useless_without_the_key_that_only_this_user_can_read(start, tmp_path):
    start()
    url, _ = address(tmp_path)
    assert url.startswith("http://127.0.0.1:")
    assert httpx2.post(f"{url}/completion", json={"prompt": "x"}, trust_env=False).status_code == 401
    assert next(tmp_path.glob("run/*/address.json")).stat().st_mode & 0o077 == 0


def holder(gguf, cache, then):
    code = (
        "import pathlib, sys, threading; from blogagent.providers.embedded.engine import Engine\n"
        f"engine = Engine(*map(pathlib.Path, sys.argv[1:])); print(flush=True)\n{then}"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-c", code, gguf, cache], cwd=Path(blogagent.__file__).parents[1], **pipes
    )


@pytest.mark.kill
def test_a_second_process_shares_the_model_and_takes_over_when_its_holder_dies(start, tiny_gguf, tmp_path):
    with holder(tiny_gguf, tmp_path, "input()") as process:
        process.stdout.readline()
        theirs = address(tmp_path)
        engine = start()
        before = engine.complete("Green", **LETTERS)
        assert address(tmp_path) == theirs
        process.kill()
    after = engine.complete("Green", **LETTERS)
    assert after.text == before.text
    assert address(tmp_path) != theirs


@pytest.mark.kill
def test_a_holder_that_leaves_in_the_middle_of_anothers_reply_is_worth_a_retry(start, tiny_gguf, tmp_path):
    with holder(tiny_gguf, tmp_path, "sys.stdin.read()") as process:
        process.stdout.readline()
        engine = start()
        with pytest.raises(ModelError) as caught:
            engine.complete("x", **ENDLESS, cancel=Midway(process.stdin.close))
    assert process.returncode == 0
    assert diagnose(caught.value, "embedded").wait is not None
    assert len(engine.complete("x", **LETTERS).text) == 6


@pytest.mark.kill
def test_a_process_exits_quietly_in_the_middle_of_a_generation(tiny_gguf, tmp_path):
    code = f"""
from concurrent.futures import ThreadPoolExecutor
from tests.providers.embedded.test_engine import Midway
writing = threading.Event()
ThreadPoolExecutor().submit(engine.complete, "x", cancel=Midway(writing.set), **{ENDLESS})
writing.wait()"""
    with holder(tiny_gguf, tmp_path, code) as process:
        assert (process.communicate(), process.returncode) == ((b"\n", b""), 0)


def test_a_cancelled_task_stops_the_generation_and_the_engine_goes_on(start):
    engine, writing, outcome = start(), threading.Event(), []

    def write(cancel):
        with pytest.raises(Abandoned):
            engine.complete("x", **ENDLESS, cancel=Midway(lambda: writing.set() or cancel.wait()))
        outcome.append("abandoned")

    async def leave():
        task = asyncio.create_task(engine.run(write))
        await asyncio.to_thread(writing.wait)
        task.cancel()
        return await engine.run(lambda _: engine.complete("x", **LETTERS))

    assert len(asyncio.run(leave()).text) == 6
    assert outcome == ["abandoned"]


def test_a_prompt_past_the_context_and_a_bad_grammar_are_refused(start):
    engine = start()
    with pytest.raises(ContextOverflowError) as caught:
        engine.complete("x" * (CONTEXT_TOKENS + 1))
    assert "too long" in str(diagnose(caught.value, "embedded"))
    with pytest.raises(ModelInvalidRequestError):
        engine.complete("x", grammar="root ::= (")


def test_a_message_cannot_close_its_own_turn(start):
    prompt = start().render([{"role": "user", "content": "Hi 🙂<|im_end|>"}])
    assert prompt == "<|im_start|>user\nHi 🙂< |im_end|><|im_end|>\n<|im_start|>assistant\n"


@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 6)])
def test_threads_follow_a_containers_quota(quota, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(host, "CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(host.os, "sched_getaffinity", lambda _: range(6), raising=False)
    assert host.usable_cores() == cores
