"""The template tags of Hugo, Zola, Hexo and Jekyll's plugins, as the Markdown that they stand for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from blogagent.links import CODE, is_image_file
from blogagent.transfer.parsing.html import EMBEDS, fence_for
from blogagent.transfer.records import Note
from blogagent.transfer.restrictions import sounds_restricting

DROPPED = "Tags of the old theme or its plugins are left out; their text, images and links are kept"

_RAW = r"\{%-?\s*raw\s*-?%\}(?P<raw>(?s:.*?))\{%-?\s*endraw\s*-?%\}"
_OPEN, _CLOSE = r"(?:\{%-?|\{\{[<%])\s*", r"\s*(?:-?%\}|[>%]\}\})"
_TOKEN = re.compile(
    rf"{_RAW}|(?P<code>{CODE})"
    rf"|{_OPEN}(?P<block>highlight|codeblock|code|mermaid|echarts|chart|comment)\b(?P<options>[^{{}}]*?){_CLOSE}"
    rf"(?P<inner>(?s:.*?)){_OPEN}(?:end|(?:end|/\s*)(?P=block)){_CLOSE}"
    r"|(?P<tag>\{\{<(?s:.{1,4000}?)>\}\}|\{\{(?s:.{1,4000}?)\}\}|\{%(?s:.{1,4000}?)%\})",
    re.M,
)
_ESCAPED = re.compile(r"(?s)(\{\{[<%]?|\{%)/\*(.*?)\*/([>%]?\}\}|%\})")
_ARGUMENT = re.compile(r"""(?:([\w-]+)\s*=\s*)?(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|([^\s,]+))""")
_PLAYERS = {
    "youtube": "https://www.youtube.com/watch?v={}",
    "vimeo": "https://vimeo.com/{}",
    "tweet": "https://x.com/i/status/{}",
    "twitter": "https://x.com/i/status/{}",
    "x": "https://x.com/i/status/{}",
    "instagram": "https://www.instagram.com/p/{}",
    "gist": "https://gist.github.com/{}",
    "bilibili": "https://www.bilibili.com/video/{}",
}


@dataclass
class Tag:
    written: str
    name: str
    rest: str
    """All that follows the name."""
    named: dict[str, str]
    unnamed: list[str]

    @classmethod
    def parse(cls, written: str) -> "Tag":
        inside = re.sub(r"^\{[{%][<%-]?\s*|\s*(?:/?[>%]\}|-?[%}])\}$", "", written)
        name, rest = re.findall(r"(?s)^(/?\s*[\w./-]*)\s*(.*)", inside)[0]
        listed = rest[1:-1] if rest.startswith("(") and rest.endswith(")") else rest
        arguments = [(key, "".join(value).replace('\\"', '"')) for key, *value in _ARGUMENT.findall(listed)]
        named = {key.lower(): value for key, value in arguments if key}
        return cls(written, name, rest, named, [value for key, value in arguments if not key])

    def value(self, *names: str) -> str:
        return next((self.named[name] for name in names if self.named.get(name)), "")


Translate = Callable[[Tag, Note], str | None]
"""What takes a tag's place, or None to leave it."""


def expand(body: str, translate: Translate, note: Note, literal: Callable[[str], str] = str) -> str:
    """`literal` is given code and raw text, for a caller that has a template engine still to run."""

    def as_code(text: str) -> str:
        return literal(_ESCAPED.sub(r"\1\2\3", re.sub(_RAW, r"\g<raw>", text)))

    def replace(found: re.Match[str]) -> str:
        if found["raw"] is not None:
            return literal(found["raw"])
        if found["block"] == "comment":
            note("Comments in templates are left out")
            return ""
        if found["block"]:
            return as_code(_fenced(found["block"], found["options"], found["inner"]))
        if found["code"] or _ESCAPED.match(found[0]):
            return as_code(found[0])
        plain = translate(Tag.parse(found[0]), note)
        return found[0] if plain is None else plain

    return _TOKEN.sub(replace, body)


def restricting_tag(body: str) -> str | None:
    """The name of a tag that may have kept a part of the text from readers."""
    for found in _TOKEN.finditer(body):
        if found["tag"] and re.match(r"\{%|\{\{[<%]", found[0]):
            tag = Tag.parse(found[0])
            is_telling = re.search(r"encrypt|passw|^(hidden|hide|draft|todo)$", tag.name)
            if is_telling or sounds_restricting(tag.name) or "password" in tag.named:
                return tag.name
    return None


def usual(tag: Tag, note: Note) -> str | None:
    """The tags that mean the same wherever they stand."""
    name = tag.name.removesuffix("_simple")
    if name in ("link", "post_url", "ref", "relref") and (
        target := tag.value("path") or "".join(tag.unnamed)
    ):
        return target if target.startswith("#") or "://" in target else "@/" + target.lstrip("/")
    if name == "figure" and tag.value("src"):
        return picture(tag.named["src"], tag.value("alt"), tag.value("caption", "title"))
    if name in _PLAYERS and (key := tag.value("id", "url") or "/".join(tag.unnamed[: 1 + (name == "gist")])):
        note(EMBEDS, url := key if "://" in key else _PLAYERS[name].format(key), "player")
        return f"<{url}>"
    return None


def as_markdown(tag: Tag, note: Note) -> str:
    return usual(tag, note) or _salvage(tag, note)


def _salvage(tag: Tag, note: Note) -> str:
    """What readers would miss of a tag that only the old theme could render."""
    if re.match(r"/|end", tag.name):
        return ""
    note(DROPPED, tag.name or tag.written)
    values = [*tag.named.values(), *tag.unnamed]
    title = tag.value("caption", "title", "header")
    if images := [value for value in values if is_image_file(value)]:
        after = tag.unnamed[tag.unnamed.index(images[0]) + 1 :] if images[0] in tag.unnamed else []
        alt = tag.value("alt") or " ".join(
            word for word in after if not word.isdigit() and word not in images
        )
        return " ".join(picture(image, alt, title) for image in dict.fromkeys(images))
    text = tag.value("text", "content", "name", "quote")
    urls = (value for value in values if re.fullmatch(r"https?://\S+|/\S+\.\w+", value))
    if url := tag.value("href", "url", "link", "src") or next(urls, ""):
        label = text or title or " ".join(word for word in tag.unnamed if word != url) or url
        return f"[{label}]({url.replace(' ', '%20')})"
    phrases = [value for value in tag.unnamed if " " in value]
    return " ".join(filter(None, [title and f"**{title}**", text, *phrases]))


def picture(url: str, alt: str = "", caption: str = "") -> str:
    if caption:
        image = f'<img src="{escape(url)}" alt="{escape(alt)}">'
        return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>\n"
    label = re.sub(r"[\\\[\]]", r"\\\g<0>", " ".join(alt.split()))
    return f"![{label}]({url.replace(' ', '%20')})"


def _fenced(name: str, options: str, code: str) -> str:
    if "\n" not in code and name == "highlight":
        return f"`` {code.strip()} ``" if "`" in code else f"`{code.strip()}`"
    if code.lstrip().startswith("```"):
        return code
    stated = re.search(r"""\blang(?:uage)?[:=]["']?([\w+#-]+)""", options)
    first = re.match(r"""\s*["']?([\w+#-]+)""", options) if name == "highlight" else None
    language = found[1] if (found := stated or first) else "mermaid" * (name == "mermaid")
    fence = fence_for(code)
    indent = code.rpartition("\n")[2] if not code.rpartition("\n")[2].strip() else ""
    return f"{fence}{language}\n{code.rstrip().lstrip(chr(10))}\n{indent}{fence}"
