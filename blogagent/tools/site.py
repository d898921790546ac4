"""The tool for the blog's settings."""

from pydantic import Field

from blogagent.schemas.site import SiteUpdate
from blogagent.services.site import settings as site_settings
from blogagent.text import quoted
from blogagent.tools.base import Arguments, Call, Result, Tool


class SiteEdit(Arguments):
    title: str | None = Field(None, description="The blog's name")
    description: str | None = None
    address: str | None = None
    timezone: str | None = None


def blog_settings(call: Call, given: SiteEdit) -> Result:
    """Change the blog's settings. With no argument, shows them."""
    if given.model_dump(exclude_none=True):
        site_settings.update_site(call.session, call.actor, SiteUpdate(**dict(given)))
        return Result()
    return Result(
        "; ".join(f"{name}: {quoted(value, 200)}" for name, value in site_settings.get_site(call.session))
        + "."
    )


TOOLS = [Tool(blog_settings, writes=True, destructive=True)]
