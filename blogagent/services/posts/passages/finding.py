"""Answering a question with passages."""

import heapq
from dataclasses import dataclass

import numpy as np
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.encoders import Vectors
from blogagent.encoders.search import as_question
from blogagent.errors import Invalid
from blogagent.models import IndexedPost, Post
from blogagent.services.people.access import Actor
from blogagent.services.posts import backlog
from blogagent.services.posts.passages import stored
from blogagent.services.posts.passages.attached import attached, why_off
from blogagent.services.posts.passages.indexing import is_unindexed
from blogagent.services.posts.passages.ranking import TOGETHER, WORDS, Fit, Nearness, rank
from blogagent.services.posts.passages.splitting import Passage, split
from blogagent.services.posts.passages.wording import Wording, weigh
from blogagent.services.posts.visibility import readable
from blogagent.services.rows import exists, load, total

_NEAREST_PASSAGES = 400
_CANDIDATES = 50  # posts by words, and as many by meaning
_READ = 12  # the best of those, whose passages are read for the final order
_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Hit:
    post: Post
    passage: Passage


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    fit: Fit  # the best of any hit
    note: str | None  # why meaning counted for less than all posts


@dataclass(frozen=True)
class _Question:
    wording: Wording
    vector: Vectors | None
    note: str | None
    posts: int
    hidden: set[int]


def find(session: Session, actor: Actor, question: str, limit: int) -> Found:
    """The best passage of each of the best posts that the actor may read. The trash is not searched."""
    asked = _read(session, actor, question)
    wording, near = asked.wording, {}
    candidates = {
        *heapq.nlargest(_CANDIDATES, wording.held, key=lambda i: (wording.scores[i], i)),
        *wording.titled,
    }
    if asked.vector is not None:
        hidden = np.fromiter(asked.hidden, np.int64)
        nearest = attached(session).index.nearest(session, asked.vector, _NEAREST_PASSAGES, hidden)
        for post_id, vectors in stored.current(session, [*candidates, *nearest[:_CANDIDATES]]):
            near[post_id] = Nearness(float((vectors @ asked.vector).max()), len(vectors))
    best = rank(wording, near, candidates | near.keys(), asked.posts)
    del best[max(limit, _READ) if near else limit :]  # with no index, each is parsed to get its passages
    passages = {each.post_id: _best_passage(session, each.post_id, asked) for each in best}
    best.sort(
        key=lambda each: -round(each.score + TOGETHER * wording.share_in(passages[each.post_id].text), 6)
    )
    fits = {each.post_id: each.fit for each in best[:limit]}
    posts = {post.id: post for post in load(session, Post, list(fits))}
    return Found([Hit(posts[i], passages[i]) for i in fits], max(fits.values(), default=Fit.NONE), asked.note)


def passage_about(session: Session, actor: Actor, post_id: int, question: str) -> Passage | None:
    """Of a post that the actor may read. Without vectors, there is none unless it shares a word."""
    asked = _read(session, actor, question, including=post_id)
    passage = _best_passage(session, post_id, asked)
    by_meaning = asked.vector is not None and exists(session, IndexedPost, IndexedPost.post_id == post_id)
    return passage if by_meaning or asked.wording.share_in(passage.text) else None


def _read(session: Session, actor: Actor, question: str, including: int = 0) -> _Question:
    if not question.strip():
        raise Invalid("What should be looked for?")
    if len(question) > limits.QUESTION_CHARACTERS:
        raise Invalid(f"A question can have at most {limits.QUESTION_CHARACTERS:,} characters.")
    backlog.require_caught_up(session)
    unseen = or_(Post.status == "trashed", ~readable(actor))
    hidden = set(session.connection().scalars(select(Post.id).where(unseen))) - {including}
    posts = total(session, Post) - len(hidden)
    wording = weigh(session, question, posts, hidden)
    vector = _vector(session, question)
    if isinstance(vector, str):
        return _Question(wording, None, f"Searched by words only. {vector}" if posts else None, posts, hidden)
    is_behind = total(session, IndexedPost) < posts + len(hidden) and exists(
        session, Post, ~unseen, is_unindexed()
    )
    note = "Some posts are not indexed yet, and were searched by words only." if is_behind else None
    return _Question(wording, vector, note, posts, hidden)


def _vector(session: Session, question: str) -> Vectors | str:
    """Or why there is none."""
    if off := why_off(session):
        return off
    encoder, letters = attached(session).encoder, list(filter(str.isalpha, question))
    if sum(letter > _LAST_LATIN for letter in letters) * 2 >= len(letters):
        return "The encoder reads English words only."
    if not exists(session, IndexedPost):
        return encoder.failure or "The posts are not indexed yet."
    if encode := encoder.at_hand():
        return encode(as_question(question))
    return encoder.failure or "The encoder is being downloaded."


def _best_passage(session: Session, post_id: int, asked: _Question) -> Passage:
    passages = stored.passages(session, post_id) or split(session.get_one(Post, post_id).content)
    scores = WORDS * np.array([asked.wording.share_in(passage.text) for passage in passages])
    if asked.vector is not None:
        for _, vectors in stored.current(session, [post_id]):
            scores += vectors @ asked.vector
    return passages[int(scores.argmax())]
