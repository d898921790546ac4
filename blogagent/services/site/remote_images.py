"""The images that posts show from other sites: finding them, and pointing the posts at copies."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from markdown_it.common.utils import unescapeAll
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Conflict, NotFound, TooLarge
from blogagent.links import host_of, is_image_file, links_in, rewrite_links, split_url
from blogagent.models import Job, Post
from blogagent.services.people.access import Actor
from blogagent.services.site.pictures import is_storable
from blogagent.services.site.settings import get_site
from blogagent.services.upkeep import jobs
from blogagent.text import counted, listed, plain, quoted

COPY_IMAGES = jobs.JobKind("copy_images", "Copy remote images")
ACT = "copy remote images"
_REMOTE = re.compile(r"(https?:)?//[^/?#]", re.I)
_MOST_HOSTS_SHOWN = 50


@dataclass
class Plan:
    """A job fetches only what is in these versions of these posts, which is what the person was told of."""

    versions: dict[int, int] = field(default_factory=dict)  # by post
    hosts: Counter[str] = field(default_factory=Counter)  # how many images each has
    with_files: bool = False  # whether linked files, such as PDFs, are among them

    def arguments(self) -> dict[str, Any]:
        return {
            "posts": list(self.versions),
            "versions": list(self.versions.values()),
            "hosts": [*self.hosts],
            "with_files": self.with_files,
        }

    def in_words(self) -> str:
        """For a preview, which must name every site that would be asked for something."""
        if len(self.hosts) > _MOST_HOSTS_SHOWN:
            raise TooLarge(
                f"The images are on {len(self.hosts):,} sites, and a preview lists {_MOST_HOSTS_SHOWN}. "
                "Name one host, or copy them all under Jobs in the console."
            )
        hosts = [f"{plain(host, 260)} ({number:,})" for host, number in self.hosts.most_common()]
        number = counted(self.hosts.total(), "file" if self.with_files else "image")
        return (
            f"fetches {number} from {listed(hosts, most=len(hosts))}, "
            f"and points {counted(len(self.versions), 'post')} at the copies"
        )


def plan(session: Session, actor: Actor, host: str | None = None) -> Plan:
    """For every post outside the trash. With a `host`, only what is there, linked files included."""
    _check_may_start(session, actor)
    own, only = host_of(get_site(session).address or ""), host and host_of(f"//{host.split('//')[-1]}")
    shows = or_(Post.cover.contains("//"), Post.content.contains("!["), Post.content.contains("<img"))
    shows = shows | Post.content.contains("//") if only else shows
    query = select(Post.id, Post.version, Post.cover, Post.content).where(Post.status != "trashed", shows)
    found, seen = Plan(), set()
    for post in session.execute(query.order_by(Post.id).execution_options(yield_per=100)):
        for address in addresses_in(post.cover, post.content, with_files=bool(only)):
            if (site := host_of(address)) != own and site == (only or site):
                found.versions[post.id] = post.version
                found.hosts[site] += address not in seen
                seen.add(address)
                if only and not found.with_files:
                    found.with_files = address not in addresses_in(post.cover, post.content)
    if not found.versions:
        raise NotFound(f"No post shows an image from {quoted(only) if only else 'another site'}.")
    return found


def start(session: Session, actor: Actor, planned: Plan) -> int:
    """Apart from `plan`, which reads every post and so is best made without the write lock."""
    _check_may_start(session, actor)
    return jobs.start(session, COPY_IMAGES, actor, planned.arguments())


def addresses_in(cover: str, content: str, *, with_files: bool = False) -> list[str]:
    """A link to an image counts if the post shows one from the same site, as a thumbnail's link does."""
    written = [(cover, True), *links_in(content)]
    remote = [(address, shown) for url, shown in written if (address := _address(url))]
    hosts = {host_of(address) for address, shown in remote if shown}
    wanted = (url for url, shown in remote if shown or (is_image_file(url) and host_of(url) in hosts))
    files = (url for url, _ in remote if with_files and is_storable(split_url(url)[1]))
    return list(dict.fromkeys([*wanted, *files]))


def point_at_copies(post: Post, copy_of: Callable[[str], str | None]) -> None:
    """`copy_of` gives the local address for a remote one, if there is a copy."""

    def local(url: str, _shown: bool = True) -> str:
        copy = (address := _address(url)) and copy_of(address)
        return copy + split_url(url)[3] if copy else url

    content = rewrite_links(post.content, local)
    if len(content.encode()) > limits.POST_BYTES:
        raise TooLarge(f"The new addresses would make post {post.id} too long. A post holds at most 1 MB.")
    post.cover, post.content = local(post.cover), content


def _check_may_start(session: Session, actor: Actor) -> None:
    actor.require("admin", ACT)
    if earlier := session.scalar(select(Job.id).where(Job.kind == COPY_IMAGES.name, jobs.UNFINISHED)):
        raise Conflict(f"Job {earlier} is copying remote images already. Wait for it, or cancel it.")


def _address(written: str) -> str | None:
    """What a browser would ask for, if that is on another site."""
    url = unescapeAll(written).strip().partition("#")[0]
    if not _REMOTE.match(url):
        return None
    return f"https:{url}" if url.startswith("//") else url
