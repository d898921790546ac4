"""Who could read a WordPress post. WordPress knows only passwords; the rest is marked by plugins."""

import re

from blogagent.transfer.restrictions import Restriction, restriction_in, sounds_restricting
from blogagent.transfer.wordpress.wxr import Node

_GATED_BODY = re.compile(
    r"<!-- wp:(jetpack/paywall|premium-content/[\w-]+)"
    r"|\[/(restrict|private|members?(?:_only|hip|_access|_logged_in)?|mepr-[\w-]+|s2If|wcm_restrict"
    r"|pms-restrict|swpm_protected|passster|groups_(?:member|can)|um_(?:loggedin|show_content)|is_paid)\]"
)
_ENCLOSING = re.compile(r"\[/([\w-]+)\]|<!-- wp:([\w/-]+)")
_BLOCK_SETTINGS = re.compile(r'<!-- wp:[^>]*"(um_is_restrict":true|blockVisibility"|contentControls")')
# These plugins keep their rules apart from the posts, and one rule may cover any of them.
_RULES = {"memberpressrule", "wc_membership_plan", "cc_restriction", "restriction"}
# Paid Memberships Pro exports no rules at all. Its only trace is its pages, such as the checkout.
_PMPRO_PAGE = re.compile(r"\[pmpro_\w|<!-- wp:pmpro/")


def own_restriction(item: Node, meta: dict[str, str]) -> Restriction | None:
    return Restriction("it had a password") if item["wp:post_password"] else restriction_in(meta)


def body_restriction(body: str) -> Restriction | None:
    if found := _GATED_BODY.search(body):
        return Restriction(f"a part of it is inside {found[1] or found[2]}")
    names = (shortcode or block for shortcode, block in _ENCLOSING.findall(body))
    if name := next((n for n in names if sounds_restricting(n) or re.search("logged.?in|locker", n)), None):
        return Restriction(f"a part of it is inside {name}", certain=False)
    if _BLOCK_SETTINGS.search(body):
        return Restriction("a block of it has rules on who sees it", certain=False)
    return None


def site_restriction(item: Node) -> Restriction | None:
    if item["wp:post_type"] in _RULES and item["wp:status"] == "publish":
        return Restriction(
            f"the site has membership rules ({item['wp:post_type']}), which may cover it", certain=False
        )
    if item["wp:post_type"] == "page" and _PMPRO_PAGE.search(item["content:encoded"]):
        return Restriction("the site uses Paid Memberships Pro, whose rules may cover it", certain=False)
    return None
