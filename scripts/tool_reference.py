"""Write docs/tools.md from the tool registry: `python -m scripts.tool_reference`."""

from pathlib import Path
from typing import Any

from blogagent.schemas.fields import Described
from blogagent.schemas.selection import FIELDS
from blogagent.tools import TOOLS, Tool
from blogagent.tools.selection import Filters

PAGE = Path(__file__).parents[1] / "docs/tools.md"
TEMPLATE = """\
<!-- Do not edit. Run `python -m scripts.tool_reference`. -->

# Tools

Chat and [MCP](api.md#mcp) share these tools, each shown with the description that a model is given.
Required arguments are bold, `[]` marks a list, and *conditions* stands for the
[conditions on posts](#conditions-on-posts).

## Tools that read

| tool | description | arguments |
|---|---|---|
{reading}

## Tools that write

Code decides whether a write applies at once or [waits for approval](usage.md#previews).

| tool | description | arguments |
|---|---|---|
{writing}

## Conditions on posts

Tools take names where the API takes ids.
[Selecting posts](search.md#selecting-posts) explains how conditions combine.

| in tools | in the API | value | note |
|---|---|---|---|
{conditions}
"""


def reference() -> str:
    writing = [tool for tool in TOOLS.values() if tool.writes or tool.side_effects]
    return TEMPLATE.format(
        reading="\n".join(_tool(tool) for tool in TOOLS.values() if tool not in writing),
        writing="\n".join(map(_tool, writing)),
        conditions="\n".join(map(_condition, FIELDS.values())),
    )


def _tool(tool: Tool) -> str:
    selects = issubclass(tool.arguments, Filters)
    own = [name for name in tool.schema["properties"] if not (selects and name in Filters.model_fields)]
    arguments = [*(_argument(name, tool.schema) for name in own), *["*conditions*"] * selects]
    return _row(f"`{tool.name}`", tool.description + " Chat only." * tool.chat_only, ", ".join(arguments))


def _argument(name: str, parent: dict[str, Any]) -> str:
    schema = parent["properties"][name]
    item = schema.get("items", schema)
    shown = f"`{name}{'[]' * ('items' in schema)}`"
    shown = f"**{shown}**" if name in parent["required"] else shown
    inside = item.get("enum") or [_argument(field, item) for field in item.get("properties", ())]
    return f"{shown} ({', '.join(inside)})" if inside else shown


def _condition(field: Described) -> str:
    kinds = {int: "id" if field.names else "number", bool: "true", str: "text"}
    argument = f"`{field.argument}`" if field.argument else ""
    value = "list of " * field.many + (", ".join(field.choices) or kinds[field.type])
    return _row(argument, f"`{field.name}`", value, field.hint)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
