"""The fields at the top of a Markdown file, in YAML, TOML or JSON."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

import yaml

from blogagent.errors import Invalid

_FENCED = re.compile(
    r"\s*(-{3,}|\+\+\+)[ \t]*(yaml|toml)?\r?\n(.*?)^(?:\1-*|\.\.\.)[ \t]*(?:\r?\n|\r?\Z)", re.S | re.M
)
# Hexo needs no opening line, and takes JSON without its braces.
_UNOPENED = re.compile(
    r"\s*(?:;{3,}\s*)?(\"?[\w-]+\"? ?:.*?)^(-{3,}|;{3,})[ \t]*(?:\r?\n|\r?\Z)", re.S | re.M
)
_USUAL_FIELD = re.compile(r'^\s*"?(title|date|layout|tags|categories|published|password)"? ?:', re.M)
_MOST_ALIASES = 10  # each can double the size of what it refers to


class _Loader(yaml.SafeLoader):
    """Leaves as text what YAML would garble: the title 1.10, the slug 007, the tag no, a zero date."""

    aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.aliases > _MOST_ALIASES:
            raise yaml.YAMLError(f"more than {_MOST_ALIASES} aliases")
        return super().compose_node(parent, index)

    def faithful(self, node: yaml.ScalarNode) -> Any:
        try:
            value = json.loads(node.value.lower())
        except ValueError:
            return node.value
        return value if json.dumps(value) == node.value.lower().replace(".0e", "e") else node.value

    def untagged(self, node: yaml.Node) -> Any:
        return node.value if isinstance(node, yaml.ScalarNode) else None

    yaml_constructors = (
        yaml.SafeLoader.yaml_constructors
        | dict.fromkeys(
            (f"tag:yaml.org,2002:{name}" for name in ("bool", "int", "float", "timestamp")), faithful
        )
        | {None: untagged}
    )


_PARSERS: dict[str, Callable[[str], Any]] = {
    "toml": tomllib.loads,
    "json": json.loads,
    "yaml": lambda text: yaml.load(text.replace("\t", " "), _Loader),  # other parsers take tabs for spaces
}


def syntax_of(file_name: str) -> str:
    return extension if (extension := file_name.rpartition(".")[2]) in _PARSERS else "yaml"


def parse_value(text: str, syntax: str) -> Any:
    """As plain JSON values, dates as text."""
    try:
        fields = _PARSERS[syntax](text)
        return json.loads(json.dumps({} if fields is None else fields, default=str), parse_constant=str)
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        cause = " ".join(re.sub(r'in "<unicode string>", |:\n.*\n *\^', "", str(error)).split())
        raise Invalid(f"its {syntax.upper()} cannot be read ({cause})") from None


def parse_fields(text: str, syntax: str) -> dict[str, Any]:
    if not isinstance(fields := parse_value(text, syntax), dict):
        raise Invalid(f"its {syntax.upper()} is not a list of fields")
    return fields


def split_front_matter(text: str) -> tuple[dict[str, Any] | None, str]:
    if found := _FENCED.match(text):
        syntax = found[2] or ("toml" if found[1] == "+++" else "yaml")
        return parse_fields(found[3], syntax), text[found.end() :]
    if re.match(r"\s*(---|\+\+\+)\s*\n\s*\w+ ?[:=]", text):
        raise Invalid("its front matter is never closed")
    if (found := _UNOPENED.match(text)) and _USUAL_FIELD.search(found[1].partition("\n\n")[0]):
        return parse_fields(f"{{{found[1]}}}" if ";" in found[2] else found[1], "yaml"), text[found.end() :]
    if re.match(r'\{\s*"', text):
        try:
            fields, end = json.JSONDecoder(parse_constant=str).raw_decode(text)
        except ValueError as error:
            raise Invalid(f"its JSON cannot be read ({error})") from None
        return fields, text[end:]
    return None, text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def analyze_scalar(self, scalar: str) -> Any:
        analysis = super().analyze_scalar(scalar)
        # Only double quotes keep every kind of line break, and keep a line of dashes from ending the fields.
        analysis.allow_single_quoted &= not analysis.multiline
        return analysis


def dump_fields(fields: dict[str, Any]) -> str:
    return yaml.dump(fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
