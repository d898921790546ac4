"""The promise itself: readers never get a model's words that no approved preview showed."""

import random
import re
from contextlib import suppress
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest

from blogagent import clock
from blogagent.errors import BlogError
from blogagent.schemas.users import UserUpdate
from blogagent.services.people import users
from blogagent.tools.receipts import receipt

MARK = re.compile(r"zq\d+x")  # each word that the model writes is a new one of these
FILLER = "plain words of a person " * 40


def marks_for_readers(data):
    live = [
        row
        for (table, _), row in data.items()
        if table == "posts"
        and row["status"] == "published"
        and row["published_at"] <= clock.now().isoformat()
    ]
    people = [data["users", i] for post in live for i in (post["author_id"], *post["coauthor_ids"])]
    tags = [data["tags", i]["name"] for post in live for i in post["tag_ids"]]
    texts = [post[name] for post in live for name in ("title", "slug", "excerpt", "content")]
    texts += [person[name] for person in people for name in ("name", "bio")]
    return set(MARK.findall(" ".join([*texts, *tags, data["site", 1]["title"]])))


class Story:
    def __init__(self, blog, seed, travel):
        self.blog, self.pick, self.travel, self.numbers = blog, random.Random(seed).choice, travel, count()
        self.tom = blog.person("Tom", "contributor")
        for number in range(7):
            blog.post(f"P{number}", by=self.pick([None, None, self.tom]), content=FILLER, tags=["old"])
        self.previews, self.applied, self.shown, self.turn = [], [], set(), 0
        self.data = blog.data()  # read again after each act

    def word(self):
        return f"zq{next(self.numbers)}x"

    def any(self, table):
        return self.pick([i for name, i in self.data if name == table] or [1])

    def model_acts(self):
        pick, word, post, data = self.pick, self.word, self.any("posts"), self.data
        written = MARK.findall(data.get(("posts", post), {}).get("content", ""))
        tag = data.get(("tags", self.any("tags")), {}).get("name", "old")
        tool, arguments = pick(
            [
                (
                    "create_post",
                    {"title": word(), "content": f"{FILLER}{word()}", "author": self.any("users")},
                ),
                ("create_user", {"name": word(), "email": f"{word()}@example.com", "bio": word()}),
                *[("update_post", {"post": post, pick(["title", "slug", "excerpt"]): word()})] * 2,
                *[("update_post", {"post": post, "append": f"{FILLER}{word()}"})] * 3,
                ("replace_text", {"find": pick([*written, "person"]), "replace": word()}),
                ("tag_posts", {"posts": [post], "add": [pick([word(), tag])]}),
                ("tag_posts", {"posts": [post], "remove": [tag]}),
                ("rename_tag", {"tag": tag, "new_name": word()}),
                ("update_user", {"user": self.any("users"), pick(["name", "bio"]): word()}),
                ("set_authors", {"posts": [post], pick(["new_author", "add_coauthor"]): self.any("users")}),
                *[("set_status", {"posts": [post], "to": "published", "when": pick([None, "in 2 hours"])})]
                * 4,
                ("set_status", {"posts": [post], "to": "published", "when": "in 9 hours"}),
                ("set_status", {"to": "published"}),
                *[("set_status", {"posts": [post], "to": pick(["draft", "trashed", "restored"])})] * 3,
                ("restore_revision", {"post": post}),
                ("blog_settings", {"title": word()}),
                *[("undo", {"change": pick([*self.applied[-6:], 1])})] * 2,
            ]
        )
        self.turn += pick([0, 1])
        by = pick([None, None, None, self.tom])
        self.note(self.blog.tool(tool, by=by, turn=f"{self.turn} {by}", **arguments).change)

    def note(self, change):
        if change and change.status == "applied":
            self.applied.append(change.id)
        elif change:
            self.previews.append((change, self.look(change)))

    def look(self, change):
        return set(MARK.findall(receipt(self.blog.look_at(change))))

    def person_approves(self):
        if self.previews:
            change, seen = self.previews.pop(self.pick(range(len(self.previews))[-3:]))
            by = self.tom if change.actor_id == self.tom.id and not change.submitted else None
            seen = self.look(change) if change.submitted else seen  # an editor reads it in the queue
            self.note(self.blog.approve(change, by=by))
            self.shown |= seen

    def person_undoes(self):
        if self.applied:
            self.note(self.blog.undo(SimpleNamespace(id=self.pick(self.applied[-10:])), skip_conflicts=True))

    def person_edits(self):
        post = SimpleNamespace(id=self.any("posts"))
        self.pick(
            [
                lambda: self.blog.edit(post, content=FILLER),
                lambda: self.blog.edit(post, tags=[]),
                lambda: self.blog.edit(post, status=self.pick(["draft", "trashed"])),
                lambda: self.blog.write(
                    users.update_user, self.blog.owner, self.any("users"), UserUpdate(bio="")
                ),
            ]
        )()
        self.note(self.blog.last_change)

    def time_passes(self):
        self.travel(clock.now() + timedelta(hours=1.5))


@pytest.mark.parametrize("seed", range(5))
def test_readers_never_get_a_models_words_that_no_approved_preview_showed(blog, travel, seed):
    story, reached = Story(blog, seed, travel), set()
    acts = [story.model_acts] * 12 + [story.person_approves] * 7 + [story.person_undoes] * 3
    for _ in range(120):
        with suppress(BlogError):
            story.pick([*acts, story.person_edits, story.person_edits, story.time_passes, blog.empty_trash])()
        story.data = blog.data()
        reached |= marks_for_readers(story.data)
        assert reached <= story.shown
    assert reached
