from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient
from langchain_core.exceptions import ModelRateLimitError

from blogagent import limits
from blogagent.providers.base import Provider
from blogagent.schemas.routines import RoutineCreate
from blogagent.services.chat import routines
from blogagent.web.app import create_app
from tests.support.jobs import finished
from tests.support.scripted import call, hang
from tests.support.server import until

SATURDAY = datetime(2027, 1, 2, 12, tzinfo=UTC)
MONDAY, FRIDAY = datetime(2027, 1, 4, 9, tzinfo=UTC), datetime(2027, 1, 8, 9, tzinfo=UTC)
WEEKLY = {"message": "What is scheduled?", "schedule": "every Monday at 9"}


@pytest.fixture(autouse=True)
def it_is_saturday(travel):
    travel(SATURDAY)


@pytest.fixture
def reach(client, travel):
    """Moves the clock on, and gives the statuses of the jobs that have ended."""

    def reach(instant):
        travel(instant)
        return [job["status"] for job in finished(client) if job["finished_at"]]

    return reach


def add(client, headers=None, **fields):
    return client.post("/api/routines", json=WEEKLY | fields, headers=headers).raise_for_status().json()


def said(client, name="routine-1", headers=None):
    return [m["content"] for m in client.get(f"/api/conversations/{name}", headers=headers).json()["items"]]


def next_runs(client, headers=None):
    return [each["next_run"] for each in client.get("/api/routines", headers=headers).json()["items"]]


def waiting(client):
    return client.get("/api/changes?waiting_for_me=true").json()["items"]


def test_a_routine_is_made_edited_paused_and_removed_and_each_can_be_undone(client):
    made = add(client)
    assert made["when"] == "at 09:00 on Monday (Europe/London), next on Mon 4 Jan 2027, 09:00"
    edited = client.patch("/api/routines/1", json=made | {"schedule": "30 17 * * 5"}).json()
    assert edited["next_run"] == "2027-01-08T17:30:00Z"
    assert client.patch("/api/routines/1", json=made).status_code == 409
    assert client.patch("/api/routines/1", json={"paused": True}).json()["next_run"] is None
    client.patch("/api/routines/1", json={"paused": False})
    removal = client.delete("/api/routines/1").headers["Blogagent-Change"]
    assert client.get("/api/jobs").json()["items"] == next_runs(client) == []
    client.post(f"/api/changes/{removal}/undo").raise_for_status()
    assert next_runs(client) == [edited["next_run"]]


@pytest.mark.parametrize("schedule", ["whenever", "yesterday", "now", "every other week", "99 * * * *", " "])
@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_bad_schedule_is_refused(client, schedule):
    assert client.post("/api/routines", json=WEEKLY | {"schedule": schedule}).status_code == 422
    assert next_runs(client) == []


def test_routines_are_private_and_limited(client, blog, monkeypatch):
    monkeypatch.setattr(limits, "ROUTINES", 1)
    add(client, ada := blog.headers(blog.person("Ada", "contributor")))
    assert "at most 1" in client.post("/api/routines", json=WEEKLY, headers=ada).text
    assert client.delete("/api/routines/1").status_code == 404
    assert "scheduled" not in client.get("/api/changes").text + client.get("/api/jobs").text


def test_a_model_previews_a_routine_and_can_list_pause_resume_and_remove_it(client, say):
    preview = say("every Monday…", call("create_routine", **WEEKLY))["reply"]
    assert "“What is scheduled?” at 09:00 on Monday (Europe/London), next on Mon 4 Jan" in preview
    assert next_runs(client) == []
    assert say("yes")["reply"].startswith("Arranged for routine 1 to ask")
    assert (
        "Paused routine 1" in say("pause", call("change_routine", routine="monday", action="pause"))["reply"]
    )
    assert "paused, at 09:00 on Monday" in say("list", call("list_routines"))["reply"]
    for action, before, after in (
        ("resume", [None], ["2027-01-04T09:00:00Z"]),
        ("remove", ["2027-01-04T09:00:00Z"], []),
    ):
        say(action, call("change_routine", routine=1, action=action))
        assert next_runs(client) == before
        say("yes")
        assert next_runs(client) == after


