from pydantic import BaseModel, Field


class ImageOut(BaseModel):
    id: int
    url: str = Field(description="For a post's `cover`, or for `![description](url)` in its content")
    name: str
    width: int
    height: int
    size: int = Field(description="In bytes, as stored")
