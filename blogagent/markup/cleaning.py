"""What HTML may stay in a page, whoever wrote it."""

import re
from functools import cache

import nh3
from pygments.token import STANDARD_TYPES

_MATHML = {
    *("math", "semantics", "annotation", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover"),
    *("mpadded", "mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub"),
    *("msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
_MATHML_ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "columnlines", "columnspacing", "depth", "display"),
    *("displaystyle", "encoding", "fence", "form", "height", "largeop", "linethickness", "lspace"),
    *("mathcolor", "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace"),
    *("scriptlevel", "stretchy", "width"),
}
TAGS = (
    _MATHML
    | (nh3.ALLOWED_TAGS - {"area", "article", "aside", "footer", "header", "map", "nav"})
    | {*("address", "audio", "picture", "section", "source", "tfoot", "video")}
)
_ATTRIBUTES = {
    **dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
    "*": {"id", "title", "lang", "dir"},
    "a": {"href", "name"},
    "img": {"src", "alt", "width", "height"},
    "audio": {"src", "loop"},
    "video": {"src", "poster", "width", "height", "loop", "muted", "playsinline"},
    "source": {"src", "type"},
    "details": {"open"},
    "ol": {"start", "reversed", "type"},
    "td": {"colspan", "rowspan", "align"},
    "th": {"colspan", "rowspan", "align", "scope"},
    "time": {"datetime"},
}
# A body must not be able to borrow the classes of the page that it is shown in.
_CLASSES = {
    "span": set(STANDARD_TYPES.values()) - {""},
    "pre": {"highlight"},
    "sup": {"footnote-ref"},
    "section": {"footnotes"},
    "hr": {"footnotes-sep"},
    "a": {"footnote-backref"},
}
_SCROLLS = {"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}}  # so the keyboard can scroll them
_PLAYERS = {name: {"controls": "", "preload": "none"} for name in ("audio", "video")}
_SCHEMES = {"http", "https", "mailto", "tel"}
_OWN_FILE = re.compile(r"/[^/\\\s]\S*")
# The sanitiser escapes "<" and quotes inside attributes, so this matches only real tags.
_IMAGE_WITHOUT_ALT = re.compile(r'<img(?=(?: (?!alt=)[a-z]+="[^"]*")*>)')
_WITHOUT_SOURCE = re.compile(
    r'<img(?: (?!src=)[a-z]+="[^"]*")*>'
    r'|<(audio|video)(?: (?!src=)[a-z]+="[^"]*")*>(?:[^<]|<source(?: type="[^"]*")?>)*</\1>'
)
# These hold what to show when a script or a frame does not run. The sanitiser would take it for text.
_FALLBACK_TAG = re.compile(r"</?(?:noscript|iframe|noembed|noframes)(?:\s[^<>]*)?>", re.I)


def clean_post(html: str, *, remote_images: bool) -> str:
    html = _IMAGE_WITHOUT_ALT.sub(
        '<img alt=""', _post_cleaner(remote_images).clean(_FALLBACK_TAG.sub("", html))
    )
    return html if remote_images else _WITHOUT_SOURCE.sub(_not_loaded, html)


def clean_reply(html: str) -> str:
    return _reply_cleaner().clean(html)


def without_tags(html: str, dropped: set[str]) -> str:
    """Still escaped. The elements in `dropped` lose their content too."""
    return nh3.clean(_FALLBACK_TAG.sub("", html), set(), dropped, {})


def with_absolute_links(html: str, page: str) -> str:
    """For a feed, whose readers show a rendered body away from its page."""
    return nh3.clean(
        html,
        TAGS,
        attributes=_ATTRIBUTES,
        set_tag_attribute_values=_PLAYERS,
        url_relative=("rewrite_with_base", page),
    )


def _not_loaded(element: re.Match[str]) -> str:
    described = re.search(r' alt="([^"]+)"', element[0])
    what = (element[1] or "image").capitalize() + (f" “{described[1]}”" if described else "")
    why = "a preview loads only files that are stored on this blog"
    return f'<small class="remote">[{what} not shown: {why}.]</small>'


@cache
def _post_cleaner(remote_images: bool) -> nh3.Cleaner:
    return nh3.Cleaner(
        TAGS,
        attributes=_ATTRIBUTES,
        tag_attribute_values={"math": {"tabindex": {"0"}}},
        allowed_classes=_CLASSES,
        url_schemes=_SCHEMES,
        attribute_filter=None if remote_images else _for_preview,
        set_tag_attribute_values={"img": {"loading": "lazy"}, **_PLAYERS, **_SCROLLS},
    )


def _for_preview(_tag: str, name: str, value: str) -> str | None:
    """A preview sits in the console, so its ids are also kept apart from those of the page."""
    if name in ("src", "poster"):
        return value if _OWN_FILE.fullmatch(value) else None
    if name in ("id", "name"):
        return f"preview-{value}"
    return f"#preview-{value[1:]}" if name == "href" and value.startswith("#") else value


@cache
def _reply_cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        TAGS - {"img"},
        attributes={"a": {"href"}, "ol": {"start"}, "td": {"align"}, "th": {"align"}},
        url_schemes=_SCHEMES,
        link_rel="noopener noreferrer nofollow",
        set_tag_attribute_values=_SCROLLS,
    )
