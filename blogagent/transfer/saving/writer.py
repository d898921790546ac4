"""Adding a source's people, tags, posts, files and redirects to the blog."""

from collections import Counter
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Invalid, TooLarge
from blogagent.links import is_image_file
from blogagent.models import OWNER_ID, Image, OldPath, Post, Tag, User
from blogagent.schemas.base import problems
from blogagent.schemas.site import SiteUpdate
from blogagent.services.people.access import Actor
from blogagent.services.people.bylines import names_in
from blogagent.services.posts import timed_moves
from blogagent.services.posts.tags import tag_key
from blogagent.services.readers.views import counts, spans
from blogagent.services.rows import chunks, exists, load
from blogagent.services.site import settings as site_settings
from blogagent.services.site.images import add_image
from blogagent.text import slugify
from blogagent.transfer.records import Byline, Entry, Label, Person, Progress, Source, TimedMove
from blogagent.transfer.report import Report
from blogagent.transfer.saving import translations
from blogagent.transfer.saving.addresses import Place, Slugs, place
from blogagent.transfer.saving.comments import add_comments
from blogagent.transfer.saving.fitting import fit_slug
from blogagent.transfer.saving.matching import (
    follow_splits,
    match_people,
    match_posts,
    person_key,
)
from blogagent.transfer.saving.pictures import UNUSABLE, Pictures
from blogagent.transfer.saving.redirects import add_redirects, list_addresses, worth_storing
from blogagent.transfer.saving.relinking import Relinker

_JOINT = "Bylines that seem to name several people count as one person each"


