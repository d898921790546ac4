"""What routes are given: the database, the agent and the caller."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param

from blogagent.agent.turn import Agent
from blogagent.db import Database
from blogagent.errors import Unauthenticated
from blogagent.services.people.access import Actor
from blogagent.services.people.credentials import authenticate

_bearer = HTTPBearer(auto_error=False, description="Made by `blogagent token`")


async def _agent(request: Request) -> Agent:
    agent: Agent = request.app.state.agent
    return agent


async def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


def _caller(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Actor:
    return _holder(request, bearer.credentials if bearer else "")


def identify_caller(request: Request) -> tuple[int, str]:
    """The caller's id and token, for use before a route's dependencies are solved."""
    scheme, token = get_authorization_scheme_param(request.headers.get("authorization"))
    return _holder(request, token if scheme.lower() == "bearer" else "").id, token


def _holder(request: Request, token: str) -> Actor:
    if not token:
        raise Unauthenticated("Send `Authorization: Bearer TOKEN`. `blogagent token` makes one.")
    with request.app.state.db.read() as session:
        return authenticate(session, token, "rest")


Db = Annotated[Database, Depends(_database)]
TheAgent = Annotated[Agent, Depends(_agent)]
Caller = Annotated[Actor, Depends(_caller)]
