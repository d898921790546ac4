"""Search by words."""

from blogagent.services.posts.search import titles
from blogagent.services.posts.search.excerpts import Snippet, snippets
from blogagent.services.posts.search.index import blog_stemmer, is_current, prepare, purge, start_over
from blogagent.services.posts.search.matching import as_typed, best, matches
from blogagent.services.posts.search.query import describe
from blogagent.services.posts.search.splitting import stems, tokens, words

__all__ = [
    "Snippet",
    "as_typed",
    "best",
    "blog_stemmer",
    "describe",
    "is_current",
    "matches",
    "prepare",
    "purge",
    "snippets",
    "start_over",
    "stems",
    "titles",
    "tokens",
    "words",
]
