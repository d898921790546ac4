"""HTML to Markdown, keeping HTML for what Markdown cannot say."""

import re
import warnings
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment, Tag
from markdownify import MarkdownConverter, chomp  # type: ignore[attr-defined]
from mdit_py_plugins.anchors.index import slugify as heading_id

from blogagent.transfer.records import Note, storable

EMBEDS = "Embedded players and frames become links"
SCRIPTS = "Scripts, styles and forms are left out"

_ACTIVE = ["script", "style", "form", "input", "select", "textarea", "svg", "canvas", "template"]
_GHOST_CONTROLS = {"kg-audio-player", "kg-toggle-card-icon", "kg-video-overlay", "kg-video-player-container"}
_STYLED = ("align", "has-text-", "wp-block-columns")
_EMBEDDED = ["iframe", "embed", "object"]
_INLINE_HTML = {
    "abbr",
    "cite",
    "acronym",
    "ins",
    "kbd",
    "mark",
    "q",
    "rp",
    "rt",
    "ruby",
    "small",
    "sub",
    "sup",
    "u",
}
_BLOCKS = ["p", "div", "ul", "ol", "pre", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6"]
_PLAIN_BLOCKS = {"address", "aside", "center", "footer", "header", "main", "nav"}
_ATTRIBUTES = {"href", "src", "alt", "title", "colspan", "rowspan", "start", "reversed", "open", "id"}
_MARKUP = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?]|$)|&(?=#?\w+;)|~(?=~)|(?<=~)~")
_LINE_START = re.compile(r"^( *)(?:(\d+)(?=[.)](?: |$))|(?=>|#+(?: |$)|[-+](?: |$)|[-=][-= ]*$))", re.M)
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?[-:]|brush: ?)([\w+#-]+)")
# In a title, "Vec<String>" is text, so only the tags that people do write there are taken for tags.
_TAG_IN_TEXT = re.compile(
    r"</?(?:a|b|br|code|del|div|em|h[1-6]|i|img|li|mark|ol|p|s|small|span|strong|su[bp]|u|ul)(?:\s[^<>]*)?/?>"
)


def plain_text(html: str) -> str:
    """A title, name or excerpt that was stored as HTML, with its entities decoded once."""
    text = _TAG_IN_TEXT.sub(lambda tag: " " if re.match(r"</?(p|br|li|div|h\d)\b", tag[0]) else "", html)
    text = re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), re.sub(r"(?s)<!--.*?-->", "", text))
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


def to_markdown(html: str, note: Note) -> str:
    with warnings.catch_warnings(action="ignore"):  # Beautiful Soup warns of a body that is only a URL
        soup = BeautifulSoup(f"<body>{storable(html)}", "lxml")
    _tidy(soup, note)
    converter = _Converter(heading_style="atx", bullets="-", newline_style="backslash")
    try:
        return str(converter.convert_soup(soup)).strip()
    except RecursionError:
        note("Posts nested too deeply to convert stay HTML", "")
        return str(soup)


