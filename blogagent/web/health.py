from fastapi import APIRouter
from pydantic import BaseModel

from blogagent.web.deps import TheAgent

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: str = "ok"
    model: str


@router.get("/healthz")
async def healthz(agent: TheAgent) -> Health:
    """The process is up. `model` is `loading`, `ready` or `failed`; only chat needs it."""
    return Health(model=agent.provider.status().state)
