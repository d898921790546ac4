"""What is kept of a Referer header, which any stranger can write: a host name, or nothing."""

import re

DIRECT, THIS_SITE, OTHER_SITES = UNNAMED = "(direct)", "(this site)", "(other sites)"

_AUTHORITY = re.compile(r"[a-z-]{2,20}://(?:www\.)?([^/?#]{1,110})(?:[/?#]|\Z)", re.I)
# The last label starts with a letter, so that no IP address is kept.
_HOST = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")
_LONGEST = 100


def site_of(address: str) -> str:
    """Without `www.` or a port. It may be anything, until `is_host` has looked at it."""
    found = _AUTHORITY.match(address)
    return found[1].lower().rsplit(":", 1)[0].removesuffix(".") if found else ""


def is_host(site: str) -> bool:
    return len(site) <= _LONGEST and bool(_HOST.fullmatch(site))
