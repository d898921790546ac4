"""The tool for redirects."""

from blogagent.errors import Invalid
from blogagent.schemas.redirects import RedirectQuery
from blogagent.services.site.redirects import add_redirect, list_redirects, remove_redirect
from blogagent.text import counted, plain
from blogagent.tools.base import Arguments, Call, Result, Tool

_MOST_LISTED = 20


class RedirectEdit(Arguments):
    path: str = ""
    target: str = ""
    remove: bool = False


def redirects(call: Call, given: RedirectEdit) -> Result:
    """Redirect an old path to a target, or remove its redirect. With neither, lists those matching path."""
    if (given.remove or given.target) and not given.path:
        raise Invalid("Which old address? Give its path.")
    if given.remove:
        remove_redirect(call.session, call.actor, given.path)
        return Result()
    if given.target:
        problem = add_redirect(call.session, call.actor, given.path, given.target, replace=True).problem
        return Result(f"It does nothing while {problem}." if problem else "")
    found = list_redirects(call.session, call.actor, RedirectQuery(q=given.path, limit=_MOST_LISTED))
    lines = [
        f"- {plain(row.path, 150)} → {plain(row.target, 150)}"
        + (f" (idle: {row.problem})" if row.problem else "")
        for row in found.items
    ]
    more = f", of which these are the first {_MOST_LISTED}" if found.next else ""
    return Result("\n".join([f"{counted(found.total, 'redirect')}{more}{':' if lines else '.'}", *lines]))


TOOLS = [Tool(redirects, writes=True, destructive=True)]
