import json
import sys

import pytest

from blogagent.cli import main
from tests.transfer.exports import BINNED, item, wxr


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def run(settings, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLOGAGENT_DATABASE_URL", settings.database_url)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["blogagent", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or capsys.readouterr().out

    return run


def test_a_blog_is_tried_imported_compared_and_exported(site, run):
    path = site.file(wxr(*(item(n, f"Tide {n}", more=BINNED) for n in range(7))))
    assert "Comments in the trash are left out (7 comments on 7 posts):\n  Tide 0: 1 comment" in (
        tried := run("import", path, "--dry-run")
    )
    assert "and 2 more" in tried
    assert "Tide 6" in run("import", path, "--dry-run", "--all")
    assert len(json.loads(run("reconcile", path, "--json"))["missing"]) == 8
    assert json.loads(run("import", path, "--json"))["posts"] == 7
    assert "8 the same, 0 missing" in run("reconcile", path)
    assert run("export", "out").startswith("Exported 7 posts, 2 people and 14 redirects to out.")


def test_a_refusal_is_one_line_that_names_the_cause(run):
    assert run("import", "nothing.xml") == "blogagent: There is no file or folder at nothing.xml."
