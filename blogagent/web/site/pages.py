"""What each public address shows."""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode
from zoneinfo import ZoneInfo

from markupsafe import Markup
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.schemas.site import SiteOut
from blogagent.services import subjects
from blogagent.services.readers.comments import threads
from blogagent.services.rows import AnyRow
from blogagent.services.site import indexes, public, share_links
from blogagent.services.site.articles import Link, article_of, articles
from blogagent.services.site.editions import Frame
from blogagent.services.site.old_addresses import destination
from blogagent.services.site.surroundings import surroundings
from blogagent.text import clip
from blogagent.web.site.counting import Counted
from blogagent.web.site.replies import Reply, policy, redirect
from blogagent.web.site.theming import Theme

SITEMAP_SIZE = 50_000  # the protocol's limit
_FEED_SIZE = 20
PRIVATE = {
    "cache-control": "no-store",
    "content-security-policy": policy("'self'"),
    "referrer-policy": "no-referrer",  # the address is the secret
    "x-robots-tag": "noindex, nofollow",
}


@dataclass
class Visit:
    """All that a page may depend on. It knows no cookie, so every reader gets the same page."""

    session: Session
    theme: Theme
    origin: str
    path: str
    query: str
    frame: Frame

    @property
    def site(self) -> SiteOut:
        return self.frame.site

    @classmethod
    def of_form(cls, session: Session, theme: Theme, path: str) -> "Visit":
        """For the answer to a form, which is never cached."""
        frame = Frame.of(session)
        return cls(session, theme, frame.site.address, path, "", frame)

    def text(self, template: str, **context: Any) -> str:
        language = ("post" in context and context["post"].language) or self.site.language
        shared = {"site": self.site, "origin": self.origin, "language": language}
        # The theme's own words are English, whatever the blog is written in.
        shared["english"] = "" if language.split("-")[0] == "en" else Markup(' lang="en" dir="ltr"')
        return self.theme.render(template, shared | context)

    def html(self, template: str, **context: Any) -> str:
        context |= {"navigation": self.frame.navigation, "can_subscribe": self.frame.can_subscribe}
        return self.text(template, **context)

    def discussion(self, post: AnyRow) -> threads.Discussion | None:
        return threads.discussion(self.session, post) if self.site.comments else None

    def counted(self, post_id: int) -> Counted | None:
        site = self.site
        return Counted(post_id, ZoneInfo(site.timezone), site.address) if site.count_views else None


def home(visit: Visit, number: str = "1") -> Reply:
    if visit.query and visit.path == "/":
        subjects.note(visit.session, subjects.ADDRESSES)
        if destination(visit.session, "/", visit.query) != "/":
            raise NotFound  # an old address such as /?p=12, which `elsewhere` answers
    listing = public.latest(visit.session, _page_number(number))
    topics = public.topics(visit.session) if listing.number == 1 else []
    return _listed(visit, "home.html", "", listing, topics=topics)


def all_pages(visit: Visit, number: str = "1") -> Reply:
    listing = public.latest(visit.session, _page_number(number), kind="page")
    if not listing.total:
        raise NotFound
    return _listed(visit, "pages.html", "/pages", listing)


def tag(visit: Visit, slug: str, number: str = "1") -> Reply:
    subject, listing = public.tagged(visit.session, slug, _page_number(number))
    return _listed(visit, "tag.html", subject.url, listing, tag=subject, subject=subject)


def author(visit: Visit, slug: str, number: str = "1") -> Reply:
    subject, listing = public.written_by(visit.session, slug, _page_number(number))
    return _listed(visit, "author.html", subject.url, listing, author=subject, subject=subject)


def authors(visit: Visit, number: str = "1") -> Reply:
    return _listed(visit, "authors.html", "/authors", indexes.authors(visit.session, _page_number(number)))


def archive(visit: Visit) -> Reply:
    return Reply(visit.html("archive.html", years=indexes.years(visit.session), canonical="/archive"))


