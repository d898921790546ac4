import re
from typing import Annotated
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError
from babel.core import get_locale_identifier, parse_locale
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, StringConstraints, ValidationError

from blogagent import limits
from blogagent.schemas.base import Input, SeenVersion
from blogagent.text import clip

_MENU_ADDRESS = re.compile(r"(/(?!/)|https?://[^/\\]|mailto:.|tel:.)[^\\\x00-\x1f\x7f]*", re.I)
_OFFSET = re.compile(r"(?:gmt|utc)?_?([+-])_?(\d\d?)(?::?00)?")


def _zone(text: str) -> str:
    wanted = text.strip().replace(" ", "_").replace("\N{MINUS SIGN}", "-").lower()
    if offset := _OFFSET.fullmatch(wanted):
        hours = int(offset[1] + offset[2])
        wanted = f"etc/gmt{-hours:+}" if hours else "utc"  # these names count westwards
    for name in sorted(available_timezones(), key=len):
        if wanted in (name.lower(), name.lower().rpartition("/")[2]):
            return name
    raise ValueError("not a time zone; use a name such as Europe/London, or whole hours such as UTC+2")


def _address(text: str) -> str:
    if not text:
        return text
    try:
        url = HttpUrl(f"https://{text}" if re.fullmatch(r"[\w-]+(\.[\w-]+)+/?", text) else text)
    except ValidationError:
        url = None
    if url is None or url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("an address looks like https://blog.example.com, with no path")
    return str(url).rstrip("/")


def language_names() -> dict[str, str]:
    """In English, by tag."""
    return {code.replace("_", "-"): name for code, name in Locale("en").languages.items()}


def language_name(tag: str, *, native: bool = False) -> str:
    """In English, or as its speakers write it."""
    try:
        locale = Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return language_names().get(tag, tag)
    return locale.get_display_name(locale if native else "en") or tag


def language_tag(text: str) -> str:
    """A tag such as pt-BR, from that in any case or from a language's English name."""
    names = {name.lower(): code for code, name in language_names().items()}
    wanted = text.strip()
    try:
        parts = parse_locale(names.get(wanted.lower(), wanted).replace("-", "_"))
        if parts[0] in names.values() and len(parts) == 4:
            return get_locale_identifier(parts, sep="-")
    except ValueError:
        pass
    raise ValueError("not a language; use a tag such as en, de or pt-BR")


def menu_links(menu: str) -> list[tuple[str, str]]:
    """Each line's label and address."""
    lines = (" ".join(line.split()).rpartition(" ") for line in menu.splitlines() if line.strip())
    return [(label, address) for label, _, address in lines]


def _menu(text: str) -> str:
    links = menu_links(text)
    if len(links) > limits.MENU_LINKS:
        raise ValueError(f"a menu holds up to {limits.MENU_LINKS} links")
    for number, (label, address) in enumerate(links, 1):
        if not (label and _MENU_ADDRESS.fullmatch(address)):
            raise ValueError(
                f"link {number} needs a label and then an address that starts with /, https://, mailto: "
                "or tel:, as in “About /pages/about”"
            )
        if len(label) > limits.MENU_LABEL_CHARACTERS:
            raise ValueError(f"the label of link {number} is past {limits.MENU_LABEL_CHARACTERS} characters")
    return "\n".join(f"{clip(label)} {address}" for label, address in links)


class SiteUpdate(Input):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)] | None = (
        None
    )
    description: Annotated[str, Field(max_length=500)] | None = None
    address: Annotated[str, Field(max_length=300), AfterValidator(_address)] | None = None
    timezone: Annotated[str, Field(max_length=80), AfterValidator(_zone)] | None = None
    language: Annotated[str, Field(max_length=80), AfterValidator(language_tag)] | None = None
    menu: Annotated[str, Field(max_length=10_000), AfterValidator(_menu)] | None = Field(
        None, description="A label and an address on each line. If empty, the menu lists the blog's pages."
    )
    subscribing: bool | None = Field(None, description="Whether readers can sign up for mail")
    count_views: bool | None = None
    comments: bool | None = Field(None, description="Whether readers see comments, and can send them")
    version: SeenVersion = None


class SiteOut(BaseModel):
    title: str
    description: str
    address: str
    timezone: str
    language: str
    menu: str
    subscribing: bool
    count_views: bool
    comments: bool


class SettingsOut(SiteOut):
    """For those who may edit them. Themes and exports have no use for the version."""

    version: int
