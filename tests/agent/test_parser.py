"""What code does with the parser's lines, in the real loop. The lines are scripted."""

from types import SimpleNamespace

import pytest

from blogagent.providers.base import Provider
from blogagent.providers.embedded.chat import EmbeddedChatModel
from blogagent.providers.embedded.engine import Completion, Token
from blogagent.schemas.users import UserUpdate
from blogagent.services.people import users


class Lines:
    def __init__(self):
        self.waiting, self.prompts = [], []

    def complete(self, prompt, **_):
        self.prompts.append(prompt)
        text, probability = self.waiting.pop(0)
        return Completion(text, 1, 1, False, (Token(text, probability),))

    def render(self, messages):
        return messages[-1]["content"]


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def lines(app, client):
    lines = Lines()
    writer = SimpleNamespace(engine=lambda *_: lines, is_fetched=lambda: True)
    provider = Provider("embedded", EmbeddedChatModel.model_construct(parser=lines, writer=writer))
    provider.parses, app.state.agent.provider = True, provider
    return lines


@pytest.fixture
def tell(lines, client):
    def tell(message, line=None, *prose, sure=1.0):
        lines.waiting = [(f" {line}\n", sure), *((text, 1) for text in prose)] if line else []
        answer = client.post("/api/chat", json={"message": message}).json()
        assert (answer["error"], lines.waiting) == (None, [])
        return answer

    return tell


def arguments(answer):
    return [step["arguments"] for step in answer["steps"]]


def test_an_unsure_reading_is_shown_and_runs_only_on_yes(tell, blog):
    blog.post("Owls")
    asked = tell("label owls birds", "tag posts; add birds; posts owls", sure=0.01)
    assert "**Tag posts**; add: “birds”; posts: “owls”" in asked["reply"] and not asked["steps"]
    assert arguments(tell("Yes!")) == [{"add": ["birds"], "posts": ["owls"]}]
    assert "nothing to approve" in tell("yes")["reply"]
    assert "on all posts" in tell("bin it", "set status; to trashed", sure=0.01)["reply"]
    assert not tell("no")["steps"] and not tell("yes")["steps"]


def test_a_refusal_stops_the_whole_request(tell):
    answer = tell("add 2 users if it rains", "create mock users; count 2 | cannot")
    assert "I can't do that" in answer["reply"] and not answer["steps"]


def test_the_model_sees_earlier_requests_with_its_own_lines_and_the_names_in_them(tell, lines, blog):
    blog.person("Ada Byron")
    tell("count ada's", "count posts; author ada")
    tell("and mine?", "count posts; author me")
    assert lines.prompts[-1].endswith(
        "> count ada's\n# person ada\n= count posts; author ada\n> and mine?\n="
    )


def test_positions_count_in_the_last_list_even_after_a_look_at_one(tell, blog):
    for title in ("Tides", "Owls", "Moss"):
        blog.post(title)
    tell("list", "list posts")
    assert "Which do you mean" in tell("show it", "get post; post $it")["reply"]
    assert arguments(tell("the second", "get post; post $2")) == [{"post": "post 2"}]
    both = tell("tag it a, the last b", "tag posts; add a; posts $it | tag posts; add b; posts $last")
    assert [each["posts"] for each in arguments(both)] == [["post 2"], ["post 1"]]
    assert not tell("the ninth", "get post; post $9")["steps"]


def test_them_is_the_whole_selection_when_only_a_page_was_shown(tell, blog):
    for number in range(12):
        blog.post(f"Note {number}")
    tell("drafts", "list posts; status draft")
    assert arguments(tell("more", "more")) == [{"status": "draft", "page": 2}]
    tagged = tell("tag them a, bar 3", "tag posts; add a; posts $them; not_posts 3")
    assert arguments(tagged) == [{"status": "draft", "add": ["a"], "exclude": [{"posts": ["3"]}]}]


def test_it_looks_and_then_acts_but_not_after_an_error(tell, blog):
    blog.person("Ada Byron")
    blog.post("Owls", author_id=2)
    line = "get post; post {} | update user; user $author; suspended yes"
    assert arguments(tell("suspend the Owls writer", line.format("Owls")))[1]["user"] == "user 2"
    assert len(tell("suspend the Yaks writer", line.format("Yaks"))["steps"]) == 1


