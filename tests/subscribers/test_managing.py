"""The API, the tools and erasure, and who gets to see an address."""

from dataclasses import replace

import pytest

from blogagent.models import Base
from blogagent.tools import TOOLS
from tests.support.scripted import call

ANN = "ann@example.com"


@pytest.fixture
def backend():
    return "sqlite"


def over_mcp(blog, tool, exposed=False, **arguments):
    """All that the client is given."""
    result = TOOLS[tool].run(
        blog.db, replace(blog.owner, channel="mcp", by_agent=True, exposed=exposed), arguments
    )
    return f"{result.receipt} {result.text} {result.data} {result.change}"


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_subscribers_are_added_found_edited_and_deleted(client, blog):
    added = client.post("/api/subscribers", json={"email": "Ann@example.com", "name": "Émile\n50%"})
    assert added.status_code == 201 and (added.json()["email"], added.json()["name"]) == (ANN, "Émile 50%")
    assert client.post("/api/subscribers", json={"email": ANN}).status_code == 409
    assert client.post("/api/subscribers", json={"email": "ann"}).status_code == 422
    blog.subscriber("bob@example.com", status="bounced")

    def found(**query):
        return [row["id"] for row in client.get("/api/subscribers", params=query).json()["items"]]

    assert found() == found(period="today") == [2, 1] and found(period="2020") == []
    assert found(status="subscribed") == found(q="ANN@") == found(q="émile") == found(q="%") == [1]
    assert found(limit=1, cursor=client.get("/api/subscribers?limit=1").json()["next"]) == [1]
    assert client.patch("/api/subscribers/1", json=added.json() | {"name": "Ann"}).json()["name"] == "Ann"
    assert client.patch("/api/subscribers/1", json=added.json()).status_code == 409
    assert client.delete("/api/subscribers/1").status_code == 204
    assert client.get("/api/subscribers/1").status_code == 404


def test_an_editor_may_count_and_no_more(client, blog):
    editor, author = blog.person("Ed", "editor"), blog.person("Al")
    blog.subscriber(ANN)
    headers = blog.headers(editor)
    for asked in (
        "GET ",
        "GET /1",
        "GET /export",
        "GET /1/erase",
        "POST ",
        "PATCH /1",
        "DELETE /1",
        "POST /1/erase",
    ):
        method, path = asked.split(" ")
        answer = client.request(method, f"/api/subscribers{path}", json={"email": ANN}, headers=headers)
        assert answer.status_code == 403, asked
    assert "subscriber" not in client.get("/api/changes", headers=headers).text
    assert blog.tool("list_subscribers", by=editor).receipt == "1 subscriber."
    assert not any(
        blog.tool("list_subscribers", by=editor, **a).ok for a in ({"q": "a"}, {"addresses": True})
    )
    assert not blog.tool("list_subscribers", by=author).ok
    assert (
        "Only an admin"
        in blog.tool("edit_subscriber", by=editor, email="x@example.com", action="delete").text
    )


def test_counts_say_what_they_leave_out(blog):
    blog.subscriber(ANN), blog.subscriber("bob@example.com", status="bounced")
    assert blog.tool("list_subscribers").receipt == "1 subscriber, not counting 1 bounced."
    assert blog.tool("list_subscribers", status="bounced").receipt == "1 bounced reader."
    assert blog.tool("list_subscribers", joined="2020").receipt == "0 subscribers who joined in 2020."


@pytest.mark.parametrize(
    ("action", "status"), [("add", "subscribed"), ("unsubscribe", "unsubscribed"), ("delete", None)]
)
def test_a_models_edit_waits_and_names_the_address(blog, statuses, action, status):
    blog.subscriber(ANN, status="bounced")
    result = blog.tool("edit_subscriber", email=ANN, action=action)
    assert result.change.status == "pending" and ANN in result.receipt and statuses() == {ANN: "bounced"}
    blog.approve(result.change)
    assert statuses().get(ANN) == status


def test_in_chat_the_person_gets_addresses_and_the_model_never_does(client, blog, say, model):
    blog.subscriber(ANN, name="Ann Quill")
    client.patch("/api/subscribers/1", json={"email": "quill@example.com"})
    assert (
        "quill@example.com"
        in say("Who subscribes?", call("list_subscribers", addresses=True), "There.")["reply"]
    )
    deletion = client.delete("/api/subscribers/1").headers["Blogagent-Change"]
    say(
        "Undo that",
        call("list_changes"),
        call("undo", change=deletion),
        call("list_changes", waiting=True),
        "So.",
    )
    assert "Added 1 subscriber" in say(f"approve {int(deletion) + 1}")["reply"]
    say("Thanks", "Welcome.")
    seen = str(model.seen).lower()
    assert "subscriber 1" in seen and "quill" not in seen and ANN not in seen


def test_over_mcp_addresses_come_only_when_asked_for_and_not_after_a_strangers_text(client, blog):
    blog.subscriber(ANN, name="Ann Quill"), blog.subscriber("quill@example.com", name="Bob Quill")
    deletion = client.delete("/api/subscribers/2").headers["Blogagent-Change"]
    assert "Ann Quill" in over_mcp(blog, "list_subscribers", addresses=True)
    answers = [
        over_mcp(blog, "list_subscribers"),
        over_mcp(blog, "undo", change=deletion),
        over_mcp(blog, "list_changes", waiting=True),
        over_mcp(blog, "edit_subscriber", email=ANN, action="delete"),
        over_mcp(blog, "list_subscribers", exposed=True, addresses=True),
    ]
    assert "quill" not in str(answers).lower()
    assert "not named now" in over_mcp(blog, "list_subscribers", exposed=True, q="ann")
    assert "quill@example.com" in client.get(f"/api/changes/{int(deletion) + 1}").text  # the admin's own view


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_erasing_leaves_no_trace_in_any_table(client, blog, say, statuses, leaving_link):
    link = leaving_link(blog.subscriber(ANN, name="Ann Quill"))
    client.delete("/api/subscribers/1")
    blog.subscriber("bob@example.com")
    client.post(
        "/api/subscribers", json={"email": ANN, "name": "Ann Quill"}, headers={"Idempotency-Key": "k"}
    )
    say("Who subscribes?", call("list_subscribers", addresses=True), "There.")
    say(f"Remove {ANN}", call("edit_subscriber", email=ANN, action="delete"), "Asked.")
    plan = client.get("/api/subscribers/3/erase").json()
    assert plan["counts"] == {"subscribers": 2} and ANN in plan["parts"][0]
    assert client.post("/api/subscribers/3/erase", params={"confirm": plan["key"]}).status_code == 200
    with blog.db.read() as session:
        stored = str([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    assert ANN not in stored and "Quill" not in stored and statuses() == {"bob@example.com": "subscribed"}
    assert client.post("/api/subscribers", json={"email": ANN}).status_code == 409
    assert client.post(link).status_code == 200