class Writer:
    def __init__(
        self, session: Session, actor: Actor, source: Source, pictures: Pictures, report: Report
    ) -> None:
        self.session, self.actor, self.pictures, self.report = session, actor, pictures, report
        self.source = source
        self.users: dict[str, User] = {}
        self.tags = {tag.key: tag for tag in session.scalars(select(Tag))}
        self.archives: dict[str, str] = {}
        self.stored: dict[Path, str] = {}

    def write(self, keys: list[str], lacking: dict[int, set[str]], progress: Progress) -> None:
        entries, notes = self.source.entries, self.source.notes
        files_before = set(self.session.scalars(select(Image.file)))
        paths_before = set(self.session.scalars(select(OldPath.path)))
        self._take_language()
        follow_splits(self.session, self.source)
        matched = match_posts(self.session, entries, keys)
        new = [index for index in range(len(entries)) if index not in matched]
        # Someone who was deleted here since must not come back for posts that are here already.
        idle = {key for index in matched for key in entries[index].authors}
        idle -= {key for index in new for key in entries[index].authors}
        self._add_people(idle)
        self._add_tags([entries[index] for index in new])
        self._note_changed(matched, keys)
        places = place(self.session, entries, matched, notes)
        lists = list_addresses(self.source, self._page_of)
        relinker = Relinker(self.source, self.pictures, places, self.archives, lists, self._store_image)
        for file in self.source.images:
            try:
                self._store_image(file)
            except Invalid as error:
                notes.add(UNUSABLE, f"{file.name}: {error}", "file")
        for index in sorted(lacking.keys() & matched.keys()):
            relinker.add_files(entries[index], self.session.get_one(Post, matched[index]), lacking[index])
        done, ids = 0, dict(matched)
        for chunk in chunks(new):
            for index in chunk:
                relinker.relink(entries[index])
            posts = [self._post(entries[index], places[index], keys[index]) for index in chunk]
            self.session.add_all(posts)
            self.session.flush()
            ids |= {index: post.id for index, post in zip(chunk, posts, strict=True)}
            self._add_views([entries[index] for index in chunk], posts)
            progress("Saving", done := done + len(chunk), len(new))
        self.report.comments = add_comments(self.session, self.source, [p.slug for p in places], self.users)
        translations.link(self.session, entries, ids, set(new))
        self._arrange_moves({ids[index]: entries[index].timed_move for index in new})
        statuses = Counter(entries[index].status for index in new if entries[index].kind == "post")
        self.report.posts_by_status = dict(statuses.most_common())
        self.report.posts, self.report.pages = statuses.total(), len(new) - statuses.total()
        self.report.redirects = sum(len(places[index].old_paths) for index in new)
        own_pages = {found.path for found in places} | {f"/tags/{tag.slug}" for tag in self.tags.values()}
        # The old site's own redirects came before its posts' addresses, and those before lists and files.
        self.report.redirects += add_redirects(
            self.session, self.actor, self.source.redirects, paths_before, notes
        )
        moved = relinker.moved_files | worth_storing(lists, own_pages)
        of_posts = paths_before.union(*(found.old_paths for found in places))
        self.report.redirects += add_redirects(self.session, self.actor, moved, of_posts, notes)
        files = set(self.session.scalars(select(Image.file))) - files_before
        self.report.images = sum(map(is_image_file, files))
        self.report.files = len(files) - self.report.images
        self.report.posts_already_here = len(matched)

    def _add_views(self, entries: list[Entry], posts: list[Post]) -> None:
        """Only of new posts, so that importing twice counts nothing twice."""
        views = Counter[counts.Key]()
        for entry, post in zip(entries, posts, strict=True):
            for day, referrer, count in self.source.views.pop((entry.verbatim or {}).get("number", 0), ()):
                views[post.id, day, referrer] += count
        if views:
            counts.store(self.session, views)
            spans.add_earlier(self.session, self.source.views_counted)

    def _arrange_moves(self, moves: dict[int, TimedMove | None]) -> None:
        for move in filter(None, dict.fromkeys(moves.values())):
            posts = list(load(self.session, Post, [post_id for post_id in moves if moves[post_id] == move]))
            try:
                timed_moves.arrange(self.session, self.actor, posts, move.to, move.at)
            except (Invalid, TooLarge) as error:
                for post in posts:
                    self.source.notes.add("Timed withdrawals are left out", f"{post.title}: {error}", "post")

    def _take_language(self) -> None:
        """Only into a blog that has no posts, and whose language nobody has chosen."""
        current = site_settings.get_site(self.session).language
        if self.source.language and current == "en" and not exists(self.session, Post):
            with suppress(ValidationError):  # such as Hexo's "default"
                stated = SiteUpdate(language=self.source.language)
                if stated.language != current:
                    self.report.language = site_settings.update_site(
                        self.session, self.actor, stated
                    ).language

    def _page_of(self, listed: Label | Byline) -> str | None:
        if isinstance(listed, Byline):
            return f"/authors/{self.users[listed.key].slug}" if listed.key in self.users else None
        tag = self.tags.get(tag_key(listed.name))
        return f"/tags/{tag.slug}" if tag and not tag.internal else None

    def _note_changed(self, matched: dict[int, int], keys: list[str]) -> None:
        stored = dict(self.session.execute(select(Post.id, Post.source_key)).all())
        for index, post_id in sorted(matched.items()):
            entry = self.source.entries[index]
            if not entry.verbatim and (stored[post_id] or "")[12:] != keys[index][12:]:
                topic = (
                    "Posts that changed at the source are not overwritten; `blogagent reconcile` shows how"
                )
                self.source.notes.about(entry)(topic)

    def _add_people(self, idle: set[str]) -> None:
        self.users = self._restore_settings() or match_people(self.session, self.source)
        self.report.people_already_here = len(set(self.users.values()))
        slugs = Slugs(self.session.scalars(select(User.slug)).all())
        by_email: dict[str, User] = {}
        for key, person in self.source.people.items():
            if key not in self.users and key not in idle:
                self.users[key] = by_email.get(person.email or "") or self._add_person(person, slugs)
                by_email |= {person.email: self.users[key]} if person.email else {}
            if key in self.users:
                self.archives[f"authors/{person.slug.casefold()}"] = f"/authors/{self.users[key].slug}"
        self.session.flush()

    def _add_person(self, person: Person, slugs: Slugs) -> User:
        if person.role in ("owner", "admin"):
            topic = "These people become admins, who can sign in once you invite them"
            self.source.notes.add(topic, person.name, "person")
        if not person.email and names_in(person.name):
            self.source.notes.add(_JOINT, person.name, "byline")
            self.source.notes.advice[_JOINT] = (
                "Say “check the blog”, and the review queue offers to split each."
            )
        user = User(
            name=person.name,
            slug=slugs.take(person.slug or slugify(person.name) or "author"),
            email=person.email,
            bio=person.bio,
            role="admin" if person.role == "owner" else person.role or "author",
            suspended=person.suspended,
            **{"source_key": person_key(person)} | _given(person.verbatim),
        )
        self.session.add(user)
        self.report.people += 1
        return user

    def _restore_settings(self) -> dict[str, User]:
        """An owner who imports our own export into an empty blog is moving it, and stays its owner."""
        owners = [(key, p) for key, p in self.source.people.items() if p.verbatim and p.role == "owner"]
        if not owners:
            return {}
        if (
            self.actor.id != OWNER_ID
            or exists(self.session, Post)
            or exists(self.session, User, User.id != OWNER_ID)
        ):
            self.source.notes.add(
                "Site settings are left out",
                "the owner restores them, into an empty blog",
                "setting",
                len(self.source.settings),
            )
            return {}
        try:
            site_settings.update_site(
                self.session, self.actor, SiteUpdate.model_validate(self.source.settings)
            )
        except ValidationError as error:
            raise Invalid(f"The export's settings cannot be used: {problems(error)}.") from None
        (key, person), owner = owners[0], self.session.get_one(User, OWNER_ID)
        owner.name, owner.email, owner.bio = person.name, person.email, person.bio
        owner.slug = person.slug or owner.slug
        for name, value in _given(person.verbatim).items():
            setattr(owner, name, value)
        return {key: owner}

    def _add_tags(self, entries: list[Entry]) -> None:
        slugs = Slugs([tag.slug for tag in self.tags.values()])
        for label in (*self.source.tags, *(label for entry in entries for label in entry.tags)):
            key = self._tag_key(label.name, label.internal)
            if key not in self.tags:
                name = label.name if key == tag_key(label.name) else f"#{label.name}"
                slug = slugs.take(fit_slug(label.slug) or slugify(name) or "tag")
                internal = label.internal or (name.startswith("#") and not self.source.settings)
                self.tags[key] = Tag(name=name, key=key, slug=slug, internal=internal)
                self.session.add(self.tags[key])
                self.report.tags += 1
            if not self.tags[key].internal:
                self.archives[f"tags/{(label.slug or slugify(label.name)).casefold()}"] = (
                    f"/tags/{self.tags[key].slug}"
                )
        self.session.flush()

    def _tag_key(self, name: str, internal: bool) -> str:
        """An internal tag must not come onto the site through a public one of the same name."""
        namesake = self.tags.get(tag_key(name))
        return tag_key(f"#{name}" if internal and namesake and not namesake.internal else name)

    def _store_image(self, file: Path) -> str:
        if file not in self.stored:
            name = self.source.images.get(file, file.name)
            self.stored[file] = add_image(self.session, self.actor, self.pictures.picture(file), name).url
        return self.stored[file]

    def _post(self, entry: Entry, place: Place, key: str) -> Post:
        authors = [self.users[author].id for author in entry.authors]
        if not authors:
            self.source.notes.about(entry)("Posts that name no author are yours")
        date = (entry.date or clock.now()).astimezone(UTC)
        state = entry.trashed_from if entry.status == "trashed" else entry.status
        fields: dict[str, Any] = {"source_key": key, "created_at": min(date, clock.now())}
        fields |= {"updated_at": fields["created_at"], "published_at": None if state == "draft" else date}
        fields |= {"guid": entry.guid} if entry.guid else {}
        if entry.verbatim:
            fields |= _given(entry.verbatim)
            fields["published_at"] = entry.verbatim["published_at"] or (
                date if entry.status in ("published", "scheduled") else None
            )
        post = Post(
            kind=entry.kind,
            status="published" if entry.status == "scheduled" else entry.status,
            trashed_from=state if entry.status == "trashed" else None,
            author_id=authors[0] if authors else self.actor.id,
            title=entry.title,
            slug=place.slug,
            content=entry.content,
            excerpt=entry.excerpt,
            cover=entry.cover,
            cover_alt=entry.cover_alt,
            language=translations.language_of(entry),
            extra=entry.extra,
            comment_status=entry.comment_status,
            **fields,
        )
        post.tag_ids = [self.tags[self._tag_key(label.name, label.internal)].id for label in entry.tags]
        post.coauthor_ids = set(authors) - {post.author_id}
        post.old_paths = place.old_paths
        return post


def _given(verbatim: dict[str, Any] | None) -> dict[str, Any]:
    """The columns that our own export states."""
    columns = {name: value for name, value in (verbatim or {}).items() if name != "number"}
    return {name: value for name, value in columns.items() if value is not None or name == "source_key"}
