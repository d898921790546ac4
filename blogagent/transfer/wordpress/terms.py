"""WordPress's categories and tags: where their lists were, and which of them were restricted."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from blogagent.text import slugify
from blogagent.transfer.parsing.html import plain_text
from blogagent.transfer.records import Label
from blogagent.transfer.restrictions import Restriction, restriction_in
from blogagent.transfer.wordpress.wxr import Node


@dataclass
class _Term:
    label: Label
    number: str = ""
    parent: str = ""
    restriction: Restriction | None = None


class Terms:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], _Term] = {}

    def declare(self, channel: Node) -> None:
        for kind, slug_field, name_field in (
            ("category", "wp:category_nicename", "wp:cat_name"),
            ("tag", "wp:tag_slug", "wp:tag_name"),
        ):
            for node in channel.each(f"wp:{kind}"):
                slug = unquote(node[slug_field])
                meta = {field["wp:meta_key"]: field["wp:meta_value"] for field in node.each("wp:termmeta")}
                self._known[kind, slug] = _Term(
                    Label(plain_text(node[name_field]) or slug, slug),
                    node["wp:term_id"],
                    unquote(node["wp:category_parent"]),
                    restriction_in(meta),
                )

    def addresses(self, kind: str, label: Label) -> Iterator[str]:
        """Below the blog's own address."""
        lineage = self._lineage(kind, label)
        yield "/".join(
            ["", kind, *(term.label.slug or slugify(term.label.name) for term in reversed(lineage))]
        )
        if kind == "category" and lineage[0].number:
            yield f"/?cat={lineage[0].number}"

    def restriction(self, kind: str, label: Label) -> Restriction | None:
        for term in self._lineage(kind, label):
            if term.restriction:
                return Restriction(f"the {kind} {term.label.name} was restricted", term.restriction.certain)
        return None

    def _lineage(self, kind: str, label: Label) -> list[_Term]:
        """The term, then those above it."""
        lineage = [self._known.get((kind, label.slug)) or _Term(label)]
        while (parent := self._known.get((kind, lineage[-1].parent))) and parent not in lineage:
            lineage.append(parent)
        return lineage
