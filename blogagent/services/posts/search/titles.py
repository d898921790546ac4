"""Posts that a title may mean, as ids. Each set holds all of those and a few more, for the caller to sift."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select, union_all
from sqlalchemy.orm import Session

from blogagent.models import PostBacklog
from blogagent.services.posts.search import keys
from blogagent.services.posts.search.dialects import dialect_of
from blogagent.services.posts.search.index import blog_stemmer

_MOST_WORDS = 12  # more would narrow nothing


def titled(session: Session, title: str) -> Select[int]:
    index = dialect_of(session)
    return _and_unindexed(index.ids(index.any_key([keys.whole_title(title)])))


def with_words(session: Session, words: Sequence[str]) -> Select[int]:
    index, needed = dialect_of(session), keys.needed(words[:_MOST_WORDS], blog_stemmer(session))
    tests = (index.any_key(keys.IN_TITLE + stem for stem in stems) for stems in needed)
    return _and_unindexed(index.ids(index.all_of(tests)))


def with_slips(session: Session, words: Sequence[str]) -> Select[int]:
    index = dialect_of(session)
    tests = (index.any_key(_shapes(word)) for word in words[:_MOST_WORDS])
    return _and_unindexed(index.ids(index.all_of(tests)))


def nearest(session: Session, words: Sequence[str], most: int) -> Select[int]:
    """Those that have the most of the words."""
    hits = union_all(*(with_words(session, [word]) for word in words[:_MOST_WORDS])).subquery()
    return select(hits.c.id).group_by(hits.c.id).order_by(func.count().desc(), hits.c.id.desc()).limit(most)


def _and_unindexed(found: Select[int]) -> Select[int]:
    return select(union_all(found, select(PostBacklog.post_id)).subquery().c.id)


def _shapes(word: str) -> set[str]:
    """Of the word, and of those that differ by swapped letters, an s, or a letter inside."""
    swapped = word[1:2] + word[0] + word[2:], word[:-2] + word[-1] + word[-2:-1]
    resized = word[0] + word, word[0] + word[2:], f"{word}s", word.removesuffix("s") or word
    return set(map(keys.shape, [word, *swapped, *resized]))
