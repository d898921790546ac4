"""Liquid as Jekyll runs it: with the site's variables, includes and filters."""

import json
import re
from collections.abc import Callable
from datetime import UTC
from html import escape
from typing import Any
from urllib.parse import quote, quote_plus

from liquid import Environment, Mode, RenderContext, Undefined
from liquid.exceptions import LiquidError, ResourceLimitError
from liquid.filter import with_context
from liquid.output import LimitedStringIO
from markdown_it import MarkdownIt

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.text import slugify
from blogagent.transfer.parsing.dates import parse_date
from blogagent.transfer.records import Note
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.shortcodes import Tag

_FAULTS = "Template tags that cannot be filled in are left out"
_BRANCHES = {"else", "elsif", "when"}
_PARAMETER = re.compile(r"""([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([\w.\[\]-]+))""")
_MOST_INCLUDES = 2000
_BRACE = "\ufdd0"  # stands for { in code, where Liquid must see no tags; Unicode reserves it for such uses


def _day(value: object, *_: object, month: str = "%b") -> str:
    date = parse_date(value, UTC)
    return date.strftime(f"%d {month} %Y") if date else str(value)


_FILTERS: dict[str, Callable[..., object]] = {
    "markdownify": lambda text: MarkdownIt().render(str(text)),
    "slugify": lambda text, *_: slugify(str(text)),
    "jsonify": lambda value: json.dumps(value, default=str),
    "xml_escape": lambda text: escape(str(text)),
    "cgi_escape": lambda text: quote_plus(str(text)),
    "uri_escape": lambda text: quote(str(text), safe="/:?#&=%"),
    "number_of_words": lambda text, *_: len(str(text).split()),
    "date_to_string": _day,
    "date_to_long_string": lambda value, *_: _day(value, month="%B"),
}


class Liquid(Environment):
    """Renders one post. `read` gives the text of an include, by the tag's name and the file's."""

    loop_iteration_limit = 100_000
    local_namespace_limit = output_stream_limit = 4 * limits.POST_BYTES

    def __init__(self, prefix: str, read: Callable[[str, str], str | None], note: Note) -> None:
        class Missing(Undefined):
            def __str__(self) -> str:
                note(_FAULTS, f"{self.name} has no value")
                return ""

        super().__init__(tolerance=Mode.LAX, strict_filters=False, undefined=Missing)
        self.read, self.note, self.includes = read, note, 0
        self.calls: list[Tag] = []

        def address(url: object) -> str:
            return str(url) if re.match(r"\w+:|//", str(url)) else f"{prefix}/{str(url).lstrip('/')}"

        @with_context
        def include(name: object, call: int, *values: object, context: RenderContext) -> str:
            return self._include(str(name).strip(), self.calls[call], values, context)

        self.filters |= _FILTERS | {"relative_url": address, "absolute_url": address, "_include": include}

    def fill(self, text: str, variables: dict[str, Any]) -> str:
        try:
            return self.from_string(self._plain(text)).render(**variables).replace(_BRACE, "{")
        except (LiquidError, RecursionError) as error:
            raise Invalid(f"its Liquid cannot be run ({str(error).splitlines()[0]})") from None

    def error(self, exc: Any, msg: str | None = None, token: Any = None) -> None:
        if isinstance(exc, ResourceLimitError):
            raise exc
        self.note(_FAULTS, str(msg or exc).partition("\n")[0])

    def _plain(self, text: str) -> str:
        """With Jekyll's own tags and those of its plugins put into plain Liquid."""
        return shortcodes.expand(text, self._translate, self.note, lambda code: code.replace("{", _BRACE))

    def _translate(self, tag: Tag, note: Note) -> str | None:
        if tag.name in ("include", "include_relative", "include_cached"):
            name = re.match(r"(?:\{\{.*?\}\}|\S)*", tag.rest)
            self.calls.append(tag)
            variables = "".join(f", {found[4]}" for found in _PARAMETER.finditer(tag.rest) if found[4])
            call = f"{{{{ _file | _include: {len(self.calls) - 1}{variables} }}}}"
            return f"{{% capture _file %}}{name and name[0]}{{% endcapture %}}{call}"
        if tag.name in ("link", "post_url"):
            return "@/" + tag.rest.strip("\"'/")
        if tag.written.startswith("{{") or tag.name.removeprefix("end") in {*self.tags, *_BRANCHES}:
            return None
        return shortcodes.as_markdown(tag, note)

    def _include(self, name: str, tag: Tag, values: tuple[object, ...], context: RenderContext) -> str:
        self.includes += 1
        if self.includes > _MOST_INCLUDES:
            raise ResourceLimitError(f"more than {_MOST_INCLUDES:,} includes", token=None)
        evaluated = iter(values)
        given = {
            key: next(evaluated) if variable else re.sub(r"\\([\"'])", r"\1", double or single)
            for key, double, single, variable in _PARAMETER.findall(tag.rest)
        }
        if (text := self.read(tag.name, name)) is None:  # it came with the theme, which is not in the folder
            named = {key: value for key, value in given.items() if isinstance(value, str)}
            absent = Tag(tag.written, name.rpartition("/")[2].removesuffix(".html"), "", named, [])
            return shortcodes.as_markdown(absent, self.note)
        output = LimitedStringIO(4 * limits.POST_BYTES)
        with context.extend({"include": given}):
            self.from_string(self._plain(text)).render_with_context(context, output)
        html = output.getvalue()
        # Standard Markdown takes indented HTML after a blank line for code.
        return re.sub(r"\n\s+", "\n", html).strip() if name.endswith(".html") and "<pre" not in html else html
