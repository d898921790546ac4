"""The one registry of tools, which chat and MCP both serve."""

from blogagent.tools import (
    arithmetic,
    bulk,
    changes,
    checkup,
    comments,
    counts,
    mailings,
    mock,
    notes,
    posts,
    redirects,
    remote_images,
    research,
    rework,
    routines,
    search,
    site,
    subscribers,
    users,
    views,
)
from blogagent.tools.base import Result, Tool

__all__ = ["TOOLS", "Result", "Tool"]

_MODULES = (
    users,
    posts,
    search,
    counts,
    views,
    bulk,
    rework,
    mock,
    changes,
    site,
    redirects,
    subscribers,
    checkup,
    comments,
    remote_images,
    mailings,
    notes,
    routines,
    arithmetic,
    research,
)
TOOLS: dict[str, Tool] = {tool.name: tool for module in _MODULES for tool in module.TOOLS}
