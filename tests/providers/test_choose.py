import asyncio
import sys
from pathlib import Path

import pytest

from blogagent.errors import Invalid
from blogagent.providers import choose
from blogagent.settings import Settings, load_settings


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (None, "gemini:gemini-3.5-flash-lite"),
        ("gemini:gemini-3.8-flash", "gemini:gemini-3.8-flash"),
        ("google_genai:gemini-3.8-flash", "gemini:gemini-3.8-flash"),
        ("gemini-3.8-flash", "gemini:gemini-3.8-flash"),
        (" Ollama:qwen3:8b ", "ollama:qwen3:8b"),
        ("embedded", "embedded:HuggingFaceTB/SmolLM2-1.7B-Instruct"),
        ("embedded:owner/repo:small.gguf", "embedded:owner/repo:small.gguf"),
    ],
)
def test_a_model_is_named_in_any_usual_way(model, name):
    assert choose(Settings(model=model, google_api_key="key")).name == name


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "no blog data leaves the machine"),
        ({"google_api_key": "key"}, "leave this machine for generativelanguage.googleapis.com"),
        ({"model": "ollama:m"}, "no data leaves this machine"),
        ({"model": "ollama:m:120b-cloud"}, "off this machine"),
        ({"model": "ollama:m", "model_url": "http://me:secret@gpu.example"}, "this machine for gpu.example."),
    ],
)
def test_start_up_says_whether_data_leaves_the_machine(settings, words):
    provider = choose(Settings(**settings))
    assert provider.name in provider.describe()
    assert words in provider.describe()
    assert "secret" not in provider.describe()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"model": "gpt-6"}, "Write PROVIDER:NAME"),
        ({"model": "ollama"}, "ollama:NAME"),
        ({"model": "gemini"}, "set GOOGLE_API_KEY"),
        ({"model": "openai:m"}, "set OPENAI_API_KEY"),
        ({"model": "anthropic:m"}, "set ANTHROPIC_API_KEY"),
        ({"google_api_key": "“key”"}, "curly quote"),
        ({"model": "embedded:models/missing.gguf"}, "no file at"),
        ({"model": "embedded:smol"}, "embedded:PATH.gguf"),
        ({"model": "ollama:m", "model_url": "localhost:11434"}, "whole address"),
        ({"model_url": "http://llm.example"}, "Name the model at that address"),
    ],
)
def test_a_bad_setting_says_what_to_do(settings, words):
    with pytest.raises(Invalid, match=words):
        choose(Settings(**settings))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_ollama", None)
    with pytest.raises(Invalid, match=r"pip install '.\[ollama\]'"):
        choose(Settings(model="ollama:m"))


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_a_key_in_the_env_file_reaches_the_client(kind):
    Path(".env").write_text(f"BLOGAGENT_MODEL={kind}:m\n{kind.upper()}_API_KEY=from-file\n")
    model = asyncio.run(choose(load_settings()).ready())
    assert getattr(model, f"{kind}_api_key").get_secret_value() == "from-file"


def test_local_models_get_longer_unless_a_timeout_is_set():
    assert choose(Settings(google_api_key="key")).timeout == 60
    assert choose(Settings()).timeout == choose(Settings(model="ollama:m")).timeout == 900
    assert choose(Settings(model="ollama:m", model_timeout=30)).timeout == 30
    assert choose(Settings(model_timeout=2000)).timeout == 2000