def test_an_ambiguous_name_is_settled_by_what_can_be_done_or_the_conversation_or_a_question(tell, blog):
    blog.post("Owls by day", status="published")
    blog.post("Owls by night")
    blog.person("Sam One"), blog.person("Sam Two")
    assert arguments(tell("publish owls", "set status; to published; posts owls"))[0]["posts"] == ["post 2"]
    assert "Which do you mean by “Sam”" in tell("who is Sam", "get user; user Sam")["reply"]
    assert arguments(tell("the second", "get user; user $2")) == [{"user": "user 3"}]
    assert arguments(tell("count Sam's", "count posts; author Sam")) == [{"author": "user 3"}]


def test_a_missing_argument_is_asked_for(tell):
    assert "e-mail address of “Jo Park”" in tell("add Jo Park", "create user; name Jo Park")["reply"]


def test_an_earlier_change_is_undone_by_its_call(tell, blog):
    blog.post("Owls")
    tagged = tell("tag owls a", "tag posts; add a; posts owls")
    tell("2 mock users", "create mock users; count 2")
    undone = tell("undo the tagging", "undo; change $tag_posts")
    assert arguments(undone) == [{"change": tagged["steps"][0]["change_id"]}]


def test_the_writer_writes_a_post_and_answers_only_what_it_says(tell):
    body = "Owls hunt at night. Bake the pie at 350 F."
    written = tell("write on owls", "write post; topic owls", " Night hunters\n", f"{body} And th")
    assert arguments(written) == [{"title": "Night hunters", "content": f"{body}\n"}]
    summary = tell("sum it up", "read post; post $it", "Owls hunt at night. They live 30 years in Peru.")
    assert summary["reply"].endswith("\n\nOwls hunt at night.")
    loose = tell("and the pie?", "read post; post $it", "You should really bake that pie at 350 degrees.")
    assert loose["reply"].endswith("\n\n“Bake the pie at 350 F.”")
    converted = tell("in Celsius?", "get post; post $it | calculate; expression $quantity; to_unit C")
    assert "176.6667" in converted["reply"]


def test_a_correction_takes_back_what_the_last_request_changed_and_nothing_earlier(tell, blog):
    owls, moss = blog.post("Owls"), blog.post("Moss")
    tell("tag owls a", "tag posts; add a; posts owls")
    tell("no, moss", "instead | tag posts; add a; posts moss")
    assert (blog.get(owls).tags, blog.get(moss).tags) == ([], ["a"])
    tell("tag yaks b", "tag posts; add b; posts yaks")
    tell("I meant owls", "instead | tag posts; add b; posts owls")
    assert (blog.get(owls).tags, blog.get(moss).tags) == (["b"], ["a"])


def test_them_takes_a_call_for_each_person_unless_some_were_not_listed(tell, blog):
    tell("3 mock users", "create mock users; count 3")
    assert arguments(tell("show the second", "get user; user $2")) == [{"user": "user 3"}]
    line = "list users; role author | update user; user $them; suspended yes"
    assert {each["user"] for each in arguments(tell("bar authors", line))[1:]} == {
        "user 2",
        "user 3",
        "user 4",
    }
    tell("40 mock users", "create mock users; count 40")
    assert len(tell("bar authors", line)["steps"]) == 1


def test_a_quoted_phrase_is_searched_for_as_a_phrase(tell, blog):
    blog.post("One", content="A night train."), blog.post("Two", content="Train by night.")
    assert tell("count “night train”", "count posts; text night train")["steps"][0]["data"]["total"] == 1
    assert tell("count night train", "count posts; text night train")["steps"][0]["data"]["total"] == 2


def test_the_author_of_a_post_that_was_shown_is_he_and_settles_a_name(tell, blog):
    blog.person("Sam One"), blog.post("Owls", author_id=blog.person("Sam Two").id)
    tell("who wrote Owls?", "get post; post Owls")
    assert arguments(tell("who is he?", "get user; user $it")) == [{"user": "user 3"}]
    assert arguments(tell("and Sam's address?", "get user; user Sam")) == [{"user": "user 3"}]


def test_only_someone_who_is_suspended_can_be_reinstated(tell, blog):
    blog.person("Sam One"), blog.person("Sam Two")
    blog.write(users.update_user, blog.owner, 3, UserUpdate(suspended=True))
    assert arguments(tell("let Sam back", "update user; user Sam; suspended no"))[0]["user"] == "user 3"


def test_after_a_look_that_finds_nothing_it_does_nothing(tell, blog):
    blog.post("Owls")
    tell("show Owls", "get post; post Owls")
    answer = tell(
        "bin the latest live one", "list posts; status published | set status; to trashed; posts $it"
    )
    assert answer["reply"].endswith("nothing to do that to.") and not answer["changes"]
