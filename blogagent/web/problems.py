"""Errors as RFC 9457 problem documents."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from blogagent import errors
from blogagent.schemas.base import problems

log = logging.getLogger(__name__)

_STATUS: dict[type[Exception], int] = {
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.Ambiguous: 422,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    conflicts: list[str] | None = Field(None, description="The rows that stopped an approval or an undo")


def status_of(error: errors.BlogError) -> int:
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, conflicts: list[str] | None = None
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, conflicts=conflicts or None)
    return Response(body.model_dump_json(exclude_none=True), status, headers, "application/problem+json")


async def _refused(_request: Request, error: errors.BlogError) -> Response:
    headers = {}
    if isinstance(error, errors.Unavailable):
        log.warning(str(error))
    if isinstance(error, errors.TryLater):
        headers["Retry-After"] = str(error.retry_after)
    if isinstance(error, errors.Unauthenticated):
        headers["WWW-Authenticate"] = "Bearer"
    return problem(status_of(error), str(error), headers, getattr(error, "conflicts", None))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):
        return problem(415, "Send the body as JSON, with `Content-Type: application/json`.")
    return problem(422, problems(error))


async def _http(_request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, OSError):  # FastAPI blames the sender for an upload that it cannot spool
        raise error.__cause__
    return problem(error.status_code, error.detail, error.headers)


def install(app: FastAPI) -> None:
    app.exception_handler(errors.BlogError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_http)
