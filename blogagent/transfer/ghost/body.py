"""A Ghost post's body as HTML. Exports made by migration tools hold only the editor's document."""

import json
import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from blogagent.transfer.parsing.html import EMBEDS
from blogagent.transfer.records import Note

_FOR_MEMBERS = "Parts of posts that only members or e-mail readers saw are left out"
_GATED = re.compile(r"<!--kg-gated-block:begin[^>]*nonMember:false.*?<!--kg-gated-block:end-->", re.S)
_FORMATS = {16: "code", 1: "strong", 2: "em", 4: "s", 8: "u", 32: "sub", 64: "sup", 128: "mark"}
_CONTAINERS = {"paragraph": "p", "quote": "blockquote", "aside": "blockquote", "listitem": "li"}


def body_html(post: dict[str, Any], note: Note) -> str:
    if html := post.get("html"):
        if re.search(r'\\?"(email|email-cta)\\?"', str(post.get("lexical") or post.get("mobiledoc"))):
            note(_FOR_MEMBERS, "")
        html, gated = _GATED.subn("", html)
        if gated:
            note(_FOR_MEMBERS, "")
        return str(html)
    try:
        if lexical := post.get("lexical"):
            return _lexical(_document(lexical)["root"], note)
        if mobiledoc := post.get("mobiledoc"):
            return _mobiledoc(_document(mobiledoc), note)
    except (LookupError, TypeError, ValueError, AttributeError):  # its shape can be wrong at any depth
        note("Damaged posts keep only their plain text, if the export has it", "")
    return _markdown(str(post.get("markdown") or post.get("plaintext") or ""))


def _document(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _markdown(text: str) -> str:
    return str(MarkdownIt("js-default", {"html": True, "breaks": True}).use(footnote_plugin).render(text))


def _lexical(node: dict[str, Any], note: Note) -> str:
    kind = node.get("type", "root").removeprefix("extended-")
    if kind in ("text", "tab"):
        text = escape(node.get("text", ""))
        for bit, name in _FORMATS.items():
            text = f"<{name}>{text}</{name}>" if int(node.get("format") or 0) & bit else text
        return text
    if "children" not in node:
        return _card(kind, node, note)
    inner = ""
    for child in node["children"]:
        part = _lexical(child, note)
        # Lexical puts a nested list in an item of its own; HTML puts it in the item before.
        nested = inner.endswith("</li>") and part.startswith(("<li><ul", "<li><ol"))
        inner = inner.removesuffix("</li>") + part.removeprefix("<li>") if nested else inner + part
    if node.get("url"):
        return f'<a href="{escape(node["url"])}">{inner}</a>'
    tag = node.get("tag") or _CONTAINERS.get(kind)
    start = f' start="{int(node["start"])}"' if node.get("start") else ""
    return f"<{tag}{start}>{inner}</{tag}>" if tag else inner


def _mobiledoc(document: dict[str, Any], note: Note) -> str:
    def markers(runs: list[Any]) -> str:
        html, opened = "", []
        for is_atom, opening, closing, value in runs:
            for index in opening:
                tag, *rest = document["markups"][index]
                pairs = rest[0] if rest else []
                href = dict(zip(pairs[::2], pairs[1::2], strict=False)).get("href")
                html += f'<a href="{escape(href)}">' if href else f"<{tag}>"
                opened.append(tag)
            html += (escape(document["atoms"][value][1]) or "<br>") if is_atom else escape(value)
            html += "".join(f"</{opened.pop()}>" for _ in range(closing))
        return html

    parts = []
    for kind, first, *rest in document.get("sections", []):
        if kind == 1:
            tag = _CONTAINERS.get(first, first)
            parts.append(f"<{tag}>{markers(rest[0])}</{tag}>")
        elif kind == 2:
            parts.append(_card("image", {"src": first}, note))
        elif kind == 3:
            parts.append(f"<{first}>{''.join(f'<li>{markers(item)}</li>' for item in rest[0])}</{first}>")
        else:
            name, payload = document["cards"][first]
            parts.append(_card(name, payload, note))
    return "".join(parts)


def _card(kind: str, card: dict[str, Any], note: Note) -> str:
    def first(*names: str) -> str:
        return next((str(card[name]) for name in names if card.get(name)), "")

    def link(url: str, html: str) -> str:
        return f'<p><a href="{escape(url)}">{html or escape(url)}</a></p>' if url else ""

    if kind in ("email", "email-cta") or not _for_everyone(card.get("visibility") or {}):
        note(_FOR_MEMBERS, "")
        return ""
    caption = f"<figcaption>{card['caption']}</figcaption>" if card.get("caption") else ""
    match kind:
        case "linebreak":
            return "<br>"
        case "hr" | "horizontalrule":
            return "<hr>"
        case "paywall":
            return ""
        case "markdown" | "card-markdown":
            return _markdown(first("markdown"))
        case "html":
            return f"<div>{first('html')}</div>"
        case "code" | "codeblock":
            return f'<pre lang="{escape(first("language"))}">{escape(first("code"))}</pre>{caption}'
        case "image":
            image = f'<img src="{escape(first("src"))}" alt="{escape(first("alt"))}">'
            image = f'<a href="{escape(card["href"])}">{image}</a>' if card.get("href") else image
            return f"<figure>{image}{caption}</figure>"
        case "gallery":
            return "".join(_card("image", image, note) for image in card.get("images", [])) + caption
        case "callout":
            return f"<blockquote>{first('calloutEmoji')} {first('calloutText')}</blockquote>"
        case "toggle":
            return f"<details><summary>{first('heading')}</summary>{first('content')}</details>"
        case "bookmark":
            return link(first("url"), escape((card.get("metadata") or {}).get("title") or "")) + caption
        case "embed" | "audio" | "video" | "file":
            note(EMBEDS, first("url", "src"), "player")
            return (link(first("url", "src"), escape(first("title", "fileTitle"))) or first("html")) + caption
        case "button" | "header" | "product" | "call-to-action":
            texts = first("header", "productTitle"), first("subheader", "productDescription", "textValue")
            button = link(first("buttonUrl", "productUrl"), escape(first("buttonText", "productButton")))
            image = _card("image", {"src": first("productImageSrc", "imageUrl")}, note)
            return image + "".join(f"<div>{text}</div>" for text in texts) + button
    note("Cards that this blog cannot show are left out", kind)
    return ""


def _for_everyone(visibility: dict[str, Any]) -> bool:
    return bool(visibility.get("web", {}).get("nonMember", visibility.get("showOnWeb", True)))
