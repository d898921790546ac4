"""The templates, and the filters that they use."""

import re
from datetime import datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from blogagent import clock
from blogagent.markup import render_reply
from blogagent.schemas.signin import SHORTEST_PASSWORD
from blogagent.schemas.wording import label
from blogagent.services.times import show_day, show_time, zone_name
from blogagent.text import counted, listed


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("blogagent.web.console"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["shortest_password"] = SHORTEST_PASSWORD
    environment.filters.update(
        markdown=lambda text: Markup(render_reply(text)),
        unescaped=_unescaped,
        when=_when,
        day=show_day,
        zone_name=zone_name,
        label=label,
        counted=counted,
        listed=listed,
        number="{:,}".format,
        initials=lambda name: "".join(word[0] for word in name.split()[:2]).upper(),
    )
    return environment


def _unescaped(text: str) -> str:
    """Labels and refusals quote people's text as `text.plain` escaped it for Markdown."""
    return re.sub(r"\\([\\`*\[<|~_&])", r"\1", text)


@pass_context
def _when(context: Context, instant: datetime) -> Markup:
    """In the blog's time zone, with the hour only where it is near enough to matter."""
    zone = context["zone"]
    local = instant.astimezone(zone)
    days = (local.date() - clock.now().astimezone(zone).date()).days
    day = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}.get(days) or show_day(local)
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        instant.isoformat(), show_time(instant, zone), f"{day}, {local:%H:%M}" if days > -7 else day
    )
