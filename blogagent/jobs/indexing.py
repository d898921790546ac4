"""Embedding the posts that have changed, and then finding their related posts."""

from collections.abc import Sequence
from functools import cache

from blogagent.encoders import Vectors
from blogagent.jobs.run import Run
from blogagent.services.posts.passages import indexing, related
from blogagent.services.posts.passages.attached import attached, why_off
from blogagent.services.rows import chunks
from blogagent.text import counted

_EMBEDDED_TOGETHER = 5
_COMPARED_TOGETHER = 100


def index(run: Run) -> None:
    with run.read() as session:
        encoder, off = attached(session).encoder, why_off(session)
    if off:  # it was queued under other settings
        run.report = f"Nothing was indexed. {off}"
        return

    def encode(text: str) -> Vectors:
        run.check()
        return encoder.load(run.check)(text)

    def find() -> list[int]:
        with run.read() as session:
            return indexing.unindexed(session)

    def embed(post_ids: Sequence[int]) -> None:
        with run.read() as session:
            sources = indexing.sources(session, post_ids)
        embedded = [indexing.embed(source, encode) for source in sources]
        with run.write() as session:
            for post in embedded:
                indexing.save(session, post)

    run.each(run.step(find), embed, size=_EMBEDDED_TOGETHER)
    _relate(run)
    run.report = f"Indexed {counted(run.done, 'post')}."


def _relate(run: Run) -> None:
    @cache
    def centres() -> related.Centres:
        with run.read() as session:
            return related.Centres.read(session)

    def find() -> list[int]:
        with run.read() as session:
            return related.uncompared(session)

    def compare(post_ids: Sequence[int]) -> None:
        nearest = centres().nearest(post_ids)
        with run.write() as session:
            related.save(session, nearest)

    for batch in chunks(run.step(find), _COMPARED_TOGETHER):
        run.step(compare, batch)
