import pytest
from sqlalchemy import select

from blogagent import limits
from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow
from blogagent.services import changes
from blogagent.services.chat import notes
from blogagent.services.people import users
from tests.support.scripted import call


def texts(blog, actor):
    return [note.text for note in blog.read(notes.list_notes, actor)]


def test_a_note_reaches_later_conversations_until_it_is_forgotten(say, model):
    say("remember it", call("remember", note="We write British English\nand short titles"))
    say("hello", conversation="later")
    assert model.seen[-1][0].text.endswith(
        "\nHouse style and notes:\n- We write British English and short titles"
    )
    say("forget the English one", call("forget", note="british english"))
    say("hello", conversation="later")
    assert "House style" not in model.seen[-1][0].text


def test_a_personal_note_is_hidden_even_from_the_owner(blog, client):
    ada = blog.person("Ada")
    made = blog.tool("remember", by=ada, note="Job hunting").change
    assert (texts(blog, ada), texts(blog, blog.owner)) == (["Job hunting"], [])
    assert "Job hunting" not in client.get("/api/changes").text
    assert client.delete("/api/notes/1").status_code == 404
    assert "Job hunting" not in blog.tool("forget", note="1").text
    with pytest.raises(NotFound):
        blog.read(changes.get_change, blog.owner, made.id)


def test_only_editors_keep_and_forget_notes_for_everyone(blog):
    ada, eve = blog.person("Ada"), blog.person("Eve", "editor")
    assert "Only an editor" in blog.tool("remember", by=ada, note="No puns", for_everyone=True).text
    blog.tool("remember", by=eve, note="No puns", for_everyone=True)
    assert "Only an editor" in blog.tool("forget", by=ada, note="puns").text
    assert texts(blog, ada) == ["No puns"]
    changes.approve(blog.db, eve, blog.tool("forget", by=eve, note="puns").change.id)
    assert not texts(blog, ada)


def test_after_reading_others_text_a_note_waits_and_is_shown_whole(blog):
    note = "word " * 55 + "end"
    result = blog.tool("remember", note=note, exposed=True)
    assert note in result.receipt and not texts(blog, blog.owner)
    changes.approve(blog.db, blog.owner, result.change.id)
    assert texts(blog, blog.owner) == [note]


def test_notes_are_bounded_and_not_kept_twice(blog):
    assert "at most 300 characters" in blog.tool("remember", note="a" * 301).text
    assert "cannot be empty" in blog.tool("remember", note=" \n").text
    for number in range(limits.NOTES):
        blog.tool("remember", note=f"Rule {number}")
    assert "already so" in blog.tool("remember", note="rule 3").text
    assert "at most 20 notes" in blog.tool("remember", note="One more").text


def test_forgetting_asks_instead_of_guessing(blog):
    blog.tool("remember", note="Keep titles short")
    blog.tool("remember", note="No puns in titles")
    assert "Which do you mean" in blog.tool("forget", note="titles").text
    assert "No note matches" in blog.tool("forget", note="the Oxford comma").text
    assert blog.tool("forget", note="note 2").ok and texts(blog, blog.owner) == ["Keep titles short"]


def test_rest_keeps_lists_and_forgets_and_forgetting_can_be_undone(client):
    note = client.post("/api/notes", json={"text": "No puns", "for_everyone": True}).json()
    change = client.delete(f"/api/notes/{note['id']}").headers["Blogagent-Change"]
    assert client.get("/api/notes").json()["total"] == 0
    client.post(f"/api/changes/{change}/undo")
    assert client.get("/api/notes").json()["items"] == [note]


def test_erasing_a_person_removes_their_notes_and_plans_from_the_log_too(blog):
    eve = blog.person("Eve", "editor")
    blog.tool("remember", by=eve, note="No puns", for_everyone=True)
    blog.tool("remember", by=eve, note="Secret kept")
    blog.tool("remember", by=eve, note="Secret dropped")
    blog.tool("forget", by=eve, note="dropped")
    blog.tool("research", by=eve, question="Secret question", queries=["Secret query"])
    blog.write(users.delete_user, blog.owner, eve.id, None)
    blog.erase(eve)
    with blog.db.read() as session:
        log = session.execute(
            select(Change.clauses, ChangeRow.before, ChangeRow.after).outerjoin(ChangeRow)
        ).all()
    assert "Secret" not in f"{log} {blog.data()}"
    assert texts(blog, blog.owner) == ["No puns"]
