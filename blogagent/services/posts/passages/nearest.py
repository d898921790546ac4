"""The vectors in a process's memory. They only nominate posts, which are then scored from the database."""

import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.encoders import Vectors
from blogagent.encoders.search import DIMENSIONS
from blogagent.models import PassageVectors
from blogagent.services.posts.passages.stored import unpack
from blogagent.services.rows import chunks

Ids = NDArray[np.int64]
Batch = tuple[Vectors, Ids]  # with the post of each vector
# Past this many passages a scan's 1.5 KB for each is too much memory, long before it is too slow.
MOST_SCANNED = 50_000
_log = logging.getLogger(__name__)


class Scan:
    def __init__(self) -> None:
        self.vectors: Vectors = np.empty((0, DIMENSIONS), np.float32)
        self.posts: Ids = np.empty(0, np.int64)

    def add(self, batches: Iterable[Batch]) -> None:
        vectors, posts = zip((self.vectors, self.posts), *batches, strict=True)
        self.vectors, self.posts = np.concatenate(vectors), np.concatenate(posts)

    def remove(self, posts: Ids) -> None:
        kept = ~np.isin(self.posts, posts)
        self.vectors, self.posts = self.vectors[kept], self.posts[kept]

    def search(self, vector: Vectors, count: int, hidden: Ids) -> Ids:
        shown = ~np.isin(self.posts, hidden)
        # Not `@`, whose threads go on spinning on every core.
        distances, posts = -np.einsum("ij,j", self.vectors, vector)[shown], self.posts[shown]
        best = np.argpartition(distances, count)[:count] if len(posts) > count else np.arange(len(posts))
        return posts[best[np.argsort(distances[best])]]


class Quantized:
    """Faiss, with four bits for each number. It takes an eighth of the memory."""

    def __init__(self, sample: Vectors) -> None:
        faiss = self._faiss = import_module("faiss")  # 30 MB that most blogs never need
        self._index = faiss.index_factory(DIMENSIONS, "IDMap,SQ4", faiss.METRIC_INNER_PRODUCT)
        self._index.train(sample)

    def add(self, batches: Iterable[Batch]) -> None:
        for vectors, posts in batches:
            self._index.add_with_ids(vectors, posts)

    def remove(self, posts: Ids) -> None:
        self._index.remove_ids(posts)

    def search(self, vector: Vectors, count: int, hidden: Ids) -> Ids:
        faiss = self._faiss
        faiss.omp_set_num_threads(1)  # for the calling thread
        shown = faiss.SearchParameters(sel=faiss.IDSelectorNot(faiss.IDSelectorBatch(hidden)))
        posts: Ids = self._index.search(vector[None], count, params=shown)[1][0]
        return posts[posts >= 0]


class VectorIndex:
    """It catches up with the database at each search, so a replica needs no word from the others."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._clear()

    def nearest(self, session: Session, vector: Vectors, count: int, hidden: Ids) -> list[int]:
        """The posts of the `count` nearest passages, the nearest first."""
        with self._lock:
            try:
                self._catch_up(session)
            except BaseException:
                self._clear()  # it may hold half of what it was reading
                raise
            return list(dict.fromkeys(self.store.search(vector, count, hidden).tolist()))

    def _clear(self) -> None:
        self.store: Scan | Quantized = Scan()
        self._loaded: dict[int, int] = {}  # the post of each row

    def _catch_up(self, session: Session) -> None:
        asked = select(func.count()).select_from(PassageVectors), select(func.max(PassageVectors.id))
        if list(map(session.scalar, asked)) == [len(self._loaded), max(self._loaded, default=None)]:
            return
        rows = dict(session.execute(select(PassageVectors.id, PassageVectors.post_id)).all())
        if gone := self._loaded.keys() - rows.keys():
            self.store.remove(np.array([self._loaded[row_id] for row_id in gone], np.int64))
        batches = _read(session, sorted(rows.keys() - self._loaded.keys()))
        if isinstance(scan := self.store, Scan):
            scan.add(_until_past(batches, MOST_SCANNED - len(scan.posts)))
            if len(scan.posts) > MOST_SCANNED and _has_faiss():
                self.store, batches = Quantized(scan.vectors), chain([(scan.vectors, scan.posts)], batches)
        if first := next(batches, None):
            self.store.add(chain([first], batches))
        self._loaded = rows


@cache  # so that it warns once
def _has_faiss() -> bool:
    if not (found := find_spec("faiss")):
        _log.warning(
            "On Linux, installing blogagent[large] cuts the memory for search by meaning to an eighth."
        )
    return bool(found)


def _read(session: Session, row_ids: Sequence[int]) -> Iterator[Batch]:
    for chunk in chunks(row_ids):
        query = select(PassageVectors.post_id, PassageVectors.vectors).where(PassageVectors.id.in_(chunk))
        posts, packed = zip(*session.execute(query), strict=True)
        vectors = list(map(unpack, packed))
        yield np.concatenate(vectors), np.repeat(np.array(posts, np.int64), list(map(len, vectors)))


def _until_past(batches: Iterator[Batch], room: int) -> Iterator[Batch]:
    while room >= 0 and (batch := next(batches, None)):
        room -= len(batch[1])
        yield batch
