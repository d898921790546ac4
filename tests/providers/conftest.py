import os

import pytest


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """A developer's own keys must never be picked up, and so never be spent."""
    for name in list(os.environ):
        if name.startswith(("BLOGAGENT_", "GOOGLE_", "GEMINI_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
