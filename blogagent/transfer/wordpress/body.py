"""A WordPress body as the HTML that WordPress would have shown: paragraphs, shortcodes and blocks."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape, unescape

from blogagent.transfer.parsing.html import EMBEDS
from blogagent.transfer.records import Note

_BLOCK = (
    "address|article|aside|blockquote|caption|center|col|colgroup|dd|details|div|dl|dt|fieldset|figcaption|"
    "figure|footer|form|h[1-6]|header|hr|li|nav|ol|p|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_BOUNDARY = re.compile(
    rf"(<pre\b.*?</pre>|<script\b.*?</script>|<style\b.*?</style>|</?(?:{_BLOCK})\b[^>]*>)", re.S | re.I
)
_CODE = re.compile(
    r"(?<!\[)\[(sourcecode|code|source|bash|cpp|csharp|css|html|java|javascript|js|php|python|ruby|sql|xml)"
    r"(\s[^\]]*)?\](.*?)\[/\1\]",
    re.S,
)
_SHORTCODE = re.compile(
    r"<(pre|code)\b.*?</\1>|<[^<>]*>|\[(?P<escaped>\[[a-z][^\[\]]*\])\]"
    r"|\[(?P<name>[a-z][\w-]*)(?P<options>[\s=][^\[\]]*)?\](?:(?P<inner>(?:(?!\[(?P=name)\b).)*?)\[/(?P=name)\])?",
    re.S,
)
_OPTION = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_PLAYERS = {"audio", "embed", "video", "youtube", "vimeo", "tweet", "soundcloud", "gist"}
_REUSED_BLOCK = re.compile(r'<!-- wp:block \{[^>]*?"ref":(\d+)[^>]*/-->')
_LONE_URL = re.compile(r"^[ \t]*(https?://[^\s<>\"]+)[ \t]*$", re.M)


@dataclass
class Library:
    """What bodies refer to by number, which may stand anywhere in the export."""

    attachments: dict[str, tuple[str, str]] = field(default_factory=dict)
    attached_to: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    blocks: dict[str, str] = field(default_factory=dict)

    def with_blocks(self, body: str) -> str:
        """The body with the reusable blocks that it refers to."""
        return _REUSED_BLOCK.sub(lambda found: self.blocks.get(found[1], found[0]), body)


def render(body: str, post_id: str, library: Library, note: Note) -> str:
    classic = "<!-- wp:" not in body
    body = library.with_blocks(body)
    for name in re.findall(r"<!-- wp:([\w/-]+) (?:\{[^>]*\} )?/-->", body):
        if name != "footnotes":
            note("Blocks that WordPress fills in when it shows a page are left out", name)
    if "<!--nextpage-->" in body:
        note("Posts in several pages become one page", "")
    body = _CODE.sub(_code, body)
    body = _shortcodes(body, post_id, library, note)

    def link(url: re.Match[str]) -> str:
        note(EMBEDS, url[1], "player")
        return f'<a href="{url[1]}">{url[1]}</a>'

    parts = _BOUNDARY.split(re.sub(r"(?s)<!--.*?-->", "", body))
    for index in range(0, len(parts), 2):
        parts[index] = _LONE_URL.sub(link, parts[index])
        if classic:
            parts[index] = _paragraphs(parts[index])
    return "".join(parts)


def with_paragraphs(html: str) -> str:
    """For a comment, which has no blocks or shortcodes."""
    return "".join(part if n % 2 else _paragraphs(part) for n, part in enumerate(_BOUNDARY.split(html)))


def _paragraphs(text: str) -> str:
    """The classic editor stores a paragraph as a blank line, and a line break as a newline."""
    text = re.sub(r"<[a-zA-Z][^<>]*>", lambda tag: tag[0].replace("\n", " "), text)
    text = re.sub(r"(?s)<code\b[^>]*>.*?</code>", lambda code: code[0].replace("\n", "&#10;"), text)
    found = [
        re.sub(r"(<br\s*/?>)?[ \t]*\n\s*", "<br>", p.strip()) for p in re.split(r"\n\s*\n", text.strip())
    ]
    return found[0] if len(found) == 1 else "".join(f"<p>{paragraph}</p>" for paragraph in found)


def _options(text: str | None) -> dict[str, str]:
    return {name: "".join(value) for name, *value in _OPTION.findall(text or "")}


def _code(found: re.Match[str]) -> str:
    options = _options(found[2])
    named = "" if found[1] in ("sourcecode", "code", "source") else found[1]
    language = (options.get("language") or options.get("lang") or named).lower()
    return f'<pre lang="{escape(language)}">{escape(unescape(found[3]))}</pre>'


def _shortcodes(body: str, post_id: str, library: Library, note: Note) -> str:
    def expand(found: re.Match[str]) -> str:
        name, inner, options = found["name"], found["inner"] or "", _options(found["options"])
        if not name:
            return found["escaped"] or found[0]
        if name in ("caption", "wp_caption") and (
            picture := re.match(r"(?s)\s*((?:<a\b[^>]*>\s*)?<img\b[^>]*>(?:\s*</a>)?)(.*)", inner)
        ):
            caption = picture[2].strip() or options.get("caption", "")
            return f"<figure>{picture[1]}<figcaption>{caption}</figcaption></figure>"
        if name == "gallery":
            listed = re.findall(r"\d+", options.get("ids") or options.get("include", ""))
            numbers = listed or library.attached_to.get(options.get("id", post_id), [])
            pictures = [library.attachments[number] for number in numbers if number in library.attachments]
            if len(pictures) < len(numbers):
                note("Gallery images that the export lacks are left out", found[0])
            if pictures:
                note("Galleries become a column of images", "")
                return "".join(f'<p><img src="{escape(u)}" alt="{escape(alt)}"></p>' for u, alt in pictures)
        if name in _PLAYERS and (url := re.search(r"https?://[^\s\"'<\[\]]+", found[0])):
            note(EMBEDS, url[0], "player")
            return f'<p><a href="{url[0]}">{url[0]}</a></p>'
        # "[sic]" and "[see below]" are prose.
        if options or found["inner"] is not None or re.search(r"[_-]|^gallery$", name):
            note("Codes that a plugin filled in, such as [form], stay as text", f"[{name}]")
        return found[0].replace(inner, _SHORTCODE.sub(expand, inner)) if inner else found[0]

    return _SHORTCODE.sub(expand, body)