def test_its_answer_is_unread_until_it_is_read(client, model, reach):
    add(client)
    model.will("Nothing is.")
    assert reach(MONDAY - timedelta(seconds=1)) == [] and reach(MONDAY) == ["done"]
    [listed] = client.get("/api/conversations").json()["items"]
    assert (listed["title"], listed["unread"]) == ("What is scheduled?", True)
    assert said(client) == ["What is scheduled?", "Nothing is."]
    assert not client.get("/api/conversations").json()["items"][0]["unread"]
    assert next_runs(client) == ["2027-01-11T09:00:00Z"]


def test_missed_runs_are_made_up_for_once_by_one_of_two_replicas(client, settings, model, reach):
    add(client, schedule="hourly")
    with TestClient(create_app(settings, Provider("test:other", model))):
        assert reach(FRIDAY) == ["done"]
    assert len(model.seen) == 1 and next_runs(client) == ["2027-01-08T10:00:00Z"]


def test_it_follows_the_blogs_zone_and_a_cancelled_run_is_only_skipped(client):
    add(client)
    add(client, schedule="Monday 9am")
    client.patch("/api/settings", json={"timezone": "Asia/Tokyo"}).raise_for_status()
    client.post("/api/jobs/1/cancel").raise_for_status()
    assert next_runs(client) == ["2027-01-11T00:00:00Z", "2027-01-04T09:00:00Z"]


def test_every_write_waits_and_is_still_there_a_week_later(client, model, reach, say, travel):
    add(client)
    model.will(call("create_post", title="Roundup", content="News."), call("create_routine", **WEEKLY))
    reach(MONDAY)
    travel(MONDAY + timedelta(days=6))
    assert [change["channel"] for change in waiting(client)] == ["routine"] * 2
    assert say("yes", conversation="routine-1")["changes"] == []  # they have not seen it
    client.post(f"/api/changes/{waiting(client)[1]['id']}/approve").raise_for_status()
    assert client.get("/api/posts").json()["total"] == len(next_runs(client)) == 1


def test_a_routine_can_neither_approve_nor_return(client, blog, model, reach, travel):
    ada = blog.person("Ada", "contributor")
    blog.post(by=ada)
    submission = blog.tool("set_status", by=ada, posts=["1"], to="published").change
    add(client, message=f"approve {submission.id}")
    model.will(call("return_submission", change=submission.id, note="No."))
    reach(MONDAY)
    assert [change["id"] for change in waiting(client)] == [submission.id]


def test_it_runs_with_the_rights_and_budget_of_the_day(client, blog, settings, model, reach, travel):
    ada = blog.person("Ada", "admin")
    add(client, headers := blog.headers(ada), schedule="hourly")
    client.patch(f"/api/users/{ada.id}", json={"role": "author"}).raise_for_status()
    settings.tokens_per_day = 100
    model.will(call("create_user", name="Bo", email="bo@example.com"))
    reach(MONDAY)
    assert "your role is author" in said(client, headers=headers)[-1]
    travel(MONDAY + timedelta(hours=1))
    until(lambda: "today's budget" in client.get("/api/jobs/2").json()["doing"])
    assert len(model.seen) == 2


def test_it_rests_while_its_owner_is_suspended_or_deleted_and_is_erased_with_them(client, blog, reach):
    ada = blog.person("Ada")
    add(client, headers := blog.headers(ada))
    client.patch(f"/api/users/{ada.id}", json={"suspended": True}).raise_for_status()
    assert reach(MONDAY) == []
    client.patch(f"/api/users/{ada.id}", json={"suspended": False}).raise_for_status()
    assert next_runs(client, headers) == ["2027-01-11T09:00:00Z"]
    client.delete(f"/api/users/{ada.id}").raise_for_status()
    assert finished(client) == []
    blog.erase(ada)
    assert ("routines", 1) not in blog.data()


def test_a_run_that_a_restart_cut_short_is_made_again(app, blog, model, travel):
    blog.write(routines.create_routine, blog.owner, RoutineCreate(**WEEKLY))
    model.will(hang, "Nothing is.")
    travel(MONDAY)
    with TestClient(app):
        until(lambda: model.seen)
    with TestClient(app, headers=blog.headers()) as client:
        finished(client)
        assert said(client)[-1] == "Nothing is."


def test_a_reminder_comes_once_and_needs_no_model(client, model, reach):
    add(client, message="Call *Ann*", schedule="Monday 9am", reminder=True)
    assert reach(FRIDAY) == ["done"]
    assert said(client) == [r"Reminder: Call \*Ann\*"] and next_runs(client) == model.seen == []


