"""Which addresses may be fetched. Pure functions: nothing here connects or resolves."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from blogagent.errors import Forbidden, Invalid

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: str) -> bool:
    """False for private, loopback, link-local, shared and reserved addresses, however they are wrapped."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if inner := IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


def web_address(written: str) -> httpx2.URL:
    """In the one form in which it is fetched, compared and cited."""
    try:
        url = httpx2.URL(written.strip())
        usable = (
            url.scheme in ("http", "https") and url.host and not url.userinfo and 0 < port_of(url) < 2**16
        )
    except (httpx2.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise Invalid("only http and https addresses, with no password in them, are fetched")
    return url.copy_with(fragment=None, raw_path=url.raw_path)


def port_of(url: httpx2.URL) -> int:
    return url.port if url.port is not None else 443 if url.scheme == "https" else 80


def check(url: httpx2.URL, resolved: list[str], allowed: str = "") -> None:
    """Every address that the host resolved to must be public, unless the operator listed its HOST:PORT."""
    if f"{url.host}:{port_of(url)}" in allowed.lower().replace(",", " ").split():
        return
    if not all(map(is_public, resolved)):
        raise Forbidden("it is a private or local address")
