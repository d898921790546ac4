"""The template tags in Jekyll, Hugo and Zola bodies. Those with a plain meaning become Markdown."""

import re
from html import escape
from typing import Any

from blogagent.links import CODE
from blogagent.transfer.parsing.html import EMBEDS
from blogagent.transfer.records import SHORTCODES, Note

_RAW = r"\{%-?\s*raw\s*-?%\}(?P<raw>(?s:.*?))\{%-?\s*endraw\s*-?%\}"
_HIGHLIGHT = re.compile(
    r"(?:\{%-?|\{\{[<%])\s*highlight\s+\"?([\w+#-]+)[^}]*\}\}?[ \t]*\n?(.*?)\n?[ \t]*"
    r"(?:\{%-?\s*endhighlight\s*-?%\}|\{\{[<%]\s*/\s*highlight\s*[>%]\}\})",
    re.S,
)
_COMMENT = (
    r"\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}"
    r"|\{\{[<%]\s*comment\s*[>%]\}\}.*?/comment\s*[>%]\}\}"
)
_TAG = re.compile(
    rf"{_RAW}|{CODE}|(?P<comment>(?s:{_COMMENT}))|(?P<tag>\{{\{{(?s:.{{1,1000}}?)\}}\}}|\{{%(?s:.{{1,1000}}?)%\}})"
    r"| \{#(?P<anchor>[\w-]+)\}$"
    r"|(?P<style>\{:[ .#\w][^{}\n]*\})|<(?P<active>script|style|form|iframe|object|embed|svg)\b",
    re.M,
)
_ARGUMENT = re.compile(r"""(?:(\w+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|([^\s,()]+))""")
_PLAYERS = {
    "youtube": "https://www.youtube.com/watch?v={}",
    "vimeo": "https://vimeo.com/{}",
    "tweet": "https://x.com/i/status/{}",
    "twitter": "https://x.com/i/status/{}",
    "x": "https://x.com/i/status/{}",
    "instagram": "https://www.instagram.com/p/{}",
    "gist": "https://gist.github.com/{}",
}


def expand_tags(body: str, variables: dict[str, dict[str, Any]], note: Note) -> str:
    """A link to another file comes out as `@/its/path`, which is how Zola writes one."""

    def replace(found: re.Match[str]) -> str:
        if found["raw"] is not None:
            return found["raw"]
        if found["comment"]:
            note("Comments in templates are left out", "")
            return ""
        if found["anchor"]:
            return f' <span id="{found["anchor"]}"></span>'
        if found["style"]:
            note("Kramdown's attributes are left out", found[0])
            return ""
        if found["active"]:
            note(
                "Scripts, styles, forms and frames stay in the text but are not shown",
                f"<{found['active']}>",
            )
        elif found["tag"] and "/*" not in found[0][:6]:
            if (plain := _tag(found[0].strip("{}<>%-/ \n"), variables, note)) is not None:
                return plain
            note(SHORTCODES, " ".join(found[0].split())[:60])
        return re.sub(_RAW, r"\g<raw>", found[0])

    body = _HIGHLIGHT.sub(lambda code: f"```{code[1]}\n{code[2]}\n```" if "\n" in code[0] else code[0], body)
    return re.sub(r"(?s)(\{\{[<%]?|\{%)/\*(.*?)\*/([>%]?\}\}|%\})", r"\1\2\3", _TAG.sub(replace, body))


def _tag(text: str, variables: dict[str, dict[str, Any]], note: Note) -> str | None:
    if piped := re.fullmatch(
        r"""(?:["']([^"']*)["']|(site|page)\.(\w+))(?:\s*\|\s*(?:\w+_url|prepend:\s*site\.\w+))*""", text
    ):
        value = piped[1] if piped[1] is not None else variables[piped[2]].get(piped[3])
        return str(value) if isinstance(value, str | int | float) else None
    arguments = [(key, "".join(value)) for key, *value in _ARGUMENT.findall(text)]
    if len(arguments) < 2:
        return None
    name, named = arguments[0][1].removesuffix("_simple"), dict(arguments[1:])
    unnamed = [value for key, value in arguments[1:] if not key]
    if name in ("link", "post_url", "ref", "relref") and (target := named.get("path") or named.get("")):
        return "@/" + target.lstrip("/")
    if name == "figure" and named.get("src"):
        caption = named.get("caption") or named.get("title")
        image = f'<img src="{escape(named["src"])}" alt="{escape(named.get("alt", ""))}">'
        return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>" if caption else image
    if name in _PLAYERS and (key := named.get("id") or "/".join(unnamed[: 2 if name == "gist" else 1])):
        note(EMBEDS, url := _PLAYERS[name].format(key))
        return f"<{url}>"
    return None
