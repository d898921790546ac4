import asyncio
import threading

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import text as sql

from blogagent import limits
from blogagent.jobs import model_calls
from blogagent.models import ReworkAnswer
from blogagent.providers.failures import DailyQuota, ModelFailure, RateLimit
from blogagent.schemas.notes import NoteCreate
from blogagent.services.chat import notes
from blogagent.services.rows import total
from tests.support.rework import approve, ended, job_of, play, rework, rules_of, start
from tests.support.scripted import call
from tests.support.server import until

BOTH = pytest.mark.parametrize("backend", ["sqlite", "postgres"])


@pytest.fixture
def backend():
    return "sqlite"


def posts(blog, number, **fields):
    return [blog.post(f"Post {'x' * n}", content="We recieve mail.", **fields) for n in range(number)]


def excerpt(text):
    return f"An excerpt of {text.splitlines()[0]}."


def held(gate, answer=excerpt, only=""):
    async def later(text):
        while only in text and not gate.is_set():
            await asyncio.sleep(0.01)
        return answer(text)

    return later


@BOTH
def test_from_the_estimate_to_one_preview_approved_in_part_and_one_undo(client, blog, model, say):
    made = posts(blog, 6, status="published")
    blog.edit(made[5], excerpt="Written by a person.")
    before = blog.data()

    asked = say("Write the excerpts", call("rework_posts", task="excerpt"))
    assert "5 posts" in asked["reply"] and "5 model calls, about" in asked["reply"]
    assert [change["status"] for change in asked["changes"]] == ["pending"] and len(model.seen) == 2
    play(model, excerpt, 5)
    say("yes")
    job = ended(client)

    assert (job["status"], job["done"], job["total"]) == ("done", 5, 5)
    assert all(len(messages) == 2 for messages in model.seen[2:]) and not blog.get(made[0]).excerpt
    preview = client.get(f"/api/changes/{job['change_id']}").json()
    assert preview["by_agent"] and all(row["fields"][0]["by_model"] for row in preview["rows"])
    told = client.get("/api/conversations/default").json()["items"][-1]["content"]
    new = [row["fields"][0]["spans"][-1]["text"] for row in preview["rows"]]
    assert "yes, except" in told and all(f"**{words}**" in told for words in new)
    assert "holds no post 9" in say("yes, except 9")["reply"]
    assert "Left out: 2 and 4" in say("yes, except 2 and 4")["reply"]
    assert [bool(blog.get(post).excerpt) for post in made] == [True, False, True, False, True, True]
    say("undo", call("undo"))
    say("yes")
    assert {key: row for key, row in blog.data().items() if key[0] == "posts"} == {
        key: row for key, row in before.items() if key[0] == "posts"
    }
    assert blog.read(total, ReworkAnswer) == 0


def test_a_yes_answers_the_job_unless_something_earlier_is_open(client, blog, model, say):
    made = posts(blog, 4)
    [request] = say("Excerpts", call("rework_posts", task="excerpt"))["changes"]
    play(model, excerpt, 4)
    client.post(f"/api/changes/{request['id']}/approve").raise_for_status()
    ended(client)
    say("Yes, but not posts 1, 2 and #3.")
    assert [bool(blog.get(post).excerpt) for post in made] == [False, False, False, True]

    client.app.state.agent.provider.local = True  # so that the job's call comes after the chat's
    question = "Shall I publish it?"
    started = say("One more", call("rework_posts", task="excerpt", posts=["1"]), question, "A fine excerpt.")
    assert "Started job" in started["reply"] and ended(client)["change_id"]
    assert say("yes", "Which one?")["reply"] == "Which one?" and not blog.get(made[0]).excerpt


def test_bad_rows_and_edited_posts_are_named_and_left_out(client, blog, model):
    good, edited, retitled, later = posts(blog, 4)
    linked = blog.post(content="We recieve [mail](/mail).")
    clean, empty, gate = blog.post(content="All is well."), blog.post(), threading.Event()
    play(model, held(gate, lambda text: text.replace("recieve", "receive").replace("/mail", "/spam")))
    start(client, "proofread")
    until(lambda: model.seen)
    blog.edit(edited, content="Mine.")
    blog.edit(retitled, title="Only the title")
    gate.set()
    job = ended(client)

    assert f"Skipped post {edited.id}, edited" in job["report"]
    assert f"post {linked.id}: it lost or changed the link “/mail”" in job["report"]
    assert (
        f"nothing to change in post {clean.id}" in job["report"] and f"post {empty.id}: the" in job["report"]
    )
    assert "refused because it lost or changed the link" in "".join(rules_of(model))
    blog.edit(later, content="Mine too.")
    preview = client.get(f"/api/changes/{job['change_id']}").json()
    assert f"post {later.id} has had its text changed since" in preview["remark"]
    assert "2 posts" in approve(client, job)["summary"]
    assert [blog.get(post).content for post in (good, edited, retitled, later)] == [
        "We receive mail.",
        "Mine.",
        "We receive mail.",
        "Mine too.",
    ]