def fence_for(code: str) -> str:
    """Longer than any run of backticks in it."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def _tidy(soup: BeautifulSoup, note: Note) -> None:
    comments = [node for node in soup.descendants if isinstance(node, Comment)]
    pending, tags = list(soup.contents), []
    while pending:
        if not isinstance(tag := pending.pop(), Tag):
            continue
        if _stays(soup, tag, classes := set(tag.get_attribute_list("class")), note):
            _reshape(soup, tag, classes, note)
            tags.append(tag)
            pending += reversed(tag.contents)
    targets = {str(tag["href"])[1:] for tag in tags if str(tag.get("href", "")).startswith("#")}
    for comment in comments:
        comment.extract()
    for tag in tags:
        if (anchor := tag.get("id") or tag.get("name")) and (anchor in targets or _is_landmark(tag)):
            del tag["id"]
            tag.insert(0, soup.new_tag("span", id=str(anchor)))
        if tag.name in ("span", "font"):
            tag.unwrap()  # so that text is escaped whole, not in pieces
    for tag in tags:
        # A Markdown break needs text on both sides, or its backslash shows.
        if tag.name == "br" and not all(map(_has_inline_content, (tag.previous_siblings, tag.next_siblings))):
            tag["data-edge"] = "1"
    soup.smooth()


def _is_landmark(tag: Tag) -> bool:
    """Whether other pages may link to its id, which a heading here would not get by itself."""
    if re.fullmatch(r"h[1-6]", tag.name):
        return unquote(str(tag.get("id"))) != heading_id(" ".join(tag.get_text().split()))
    return tag.name == "a" and not tag.get("href")


def _stays(soup: BeautifulSoup, tag: Tag, classes: set[str], note: Note) -> bool:
    """Whether the tag stays. One that does not is removed, and noted if readers will miss it."""
    if tag.name in _ACTIVE or "kg-signup-card" in classes:
        note(SCRIPTS, f"<{tag.name}>")
    elif tag.name in _EMBEDDED:
        _link_to_embed(soup, tag, note)
    elif not (classes & _GHOST_CONTROLS or (tag.name == "noscript" and _is_lazy(tag.find_previous("img")))):
        return True
    tag.extract()
    return False


def _is_lazy(image: Tag | None) -> bool:
    return bool(image and (image.get("data-src") or image.get("data-lazy-src")))


def _reshape(soup: BeautifulSoup, tag: Tag, classes: set[str], note: Note) -> None:
    if tag.get("style") or any(name.startswith(_STYLED) for name in classes):
        note("Colours, sizes, columns and alignment give way to this blog's theme", "")
    if "kg-callout-card" in classes:
        tag.name = "blockquote"
    elif classes & {"kg-callout-emoji", "kg-callout-text"}:
        tag.name = "span"
        tag.append(" ")
    elif "kg-bookmark-container" in classes:
        tag.string = next(tag.stripped_strings, str(tag.get("href", "")))
        note("Bookmark cards become links", tag.get_text(), "card")
    elif tag.name == "img":
        tag["src"] = tag.get("data-src") or tag.get("data-lazy-src") or tag.get("src") or ""
    elif tag.name in ("ul", "ol") and (item := tag.find_previous_sibling("li")):
        item.append(tag)
    elif tag.name in _PLAIN_BLOCKS:
        tag.name = "div"
    elif tag.name == "code" and "\n" in tag.get_text().strip() and not tag.find_parent("pre"):
        tag.wrap(soup.new_tag("pre"))


def _has_inline_content(siblings: Any) -> bool:
    for node in siblings:
        if node.name in _BLOCKS or node.name in ("figure", "hr", "dl", "details"):
            return False
        if node.name == "img" or node.get_text().strip() or (node.name and node.find("img")):
            return True
    return False


def _link_to_embed(soup: BeautifulSoup, tag: Tag, note: Note) -> None:
    inner = tag.find(src=True)
    url = str(tag.get("src") or tag.get("data") or (inner["src"] if inner else ""))
    if not url:
        note(SCRIPTS, f"<{tag.name}>")
    else:
        note(EMBEDS, url, "player")
        link = soup.new_tag("a", href=url, string=str(tag.get("title") or url))
        tag.insert_before(link)
        link.wrap(soup.new_tag("p"))


def _kept(tag: Tag) -> str:
    """The element as one HTML block, without the old theme's classes."""
    for part in [tag, *tag.find_all(True)]:
        part.attrs = {name: value for name, value in part.attrs.items() if name in _ATTRIBUTES}
    # A blank line would end the block, and Markdown would take over in the middle of it.
    blank = "&#10;" if tag.find("pre") else ""
    return "\n\n" + re.sub(r"\n[ \t]*(?=\n)", blank, str(tag)) + "\n\n"


def _destination(tag: Tag, attribute: str) -> str:
    url = re.sub(r"[\s<>\\]", lambda c: f"%{ord(c[0]):02X}", str(tag.get(attribute, "")).strip(), flags=re.A)
    if not re.fullmatch(r"(?:[^()]|\([^()]*\))*", url):
        url = url.replace("(", "%28").replace(")", "%29")
    title = re.sub(r'["\\]', r"\\\g<0>", " ".join(str(tag.get("title", "")).split()))
    return f'({url} "{title}")' if title else f"({url})"


