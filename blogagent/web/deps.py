"""What routes are given: the database, the agent and the caller."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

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
    if bearer is None:
        raise Unauthenticated("Send `Authorization: Bearer TOKEN`. `blogagent token` makes one.")
    with request.app.state.db.read() as session:
        return authenticate(session, bearer.credentials, "rest")


Db = Annotated[Database, Depends(_database)]
TheAgent = Annotated[Agent, Depends(_agent)]
Caller = Annotated[Actor, Depends(_caller)]
