"""Search by words."""

from blogagent.services.posts.search import titles
from blogagent.services.posts.search.excerpts import Snippet, snippets
from blogagent.services.posts.search.index import is_current, purge, refresh, reindex
from blogagent.services.posts.search.matching import as_typed, best, matches
from blogagent.services.posts.search.query import describe
from blogagent.services.posts.search.splitting import stems, tokens, words

__all__ = [
    "Snippet",
    "as_typed",
    "best",
    "describe",
    "is_current",
    "matches",
    "purge",
    "refresh",
    "reindex",
    "snippets",
    "stems",
    "titles",
    "tokens",
    "words",
]
