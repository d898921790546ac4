"""What a process holds for each open blog: the encoder, and the vectors in memory."""

from dataclasses import dataclass, field

from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from blogagent.encoders.search import SearchEncoder
from blogagent.models import Site
from blogagent.services.posts.passages.nearest import VectorIndex
from blogagent.settings import Settings


@dataclass(frozen=True)
class Attached:
    encoder: SearchEncoder
    index: VectorIndex = field(default_factory=VectorIndex)


def attach(engine: Engine, settings: Settings) -> None:
    engine.update_execution_options(passages=Attached(SearchEncoder(settings)))


def attached(session: Session) -> Attached:
    found: Attached = session.get_bind().get_execution_options()["passages"]
    return found


def why_off(session: Session) -> str | None:
    """Why this blog is neither indexed nor searched by meaning, if it is not."""
    if "passages" not in session.get_bind().get_execution_options():
        return "This database was opened without an encoder."
    if off := attached(session).encoder.off:
        return off
    language = session.scalar(select(Site.language)) or ""
    return None if language.lower().partition("-")[0] == "en" else "The encoder reads English only."
