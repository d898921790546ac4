"""The tool for the blog's settings."""

from pydantic import Field

from blogagent.schemas.site import SiteUpdate
from blogagent.services.mail.setup import why_off
from blogagent.services.site import settings as site_settings
from blogagent.text import plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool


class SiteEdit(Arguments):
    title: str | None = Field(None, description="The blog's name")
    description: str | None = None
    address: str | None = None
    timezone: str | None = None
    language: str | None = None
    menu: str | None = Field(None, description="All its links, one `Label /path` a line, or `none`")
    subscribing: bool | None = None
    count_views: bool | None = None
    comments: bool | None = None


def blog_settings(call: Call, given: SiteEdit) -> Result:
    """Change the blog's settings. With no argument, shows them."""
    if edits := given.model_dump(exclude_none=True):
        edits |= {"menu": ""} if (given.menu or "").lower() == "none" else {}
        site_settings.update_site(call.session, call.actor, SiteUpdate(**edits))
        problem = given.subscribing and why_off(call.session)
        return Result(f"Readers will not see the form yet. {problem}" if problem else "")
    site = site_settings.get_site(call.session)
    words = {name: ("on" if value else "off") if isinstance(value, bool) else value for name, value in site}
    shown = "; ".join(f"{name}: {quoted(value, 200)}" for name, value in words.items() if name != "menu")
    links = "".join(f"\n- {plain(line, 500)}" for line in site.menu.splitlines())
    return Result(f"{shown}; menu:{links or ' none, so it lists the pages.'}")


TOOLS = [Tool(blog_settings, writes=True, destructive=True)]
