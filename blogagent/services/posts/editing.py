"""What the editor's buttons do.

The writing is one change and publishing it is a second, so that Undo takes back only the publishing and a
returned submission keeps its text.
"""

import re
from dataclasses import dataclass

from pydantic import ValidationError
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, Invalid
from blogagent.models import Kind, Status
from blogagent.schemas.editor import Action, Fields, Save, Values
from blogagent.schemas.posts import PostCreate, PostOut, PostUpdate
from blogagent.schemas.wording import in_words
from blogagent.services.people.access import Actor
from blogagent.services.posts import posts, revisions, submissions, working_copies
from blogagent.services.posts.merging import Clash, Merge
from blogagent.services.posts.submissions import Edit
from blogagent.services.site.settings import zone
from blogagent.services.times import localise

_GOALS: dict[Action, Status] = {
    "publish": "published",
    "schedule": "scheduled",
    "draft": "draft",
    "private": "private",
}
_NOW = {"draft": "a draft", "trashed": "in the trash"}


class Clashed(Conflict):
    def __init__(self, post: PostOut, clashes: list[Clash]) -> None:
        super().__init__("Someone else has changed the same passages. Nothing was saved.")
        self.post, self.clashes = post, clashes


@dataclass(frozen=True)
class Written:
    post: PostOut
    publication: PostUpdate | None = None  # the second change
    held: bool = False  # there is none, since the text now holds a colleague's edits that were not seen


def blank_fields(actor: Actor, kind: Kind) -> Values:
    others: Values = {"kind": kind, "author_id": actor.id, "coauthor_ids": [], "tags": []}
    return dict.fromkeys(Fields.model_fields, "") | others


def fields_of(session: Session, post: PostOut) -> Values:
    """With the line ends that a browser's fields give back, so that these never count as an edit."""
    values = post.model_dump(include=set(Fields.model_fields))
    for name, value in values.items():
        if isinstance(value, str):
            values[name] = re.sub(r"\r\n?|\n", "\n" if name in ("content", "excerpt") else " ", value)
    at = post.published_at and post.published_at.astimezone(zone(session))
    return values | {"title": values["title"].strip(), "published_at": f"{at:%Y-%m-%dT%H:%M}" if at else ""}


def save_writing(session: Session, actor: Actor, save: Save) -> Written:
    held = False
    if post_id := working_copies.post_id_of(session, actor, save):
        post = posts.post_out(session, posts.editable_row(session, actor, post_id))
        values = _merged(session, post, save)
        if post.status not in (save.status, _GOALS.get(save.action)):
            now = _NOW.get(post.status, post.status)
            raise Conflict(
                f"This {post.kind} is now {now}. Your typing is not saved yet: look, and choose again."
            )
        held = revisions.rewritten_by_others_since(session, actor, post_id, save.version or 1)
    else:
        values = save.typed.given()
        first = _checked(PostCreate, {"kind": save.kind, "title": ""} | _without_blanks(values, "slug"))
        post = posts.create_post(session, actor, first.model_copy(update={"published_at": None}))
        values = {name: values[name] for name in values.keys() & {"published_at"}}
    written = _write(session, actor, post, values, save.action)
    working_copies.close(session, actor, save, post.id)
    return Written(written.post, held=True) if held and written.publication else written


def publish(session: Session, actor: Actor, post_id: int, publication: PostUpdate) -> None:
    if actor.role == "contributor" and submissions.waits(session, post_id):
        raise Conflict("This post is already waiting for an editor.")
    posts.update_post(session, actor, post_id, publication)


def _merged(session: Session, post: PostOut, save: Save) -> Values:
    """The fields to write."""
    stored = fields_of(session, post)
    landed = {name: value for name, value in save.unconfirmed.given().items() if value == stored[name]}
    settled = save.settle if save.settle and save.settle.version == post.version else None
    merge = Merge(settled.keep if settled else "mine")
    values = merge.fields(stored | save.base.given() | landed, save.typed.given(), stored)
    if merge.clashes and not settled:
        raise Clashed(post, merge.clashes)
    return {name: value for name, value in values.items() if value != stored[name]}


def _write(session: Session, actor: Actor, post: PostOut, values: Values, action: Action) -> Written:
    if values.get("slug") == "":
        values["slug"] = posts.slug_from_title(session, values.get("title", post.title), post.slug)
    writing = _checked(PostUpdate, _without_blanks(values))
    at = post.published_at
    if "published_at" in values:
        at = writing.published_at and localise(writing.published_at, zone(session))
    is_future = at is not None and at > clock.now()
    goal = _goal(post, action, is_future=is_future)
    publishes = goal in ("published", "scheduled") and post.status not in (goal, "published")
    if not publishes and goal != post.status:
        writing.status = goal  # in the same change, so that readers never see the new text
    if publishes and post.status == "scheduled":
        writing.published_at = None  # a past date would publish it already
    elif at is None and goal == post.status == "published":
        raise Invalid("A published post needs a date. Give it one, or unpublish it.")
    post = posts.update_post(session, actor, post.id, writing)
    if at is None and post.status != "scheduled":
        post = posts.clear_date(session, actor, post.id)
    if not publishes:
        return Written(post)
    date = clock.now() if goal == "published" and (at is None or is_future) else at
    return Written(post, PostUpdate(status=goal, published_at=date, version=post.version))


def _goal(post: PostOut, action: Action, *, is_future: bool) -> Status:
    """The status that the button promises. A date that would bring about another is refused."""
    if action == "submit":
        return "scheduled" if is_future else "published"
    goal = _GOALS.get(action, post.status)
    if goal == "scheduled" and not is_future:
        raise Invalid("A scheduled post needs a date in the future. Give it one, or publish it now.")
    if goal == post.status == "published" and is_future:
        raise Invalid("A date in the future would take this post off the site until then. Choose Schedule.")
    return goal


def _without_blanks(values: Values, *more: str) -> Values:
    return {name: value for name, value in values.items() if value or name not in ("published_at", *more)}


def _checked(model: type[Edit], values: Values) -> Edit:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Invalid(in_words(error)) from None
