"""What each client does. A story yields its requests, so it goes on from where a kill cut it off."""

from dataclasses import dataclass, field
from itertools import count
from uuid import uuid4

from blogagent.schemas.posts import PostCreate
from blogagent.services.changes import change
from blogagent.services.changes.capture import MOST_ROWS_LOCKED
from blogagent.services.posts import posts
from scripts.crashes.stand_ins import excerpt
from tests.production.harness import order
from tests.support import comments
from tests.support.mail import make_ready

READERS = 200
ARCHIVE = [f"Archive {number}" for number in range(MOST_ROWS_LOCKED + 20)]
ESSAYS = [f"Essay {number}" for number in range(24)]
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
_numbers = count(1)


@dataclass
class Ask:
    """A request. If it goes unanswered it is sent again after the restart, or else its story is sent None."""

    method: str
    path: str
    options: dict = field(default_factory=dict)
    leaves: dict = field(default_factory=dict)  # what it writes, with the keys of `checks.stored`
    repeatable: bool = True
    saved: bool = False  # it went unanswered, and was found in the database afterwards


def found_blog(blog):
    """Gives the addresses of the archive's posts by id, and the ids of the essays."""
    make_ready(blog, READERS)
    comments.turn_on(blog)
    with change(blog.db, blog.owner) as write:

        def post(title, word, status):
            data = PostCreate(title=title, content=_body(word), status=status)
            return posts.create_post(write.session, blog.owner, data)

        archive = [post(title, "plums", "published") for title in ARCHIVE]
        essays = [post(title, "pears", "draft") for title in ESSAYS]
    return {each.id: each.url for each in archive}, [each.id for each in essays]


def editing():
    title = f"Draft {next(_numbers)}"
    if made := (yield _create(title, "draft")):
        for _ in range(3):
            content = _body(_word())
            edit = {"json": {"content": content}}
            yield Ask("PATCH", f"/api/posts/{made.json()['id']}", edit, {(title, "content"): content})


def chatting():
    """A turn is repeated with its key, so text that is appended twice would show."""
    title, content, more = f"Chat {next(_numbers)}", _body("quinces"), "And one more thing."
    leaves = {(title, "content"): content, (title, "status"): "draft"}
    yield _say(title, order("create_post", title=title, content=content), leaves)
    yield _say(
        title, order("update_post", post=title, append=more), {(title, "content"): f"{content}\n\n{more}"}
    )
    publishing = yield from _preview(title, order("set_status", posts=[title], to="published"))
    leaves = {(title, "status"): "published", ("change", publishing): "applied"}
    yield _say(title, f"approve {publishing}", leaves)
    undoing = yield from _preview(title, order("undo", change=publishing))
    leaves = {(title, "status"): "draft", ("change", publishing): "undone", ("change", undoing): "applied"}
    yield _say(title, f"approve {undoing}", leaves)


def replacing(expected):
    """Large changes: one that is previewed, approved and undone, and one that is made at once."""

    def everywhere(word):
        return {(title, "content"): _body(word) for title in ARCHIVE}

    old, new = expected[ARCHIVE[0], "content"].split()[1], _word()
    preview = yield from _preview(new, order("replace_text", find=old, replace=new))
    yield _approve(preview, everywhere(new))
    yield Ask("POST", f"/api/changes/{preview}/undo", {}, everywhere(old) | {("change", preview): "undone"})
    replacement = {"json": {"posts": {}, "find": old, "replace": new}}
    yield Ask("POST", "/api/bulk/replace", replacement, everywhere(new), repeatable=False)


def commenting(post_ids):
    """Each comes from another reader, as a proxy would say, since one may send only a few."""
    number, content = next(_numbers), _word()
    form = {"post": post_ids[number % len(post_ids)], "name": "Ann", "content": content}
    options = {"data": form, "headers": {"X-Forwarded-For": f"2001:db8:{number % 0xFFFF:x}::1"}}
    yield Ask("POST", "/comment", options, {(content, "comment"): "pending"})
    [held] = (yield Ask("GET", "/api/comments", {"params": {"status": "pending", "limit": 1}})).json()[
        "items"
    ]
    approval = {"json": {"status": "approved"}}
    yield Ask("PATCH", f"/api/comments/{held['id']}", approval, {(content, "comment"): "approved"})


def reading(addresses, served):
    for address in addresses:
        yield Ask("GET", address, {"headers": {"User-Agent": _BROWSER}})
        served()


def reworking(post_ids):
    take = f"take-{_word()}"
    asked = {"json": {"task": "excerpt", "instruction": take, "posts": {"ids": post_ids}}}
    if started := (yield Ask("POST", "/api/jobs/rework", asked, repeatable=False)):
        job = yield from _ended(started.json()["id"])
        yield _approve(job["change_id"], {(title, "excerpt"): excerpt(title, take) for title in ESSAYS})


def mailing():
    if made := (yield _create(f"Letter {next(_numbers)}", "published")):
        preview = (yield Ask("POST", f"/api/posts/{made.json()['id']}/send")).json()
        yield _approve(preview["id"], {})
        yield from _ended((yield Ask("GET", f"/api/mailings/{preview['rows'][0]['id']}")).json()["job_id"])


def _create(title, status):
    fields = {"content": _body("apples"), "status": status}
    leaves = {(title, name): value for name, value in fields.items()}
    return Ask("POST", "/api/posts", {"json": {"title": title, **fields}}, leaves, repeatable=False)


def _say(conversation, message, leaves):
    body = {"message": message, "conversation": conversation}
    return Ask("POST", "/api/chat", {"json": body, "headers": {"Idempotency-Key": uuid4().hex}}, leaves)


def _preview(conversation, message):
    answer = (yield _say(conversation, message, {})).json()
    assert [each["status"] for each in answer["changes"]] == ["pending"], answer["reply"]
    return answer["changes"][0]["id"]


def _approve(change_id, leaves):
    return Ask("POST", f"/api/changes/{change_id}/approve", {}, leaves | {("change", change_id): "applied"})


def _ended(job_id):
    while not (job := (yield Ask("GET", f"/api/jobs/{job_id}")).json())["finished_at"]:
        pass
    return job


def _body(word):
    return f"The {word} are in, as [the grower](https://example.com/grower) said they would be by now."


def _word():
    """A new one each time. It has no digits, since an excerpt may hold no figure that its post lacks."""
    return "fruit" + str(next(_numbers)).translate(str.maketrans("0123456789", "abcdefghij"))
