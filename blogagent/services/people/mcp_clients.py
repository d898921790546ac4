"""Who an MCP client acts as. The server cannot see the client's context, so it remembers what it gave out."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.services.people import credentials
from blogagent.services.people.access import Actor

EXPOSED_MINUTES = 60


def client_actor(session: Session, token: str) -> Actor:
    actor = credentials.authenticate(session, token, "mcp")
    credential = credentials.lookup(session, token)
    since = clock.now() - timedelta(minutes=EXPOSED_MINUTES)
    exposed = bool(credential and credential.exposed_at and credential.exposed_at > since)
    return replace(actor, by_agent=True, exposed=exposed)


def mark_exposed(session: Session, token: str) -> None:
    if credential := credentials.lookup(session, token):
        credential.exposed_at = clock.now()
