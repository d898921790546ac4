"""The REST API. Routes only translate: a call is the person's own act, and applies at once."""

from fastapi import APIRouter
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from blogagent.web.api import (
    bulk,
    changes,
    chat,
    comments,
    images,
    jobs,
    mailings,
    notes,
    posts,
    redirects,
    routines,
    search,
    site,
    stats,
    subscribers,
    tokens,
    users,
    views,
)
from blogagent.web.deps import identify_caller
from blogagent.web.idempotency import LONGEST_KEY, once
from blogagent.web.problems import Problem

_PROBLEM = {
    "description": "A problem document",
    "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "For a day, the same request with the same key gets the first answer and is not run again",
    "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
}


class _IdempotentRouter(APIRouter):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await once(super().handle, identify_caller, scope, receive, send)


_idempotent = _IdempotentRouter()
for module in (
    notes,
    routines,
    users,
    bulk,
    posts,
    search,
    stats,
    views,
    changes,
    jobs,
    site,
    redirects,
    images,
    tokens,
    subscribers,
    comments,
    mailings,
):
    for route in module.router.routes:
        if isinstance(route, APIRoute) and route.methods == {"POST"}:
            route.openapi_extra = {"parameters": [_KEY]}
    _idempotent.include_router(module.router)

router = APIRouter(prefix="/api", responses={"4XX": _PROBLEM, "503": _PROBLEM})
router.include_router(chat.router)  # a turn is its own record of a key, and can be streamed again
router.include_router(_idempotent)
