import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import AliasChoices

from blogagent.settings import Settings
from tests.support import gemini
from tests.support.web import DANCE, Web

ROOT = Path(__file__).parents[2]


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def run(settings, tmp_path):
    def run(*arguments, typed=None, **variables):
        environment = {
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "BLOGAGENT_DATABASE_URL": settings.database_url,
            **variables,
        }
        command = [sys.executable, "-m", "blogagent", *arguments]
        return subprocess.run(
            command, env=environment, cwd=tmp_path, input=typed, capture_output=True, text=True
        )

    return run


def test_help_imports_neither_langchain_nor_sqlalchemy(run):
    shown = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "serve" in shown.stdout and "typer" in shown.stderr
    assert not re.search("langchain|sqlalchemy", shown.stderr)


def test_token_prints_only_a_token_that_works(run, blog, client):
    blog.person("Ada")
    [token] = run("token", "ada@example.com").stdout.split()
    assert client.get("/api/users/me", headers={"Authorization": f"Bearer {token}"}).json()["name"] == "Ada"
    refused = run("token", "Nobody")
    assert (refused.returncode, refused.stdout, refused.stderr) == (
        1,
        "",
        "blogagent: There is no user “Nobody”.\n",
    )


def test_the_same_seed_gives_the_same_blog(run, client):
    def listed():
        return [(p["title"], p["status"], p["tags"]) for p in client.get("/api/posts").json()["items"]]

    seed = ("seed", "--users", "3", "--posts", "20", "--seed", "7")
    assert "Created 3 mock users and 20 mock posts" in run(*seed).stdout
    first, people = listed(), client.get("/api/users").json()["items"][1:]
    assert len(first) == 20 and all(user["email"].endswith("@example.com") for user in people)
    client.delete("/api/mock-data")
    run(*seed)
    assert listed() == first


def test_the_terminal_chat_previews_and_takes_a_yes(run, blog):
    post = blog.post("Hello")
    with gemini.GeminiServer(
        gemini.call("set_status", posts=["1"], to="published"), gemini.say("Ready\x1b[2J.")
    ) as server:
        done = run(
            "chat", typed="publish it\nyes\n", GOOGLE_API_KEY=gemini.KEY, BLOGAGENT_MODEL_URL=server.url
        )
    assert (
        "Waiting for approval" in done.stdout
        and "Published post 1" in done.stdout
        and "\x1b" not in done.stdout
    )
    assert blog.get(post).status == "published"


def test_the_terminal_chat_runs_a_job_with_no_server(run, blog):
    with Web() as web:
        point = {"statement": "They dance.", "url": f"{web.url}/dance", "quote": DANCE}
        script = [
            gemini.call("research", question="How do bees talk?", queries=[point["url"]], draft=True),
            *map(
                gemini.say,
                ["Shall I?", json.dumps({"points": [point]}), '{"title": "Bees", "body": "Buzz."}'],
            ),
        ]
        with gemini.GeminiServer(*script) as server:
            model = {"GOOGLE_API_KEY": gemini.KEY, "BLOGAGENT_MODEL_URL": server.url}
            done = run(
                "chat", typed="bees\nyes\nyes\n", BLOGAGENT_FETCH_ALLOW=web.settings["fetch_allow"], **model
            )
    assert done.returncode == 0 and "They dance." in done.stdout and "Created 1 draft post" in done.stdout


def test_a_bad_setting_is_named(run):
    assert "BLOGAGENT_TIMEZONE" in run("token", BLOGAGENT_TIMEZONE="Mars/Base").stderr


def test_every_setting_is_in_the_example_file():
    example = (ROOT / ".env.example").read_text()
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias
        variable = (
            alias.choices[0] if isinstance(alias, AliasChoices) else alias or f"BLOGAGENT_{name.upper()}"
        )
        assert f"#{variable}=" in example
