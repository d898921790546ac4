"""The old addresses of lists, feeds and files, and the redirects that the old site had itself."""

from collections.abc import Callable, Mapping
from urllib.parse import quote

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Invalid
from blogagent.links import OWN_PAGES, old_path
from blogagent.models import Redirect
from blogagent.services.people.access import Actor
from blogagent.services.site.old_addresses import respelled
from blogagent.services.site.redirects import add_redirect
from blogagent.transfer.records import Byline, Feed, Label, Notes, Source


def list_addresses(source: Source, page_of: Callable[[Label | Byline], str | None]) -> dict[str, str]:
    """From each old list and feed to its path here. `page_of` gives that of a tag or an author."""
    found = dict.fromkeys([source.prefix] * bool(source.prefix), "/")
    for address, target in source.lists.items():
        if isinstance(target, Feed):
            path = (page := page_of(target.of)) and f"{page}/feed.xml"
        else:
            path = target if isinstance(target, str) else page_of(target)
        if path:
            found.setdefault(old_path(address), path)
    return found


def worth_storing(lists: Mapping[str, str], own_pages: set[str]) -> dict[str, str]:
    """Without those that the site answers by itself, and those where it has a page of its own."""
    return {
        quote(path, safe="/?=&"): quote(target)
        for path, target in lists.items()
        if not (OWN_PAGES.fullmatch(path) or path in own_pages or target in respelled(path))
    }


def add_redirects(
    session: Session, actor: Actor, wanted: Mapping[str, str], of_posts: set[str], notes: Notes
) -> int:
    """Returns how many are new. One that has a redirect already, or is among `of_posts`, is left as it is."""
    taken = {*session.scalars(select(Redirect.path)), *of_posts}
    added = 0
    for address, target in wanted.items():
        if (path := old_path(address)) not in taken:
            try:
                add_redirect(session, actor, address, target)
            except (Invalid, Conflict) as error:
                notes.add("Redirects that cannot be used are left out", f"{path}: {error}", "redirect")
            else:
                taken.add(path)
                added += 1
    return added
