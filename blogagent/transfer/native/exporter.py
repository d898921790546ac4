"""Writing the whole blog as a folder of Markdown, which `reader.py` reads back."""

import re
import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.db import Database
from blogagent.errors import Conflict, Invalid
from blogagent.links import is_local
from blogagent.models import Post, Redirect, Subscriber, Tag, User
from blogagent.services.people.access import Actor, current
from blogagent.services.posts import timed_moves
from blogagent.services.posts.publishing import status_of
from blogagent.services.readers.mailings import listing as mailings
from blogagent.services.readers.mailings.asking import MAILED_BEFORE
from blogagent.services.readers.views import spans
from blogagent.services.rows import load, total
from blogagent.services.site.images import all_images, image_bytes
from blogagent.services.site.settings import get_site
from blogagent.text import listed, slugify
from blogagent.transfer.native import comments, views
from blogagent.transfer.native.reader import MANIFEST, Bookkeeping, FrontMatter, Manifest, ManifestTag, Member
from blogagent.transfer.parsing.front_matter import dump_fields
from blogagent.transfer.records import TimedMove
from blogagent.transfer.report import counts
from blogagent.transfer.saving.addresses import Slugs
from blogagent.transfer.subscribers import private


class Exported(BaseModel):
    posts: int = 0
    pages: int = 0
    people: int = 0
    comments: int = 0
    images: int = 0
    redirects: int = 0
    subscribers: int = 0

    def __str__(self) -> str:
        return listed(
            counts(
                post=self.posts,
                page=self.pages,
                person=self.people,
                comment=self.comments,
                image=self.images,
                redirect=self.redirects,
                subscriber=self.subscribers,
            ),
            most=10,
        )


def export_blog(db: Database, actor: Actor, folder: Path) -> Exported:
    """Drafts, the trash and e-mail addresses are in it. Passwords, tokens, chats and the log are not."""
    with db.read() as session:
        current(session, actor).require("admin", "export the blog")
        try:
            if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
                raise Conflict(
                    f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten."
                )
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            # Written aside first, so that a full disk leaves nothing that looks like a whole export.
            aside = Path(mkdtemp(prefix=".unfinished-", dir=folder))
            try:
                exported = _write(session, aside)
                for part in list(aside.iterdir()):
                    part.rename(folder / part.name)
            finally:
                shutil.rmtree(aside)
        except OSError as error:
            raise Invalid(f"{folder} cannot be written: {error.strerror}.") from None
    return exported


def _write(session: Session, folder: Path) -> Exported:
    users = {user.id: user for user in session.scalars(select(User).order_by(User.id))}
    tags = {tag.id: tag for tag in session.scalars(select(Tag).order_by(Tag.id))}
    images = {image.url.rpartition("/")[2]: image for image in all_images(session)}
    for image in images.values():
        _save(folder / image.url.lstrip("/"), image_bytes(session, image.url))
    moved = {
        quote(row.path, safe="/?=&"): _quoted(row.target)
        for row in session.scalars(select(Redirect).order_by(Redirect.id))
    }
    manifest = Manifest(
        images={file: image.name for file, image in images.items()},
        format=1,
        redirects=moved,
        subscribers=private.write(session, folder),
        site=get_site(session).model_dump(),
        people=[Member.model_validate(user, from_attributes=True) for user in users.values()],
        tags=[ManifestTag.model_validate(tag, from_attributes=True) for tag in tags.values()],
        views_counted=[(span.first, span.last or spans.today(session)) for span in spans.all_spans(session)],
    )
    views.write_views(session, folder / views.FILE)
    _save(folder / MANIFEST, dump_fields(manifest.model_dump(mode="json", exclude_defaults=True)).encode())
    exported = Exported(people=len(users), images=len(images), subscribers=total(session, Subscriber))
    redirects = [f"{path} {target} 301\n" for path, target in moved.items()]
    moves = {
        post_id: TimedMove.model_validate({"to": routine.action, "at": routine.once_at})
        for post_id, routine in timed_moves.upcoming(session).items()
    }
    sent = mailings.everything(session)
    mailed = {mailing.post_id for mailing in sent if mailing.sent or mailing.unknown}
    names = Slugs([])  # slugs that differ only in case are one file name on some systems
    for post in load(session, Post, session.scalars(select(Post.id).order_by(Post.id)).all()):
        fields = _fields(post, users, tags, moves.get(post.id))
        fields |= {MAILED_BEFORE: True} if post.id in mailed else {}
        text = f"---\n{dump_fields(fields)}---\n\n{post.content}"
        _save(
            folder / f"{post.kind}s" / f"{names.take(slugify(post.slug)[:50] or post.kind)}.md", text.encode()
        )
        exported.posts += post.kind == "post"
        exported.pages += post.kind == "page"
        if status_of(post) == "published":
            redirects += [f"{quote(path, safe='/?=&')} {post.url} 301\n" for path in post.old_paths]
    _save(folder / "_redirects", "".join(redirects).encode())
    exported.comments = comments.write_comments(session, folder)
    if sent:  # a record, which no import reads
        _save(folder / "mailings.json", to_json(sent, indent=2))
    exported.redirects = len(redirects)
    return exported


def _fields(
    post: Post, users: dict[int, User], tags: dict[int, Tag], move: TimedMove | None
) -> dict[str, Any]:
    status = status_of(post)
    own = [tags[tag_id] for tag_id in post.tag_ids]
    shadowed = {name: value for name, value in post.extra.items() if name in FrontMatter.model_fields}
    fields = FrontMatter(
        title=post.title,
        slug=post.slug,
        kind=post.kind,
        status=status,
        # Hugo and Zola obey the first of these and Jekyll the second, so that none shows a hidden post.
        draft=status != "published",
        published=status == "published",
        date=post.published_at.isoformat() if post.published_at else None,
        authors=[users[user_id].slug for user_id in (post.author_id, *post.coauthor_ids)],
        tags=[tag.name for tag in own if not tag.internal],
        excerpt=post.excerpt,
        cover=post.cover,
        cover_alt=post.cover_alt,
        aliases=post.old_paths,
        blogagent=Bookkeeping(
            number=post.id,
            guid=post.guid,
            source_key=post.source_key,
            created_at=post.created_at,
            updated_at=post.updated_at,
            trashed_from=post.trashed_from,
            mock=post.mock,
            comment_status=post.comment_status,
            language=post.language,
            translation_of=post.translation_of,
            timed_move=move,
            internal_tags=[tag.name for tag in own if tag.internal],
            shadowed=shadowed,
        ),
    )
    unknown = {name: value for name, value in post.extra.items() if name not in shadowed}
    return fields.model_dump(mode="json", exclude_defaults=True) | unknown


def _quoted(target: str) -> str:
    """A local target is stored with its path decoded, and its query and fragment as they were written."""
    return re.sub(r"^[^?#]*", lambda path: quote(path[0]), target) if is_local(target) else target


def _save(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
