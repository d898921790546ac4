"""Images and linked files, kept in the database so that every replica and every backup has them."""

import re
from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Blob, Image, Post
from blogagent.schemas.images import ImageOut
from blogagent.services.people.access import Actor
from blogagent.services.rows import exists
from blogagent.services.site.image_processing import Picture, is_storable, prepare, prepare_file
from blogagent.text import clip

__all__ = [
    "Picture",
    "add_image",
    "all_images",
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


def files_in_use(session: Session) -> set[str]:
    """Those that any post shows or links to, in the trash too."""
    text = Post.cover + " " + Post.content
    mentions = text.contains("/images/") | text.contains("/files/")
    texts = session.scalars(select(text).where(mentions).execution_options(yield_per=100))
    return {file for text in texts for file in _ADDRESS.findall(text)}


def _out(image: Image) -> ImageOut:
    return ImageOut.model_validate(image, from_attributes=True)