def year(visit: Visit, year: str, number: str = "1") -> Reply:
    if not re.fullmatch(public.YEAR, year):
        raise NotFound
    listing = indexes.of_year(visit.session, int(year), _page_number(number))
    years = indexes.years(visit.session)
    return _listed(visit, "year.html", f"/archive/{year}", listing, year=year, years=years)


def search(visit: Visit) -> Reply:
    asked = dict(parse_qsl(visit.query))
    words = clip(asked.get("q", ""), 200)
    listing = public.found(visit.session, words, _page_number(asked.get("page", "1")))

    def page_url(number: int) -> str:
        return f"/search?{urlencode({'q': words, 'page': number})}"

    return Reply(visit.html("search.html", words=words, listing=listing, page_url=page_url))


def article(visit: Visit, slug: str, kind: str) -> Reply:
    row = public.find_post(visit.session, kind, slug)
    post = article_of(visit.session, row)
    around = surroundings(visit.session, row, visit.site.language)
    links = vars(around) if kind == "post" else {"translations": around.translations}
    html = visit.html(
        f"{kind}.html", post=post, canonical=post.url, discussion=visit.discussion(row), **links
    )
    return Reply(html, counted=visit.counted(row.id))


def preview(visit: Visit, secret: str) -> Reply:
    try:
        (post,) = articles(visit.session, [share_links.previewed_post(visit.session, secret).id])
    except NotFound as error:
        return Reply(visit.html("404.html", reason=str(error)), status=404, headers=PRIVATE)
    far_cover = bool(post.cover) and not post.cover.startswith("/")
    post = replace(post, cover="") if far_cover else post
    html = visit.html(f"{post.kind}.html", post=post, preview=True, far_cover=far_cover)
    return Reply(html, headers=PRIVATE)


def feed(visit: Visit) -> Reply:
    return _feed(visit, None, public.latest(visit.session, 1, size=_FEED_SIZE))


def tag_feed(visit: Visit, slug: str) -> Reply:
    return _feed(visit, *public.tagged(visit.session, slug, 1, _FEED_SIZE))


def author_feed(visit: Visit, slug: str) -> Reply:
    return _feed(visit, *public.written_by(visit.session, slug, 1, _FEED_SIZE))


def sitemap(visit: Visit, number: str | None = None) -> Reply:
    addresses = [*public.addresses(visit.session), *indexes.addresses(visit.session)]
    parts = -(-len(addresses) // SITEMAP_SIZE)
    if number is None and parts > 1:
        return Reply(visit.text("sitemaps.xml", parts=parts), "application/xml")
    start = (_page_number(number or "1") - 1) * SITEMAP_SIZE
    if not (shown := addresses[start : start + SITEMAP_SIZE]):
        raise NotFound
    return Reply(visit.text("sitemap.xml", addresses=shown), "application/xml")


def robots(visit: Visit) -> Reply:
    return Reply(visit.text("robots.txt"), "text/plain")


def elsewhere(visit: Visit) -> Reply:
    """For an address that shows nothing: where it has moved to, or else the 404 page."""
    moved = destination(visit.session, visit.path, visit.query)
    if moved and moved not in (quote(visit.path), f"{quote(visit.path)}?{visit.query}"):
        return redirect(moved)
    return Reply(visit.html("404.html"), status=404)


def _feed(visit: Visit, subject: Link | None, listing: public.Listing) -> Reply:
    return Reply(visit.text("feed.xml", posts=listing.posts, subject=subject), "application/rss+xml")


def _page_number(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise NotFound
    return int(text)


def _listed(
    visit: Visit, template: str, base: str, listing: public.Listing | indexes.Index, **context: Any
) -> Reply:
    def page_url(number: int) -> str:
        return f"{base}/page/{number}" if number > 1 else base or "/"

    context |= {"listing": listing, "page_url": page_url, "canonical": page_url(listing.number)}
    return Reply(visit.html(template, **context))
