"""The declarations of the blog's settings, its redirects and its images."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent.models import Audience, Blob, Image, Redirect, Site
from blogagent.services import subjects
from blogagent.services.changes import ROWS, Delta, Names, Table
from blogagent.services.changes.declaration import States
from blogagent.services.people.access import Actor
from blogagent.services.posts import backlog
from blogagent.services.posts.passages import indexing
from blogagent.services.readers.views import spans
from blogagent.services.rows import chunks
from blogagent.services.site.images import files_in_use
from blogagent.services.upkeep import jobs
from blogagent.text import quoted


class Settings(Table):
    model = Site
    noun = "setting"
    public_fields = ("title", "description", "menu")
    prose = ("title", "description", "menu")
    field_names = {"timezone": "time zone", "count_views": "view counting"}
    told_by_value = ("title", "description", "address", "timezone", "language")

    def authorize(self, actor: Actor, delta: Delta) -> None:
        actor.require("admin", "change the blog's settings")

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield from ()  # it is public, which is reason enough

    def label(self, delta: Delta) -> str:
        return "the blog"

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        for name in fields:
            if isinstance(delta.now(name), bool):
                yield f"Turn {self.field_name(name)} {'on' if delta.now(name) else 'off'}"
            else:
                yield from super().edits(delta, [name])

    def page(self, row_id: int) -> str:
        return "/admin/settings"

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        spans.follow_setting(session)
        backlog.follow(session)  # stems follow the language
        if any(delta.changed("language") for delta in deltas):
            indexing.resume(session)
        if any(delta.changed("timezone") for delta in deltas):
            jobs.follow_zone(session)


class Redirects(Table):
    model = Redirect
    noun = "redirect"
    context = ("target",)
    incidental = True
    counted_in_turn = False
    public_fields = ("path", "target")
    name_field = "path"

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def authorize(self, actor: Actor, delta: Delta) -> None:
        """Editors rename tags and hand posts over, and those addresses move with them."""
        follows = any(
            all(target.startswith(section) for target in (delta.first("target"), delta.last("target")))
            for section in ("/tags/", "/authors/")
        )
        actor.require("editor" if follows else "admin", "change a redirect")

    def subjects(self, delta: Delta) -> list[str]:
        return [subjects.ADDRESSES]

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield from ()  # it is public, which is reason enough

    def label(self, delta: Delta) -> str:
        target = "" if delta.action == "update" else f" → {quoted(delta.last('target'))}"
        return super().label(delta) + target

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        yield f"Point {ROWS} at {quoted(delta.now('target'))}"

    def page(self, row_id: int) -> str:
        return "/admin/redirects"


class Images(Table):
    model = Image
    noun = "image"
    context = ("user_id",)
    incidental = True
    natural_key = "file"
    hidden = ("created_at",)
    name_field = "name"
    identifying = ("file",)

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def authorize(self, actor: Actor, delta: Delta) -> None:
        if delta.last("user_id") != actor.id:
            actor.require("editor", "remove or restore someone else's image")

    def is_public(self, session: Session, delta: Delta) -> bool:
        return False  # no cached page changes with it

    def kind(self, delta: Delta, names: Names) -> str:
        return "image" if delta.last("width") else "file"

    def page(self, row_id: int) -> str:
        return "/admin/images"

    def in_use(self, session: Session, deltas: Sequence[Delta]) -> Mapping[int, str]:
        """Posts name images in their text, where no foreign key can guard them."""
        shown = files_in_use(session)
        return {delta.id: "is now shown in a post" for delta in deltas if delta.was("file") in shown}

    def after_erase(self, session: Session, states: States) -> None:
        files = {state["file"] for versions in states.values() for state in versions if "file" in state}
        for chunk in chunks(sorted(files)):  # the same bytes may have been uploaded again
            session.execute(delete(Blob).where(Blob.file.in_(chunk), Blob.file.not_in(select(Image.file))))
