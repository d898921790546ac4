"""Fetching one page or image, within limits on its address, size and time."""

import asyncio
import socket
import warnings
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from blogagent import __version__, limits
from blogagent.errors import Invalid, TooLarge, Unavailable
from blogagent.research import addresses
from blogagent.settings import Settings
from blogagent.text import clip

_MOST_REDIRECTS = 5
_RESEARCH = "research for a blog's author"
_READABLE = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    title: str
    text: str


@dataclass(frozen=True)
class _Wanted:
    purpose: str  # what the other site is told
    media_types: tuple[str, ...] | None  # None takes any
    most_bytes: int
    seconds: float


def headers_for(url: httpx2.URL, settings: Settings, purpose: str = _RESEARCH) -> dict[str, str]:
    """Wikimedia blocks programs that give no contact. Other sites are not told whose research this is."""
    own_wiki = httpx2.URL(str(settings.wikipedia_url))
    is_wiki = url.netloc == own_wiki.netloc or f".{url.host}".endswith(".wikipedia.org")
    contact = f"{quote(settings.contact, ':/@+?=&')}; " if settings.contact and is_wiki else ""
    return {"User-Agent": f"blogagent/{__version__} ({contact}{purpose})"}


async def fetch(address: str, settings: Settings) -> Page:
    """A refusal's message is a clause, such as "it answered 404"."""
    wanted = _Wanted(_RESEARCH, _READABLE, limits.FETCH_BYTES, limits.FETCH_SECONDS)
    return await asyncio.to_thread(_page, *await _follow(address, wanted, settings))


async def fetch_image(address: str, settings: Settings, *, is_file: bool = False) -> bytes:
    """Whatever type it is said to have, since servers get that wrong. The caller checks an image's bytes.

    A linked file's cannot be checked, so it must not be a page, such as one that asks to sign in.
    """
    wanted = _Wanted(
        "copying an image that a blog shows", None, limits.IMAGE_BYTES, limits.IMAGE_FETCH_SECONDS
    )
    _, response, body = await _follow(address, wanted, settings)
    if is_file and "text/html" in response.headers.get("content-type", "").lower():
        raise Invalid("it is a web page, and not the file")
    return body


async def _follow(
    address: str, wanted: _Wanted, settings: Settings
) -> tuple[httpx2.URL, httpx2.Response, bytes]:
    url = addresses.web_address(address)
    try:
        async with asyncio.timeout(wanted.seconds):
            for _ in range(_MOST_REDIRECTS + 1):
                response, body = await _get(url, wanted, settings)
                if not response.has_redirect_location:
                    break
                url = addresses.web_address(str(url.join(response.headers["location"])))
            else:
                raise Invalid(f"it redirects more than {_MOST_REDIRECTS} times")
    except TimeoutError:
        raise Unavailable(f"it took more than {wanted.seconds} s") from None
    except (OSError, UnicodeError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Unavailable("it could not be reached") from error
    return url, response, body


async def resolve(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def _get(url: httpx2.URL, wanted: _Wanted, settings: Settings) -> tuple[httpx2.Response, bytes]:
    resolved = await resolve(url.raw_host.decode(), addresses.port_of(url))
    addresses.check(url, resolved, settings.fetch_allow)
    headers = headers_for(url, settings, wanted.purpose)
    for ip in resolved[:-1]:
        try:
            return await _get_from(ip, url, headers, wanted)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue  # such as an IPv6 address on a network without IPv6
    return await _get_from(resolved[-1], url, headers, wanted)


async def _get_from(
    ip: str, url: httpx2.URL, headers: dict[str, str], wanted: _Wanted
) -> tuple[httpx2.Response, bytes]:
    """Connects to the address that was checked, since a second look-up could give another.

    For the same reason no proxy is used. The certificate is still checked against the host's name.
    """
    pinned: dict[str, Any] = {
        "url": url.copy_with(host=ip),
        "headers": {**headers, "Host": url.netloc.decode()},
        "extensions": {"sni_hostname": url.raw_host.decode()},
    }
    direct = httpx2.AsyncHTTPTransport()  # it reads SSL_CERT_FILE from the environment, but no proxy
    async with (
        httpx2.AsyncClient(
            transport=direct, trust_env=False, timeout=httpx2.Timeout(None, connect=5)
        ) as client,
        client.stream("GET", **pinned) as response,
    ):
        if response.has_redirect_location:
            return response, b""
        if not response.is_success:
            raise Unavailable(f"it answered {response.status_code}")
        if wanted.media_types and _media_type(response) not in wanted.media_types:
            raise Invalid("it is not a web page or plain text")
        body = bytearray()
        async for chunk in response.aiter_bytes():  # counted after decompression
            body += chunk
            if len(body) > wanted.most_bytes:
                raise TooLarge(f"it is larger than {wanted.most_bytes // limits.MB} MB")
        return response, bytes(body)


def _media_type(response: httpx2.Response) -> str:
    return str(response.headers.get("content-type", "text/html")).partition(";")[0].strip().lower()


def _page(url: httpx2.URL, response: httpx2.Response, body: bytes) -> Page:
    warnings.filterwarnings("ignore", "SOCKS support")  # trafilatura probes for it, for downloads of its own
    import trafilatura
    from bs4 import UnicodeDammit

    declared = [response.charset_encoding] if response.charset_encoding else []
    title, text = "", UnicodeDammit(body, declared, is_html=True).unicode_markup or ""
    if "html" in _media_type(response):
        tree, text = trafilatura.load_html(text), ""
        if tree is not None:
            title = tree.findtext(".//title") or ""
            text = trafilatura.extract(tree, include_comments=False, fast=True, prune_xpath="//nav") or ""
    if not text.strip():
        raise Invalid("it holds no readable text")
    return Page(str(url), clip(title, 120) or url.host, text.replace("\x00", ""))