def _emphasis(mark: str, name: str) -> Any:
    def convert(self: Any, el: Tag, text: str, parent_tags: set[str]) -> str:
        if parent_tags & {"_noformat", el.name} or not text.strip() or "\n\n" in text.strip():
            return text
        before, after, inner = chomp(text)
        # Markdown's marks do not hold beside another mark, or between punctuation and a letter.
        sides = ((before, inner[0], el.previous_sibling, -1), (after, inner[-1], el.next_sibling, 0))
        for space, edge, neighbour, end in sides:
            is_tag = isinstance(neighbour, Tag)
            if space or not neighbour or getattr(neighbour, "name", None) in _BLOCKS:
                continue
            beside = (neighbour.get_text() or " ")[end]
            if not beside.isspace() and (is_tag or (beside.isalnum() and not edge.isalnum())):
                return f"{before}<{name}>{inner}</{name}>{after}"
        return f"{before}{mark}{inner}{mark}{after}"

    return convert


class _Converter(MarkdownConverter):
    convert_b = convert_strong = _emphasis("**", "strong")
    convert_i = convert_em = _emphasis("*", "em")
    convert_s = convert_del = convert_strike = _emphasis("~~", "del")

    def get_conv_fn(self, tag_name: str) -> Any:
        if tag_name in _INLINE_HTML:
            return self._inline_html
        return super().get_conv_fn("code" if tag_name == "tt" else tag_name)  # type: ignore[misc]

    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = _LINE_START.sub(r"\1\2\\", _MARKUP.sub(r"\\\g<0>", text.replace("\n", " ")))
        return re.sub(" +", " ", text.replace(" #", " \\#") if "_inline" in parent_tags else text)

    def _inline_html(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or not text.strip():
            return text
        title = f' title="{escape(str(el["title"]))}"' if el.get("title") else ""
        inner = escape(el.get_text()) if el.name == "kbd" else text
        return f"<{el.name}{title}>{inner}</{el.name}>"

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("id") and "_noformat" not in parent_tags:
            return f'<span id="{escape(str(el["id"]))}"></span>'
        return text

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return "\n"
        if "_noformat" in parent_tags:
            return " "
        if el.get("data-edge"):
            return "<br>" if el.parent and el.parent.name in ("a", "b", "em", "i", "span", "strong") else ""
        return "<br>" if "_inline" in parent_tags else "\\\n"

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or not el.get("href") or not text.strip():
            return text
        if any(getattr(node, "name", None) in (*_BLOCKS, "figure") for node in el.descendants):
            return f"\n\n<div>{_kept(el).strip()}</div>\n\n"
        if el.get_text() == el["href"] and re.fullmatch(r"https?://[^\s<>]+", el.get_text()):
            return f"<{el['href']}>"
        before, after, inner = chomp(text)
        opening = "[" if before or not str(el.previous_sibling or "").endswith("!") else "<!---->["
        return f"{before}{opening}{inner}]{_destination(el, 'href')}{after}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt = _MARKUP.sub(r"\\\g<0>", " ".join(str(el.get("alt", "")).split()))
        return f"![{alt}]{_destination(el, 'src')}" if el.get("src") else alt

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags or not text.strip():
            return text
        classes = " ".join(name for tag in (el, el.code) if tag for name in tag.get_attribute_list("class"))
        found = _LANGUAGE.search(classes)
        language = found[1] if found else re.sub(r"[^\w+#-]", "", str(el.get("lang", "")))
        fence = fence_for(text)
        code = text.strip("\n")
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n"

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        quote = str(super().convert_blockquote(el, text, parent_tags))  # type: ignore[misc]
        return quote if "_inline" in parent_tags else f"\n{quote}"

    def convert_figure(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        caption = el.find("figcaption", recursive=False)
        if caption and caption.get_text().strip() and el.img and not el.find(["pre", "table"]):
            return _kept(el)
        return f"\n\n{text.strip()}\n\n"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        rows = [row.find_all(["td", "th"]) for row in el.find_all("tr")]
        simple = (
            rows
            and all(cell.name == "th" for cell in rows[0])
            and all(len(row) == len(rows[0]) for row in rows)
            and all(cell.name == "td" for row in rows[1:] for cell in row)
            and not el.find([*_BLOCKS, "caption", "colgroup"])
            and not el.select_one("[colspan], [rowspan]")
            and "|" not in el.get_text()
        )
        return f"\n\n{text.strip()}\n\n" if simple else _kept(el)

    def convert_dl(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _kept(el)

    convert_details = convert_audio = convert_video = convert_dl