def test_answers_are_mailed_to_their_owner(smtp, client, blog, model, reach):
    headers = blog.headers(blog.person("Ada"))
    add(client, headers)
    add(client, headers, message="Call Bo", schedule="Friday", reminder=True)
    add(client)  # the owner has no address
    model.will(*["<b>Nothing</b> is."] * 2)
    for day in (MONDAY, FRIDAY):
        reach(day)
    assert [(mail["To"].lower(), mail["Subject"]) for mail in smtp.mails] == [
        ("ada@example.com", "Routine: What is scheduled?"),
        ("ada@example.com", "Reminder: Call Bo"),
    ]
    assert "&lt;b&gt;Nothing" in smtp.mails[0].get_body(["html"]).get_content()


def test_a_spent_quota_is_waited_out_and_leaves_no_failed_answer(client, model, reach, monkeypatch):
    monkeypatch.setattr("blogagent.agent.routines.QUOTA_SECONDS", 0)
    add(client)
    model.will(ModelRateLimitError("requests per day"), "Nothing is.")
    assert reach(MONDAY) == ["done"] and said(client) == ["What is scheduled?", "Nothing is."]


def test_a_time_that_passed_while_its_preview_waited_is_refused(say, travel):
    say("remind me", call("create_routine", message="Tea", schedule="in 5 minutes", reminder=True))
    travel(SATURDAY + timedelta(minutes=6))
    assert "passed while it waited" in say("yes")["reply"]


@pytest.mark.parametrize("to", ["draft", "private", "trashed"])
def test_a_post_is_moved_on_friday_by_code_and_that_can_be_undone(client, blog, say, model, reach, to):
    post = blog.post("Sale", status="published")
    preview = say("unpublish it on Friday", call("set_status", posts=["Sale"], to=to, when="Friday"))["reply"]
    assert "post 1 “Sale”" in preview and "on Fri 8 Jan 2027, 09:00" in preview
    say("yes")
    blog.edit(post, content="A typo less.")
    assert reach(MONDAY) == [] and blog.get(post).status == "published"
    assert reach(FRIDAY) == ["done"] and blog.get(post).status == to and len(model.seen) == 2
    assert "Edited since" in said(client)[0]
    say("undo", call("undo"), conversation="routine-1")
    if waiting(client):
        say("yes", conversation="routine-1")
    assert blog.get(post).status == "published" and next_runs(client) == []


def test_only_the_previewed_posts_are_moved_and_those_that_moved_on_are_named(client, blog, reach):
    posts = [blog.post(title, status="published", tags=["sale"]) for title in "ABC"]
    move = {"posts": {"tag": "sale"}, "status": "draft", "when": "Friday"}
    client.post("/api/bulk/status", json=move).raise_for_status()
    late = blog.post("D", status="published", tags=["sale"])
    blog.edit(posts[1], status="private")
    client.delete("/api/posts/3").raise_for_status()
    blog.empty_trash()
    assert "“C”" not in client.get("/api/changes").text + client.get("/api/routines").text
    reach(FRIDAY)
    assert [blog.get(post).status for post in (*posts[:2], late)] == ["draft", "private", "published"]
    assert "post 2 “B” is private now and post 3 no longer exists" in said(client)[0]


def test_a_timed_move_needs_the_right_both_now_and_then_and_editors_see_it(client, blog, reach):
    ada = blog.person("Ada")
    post, headers = blog.post(by=ada, status="published"), blog.headers(ada)
    move = {"posts": {"ids": [post.id]}, "status": "draft", "when": "Friday"}
    client.post("/api/bulk/status", json=move, headers=headers).raise_for_status()
    assert client.get("/api/routines/1").json()["message"] == "Withdraw post 1 “Hello” to draft"
    assert client.patch("/api/routines/1", json={"schedule": "daily"}).status_code == 422
    client.patch(f"/api/users/{ada.id}", json={"role": "contributor"}).raise_for_status()
    assert client.post("/api/bulk/status", json=move, headers=headers).status_code == 403
    assert reach(FRIDAY) == ["failed"] and blog.get(post).status == "published"
    assert "no longer yours to move" in said(client, headers=headers)[0]
