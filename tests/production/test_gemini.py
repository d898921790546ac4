"""Whole turns through the real Gemini client. The stand-in fails the test on what Google would refuse."""

from blogagent.tools import TOOLS
from tests.support.gemini import call, calls, say

EVERY_TOOL = [
    ("create_user", {"name": "Ada Reed", "email": "ada@example.com"}),
    ("get_user", {"user": "Ada Reed"}),
    ("list_users", {}),
    ("count_users", {}),
    ("update_user", {"user": "me", "bio": "Runs the blog."}),
    ("create_post", {"title": "Tides", "content": "The tide came in.", "tags": ["sea"]}),
    ("get_post", {"post": 1}),
    ("list_posts", {"limit": 5.0}),  # Gemini's numbers are all floats
    ("search_posts", {"question": "When did the tide come in?"}),
    ("update_post", {"post": "Tides", "append": "And went out."}),
    ("create_routine", {"message": "What is scheduled?", "schedule": "every Monday at 9"}),
    ("list_routines", {}),
    ("change_routine", {"routine": "water", "action": "pause"}),
    ("list_revisions", {"post": "tides"}),
    ("restore_revision", {"post": "Tides"}),
    ("count_posts", {"group_by": ["author", "status"]}),
    ("count_views", {"group_by": "post", "period": "last month"}),
    ("replace_text", {"posts": ["Tides"], "find": "came", "replace": "ran"}),
    ("tag_posts", {"add": ["news"]}),
    ("rename_tag", {"tag": "sea", "new_name": "ocean"}),
    ("set_authors", {"posts": ["1"], "add_coauthor": "ada@example.com"}),
    ("create_mock_users", {"count": 2}),
    ("create_mock_posts", {"count": 2}),
    ("undo", {}),
    ("remove_mock_data", {}),
    ("list_changes", {"waiting": True}),
    ("blog_settings", {}),
    ("redirects", {}),
    ("list_subscribers", {}),
    ("edit_subscriber", {"email": "reader@example.com", "action": "add"}),
    ("send_post", {"post": "Tides"}),  # refused, as a draft must be
    ("check_blog", {}),
    ("list_findings", {}),
    ("fix_findings", {"kind": "duplicate post"}),
    ("return_submission", {"post": "Gulls", "note": "Shorter, please."}),
    ("remember", {"note": "Use British spelling."}),
    ("forget", {"note": "British spelling"}),
    ("calculate", {"expression": "6 * 7"}),
    ("research", {"question": "Why are there tides?", "queries": ["tides"]}),  # only planned, never approved
    ("create_post", {"title": "Waves", "content": "![](https://old.example/wave.png)"}),
    ("copy_images", {}),  # likewise
    ("list_comments", {}),  # every write after this waits
    ("moderate_comments", {"approve": ["all"]}),
    ("reply_to_comment", {"comment": "Ann", "text": "Thank you."}),
    ("rework_posts", {"task": "excerpt"}),  # likewise
    ("edit_posts", {"edits": [{"post": "Waves", "excerpt": "On waves."}]}),
    ("delete_user", {"user": "Ada Reed"}),
    ("set_status", {"posts": ["Tides"], "to": "published"}),
]


def give_it_work(blog):
    for _ in range(2):
        blog.post("Nets", content="Mended.")
    contributor = blog.person("Cy Low", "contributor")
    blog.edit(blog.post("Gulls", by=contributor, content="Loud."), by=contributor, status="published")


def test_every_tool_runs_in_one_conversation_whose_history_is_replayed(single):
    assert {name for name, _ in EVERY_TOOL} == set(TOOLS)
    single.server.post("/api/routines", json={"message": "Water it", "schedule": "daily"})
    for number, (name, arguments) in enumerate(EVERY_TOOL):
        if name == "list_comments":
            single.server.post("/api/comments", json={"post_id": 1, "name": "Ann", "content": "Lovely."})
        if name == "check_blog":
            give_it_work(single.blog)
        single.model.script.extend([call(name, **arguments), say(f"That was {name}.")])
        answer = single.server.chat(f"Request {number}").json()
        assert [(step["tool"], step["ok"]) for step in answer["steps"]] == [(name, name != "send_post")], (
            answer
        )
        assert f"That was {name}." in answer["reply"] and not answer["error"]
    assert single.server.chat("yes").json()["changes"][0]["status"] == "applied"

    single.model.script.extend([calls(("count_posts", {}), ("get_post", {"post": "No such"})), say("Both.")])
    assert [step["ok"] for step in single.server.chat("And now?").json()["steps"]] == [True, False]
    sent = single.model.requests[-1].body
    parts = [part for content in sent["contents"] for part in content["parts"]]
    made = [part for part in parts if "functionCall" in part]
    replayed = [name for name, _ in EVERY_TOOL[-4:]]
    assert [part["functionCall"]["name"] for part in made] == [*replayed, "count_posts", "get_post"]
    assert all(part.get("thoughtSignature") for part in made[:-1]) and "is now applied" in str(parts)
    assert {declared["name"] for declared in sent["tools"][0]["functionDeclarations"]} == set(TOOLS)
