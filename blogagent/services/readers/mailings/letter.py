"""A post as mail. It has no byline and no date, which an erasure or a new date would make wrong."""

import binascii
import re
from email.headerregistry import Address
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from blogagent.markup import render_post, with_absolute_links
from blogagent.models import Post
from blogagent.schemas.mailings import Letter
from blogagent.schemas.site import SiteOut
from blogagent.services.mail import messages

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

SOURCES = ("title", "content", "cover", "cover_alt")
LEAVING_LINK = "{their-own-link}"
_SOFT_BREAK = b"=\r\n"


def source_of(post: Post) -> str:
    return sha256(repr([getattr(post, name) for name in SOURCES]).encode()).hexdigest()


def write(site: SiteOut, post: Post) -> Letter:
    import css_inline
    from babel import Locale, UnknownLocaleError
    from markdownify import markdownify

    try:
        direction = Locale.parse(site.language, sep="-").text_direction
    except (ValueError, UnknownLocaleError):
        direction = "ltr"
    url = site.address + post.url
    body = str(_for_mail(with_absolute_links(render_post(post.content), url), url))
    values = {"site": site, "post": post, "url": url, "direction": direction, "leaving_link": LEAVING_LINK}
    html = _template().render(values, body=Markup(body), cover=post.cover and urljoin(url, post.cover))
    words = markdownify(
        body, heading_style="ATX", bullets="-", escape_asterisks=False, escape_underscores=False
    )
    return Letter(
        subject=post.title,
        text=f"{post.title}\n\n{words.strip()}\n\n-- \nRead it on the web: {url}\n\n"
        f"You get this because you subscribed to {site.title}.\nUnsubscribe: {LEAVING_LINK}\n",
        html=css_inline.inline(html, load_remote_stylesheets=False),
    )


def with_link(letter: Letter, link: str) -> Letter:
    """Only the last is ours: a post that quotes the placeholder must not be handed a reader's link."""
    text, html = (link.join(part.rsplit(LEAVING_LINK, 1)) for part in (letter.text, letter.html))
    return Letter(subject=letter.subject, text=text, html=html)


class Copies:
    """A letter that is encoded once, with gaps for each reader's link."""

    def __init__(self, sender: Address, letter: Letter) -> None:
        gap, self._sender = uuid4().hex, sender
        letter = with_link(letter, gap)
        encoded = messages.compose(sender, letter.subject, letter.text, letter.html).as_bytes()
        self._pieces = re.split("(?:=\r\n)?".join(gap).encode(), encoded)  # a line may end inside it

    def addressed(self, to: str, leaving_url: str) -> bytes:
        url = quote(leaving_url, safe=":/[]")
        lines = (binascii.b2a_qp(url[at : at + 60].encode()) for at in range(0, len(url), 60))
        return messages.addressed(
            _SOFT_BREAK.join([b"", *lines, b""]).join(self._pieces),
            self._sender,
            to,
            f"List-Unsubscribe: <{url}>",
            "List-Unsubscribe-Post: List-Unsubscribe=One-Click",
            "Precedence: bulk",
        )


def _for_mail(html: str, url: str) -> "BeautifulSoup":
    """Most mail programs play nothing and set no formulas."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "html.parser")
    for player in soup.select("video, audio"):
        player.replace_with(soup.new_tag("a", href=url, string=f"Play the {player.name} on the web"))
    for formula in soup.select("math"):
        formula.replace_with(soup.new_tag("code", string=(formula.annotation or formula).get_text()))
    for element in soup.select("[id]"):  # or a heading called "Below" would be styled as the footer
        del element["id"]
    return soup


@cache
def _template() -> Template:
    loader = PackageLoader(__package__, "")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template("letter.html")
