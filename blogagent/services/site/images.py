"""Images and linked files, kept in the database so that every replica and every backup has them."""

import re
from collections.abc import Container, Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, NotFound
from blogagent.models import Blob, Image, Post
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.images import ImageOut
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import readable
from blogagent.services.rows import cursor_number, exists, split_page, total
from blogagent.services.site.pictures import Picture, is_storable, prepare, prepare_file
from blogagent.text import clip, counted, listed, quoted

__all__ = [
    "Picture",
    "add_image",
    "all_images",
    "files_in",
    "files_in_use",
    "image_bytes",
    "is_storable",
    "name_of",
    "prepare",
    "prepare_file",
]
_ADDRESS = re.compile(r"/(?:images|images/small|files)/([\da-f]{32}\.[a-z\d]+)")


def add_image(session: Session, actor: Actor, data: bytes | Picture, name: str) -> ImageOut:
    """Call it inside a change, best with a picture from `prepare`. The same bytes give the same image."""
    picture = prepare(data) if isinstance(data, bytes) else data
    file, name = picture.file, clip(name.encode(errors="replace").decode(), 200) or "image"
    image = session.scalar(select(Image).where(Image.file == file))
    if image is None:
        if not exists(session, Blob, Blob.file == file):
            session.add(Blob(file=file, data=picture.data, small=picture.small))
        measures = {"width": picture.width, "height": picture.height, "size": len(picture.data)}
        session.add(image := Image(file=file, name=name, user_id=actor.id, **measures))
        session.flush()
    # Whoever uploaded it first may have given it a name that is not for others.
    return _out(image).model_copy(update={"name": name})


def image_bytes(session: Session, url: str, *, small: bool = False) -> bytes:
    """Needs no actor: an image's address cannot be guessed, and whoever has it may see the image."""
    column = func.coalesce(Blob.small, Blob.data) if small else Blob.data
    stored = select(column).select_from(Blob).join(Image, Image.file == Blob.file)
    data = session.scalar(stored.where(Image.file == url.rpartition("/")[2]))
    if data is None:
        raise NotFound("There is no image at that address.")
    return data


def name_of(session: Session, file: str) -> str:
    return session.scalars(select(Image.name).where(Image.file == file)).one()


def all_images(session: Session) -> Iterator[ImageOut]:
    return map(_out, session.scalars(select(Image).order_by(Image.id)).all())


def list_images(session: Session, actor: Actor, paging: Paging) -> Page[ImageOut]:
    """Newest first: one's own, or everyone's for an editor."""
    mine = [] if actor.is_at_least("editor") else [Image.user_id == actor.id]
    query = select(Image).where(*mine).order_by(Image.id.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Image.id < before)
    page, after = split_page(session.scalars(query).all(), paging, lambda image: image.id)
    return Page(items=list(map(_out, page)), total=total(session, Image, *mine), next=after)


def delete_image(session: Session, actor: Actor, image_id: int) -> None:
    """It leaves the site at once. Its bytes stay, for an undo, until the trash is emptied."""
    image = session.get(Image, image_id)
    if image is None or not (actor.is_at_least("editor") or image.user_id == actor.id):
        raise NotFound(f"There is no image {image_id} that you can see.")
    shows_it = (Post.cover + " " + Post.content).contains(image.file)
    if number := total(session, Post, shows_it):
        posts = session.execute(
            select(Post.kind, Post.id, Post.title).where(shows_it, readable(actor)).limit(5)
        )
        names = listed([f"{kind} {post_id} {quoted(title)}" for kind, post_id, title in posts], number)
        raise Conflict(f"It is used by {counted(number, 'post')} ({names}). Take it out of there first.")
    session.delete(image)


def files_in(text: str) -> list[str]:
    return _ADDRESS.findall(text)


def files_in_use(session: Session, apart_from: Container[int] = ()) -> set[str]:
    """Those that any post shows or links to, in the trash too."""
    text = Post.cover + " " + Post.content
    query = select(Post.id, text).where(text.contains("/images/") | text.contains("/files/"))
    posts = session.execute(query.execution_options(yield_per=100))
    return {file for post_id, text in posts if post_id not in apart_from for file in files_in(text)}


def _out(image: Image) -> ImageOut:
    return ImageOut.model_validate(image, from_attributes=True)
