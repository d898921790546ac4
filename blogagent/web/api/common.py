from typing import Annotated, Any, TypeVar

from fastapi import Path, Response
from fastapi.responses import JSONResponse

from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes import Write

T = TypeVar("T")
RowId = Annotated[int, Path(ge=1, le=2**53 - 1)]
SUBMITTED: dict[int | str, dict[str, Any]] = {
    202: {"model": ChangeOut, "description": "A contributor's request to publish, which waits for an editor"}
}


def outcome(write: Write, response: Response, result: T) -> T | Response:
    """The result with a header that names its change, or the change itself if that has to wait."""
    if write.change:
        headers = {"Blogagent-Change": str(write.change.id)}
        if write.change.status == "pending":
            return JSONResponse(write.change.model_dump(mode="json"), 202, headers)
        response.headers.update(headers)
    return result
