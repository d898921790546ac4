import asyncio
import threading
from contextlib import closing

import pytest

from blogagent.errors import Unavailable
from blogagent.providers import choose
from blogagent.providers.calls import ModelCalls
from blogagent.providers.embedded.engine import Completion, Engine
from blogagent.providers.embedded.parser import reader
from blogagent.research.reader import Answer
from blogagent.settings import Settings
from tests.support.loopback import Response


@pytest.fixture(autouse=True)
def tiny_parser(request, monkeypatch):
    """The hub's one model, without an adapter."""
    if not request.node.get_closest_marker("model"):
        request.getfixturevalue("hub")
        monkeypatch.setattr(reader, "training", lambda: {"base": "test/tiny"})
        monkeypatch.setattr(reader, "ADAPTER", None)


def embedded(name, cache):
    return closing(choose(Settings(model=f"embedded:{name}", model_cache=cache)))


def test_a_download_shows_its_progress_and_outlives_a_waiter_who_leaves(hub, tmp_path):
    asked, go_on = threading.Event(), threading.Event()
    hub.tamper = lambda response: (asked.set(), go_on.wait(60), response)[-1]
    with embedded("test/tiny", tmp_path) as provider:
        assert not hub.requests
        provider.start()
        asked.wait(60)
        status = provider.status()
        assert (status.state, status.progress) == ("loading", 0)
        assert status.words == "Downloading test/tiny, once (0.1 MB): 0%."
        with pytest.raises(TimeoutError):
            asyncio.run(asyncio.wait_for(provider.ready(), 0.05))
        go_on.set()
        assert asyncio.run(provider.ready()).parser.complete("abc", max_tokens=1).prompt_tokens == 3
        assert provider.status().state == "ready"
    with pytest.raises(Unavailable, match="was stopped"):
        asyncio.run(provider.ready())


def test_a_failed_download_is_explained_and_the_next_call_tries_again(hub, tmp_path):
    hub.tamper = lambda _: Response(status=503)
    with embedded("test/tiny", tmp_path) as provider:
        with pytest.raises(Unavailable, match="could not be downloaded"):
            asyncio.run(provider.ready())
        assert provider.status().state == "failed"
        hub.tamper = lambda response: response
        asyncio.run(provider.ready())
        assert provider.status().state == "ready"


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "notes.gguf").write_text("not a model")
    with (
        embedded("notes.gguf", tmp_path) as provider,
        pytest.raises(Unavailable, match=r"notes\.gguf could not"),
    ):
        asyncio.run(ModelCalls(provider).text("Say yes.", "Well?"))


def test_chat_is_ready_without_the_writer_whose_failure_is_told_when_prose_is_wanted(tmp_path):
    with embedded("test/missing", tmp_path) as provider:
        asyncio.run(provider.ready())
        with pytest.raises(Unavailable, match="no test/missing"):
            asyncio.run(ModelCalls(provider).text("Say yes.", "Well?"))
        assert provider.status().state == "ready"


def test_the_writer_is_loaded_only_for_prose(tiny_gguf, tmp_path):
    with embedded(tiny_gguf, tmp_path) as provider:
        model = asyncio.run(provider.ready())
        assert len(list(tmp_path.glob("run/*"))) == 1
        asyncio.run(model.ainvoke("Well?", max_tokens=1))
        assert len(list(tmp_path.glob("run/*"))) == 2


def test_a_cache_that_cannot_be_written_is_named(tiny_gguf, tmp_path):
    (tmp_path / "file").touch()
    with embedded(tiny_gguf, tmp_path / "file") as provider, pytest.raises(Unavailable, match="MODEL_CACHE"):
        asyncio.run(provider.ready())


def test_a_typed_answer_is_parsed_or_said_to_be_cut_off_and_is_metered(tiny_gguf, tmp_path, monkeypatch):
    # Random weights would fill the answer with white space.
    written = [Completion('{"answer": "Yes."}', 100, 10, False), Completion('{"answ', 100, 10, True)]
    with embedded(tiny_gguf, tmp_path) as provider:
        monkeypatch.setattr(Engine, "complete", lambda *_, **__: written.pop(0))
        calls = ModelCalls(provider)
        assert asyncio.run(calls.typed(Answer, "Say yes.", "Well?")) == Answer(answer="Yes.")
        with pytest.raises(Unavailable, match="cut off"):
            asyncio.run(calls.typed(Answer, "Say yes.", "Well?"))
    assert calls.usage.output_tokens == 20


@pytest.mark.model
@pytest.mark.timeout(1800)
def test_the_real_model_survives_its_conversion():
    with embedded("", None) as provider:
        engine = asyncio.run(provider.ready()).writer.engine()
        prompt = engine.render([{"role": "user", "content": "What is the capital of France?"}])
        assert "Paris" in engine.complete(prompt, max_tokens=12).text
