"""A condition is added to a copy of the package, as one field and its SQL, and then tried everywhere."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from blogagent.tools import TOOLS

ROOT = Path(__file__).parents[2]
FIELD = '    slug_end: Text | None = Field(None, description="how its slug ends")\n'
SQL = """

@condition
def slug_end(_asker, end):
    return Post.slug.endswith(end), f"whose slug ends in {end}"
"""
TRIAL = """
from blogagent.agent.prompt import RULES
from blogagent.tools import TOOLS
from blogagent.web.mcp import INSTRUCTIONS
from tests.selection.test_conditions import changed, listed, previewed, shown


def test_it(archive, blog, client, owner):
    assert listed(client, slug_end="ves") == [3] and listed(client, **{"exclude.slug_end": "s"}) == [5, 4, 2]
    assert client.get("/api/stats?slug_end=ves").json()["summary"] == "1 post whose slug ends in ves"
    assert changed(client, {"slug_end": "s", "exclude": {"slug_end": "ves"}}) == {1}
    assert "exclude.slug_end" in client.get("/openapi.json").text
    assert TOOLS["list_posts"].schema["properties"]["slug_end"] == {"type": "string"}
    assert blog.tool("count_posts", slug_end="ves").data == {"total": 1}
    posts, receipt = previewed(blog, where=["slug_end: s"], exclude=["slug_end: ves"])
    assert posts == {1} and "whose slug ends in s, except those whose slug ends in ves" in receipt
    assert all("slug_end (how its slug ends)" in words for words in (RULES, INSTRUCTIONS))
    assert shown(owner, slug_end="ves") == {3}
    assert len(owner.page("/posts").select('[name="slug_end"], [name="exclude.slug_end"]')) == 2
"""


def test_a_new_condition_is_one_field_and_its_sql(tmp_path):
    for folder in ("blogagent", "alembic", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    schema, before = tmp_path / "blogagent/schemas/selection.py", "    order: Order | None"
    schema.write_text(schema.read_text("utf-8").replace(before, FIELD + before), "utf-8")
    with (tmp_path / "blogagent/services/posts/conditions.py").open("a") as conditions:
        conditions.write(SQL)
    (tmp_path / "tests/selection/test_trial.py").write_text(TRIAL)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "tests/selection/test_trial.py", "-k", "sqlite"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0 and "1 passed" in run.stdout, run.stdout[-3000:]


def test_tool_schemas_stay_flat():
    schemas = {name: tool.schema for name, tool in TOOLS.items()}
    schemas["edit_posts"] = schemas["edit_posts"]["properties"]["edits"]["items"]  # the one list of objects
    for schema in schemas.values():
        for argument in schema["properties"].values():
            assert argument.get("items", argument)["type"] in ("string", "integer", "number", "boolean")
