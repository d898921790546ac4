"""Search by words."""

from blogagent.services.posts.search.index import WORD, matches, purge, reindex, words
from blogagent.services.posts.search.query import describe
from blogagent.services.posts.search.splitting import stems

__all__ = ["WORD", "describe", "matches", "purge", "reindex", "stems", "words"]
