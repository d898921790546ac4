import asyncio

from fastapi import Response

from blogagent.schemas.base import Paging
from blogagent.schemas.images import ImageOut
from blogagent.services.changes import change
from blogagent.services.site import images
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done, filled

router = screen()


@router.get("/images")
def images_page(here: Here, cursor: str = "") -> Response:
    with here.db.read() as session:
        found = images.list_images(session, here.actor, filled(Paging, limit=30, cursor=cursor))
        return here.page(session, "images.html", images=found)


@router.post("/images")
async def upload(here: Here, name: str = "") -> ImageOut:
    """The file is the body itself, which is read only once the sender is known."""

    def add(data: bytes) -> ImageOut:
        picture = images.prepare(data)
        with change(here.db, here.actor) as write:
            return images.add_image(write.session, write.actor, picture, name)

    return await asyncio.to_thread(add, await here.request.body())


@router.post("/images/{image_id}/delete")
def delete(image_id: RowId, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        images.delete_image(write.session, write.actor, image_id)
    return done(write.change)
