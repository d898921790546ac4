from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from blogagent.schemas.base import Page, Paging
from blogagent.schemas.images import ImageOut
from blogagent.services.changes import change
from blogagent.services.site import images
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/images", tags=["images"])


@router.post("", status_code=201, response_model=ImageOut)
def upload_image(file: UploadFile, response: Response, db: Db, caller: Caller) -> ImageOut | Response:
    """A JPEG, PNG, GIF, WebP or AVIF of up to 20 MB. It is resized, and loses its location data."""
    picture = images.prepare(file.file.read())
    with change(db, caller) as write:
        image = images.add_image(write.session, caller, picture, file.filename or "")
    return outcome(write, response, image)


@router.get("")
def list_images(paging: Annotated[Paging, Query()], db: Db, caller: Caller) -> Page[ImageOut]:
    """Newest first: your own, or everyone's for an editor."""
    with db.read() as session:
        return images.list_images(session, caller, paging)


@router.delete("/{image_id}", status_code=204)
def delete_image(image_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    """Refused while a post shows it. It can be undone until the trash is emptied."""
    with change(db, caller) as write:
        images.delete_image(write.session, write.actor, image_id)
    outcome(write, response, None)
