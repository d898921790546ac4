"""Images, kept in the database so that every replica and every backup has them."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Blob, Image
from blogagent.schemas.images import ImageOut
from blogagent.services.access import Actor
from blogagent.services.pictures import Picture, prepare
from blogagent.services.rows import exists
from blogagent.text import clip

__all__ = ["Picture", "add_image", "all_images", "image_bytes", "prepare"]


def add_image(session: Session, actor: Actor, data: bytes | Picture, name: str) -> ImageOut:
    """Call it inside a change, best with a picture from `prepare`. The same bytes give the same image."""
    picture = prepare(data) if isinstance(data, bytes) else data
    file, name = picture.file, clip(name.encode(errors="replace").decode(), 200) or "image"
    image = session.scalar(select(Image).where(Image.file == file))
    if image is None:
        if not exists(session, Blob, Blob.file == file):
            session.add(Blob(file=file, data=picture.data))
        measures = {"width": picture.width, "height": picture.height, "size": len(picture.data)}
        session.add(image := Image(file=file, name=name, user_id=actor.id, **measures))
        session.flush()
    # Whoever uploaded it first may have given it a name that is not for others.
    return _out(image).model_copy(update={"name": name})


def image_bytes(session: Session, url: str) -> bytes:
    """Needs no actor: an image's address cannot be guessed, and whoever has it may see the image."""
    stored = select(Blob.data).join(Image, Image.file == Blob.file)
    data = session.scalar(stored.where(Image.file == url.removeprefix("/images/")))
    if data is None:
        raise NotFound("There is no image at that address.")
    return data


def all_images(session: Session) -> Iterator[ImageOut]:
    return map(_out, session.scalars(select(Image).order_by(Image.id)).all())


def _out(image: Image) -> ImageOut:
    return ImageOut.model_validate(image, from_attributes=True)
