"""The REST API. Routes only translate: a call is the person's own act, and applies at once."""

from fastapi import APIRouter

from blogagent.web.api import bulk, changes, chat, images, notes, posts, redirects, site, stats, tokens, users
from blogagent.web.problems import Problem

_PROBLEM = {
    "description": "A problem document",
    "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
}

router = APIRouter(prefix="/api", responses={"4XX": _PROBLEM, "503": _PROBLEM})
for module in (chat, notes, users, bulk, posts, stats, changes, site, redirects, images, tokens):
    router.include_router(module.router)
