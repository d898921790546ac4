"""The templates and static files: the built-in ones, with those of BLOGAGENT_THEME laid over them."""

import mimetypes
import re
from contextlib import suppress
from datetime import datetime
from email.utils import format_datetime
from functools import cache
from pathlib import Path
from threading import Condition
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import jinja2
from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from cachetools import LRUCache, cached
from markupsafe import Markup

from blogagent import limits, markup
from blogagent.errors import Invalid
from blogagent.markup.comments import render_comment
from blogagent.markup.rendering import Body, Rendering, minutes_to_read
from blogagent.services.site.articles import Article
from blogagent.text import counted
from blogagent.web.site.replies import FOREVER, Reply

_BUILT_IN = Path(__file__).parent / "theme"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # one would make a whole feed unreadable


class Theme:
    """Read once, at the start, so that a mistake in it stops the server and not a reader."""

    def __init__(self, folder: Path | None) -> None:
        folders = [_BUILT_IN, *filter(None, [folder])]
        own = jinja2.PrefixLoader({"default": jinja2.FileSystemLoader(_BUILT_IN)})
        self._jinja = jinja2.Environment(
            loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(folders[::-1], "utf-8-sig"), own]),
            autoescape=jinja2.select_autoescape(),
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._jinja.globals["asset"] = self._asset
        self._jinja.filters |= _FILTERS
        self._files = {
            name: _static(file)
            for static in (folder / "static" for folder in folders)
            for file in static.rglob("*")
            if file.is_file() and "/." not in f"/{(name := file.relative_to(static).as_posix())}"
        }
        for file in (file for kind in ("html", "xml", "txt") for file in folders[-1].glob(f"*.{kind}")):
            try:
                self._jinja.get_template(file.name)
            except jinja2.TemplateSyntaxError as error:
                raise Invalid(f"The theme's {file}, line {error.lineno}: {error.message}") from None
            except UnicodeDecodeError:
                raise Invalid(f"The theme's {file} is not UTF-8.") from None

    def render(self, template: str, context: dict[str, Any]) -> str:
        text = self._jinja.get_template(template).render(context)
        return _NOT_XML.sub("", text) if template.endswith(".xml") else text

    def static(self, name: str, version: str) -> Reply | None:
        """Only the address that names this very version may be kept for good: replicas can differ."""
        if name not in self._files:
            return None
        plain, lasting = self._files[name]
        return lasting if version == f"v={plain.digest}" else plain

    def _asset(self, name: str) -> str:
        version = f"?v={self._files[name][0].digest}" if name in self._files else ""
        return f"/theme/{quote(name)}{version}"


def _static(file: Path) -> tuple[Reply, Reply]:
    data, media_type = file.read_bytes(), mimetypes.guess_type(file)[0] or "application/octet-stream"
    return Reply(data, media_type), Reply(data, media_type, headers=FOREVER)


def _stored(markdown: str) -> Rendering | None:
    """A theme may pass any text to these filters."""
    return markdown.rendering if isinstance(markdown, Body) else None


def _body(markdown: str, remote_images: bool = True) -> Markup:
    stored = _stored(markdown) if remote_images else None
    return Markup(stored.html if stored else markup.render_post(markdown, remote_images=remote_images))


def _minutes(markdown: str) -> int:
    return stored.minutes if (stored := _stored(markdown)) else minutes_to_read(markdown)


@cached(LRUCache(16 * limits.MB, lambda html: 2 * len(html) + 500), condition=Condition())
def _comment(markdown: str) -> Markup:
    return Markup(render_comment(markdown))


@jinja2.pass_context
def _local(context: jinja2.runtime.Context, instant: datetime) -> datetime:
    return instant.astimezone(ZoneInfo(context["site"].timezone))


@jinja2.pass_context
def _day(context: jinja2.runtime.Context, instant: datetime) -> str:
    language = context["site"].language
    return format_date(
        _local(context, instant), "d MMM y" if language == "en" else "medium", _locale(language)
    )


@jinja2.pass_context
def _month(context: jinja2.runtime.Context, instant: datetime) -> str:
    return format_date(_local(context, instant), "LLLL", _locale(context["site"].language))


@cache
def _locale(language: str) -> Locale:
    """The nearest for which there are rules."""
    for tag in (language, language.partition("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(tag, sep="-")
    return Locale("en")


@jinja2.pass_context
def _absolute(context: jinja2.runtime.Context, url: str) -> str:
    return f"{context['origin']}{url}" if url.startswith("/") else url


def _summary(post: Article) -> str:
    stored = _stored(post.content)
    return post.excerpt or (stored.opening if stored else markup.opening_words(post.content))


_FILTERS: dict[str, Any] = {
    "absolute": _absolute,
    "absolute_links": markup.with_absolute_links,
    "body": _body,
    "comment": _comment,
    "counted": counted,
    "day": _day,
    "direction": lambda language: _locale(str(language).strip()).text_direction,
    "initials": lambda name: "".join(word[0] for word in re.findall(r"\w+", name)[:2]).upper(),
    "local": _local,
    "minutes": _minutes,
    "month": _month,
    "rfc822": format_datetime,
    "small": lambda url: re.sub(r"^/images/(?=[\da-f]{32}\.\w+$)", "/images/small/", url),
    "summary": _summary,
}