def test_a_long_post_is_rewritten_in_parts_to_the_house_style(client, blog, model):
    code = f"```\n{'colour = 1' * 100}\n```\n\n"
    paragraphs = [f"{'The colour is fine. ' * 200}Part {'x' * n}.\n\n" for n in range(3)]
    post = blog.post(content=code.join(paragraphs))
    assert "Rewrite them how?" in blog.tool("rework_posts", task="rewrite").text
    blog.write(notes.remember, blog.owner, NoteCreate(text="Use American spelling.", for_everyone=True))
    play(model, lambda text: text.replace("colour", "color"))
    approve(client, rework(client, "rewrite"))
    assert blog.get(post).content == code.join(text.replace("colour", "color") for text in paragraphs)
    assert len(model.seen) == 3 and all("Use American spelling." in rules for rules in rules_of(model))


def test_tags_come_from_the_blog_and_a_title_keeps_the_address(client, blog, model):
    blog.post(tags=["Mail", "#hidden", "Cats"])
    [post] = posts(blog, 1, tags=["Cats"], status="published")
    model.will("Mail\nInvented\n#hidden", "On getting mail")
    approve(client, rework(client, "tags", ids=[post.id]))
    approve(client, rework(client, "title", ids=[post.id]))
    after = blog.get(post)
    assert (after.tags, after.title, after.url) == (["Cats", "Mail"], "On getting mail", post.url)


@BOTH
def test_a_translation_is_a_linked_draft_that_the_site_marks_up_once_published(client, blog, model):
    post = blog.post("Mail", content="We get [mail](/m).", tags=["News"], status="published")
    play(model, {"Mail": "Briefe", post.content: "Wir bekommen [Briefe](/m)."}.get)
    approve(client, rework(client, "translate", "German"))
    draft = client.get("/api/posts/2").json()
    assert [draft[name] for name in ("title", "status", "language", "translation_of", "tags", "slug")] == [
        *("Briefe", "draft", "de", post.id, ["News"], "mail-de")
    ]
    assert "hreflang" not in client.get(post.url).text
    assert (
        "has that translation already" in blog.tool("rework_posts", task="translate", instruction="de").text
    )
    assert "**Wir bekommen" in blog.tool("set_status", posts=["2"], to="published").receipt

    client.patch("/api/posts/2", json={"status": "published"}).raise_for_status()
    for url, language, other in ((post.url, "en", "Deutsch"), (draft["url"], "de", "English")):
        page = BeautifulSoup(client.get(url).text, "lxml")
        assert page.html["lang"] == language and page.select_one("main a[hreflang]").text == other
        assert {link["hreflang"]: link["href"] for link in page.select("link[hreflang]")} == {
            "de": "http://testserver/posts/mail-de",
            "en": "http://testserver/posts/mail",
        }
    assert BeautifulSoup(client.get("/").text, "lxml").select_one("h2[lang=de]").text == "Briefe"


def test_people_work_only_on_their_own_posts_with_the_rights_that_they_have_now(client, blog, model):
    ada, gate = blog.person("Ada", "editor"), threading.Event()
    [theirs], own = posts(blog, 1, status="published"), posts(blog, 4, by=ada)
    play(model, held(gate))
    start(client, "excerpt", headers=blog.headers(ada))
    until(lambda: model.seen)
    client.patch(f"/api/users/{ada.id}", json={"role": "author"}).raise_for_status()
    gate.set()
    assert f"Skipped post {theirs.id}," in ended(client)["report"]
    assert "Only an editor" in blog.tool("rework_posts", by=ada, task="title", posts=[str(theirs.id)]).text
    assert (
        f"{len(own)} posts"
        in blog.approve(blog.tool("rework_posts", by=ada, task="title").change, ada).summary
    )


