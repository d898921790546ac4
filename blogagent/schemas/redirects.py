from pydantic import BaseModel, Field

from blogagent.schemas.base import Input, Paging


class RedirectPath(Input):
    path: str = Field(description="The old address, such as /about-us")


class RedirectCreate(RedirectPath):
    target: str = Field(description="A path on this blog, or a whole http(s) address elsewhere")


class RedirectQuery(Paging):
    q: str = Field("", max_length=2000, description="Part of the path or of the target")


class RedirectOut(BaseModel):
    path: str
    target: str
    post_id: int | None = Field(None, description="Set if the path is one of this post's earlier addresses")
    problem: str | None = Field(None, description="Why readers are not being redirected, if they are not")
