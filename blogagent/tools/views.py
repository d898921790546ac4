"""The tool for what is read."""

from typing import Annotated

from pydantic import BeforeValidator

from blogagent.schemas.views import Grouping, ViewGroup, Views
from blogagent.services.readers.views import figures
from blogagent.services.readers.views.referrers import UNNAMED
from blogagent.text import counted, quoted
from blogagent.tools.base import Call, Result, Tool
from blogagent.tools.selection import ARGUMENTS, Filters

_TOP, _ROWS = 10, 31


class Viewing(Filters):
    unlisted = (*(ARGUMENTS.keys() - {"posts", "period"}), "exclude")

    # `count_posts` takes a list here, so models send one.
    group_by: Annotated[
        Grouping | None, BeforeValidator(lambda by: by[0] if isinstance(by, list) and len(by) == 1 else by)
    ] = None


def count_views(call: Call, given: Viewing) -> Result:
    """Views during period, or the most read."""
    wanted = given.selection(call, kind="any", coauthors=True)
    if wanted.order in ("newest", "oldest") and not wanted.status:
        wanted.status = "published"  # nobody has read the latest draft
    compares = wanted.order or wanted.limit or len(wanted.ids or ()) > 1
    by = given.group_by or ("post" if compares else None)
    if by in ("post", "referrer") and wanted.order in (None, "most_read"):
        wanted.limit = min(wanted.limit or _TOP, _ROWS)
    views = figures.count_views(call.session, call.actor, wanted, by or "time", _ROWS)
    if not views.total:
        views.groups = []
    text = _table(views) if views.groups else f"{views.summary}. {views.note}"
    posts = [group.post_id for group in views.groups if group.post_id] or wanted.ids or []
    # Whoever sends a request chooses its referrer, and a host name can spell an order.
    exposes = by == "referrer" and any(group.keys[0] not in UNNAMED for group in views.groups)
    return Result(text, text, views.model_dump(mode="json") | {"posts": posts}, exposes=exposes)


def _table(views: Views) -> str:
    (by,), shown, note = views.group_by, views.groups[-_ROWS:], views.note
    if earlier := views.groups[:-_ROWS]:
        number = counted(sum(group.count for group in earlier), "view")
        note = f"Not listed: {counted(len(earlier), f'earlier {by}')} with {number}. {note}"
    rows = "".join(f"| {_label(group, by)} | {group.count:,} |\n" for group in shown)
    return f"{views.summary}, by {by}:\n\n| {by} | views |\n| --- | --: |\n{rows}\n{note}"


def _label(group: ViewGroup, by: Grouping) -> str:
    """A host is code, so that no client makes a link of it."""
    (key,) = group.keys
    if by == "post":
        return f"{quoted(key)} (post {group.post_id})"
    return f"`{key}`" if by == "referrer" and key not in UNNAMED else key


TOOLS = [Tool(count_views)]
