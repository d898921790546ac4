"""The job that copies posts' remote images into the blog, so that their old host can be switched off."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256

from sqlalchemy.orm import Session

from blogagent.errors import BlogError
from blogagent.jobs.run import Run
from blogagent.links import host_of, split_url
from blogagent.models import Post
from blogagent.research.fetch import fetch_image
from blogagent.services.changes import Write
from blogagent.services.rows import load
from blogagent.services.site import staged_images
from blogagent.services.site.file_types import FILE_TYPES, extension_of
from blogagent.services.site.pictures import Picture, prepare_file
from blogagent.services.site.remote_images import ACT, addresses_in, point_at_copies
from blogagent.text import counted, listed, plain

_AT_ONCE = 4
_MOST_NAMED = 100
# A hash of an image's address, since recorded steps hold none of a post's text, and the posts that have it.
Wanted = tuple[str, list[int]]


def copy_images(run: Run) -> None:
    job = _Copying(run)
    batches = run.each(run.step(job.find), job.fetch, size=_AT_ONCE)
    run.step(job.apply, {source: why for failures in batches for source, why in failures.items()})


class _Copying:
    def __init__(self, run: Run) -> None:
        self.run, self.hosts = run, set(run.arguments["hosts"])
        self.with_files: bool = run.arguments.get("with_files", False)
        self.versions: dict[int, int] = dict(
            zip(run.arguments["posts"], run.arguments["versions"], strict=True)
        )

    def find(self) -> list[Wanted]:
        wanted: dict[str, list[int]] = {}
        with self._read() as session:
            for post in self._unedited(session, list(self.versions)):
                for source in self._addresses(post):
                    wanted.setdefault(source, []).append(post.id)
        return list(wanted.items())

    def fetch(self, wanted: Sequence[Wanted]) -> dict[str, str]:
        """Gives the cause for each image that could not be copied."""
        addresses = {}
        with self._read() as session:
            for source, post_ids in wanted:
                post = next(self._unedited(session, post_ids), None)
                if post and not staged_images.find(session, self.run.id, source):
                    addresses[source] = self._addresses(post)[source]
        outcomes = dict(zip(addresses, asyncio.run(self._download(list(addresses.values()))), strict=True))
        with self.run.write() as session:
            for source, outcome in outcomes.items():
                if isinstance(outcome, Picture):
                    staged_images.stage(session, self.run.id, source, outcome)
        return {source: outcome for source, outcome in outcomes.items() if isinstance(outcome, str)}

    def apply(self, causes: dict[str, str]) -> None:
        self.run.change(lambda write: self._point_at_copies(write, causes))

    def _point_at_copies(self, write: Write, causes: dict[str, str]) -> str:
        write.actor.require("admin", ACT)
        copies: dict[str, str] = {}
        failed: dict[str, list[int]] = {}
        unedited, changed = set(), 0
        for post in self._unedited(write.session, list(self.versions)):
            unedited.add(post.id)
            addresses = self._addresses(post)
            for source, address in addresses.items():
                if address in copies:
                    continue
                if staged := staged_images.find(write.session, self.run.id, source):
                    name = split_url(address)[1].rpartition("/")[2]
                    copies[address] = staged_images.keep(write.session, write.actor, staged, name).url
                else:
                    failed.setdefault(address, []).append(post.id)
            if copies.keys() & addresses.values():
                point_at_copies(post, copies.get)
                changed += 1
        skipped = [post_id for post_id in self.versions if post_id not in unedited]
        return _report("file" if self.with_files else "image", len(copies), changed, skipped, failed, causes)

    async def _download(self, addresses: Sequence[str]) -> list[Picture | str]:
        async def one(address: str) -> Picture | str:
            path = split_url(address)[1]
            is_file = self.with_files and extension_of(path) in FILE_TYPES
            try:
                data = await fetch_image(address, self.run.settings, is_file=is_file)
                return await asyncio.to_thread(prepare_file, data, path if is_file else "")
            except BlogError as error:
                return str(error)

        downloads = [asyncio.create_task(one(address)) for address in addresses]
        while downloads and (await asyncio.wait(downloads, timeout=0.1))[1]:
            self.run.check()
        return [download.result() for download in downloads]

    @contextmanager
    def _read(self) -> Iterator[Session]:
        with self.run.read() as session:
            self.run.owner(session).require("admin", ACT)
            yield session

    def _unedited(self, session: Session, ids: Sequence[int]) -> Iterator[Post]:
        return (post for post in load(session, Post, ids) if post.version == self.versions[post.id])

    def _addresses(self, post: Post) -> dict[str, str]:
        found = addresses_in(post.cover, post.content, with_files=self.with_files)
        return {_source(url): url for url in found if host_of(url) in self.hosts}


def _source(address: str) -> str:
    return sha256(address.encode()).hexdigest()[:32]


def _report(
    noun: str,
    copied: int,
    changed: int,
    skipped: list[int],
    failed: dict[str, list[int]],
    causes: dict[str, str],
) -> str:
    done = f"Copied {counted(copied, noun)} into {counted(changed, 'post')}."
    paragraphs = [done if copied else "Nothing was copied."]
    if skipped:
        paragraphs.append(
            f"Skipped {_posts(skipped, _MOST_NAMED)}, edited meanwhile. Ask again to include them."
        )
    if failed:
        lines = [
            f"- {plain(address, 200)} in {_posts(ids, 5)}: "
            + plain(causes.get(_source(address), "its copy was erased meanwhile"), 200)
            for address, ids in list(failed.items())[:_MOST_NAMED]
        ]
        lines += [f"- and {len(failed) - len(lines):,} more"] * (len(failed) > len(lines))
        paragraphs += [f"Could not copy {counted(len(failed), noun)}:", "\n".join(lines)]
    return "\n\n".join(paragraphs)


def _posts(ids: Sequence[int], most: int) -> str:
    return f"post{'s' * (len(ids) > 1)} {listed([str(post_id) for post_id in ids], most=most)}"
