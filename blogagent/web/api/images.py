from fastapi import APIRouter, Response, UploadFile

from blogagent.schemas.images import ImageOut
from blogagent.services.changes import change
from blogagent.services.site import images
from blogagent.web.api.common import outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/images", tags=["images"])


@router.post("", status_code=201, response_model=ImageOut)
def upload_image(file: UploadFile, response: Response, db: Db, caller: Caller) -> ImageOut | Response:
    """A JPEG, PNG, GIF, WebP or AVIF of up to 20 MB. It is resized, and loses its location data."""
    picture = images.prepare(file.file.read())
    with change(db, caller) as write:
        image = images.add_image(write.session, caller, picture, file.filename or "")
    return outcome(write, response, image)
