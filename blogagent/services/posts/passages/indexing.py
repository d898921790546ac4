"""Keeping vectors in step with posts. A write only marks what is out of date, and a job does the rest."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from blogagent.encoders import Vectors
from blogagent.encoders.search import as_passage
from blogagent.models import IndexedPost, PassageVectors, Post, RelatedPost
from blogagent.services.posts.passages import copies, stored
from blogagent.services.posts.passages.attached import why_off
from blogagent.services.posts.passages.splitting import Passage, split
from blogagent.services.rows import chunks, exists
from blogagent.services.upkeep import jobs

INDEX = jobs.JobKind("index", "Index posts for search by meaning", single=True)


@dataclass(frozen=True)
class Source:
    id: int
    title: str
    content: str
    known: dict[bytes, Vectors]


@dataclass(frozen=True)
class Embedded:
    source: Source
    passages: list[Passage]
    digests: bytes
    sketch: bytes
    vectors: Vectors


def is_unindexed() -> ColumnElement[bool]:
    return ~select(IndexedPost.post_id).where(IndexedPost.post_id == Post.id).exists()


def follow(session: Session, moved: Sequence[int], deleted: Sequence[int]) -> None:
    """In the transaction of a change that made, retitled, rewrote or deleted the `moved` posts."""
    for chunk in chunks(moved, 5000):
        session.execute(delete(IndexedPost).where(IndexedPost.post_id.in_(chunk)))
    for chunk in chunks(deleted, 5000):
        session.execute(delete(PassageVectors).where(PassageVectors.post_id.in_(chunk)))
        _unrelate(session, chunk)
    if moved and not why_off(session):
        jobs.start(session, INDEX)


def is_behind(session: Session) -> bool:
    """As after an upgrade, a cancelled job, or a time with search by meaning off."""
    return not why_off(session) and (
        exists(session, Post, is_unindexed()) or exists(session, IndexedPost, ~IndexedPost.compared)
    )


def resume(session: Session) -> None:
    if is_behind(session):
        jobs.start(session, INDEX)


def unindexed(session: Session) -> list[int]:
    """What people are likeliest to ask about comes first."""
    order = Post.mock, Post.status == "trashed", Post.dated_at.desc(), Post.id
    return list(session.scalars(select(Post.id).where(is_unindexed()).order_by(*order)))


def sources(session: Session, post_ids: Sequence[int]) -> list[Source]:
    query = select(Post.id, Post.title, Post.content).where(Post.id.in_(post_ids), is_unindexed())
    return [Source(*row, stored.by_digest(session, row.id)) for row in session.execute(query).all()]


def embed(source: Source, encode: Callable[[str], Vectors]) -> Embedded:
    """The slow part, which needs no transaction."""
    passages = split(source.content)
    texts = [_in_context(source.title, passage) for passage in passages]
    digests = list(map(stored.digest, texts))
    fresh = {key: text for key, text in zip(digests, texts, strict=True) if key not in source.known}
    vectors = source.known | {key: encode(text) for key, text in fresh.items()}
    in_order = np.array([vectors[key] for key in digests])
    return Embedded(source, passages, b"".join(digests), copies.sketch(passages), in_order)


def save(session: Session, embedded: Embedded) -> None:
    """Unless the post was edited or erased meanwhile. That change has queued another job."""
    source = embedded.source
    now = session.execute(select(Post.title, Post.content).where(Post.id == source.id)).first()
    if now != (source.title, source.content):
        return
    for model in (PassageVectors, IndexedPost):
        session.execute(delete(model).filter_by(post_id=source.id))
    vectors, centre = stored.pack(embedded.vectors), embedded.vectors.mean(axis=0)
    session.add(PassageVectors(post_id=source.id, digests=embedded.digests, vectors=vectors))
    packed, passages = stored.pack(centre / np.linalg.norm(centre)), list(map(astuple, embedded.passages))
    session.add(
        IndexedPost(
            post_id=source.id, compared=False, centre=packed, sketch=embedded.sketch, passages=passages
        )
    )
    _compare_again(session, [source.id])


def _in_context(title: str, passage: Passage) -> str:
    """A passage means little without its title and its heading."""
    heading = "" if passage.text.startswith(passage.heading) else f"{passage.heading}\n"
    return as_passage(f"{title}\n{heading}{passage.text}")


def _unrelate(session: Session, post_ids: Sequence[int]) -> None:
    _compare_again(session, post_ids)
    for column in (RelatedPost.post_id, RelatedPost.other_id):
        session.execute(delete(RelatedPost).where(column.in_(post_ids)))


def _compare_again(session: Session, post_ids: Sequence[int]) -> None:
    """The posts that had these among their nearest."""
    naming = select(RelatedPost.post_id).where(RelatedPost.other_id.in_(post_ids))
    session.execute(update(IndexedPost).where(IndexedPost.post_id.in_(naming)).values(compared=False))
