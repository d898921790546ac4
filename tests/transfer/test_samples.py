"""Real exports, which are not ours to ship, against their known answers."""

import json
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

from blogagent.services.posts.publishing import status_of
from blogagent.transfer.importer import import_path
from blogagent.transfer.reconcile import reconcile_path

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
if not SAMPLES.is_dir():
    pytest.skip("no samples beside the checkout", allow_module_level=True)
# The other lists have no column that tells readers from staff.
READERS = {
    "csv/beehiiv.csv",
    "csv/mailchimp-subscribed.csv",
    "csv/ghost-members/members-invalid-values.csv",
    "csv/ghost-members/valid-members-import.csv",
}


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.parametrize(("name", "expected"), json.loads((SAMPLES / "expected.json").read_text()).items())
def test_a_real_export_gives_its_known_answers(site, name, expected):
    report = import_path(site.db, site.owner, SAMPLES / name)
    everything, people = site.posts, {user.id: user for user in site.users}
    posts = [post for post in everything if post.kind == "post"]
    hidden = [post for post in everything if status_of(post) != "published"]
    bad_rows = [item for topic in report.notes if topic.topic.startswith("Rows") for item in topic.items]
    found = {
        "posts": len(posts),
        "pages": len(everything) - len(posts),
        "public_posts": sum(status_of(post) == "published" for post in posts),
        "authors": len(people) - 1,
        "rows": report.people + report.subscribers + len(bad_rows),
        "distinct_valid_emails": sum(bool(user.email) for user in people.values()) + report.subscribers,
        "posts_per_year": Counter(str(post.dated_at.year) for post in posts),
    }
    for measure in expected.keys() - {"not_public", "posts_per_author"}:
        assert found[measure] == expected[measure], measure
    assert len(hidden) == len(expected.get("not_public", []))
    assert {unquote(row["slug"]) for row in expected.get("not_public", [])} - {""} <= {p.slug for p in hidden}
    for login, number in expected.get("posts_per_author", {}).items():
        assert sum(login in (people[p.author_id].slug, people[p.author_id].email) for p in posts) == number

    assert import_path(site.db, site.owner, SAMPLES / name).change_id is None
    assert bool(report.subscribers) == (name in READERS)
    if report.subscribers:
        assert len(people) == 1
        return
    comparison = reconcile_path(site.db, site.owner, SAMPLES / name)
    assert comparison.missing + comparison.extra + comparison.different == []
