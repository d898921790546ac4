"""Posts that are nearly copies of each other.

Vectors only nominate them: two issues of one newsletter mean much the same, and are not copies.
"""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import IndexedPost, Post, RelatedPost
from blogagent.services.posts.passages.splitting import Passage
from blogagent.services.posts.search import words

_HASH = "<u4"
_SKETCH = 256  # hashes, which give a share to within about 0.05
_FEWEST = 20  # a shorter text may be the same by chance
_SHARED = 0.8


def sketch(passages: Sequence[Passage]) -> bytes:
    """The least hashes of its runs of three words (MinHash), so that comparing posts reads no text."""
    found = words(" ".join(passage.text for passage in passages))
    runs = zip(found, found[1:], found[2:], strict=False)
    return np.array(sorted({zlib.crc32(" ".join(run).encode()) for run in runs})[:_SKETCH], _HASH).tobytes()


def near_copies(session: Session) -> Iterator[tuple[int, int, float]]:
    """Pairs of posts, the older first, and about what share of their text they have in common."""
    query = select(Post.id, IndexedPost.sketch).join(IndexedPost, IndexedPost.post_id == Post.id)
    rows = session.execute(query.where(Post.status != "trashed", ~Post.mock))
    sketches = {post_id: np.frombuffer(packed, _HASH) for post_id, packed in rows}
    pairs = session.execute(select(RelatedPost.post_id, RelatedPost.other_id))
    for one, other in sorted({(min(pair), max(pair)) for pair in pairs if sketches.keys() >= {*pair}}):
        holders = np.unique(np.concatenate([sketches[one], sketches[other]]), return_counts=True)[1][:_SKETCH]
        if len(holders) >= _FEWEST and (share := float(np.mean(holders == 2))) >= _SHARED:
            yield one, other, share
