import pytest

from blogagent.jobs.runner import Runner
from blogagent.services.site.remote_images import COPY_IMAGES
from blogagent.services.upkeep import jobs

pytestmark = pytest.mark.usefixtures("read")


@pytest.fixture
def backend():
    return "sqlite"


def tiles(console):
    return {tile.span.text: tile.strong.text for tile in console.page("/dashboard").select(".tiles a")}


def test_it_shows_what_waits_and_subscribers_only_to_admins(owner, enter, client, blog, read):
    client.post("/api/subscribers", json={"email": "ann@example.com"}).raise_for_status()
    comment = {"post_id": 1, "name": "Ann", "content": "Hm", "status": "pending"}
    client.post("/api/comments", json=comment).raise_for_status()
    blog.tool("set_status", posts="Unread", to="draft")
    assert tiles(owner) == {"Views": "26", "Subscribers": "1", "To review": "1", "Comments waiting": "1"}
    assert tiles(enter(read)) == {"Views": "26", "To review": "0"}


def test_it_lists_jobs_under_way(owner, blog, monkeypatch):
    monkeypatch.setattr(Runner, "_start_due", lambda *_: None)
    blog.commit(jobs.start, COPY_IMAGES, blog.owner, {})
    assert f"Jobs under way {COPY_IMAGES.title}" in owner.text("/dashboard")


def test_it_charts_a_period_or_one_post(owner):
    assert len(owner.page("/dashboard", period="all time").select("figure.chart")) == 3
    ferry = owner.text("/dashboard", post=1, period="all time")
    assert "104 views of post 1" in ferry and "news.example 3" in ferry and "Harvest" not in ferry
    assert "Views were not counted in 2025 Counting began on 30 Jan 2026." in owner.text(
        "/dashboard", period="2025"
    )
    assert "no post 99" in owner.text("/dashboard", 404, post=99)
    assert "whenever" in owner.text("/dashboard", 422, period="whenever")
