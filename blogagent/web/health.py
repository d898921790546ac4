from fastapi import APIRouter
from pydantic import BaseModel

from blogagent.services.changes import generation
from blogagent.web.deps import Db, TheAgent

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: str = "ok"
    model: str


@router.get("/healthz")
async def healthz(agent: TheAgent) -> Health:
    """The process is up. `model` is `loading`, `ready` or `failed`; only chat needs it."""
    return Health(model=agent.provider.status().state)


@router.get("/readyz")
def readyz(db: Db, agent: TheAgent) -> Health:
    """The database answers, so this replica can take requests. Otherwise the answer is a 503."""
    with db.read() as session:
        generation(session)
    return Health(model=agent.provider.status().state)
