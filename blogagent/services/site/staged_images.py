"""Images that a job has fetched and not yet put into posts. Their bytes are stored, but not served."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent.models import Blob, ChangeRow, Image, StagedImage
from blogagent.services.people.access import Actor
from blogagent.services.rows import exists
from blogagent.services.site.pictures import Picture
from blogagent.text import clip


def stage(session: Session, job_id: int, source: str, picture: Picture) -> None:
    if not exists(session, Blob, Blob.file == picture.file):
        session.add(Blob(file=picture.file, data=picture.data, small=picture.small))
    measures = {"width": picture.width, "height": picture.height, "size": len(picture.data)}
    session.merge(StagedImage(job_id=job_id, source=source, file=picture.file, **measures))


def find(session: Session, job_id: int, source: str) -> StagedImage | None:
    """Erasing an image with the same bytes takes these too."""
    query = select(StagedImage).filter_by(job_id=job_id, source=source)
    return session.scalar(query.join(Blob, Blob.file == StagedImage.file))


def keep(session: Session, actor: Actor, staged: StagedImage, name: str) -> Image:
    """Call it inside a change."""
    image = session.scalar(select(Image).filter_by(file=staged.file))
    if image is None:
        measures = {"width": staged.width, "height": staged.height, "size": staged.size}
        image = Image(file=staged.file, name=clip(name, 200) or "image", user_id=actor.id, **measures)
        session.add(image)
    return image


def discard(session: Session, job_id: int) -> None:
    """Bytes stay if an image has them, or could have them again after an undo. Needs the blog's lock."""
    own = StagedImage.job_id == job_id
    if not exists(session, StagedImage, own):
        return
    file = ChangeRow.after["file"].as_string()
    logged = select(file).where(ChangeRow.table_name == Image.__tablename__, file.is_not(None))
    wanted = select(Image.file).union(logged, select(StagedImage.file).where(~own))
    unused = select(StagedImage.file).where(own).except_(select(wanted.subquery()))
    session.execute(delete(Blob).where(Blob.file.in_(unused)))
    session.execute(delete(StagedImage).where(own))
