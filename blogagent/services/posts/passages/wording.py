"""How well posts match the words of a question. None is required, and a rare one counts for more (BM25)."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from blogagent.models import PostFacts
from blogagent.services.posts.search import keys
from blogagent.services.posts.search.dialects import dialect_of
from blogagent.services.posts.search.index import blog_stemmer
from blogagent.services.posts.search.splitting import spelling, tokens

Term = tuple[str, ...]  # the stems of one word

# What a question is asked with. On a small blog these are rare, and would pass for its subject.
_ASKING = frozenset(
    """a about an and any anything are article articles as at be been blog by can could did do does ever for
    from had has have how i in is it its me mention mentioned my of on or our post posts s said say should
    that the their there they this to us was we were what when where which who why with would write written
    wrote you your""".split()  # noqa: SIM905
)
_MOST_TERMS = 40
_MOST_READ = 20_000  # posts, summed over terms. What that leaves out is the commonest, which says least.
# BM25's weight for a term, by what the index records of how often a post has it.
_IN_TITLE = 0.5
_REPEATED = dict(zip(keys.OFTEN, (1.5, 0.35, 0.2), strict=True))
_USUAL_WORDS = 950
_MEASURED = 500  # posts whose length is looked up: those that hold the most


@dataclass
class Wording:
    stemmer: str
    weights: dict[Term, float] = field(default_factory=dict)
    held: Counter[int] = field(default_factory=Counter)  # the share of the weight that each post holds
    scores: Counter[int] = field(default_factory=Counter)
    unknown: float = 0  # the share of the weight in words that no post holds
    titled: set[int] = field(default_factory=set)  # posts whose title is the whole question
    _stems: dict[str, set[str]] = field(default_factory=dict)  # of each word that `share_in` has met

    def share_in(self, text: str) -> float:
        written = set(tokens(text))
        for token in written - self._stems.keys():
            self._stems[token] = {stem for term in _terms([token], self.stemmer) for stem in term}
        found = set[str]().union(*map(self._stems.__getitem__, written))
        return sum(weight for term, weight in self.weights.items() if not found.isdisjoint(term))


def weigh(session: Session, question: str, posts: int, hidden: set[int]) -> Wording:
    """Among the `posts` that are not hidden, so that the outcome tells nothing of the words in a draft."""
    index, wording = dialect_of(session), Wording(blog_stemmer(session))

    def keyed(sign: str, term: Term) -> Select[int]:
        return index.ids(index.any_key(sign + stem for stem in term))

    def visible(ids: Select[int]) -> set[int]:
        return set(session.connection().scalars(ids)) - hidden

    def count(term: Term) -> int:
        holding = keyed(keys.ANYWHERE, term).limit(_MOST_READ).subquery()
        return session.connection().execute(select(func.count()).select_from(holding)).scalar_one()

    asked = tokens(question)
    terms = _terms([token for token in asked if token not in _ASKING] or asked, wording.stemmer)[:_MOST_TERMS]
    holders, read = {}, 0
    for size, term in sorted((count(term), term) for term in terms):
        if read and read + size > _MOST_READ:
            break
        holders[term], read = visible(keyed(keys.ANYWHERE, term)), read + size
    rarity = {
        term: math.log(1 + (posts - len(ids) + 0.5) / (len(ids) + 0.5)) for term, ids in holders.items()
    }
    in_passing: Counter[int] = Counter()  # the weight of the terms that a post does not repeat
    for term, ids in holders.items():
        weight = wording.weights[term] = rarity[term] / sum(rarity.values())
        wording.unknown += 0 if ids else weight
        wording.held.update(dict.fromkeys(ids, weight))
        for sign, worth in {keys.IN_TITLE: _IN_TITLE, **_REPEATED}.items() if ids else ():
            stressing = visible(keyed(sign, term))
            wording.scores.update(dict.fromkeys(stressing, weight * worth))
            ids -= stressing if sign in _REPEATED else set()
        in_passing.update(dict.fromkeys(ids, weight))
    leading = heapq.nlargest(_MEASURED, wording.held, key=lambda i: (wording.held[i], i))
    measured = select(PostFacts.post_id, PostFacts.words).where(PostFacts.post_id.in_(leading))
    lengths = dict(session.execute(measured).all())
    for post_id, weight in in_passing.items():  # which say less of a long post
        scale = 0.25 + 0.75 * lengths.get(post_id, _USUAL_WORDS) / _USUAL_WORDS
        wording.scores.update({post_id: weight * 2.2 / (1 + 1.2 * scale)})
    if terms:
        wording.titled = visible(index.ids(index.any_key([keys.whole_title(question)])))
    return wording


def _terms(found: Iterable[str], stemmer: str) -> list[Term]:
    return keys.needed([token for token in dict.fromkeys(found) if spelling(token)], stemmer)
