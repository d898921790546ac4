from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from blogagent.schemas.base import Id, Input

TokenKind = Literal["api", "mcp"]


class TokenCreate(Input):
    label: str = Field("", max_length=100)
    kind: TokenKind = "api"
    user_id: Id | None = Field(None, description="Your own unless you are an admin and name someone")


class TokenOut(BaseModel):
    id: int
    user_id: int
    kind: TokenKind
    label: str
    created_at: datetime


class NewToken(TokenOut):
    token: str = Field(description="Shown this once")
