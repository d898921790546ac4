"""Checking the blog for broken links, missing images and likely duplicates."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import quote

from rapidfuzz import fuzz, process
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.links import OWN_PAGES, host_of, is_local, links_in, old_path, split_url
from blogagent.models import OWNER_ID, OldPath, Post, PostTag, Tag, User, is_public
from blogagent.schemas.findings import Fix, Flag
from blogagent.services.people.access import Actor, current
from blogagent.services.people.bylines import names_in
from blogagent.services.posts.passages.copies import near_copies
from blogagent.services.site.old_addresses import destination
from blogagent.services.site.settings import get_site
from blogagent.services.upkeep.findings import flag
from blogagent.text import clip, fold, listed

_MOST_NAMES_COMPARED = 3000  # each with every other


def check_blog(session: Session, actor: Actor) -> list[Flag]:
    """It reads every post, so call it without the write lock, and then `keep_for_review`."""
    current(session, actor).require("editor", "check the blog")
    copies = {found.subject: found for found in (*_near_copies(session), *_posts(session))}
    return [*_links(session), *_people(session), *_bylines(session), *_tags(session), *copies.values()]


def keep_for_review(session: Session, actor: Actor, flags: list[Flag]) -> list[Flag]:
    """Returns those that nobody has dismissed, and that this actor may see."""
    sees_people = current(session, actor).is_at_least("admin")
    return [found for found in flag(session, "check", flags) if sees_people or not found.about_people]


def _named(post: Any) -> str:
    return f"{post.kind} {post.id} “{clip(post.title)}”"


def _live_posts(session: Session, *more: Any) -> Iterator[Any]:
    columns = (Post.id, Post.version, Post.kind, Post.title, Post.content, is_public().label("public"), *more)
    query = select(*columns).where(Post.status != "trashed").order_by(Post.id)
    yield from session.execute(query.execution_options(yield_per=200))


def _links(session: Session) -> Iterator[Flag]:
    host = host_of(get_site(session).address)
    posts = session.execute(select(Post.id, Post.kind, Post.slug, is_public().label("public"))).all()
    public = {post.id for post in posts if post.public}
    leads_to: dict[str, set[int]] = defaultdict(set)
    by_slug = defaultdict(list)
    for post in posts:
        leads_to[f"/{post.kind}s/{post.slug}"].add(post.id)
        if post.public:
            by_slug[fold(post.slug)].append(quote(f"/{post.kind}s/{post.slug}"))
    for path, post_id in session.execute(select(OldPath.path, OldPath.post_id)):
        leads_to[path].add(post_id)
    is_served = cache(lambda path: destination(session, path))

    for post in _live_posts(session, Post.cover):
        for url, is_image in dict.fromkeys([*links_in(post.content), (post.cover, True)]):
            url_host, path, query, fragment = split_url(url)
            if not (is_local(url) or (host and url_host == host)):
                continue
            path = old_path(quote(posixpath.normpath(posixpath.join(f"/{post.kind}s", path or "/"))))
            path = path.removesuffix("/index.html") if path not in leads_to else path
            targets = leads_to.get(path + query) or leads_to.get(path, set())
            if targets:
                if targets & public or not post.public:
                    continue
            elif not re.match(r"\?(p|page_id)=", query) and (OWN_PAGES.fullmatch(path) or is_served(path)):
                continue
            problem = "leads to a post that readers cannot see" if targets else "leads nowhere"
            message = (
                f"The image {clip(url, 200)} is missing"
                if is_image
                else f"The link {clip(url, 200)} {problem}"
            )
            found = Flag(
                kind="missing image" if is_image else "broken link",
                subject=f"{post.id} {url}",
                message=f"{message}, in {_named(post)}.",
                post_id=post.id,
            )
            meant = by_slug.get(fold(re.sub(r"(/index)?\.(html?|md)$", "", path).rpartition("/")[2]), [])
            if len(meant) == 1 and not is_image and not targets:
                found.proposal = f"Link to {meant[0]} instead"
                found.fix = Fix(action="relink", target=post.id, values={url: meant[0] + fragment})
            yield found


def _people(session: Session) -> Iterator[Flag]:
    users = session.scalars(select(User).where(~User.mock).order_by(User.id)).all()
    writers = set(session.scalars(select(Post.author_id).distinct()))
    alike: dict[str, list[User]] = defaultdict(list)
    for user in users:
        alike[" ".join(sorted(re.findall(r"\w+", fold(user.name)))) or user.name].append(user)
    pairs = [(group[0], other, True) for group in alike.values() for other in group[1:]]
    # Only writers are checked for typos, since a long list of members has similar names by chance.
    names = [name for name, group in alike.items() if len(name) > 7 and writers & {user.id for user in group}]
    names = names[:_MOST_NAMES_COMPARED]
    for index, name in enumerate(names):
        for near, _, _ in process.extract(name, names[:index], scorer=fuzz.ratio, score_cutoff=93):
            if re.findall(r"\d+", near) == re.findall(r"\d+", name):
                pairs.append((alike[near][0], alike[name][0], False))
    for one, other, same_name in pairs:
        kept, copy = sorted((one, other), key=lambda user: (user.role != "owner", not user.email, user.id))
        labels = [f"user {user.id} “{clip(user.name)}”" for user in (kept, copy)]
        found = Flag(
            kind="duplicate person",
            subject=str(sorted((one.id, other.id))),
            message=f"These may be one person: {labels[0]} and {labels[1]}.",
            about_people=True,
        )
        if same_name and not copy.email:
            found.proposal = f"Give the posts of {labels[1]} to {labels[0]}, and delete user {copy.id}"
            found.fix = _merge("merge person", copy, kept)
        yield found


def _bylines(session: Session) -> Iterator[Flag]:
    for user in session.scalars(
        select(User).where(User.email.is_(None), User.id != OWNER_ID).order_by(User.id)
    ):
        if names := names_in(user.name):
            yield Flag(
                kind="joint byline",
                subject=str(user.id),
                message=f"User {user.id} “{clip(user.name)}” may be {len(names)} people.",
                about_people=True,
                proposal=f"Credit {listed([f'“{clip(name)}”' for name in names], most=10)} as co-authors, "
                f"and delete user {user.id}",
                fix=Fix(action="split person", target=user.id, versions={user.id: user.version}),
            )


def _tags(session: Session) -> Iterator[Flag]:
    uses = dict(session.execute(select(PostTag.tag_id, func.count()).group_by(PostTag.tag_id)).all())
    first: dict[tuple[str, bool], Tag] = {}
    for tag in sorted(session.scalars(select(Tag)), key=lambda tag: (-uses.get(tag.id, 0), tag.id)):
        stem = re.sub(r"(?<=\w{3}[^\Ws])s$", "", re.sub(r"(?<!\d)[\s_-]|[\s_-](?!\d)", "", fold(tag.name)))
        if (kept := first.setdefault((stem, tag.internal), tag)) is not tag:
            yield Flag(
                kind="duplicate tag",
                subject=str(sorted((tag.id, kept.id))),
                message=f"The tags “{clip(kept.name)}” and “{clip(tag.name)}” may mean the same.",
                proposal=f"Merge “{clip(tag.name)}” into “{clip(kept.name)}”",
                fix=_merge("merge tag", tag, kept),
            )


def _posts(session: Session) -> Iterator[Flag]:
    first: dict[Any, _Seen] = {}
    for row in _live_posts(session, Post.dated_at, Post.mock):
        text = " ".join(row.content.split())
        post = _Seen(
            row.id, row.version, _named(row), row.public, fold(row.title), sha256(text.encode()).digest()
        )
        marks = [(post.title, row.dated_at.date()), post.text if len(text) > 100 else (post.title, post.text)]
        twins = [
            twin for mark in marks if not row.mock and (twin := first.setdefault(mark, post)) is not post
        ]
        if not twins:
            continue
        kept, copy = sorted((twins[-1], post), key=lambda seen: (not seen.public, seen.id))
        shared = "text" if kept.text == copy.text else "title and day"
        found = Flag(
            kind="duplicate post",
            subject=str(sorted((kept.id, copy.id))),
            message=f"These have the same {shared}: {kept.name} and {copy.name}.",
            post_id=copy.id,
        )
        if (kept.title, kept.text) == (copy.title, copy.text):
            redirect = f", and redirect it to {kept.name}" if copy.public else ""
            found.proposal = f"Move {copy.name} to the trash{redirect}"
            found.fix = _merge("trash post", copy, kept)
        yield found


def _near_copies(session: Session) -> Iterator[Flag]:
    for one, other, share in near_copies(session):
        posts = [session.get_one(Post, post_id) for post_id in (one, other)]
        names, numbers = list(map(_named, posts)), [re.findall(r"\d+", post.title) for post in posts]
        if all(numbers) and numbers[0] != numbers[1]:
            continue  # a numbered series, written from one template
        yield Flag(
            kind="duplicate post",
            subject=str([one, other]),
            message=f"These have about {share:.0%} of their text in common: {names[0]} and {names[1]}.",
            post_id=other,
        )


class _Seen(NamedTuple):
    id: int
    version: int
    name: str
    public: bool
    title: str
    text: bytes


def _merge(action: Any, copy: User | Tag | _Seen, kept: User | Tag | _Seen) -> Fix:
    versions = {copy.id: copy.version, kept.id: kept.version}
    return Fix(action=action, target=copy.id, values={"into": kept.id}, versions=versions)