def test_limits_are_waited_out_and_told_and_calls_are_metered(client, blog, model, monkeypatch):
    monkeypatch.setattr(model_calls, "QUOTA_SECONDS", 1.5)
    posts(blog, 1)
    model.will(DailyQuota("The model's daily quota is spent."), RateLimit("Later.", 0.1), "A fine excerpt.")
    start(client, "excerpt")
    until(lambda: "daily quota is spent" in job_of(client)["doing"])
    assert ended(client)["change_id"]
    [day] = client.get("/api/usage").json()
    assert (day["input_tokens"], day["output_tokens"]) == (100, 10)


def test_a_spent_budget_holds_the_job_until_it_is_cancelled(client, blog, model, settings):
    settings.tokens_per_day, client.app.state.agent.provider.local = 200, True
    posts(blog, 3)
    play(model, excerpt)
    job = start(client, "excerpt")
    until(lambda: "today's budget of 200 tokens" in job_of(client)["doing"])
    assert len(model.seen) == blog.read(total, ReworkAnswer) == 2
    assert client.post("/api/chat", json={"message": "Hello"}).status_code == 429
    client.post(f"/api/jobs/{job['id']}/cancel").raise_for_status()
    assert blog.read(total, ReworkAnswer) == 0


def test_a_model_that_stops_working_ends_the_job_with_what_it_has(client, blog, model):
    client.app.state.agent.provider.local = True
    posts(blog, 6)
    model.will("A fine excerpt.", *[ModelFailure("The key was refused.")] * 6)
    job = rework(client, "excerpt")
    assert job["change_id"] and len(model.seen) == 4
    assert (
        "posts 2, 3 and 4: The key was refused." in job["report"]
        and "posts 5 and 6: the job" in job["report"]
    )
    assert rework(client, "title")["status"] == "failed"


def test_chat_goes_first_on_a_local_model(client, blog, model, say):
    client.app.state.agent.provider.local, dropped = True, threading.Event()

    async def slow(_messages):
        try:
            await asyncio.sleep(3600)
        finally:
            dropped.set()

    async def once_it_is_free(_messages):
        return "Hello." if await asyncio.to_thread(dropped.wait, 30) else "Kept waiting."

    posts(blog, 1)
    model.will(slow)
    start(client, "excerpt")
    until(lambda: model.seen)
    assert say("Hi", once_it_is_free, "A fine excerpt.")["reply"] == "Hello."
    assert ended(client)["change_id"]


def test_results_so_far_are_reached_by_erasure_and_are_not_in_recorded_steps(client, blog, model):
    first, gate = blog.post("Secret", content="Words."), threading.Event()
    blog.post("Held", content="Words.")
    play(model, held(gate, only="Held"))
    start(client, "excerpt")
    until(lambda: blog.read(total, ReworkAnswer))
    blog.edit(first, status="trashed")
    blog.empty_trash()
    assert blog.read(total, ReworkAnswer) == 0
    gate.set()
    assert "results for 1 post" in ended(client)["report"]
    steps = blog.read(lambda session: session.scalars(sql("SELECT output FROM operation_outputs")).all())
    assert steps and set(steps) <= {"false", "null"}


def test_what_is_too_much_is_refused_first_or_left_out_at_the_end(client, blog, model, monkeypatch):
    posts(blog, 4)
    monkeypatch.setattr(limits, "REWORK_POSTS", 3)
    assert "takes at most 3" in blog.tool("rework_posts", task="title").text
    monkeypatch.setattr(limits, "PREVIEW_CHARACTERS", 25)
    model.will("a" * 10, "b" * 10, "c" * 10)
    report = rework(client, "title", limit=3)["report"]
    assert "results for 2 posts" in report and "post 4: one preview cannot show" in report


def test_a_small_model_says_what_it_cannot_do_and_is_given_its_own_estimate(client, blog, say):
    posts(blog, 4)
    asked = {"task": "excerpt", "posts": {}}
    hosted = client.post("/api/jobs/rework/estimate", json=asked).json()
    client.app.state.agent.provider.small = True
    small = client.post("/api/jobs/rework/estimate", json=asked).json()
    assert small["seconds"] > 5 * hosted["seconds"] and "takes a sentence" in small["summary"]
    answer = say("Translate them", call("rework_posts", task="translate", instruction="German"))
    assert "too small for this" in answer["reply"] and not answer["changes"]
