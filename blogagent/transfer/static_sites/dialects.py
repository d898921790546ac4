"""What Kramdown and Python-Markdown accept, and standard Markdown would show as stray signs."""

import re
from collections.abc import Callable
from textwrap import dedent

from blogagent.links import CODE
from blogagent.transfer.records import Note
from blogagent.transfer.static_sites.headings import anchor


def outside_code(pattern: str, replace: Callable[[re.Match[str]], str], markdown: str) -> str:
    """The pattern's groups need names, since those that find the code come first."""
    either = re.compile(rf"(?P<code>{CODE})|{pattern}", re.M)
    return either.sub(lambda found: found["code"] or replace(found), markdown)


def standard_markdown(markdown: str, note: Note) -> str:
    def attributes(found: re.Match[str]) -> str:
        if name := re.search(r"(?:^|[\s:])#([\w:.-]+)", found[0]):
            return anchor(name[1])
        note("Styling marks such as {: .note} are left out", found[0])
        return ""

    def labelled_code(found: re.Match[str]) -> str:
        return f"```{found['language']}\n{dedent(found['lines']).strip(chr(10))}\n```\n\n"

    def without_spaces(found: re.Match[str]) -> str:
        return found[0].replace(" ", "%20")

    indented = r"(?P<lines>(?:(?: {4}|\t).*(?:\n|\Z)|[ \t]*\n)+)"
    steps: dict[str, Callable[[re.Match[str]], str]] = {
        rf"^(?: {{4}}|\t)(?::::|#!)(?P<language>[\w+#-]+)(?: .*)?\n{indented}": labelled_code,
        r"\{::comment\}(?s:.*?)\{:/(?:comment)?\}": lambda _: "",
        r"^(?:[*+-]|1\.) .*\n\{: ?toc\}|^\[TOC\]$": lambda _: "",
        r"\{: *(?:[.#:/]|[\w-]+=|(?:no_)?toc)[^{}\n]*\}": attributes,
        r"(?:\A|(?<=\n\n))(?P<marks>#{2,6})(?=[^#\s])": lambda found: f"{found['marks']} ",
        r"(?<=\]\()[^\s()<>\"'][^()<>\"'\n]*\.(?i:gif|jpe?g|pdf|png|svg|webp)(?=\))": without_spaces,
    }
    for pattern, replace in steps.items():
        markdown = outside_code(pattern, replace, markdown)
    return markdown
