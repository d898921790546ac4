"""Starting and ending a turn: one at a time in a conversation, once for a key, within the rate limit.

All of it lives in rows, so it holds across restarts and replicas.
"""

import math
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from typing import Any
from uuid import uuid4

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Invalid, RateLimited
from blogagent.models import Change, Message, Turn, User
from blogagent.schemas.chat import ChatRequest, ChatResponse, Step, Usage
from blogagent.services.changes.log import changes_of
from blogagent.services.chat.metering import check_budget
from blogagent.services.people.access import Actor
from blogagent.services.rows import exists
from blogagent.settings import Settings

LEASE = timedelta(seconds=15)  # a turn that has not renewed this is taken for dead
_INTERRUPTED = (
    "The server stopped in the middle of this request. Ask again for whatever is not listed as done."
)

# Every turn runs these, and building a statement costs more than running it.
_OWN = Turn.user_id == bindparam("user")
_RUNNING = select(Turn).where(_OWN, Turn.lease_until.is_not(None))
_NTH_RECENT = (
    select(Turn.started_at)
    .where(_OWN, Turn.started_at > bindparam("since"))
    .order_by(Turn.started_at.desc())
    .offset(bindparam("skip"))
    .limit(1)
)
_HISTORY = (
    select(Message)
    .filter_by(user_id=bindparam("user_id"), conversation=bindparam("conversation"))
    .order_by(Message.id.desc())
    .limit(limits.REPLAYED_MESSAGES)
)
_ADD_TURN, _ADD_MESSAGE = insert(Turn), insert(Message)


class Busy(Exception):
    """An earlier turn of the conversation is still running."""


@dataclass(frozen=True)
class Begun:
    turn_id: str
    history: list[Message]


@dataclass(frozen=True)
class Answer:
    reply: str
    steps: list[Step]
    transcript: list[Any] | None
    usage: Usage
    error: str | None = None


def begin_turn(
    session: Session, actor: Actor, request: ChatRequest, key: str | None, settings: Settings
) -> Begun | ChatResponse:
    """Load the history and then store the message. A key that was answered before gives that answer."""
    now = clock.now()
    busy = False
    for turn in session.scalars(_RUNNING, {"user": actor.id}).all():
        if turn.lease_until and turn.lease_until < now:
            _give_up(session, actor, turn)
        else:
            busy |= turn.conversation == request.conversation
    fingerprint = sha256(f"{request.conversation}\n{request.message}".encode()).hexdigest() if key else ""
    earlier = key and session.scalar(select(Turn).filter_by(user_id=actor.id, idempotency_key=key))
    if earlier and earlier.fingerprint != fingerprint:
        raise Invalid("That Idempotency-Key was used for a different message. Use a new key for each.")
    if earlier and earlier.lease_until is None:
        return _stored_response(session, actor, earlier, request.conversation)
    if busy or earlier:
        raise Busy
    _check_allowance(session, actor, settings)

    where = {"user_id": actor.id, "conversation": request.conversation}
    history, turn_id = session.scalars(_HISTORY, where).all(), uuid4().hex
    started = {"id": turn_id, "idempotency_key": key, "fingerprint": fingerprint, "lease_until": now + LEASE}
    session.connection().execute(_ADD_TURN, where | started)
    session.connection().execute(
        _ADD_MESSAGE, where | {"turn_id": turn_id, "role": "user", "content": request.message}
    )
    return Begun(turn_id, list(reversed(history)))


def renew_lease(session: Session, turn_id: str) -> bool:
    """Returns whether the person has asked for the turn to stop."""
    running = update(Turn).where(Turn.id == turn_id, Turn.lease_until.is_not(None))
    return bool(session.scalar(running.values(lease_until=clock.now() + LEASE).returning(Turn.stop_asked)))


def any_running(session: Session) -> bool:
    """On any replica. Going through the people lets the index of leases be used."""
    return exists(session, Turn, Turn.user_id.in_(select(User.id)), Turn.lease_until > clock.now())


def ask_to_stop(session: Session, actor: Actor, conversation: str) -> None:
    turns = update(Turn).filter_by(user_id=actor.id, conversation=conversation)
    session.execute(turns.where(Turn.lease_until.is_not(None)).values(stop_asked=True))


def end_turn(session: Session, actor: Actor, turn_id: str, answer: Answer) -> ChatResponse:
    turn = session.get_one(Turn, turn_id)
    if turn.lease_until is None:  # it was given up for dead, and this is the truer answer
        session.execute(delete(Message).filter_by(turn_id=turn.id, role="assistant"))
    turn.lease_until, turn.seconds = None, (clock.now() - turn.started_at).total_seconds()
    for name, value in answer.usage:
        setattr(turn, name, value)
    if answer.error and not exists(session, Change, Change.turn_id == turn.id):
        turn.idempotency_key = None  # nothing happened, so a retry may run again
    steps = [step.model_dump() for step in answer.steps]
    said = {"content": answer.reply, "steps": steps, "transcript": answer.transcript, "error": answer.error}
    where = {"user_id": actor.id, "conversation": turn.conversation, "turn_id": turn.id}
    session.connection().execute(
        _ADD_MESSAGE, where | said | {"role": "assistant", "unread": actor.channel == "routine"}
    )
    return _response(session, actor, turn, turn.conversation, answer)


def _give_up(session: Session, actor: Actor, turn: Turn) -> None:
    session.refresh(turn, with_for_update=True)  # waits for a write that it may still be making
    if turn.lease_until is not None:
        done = [f"Change {c.id} ({c.status}): {c.summary}" for c in changes_of(session, actor, [turn.id], [])]
        reply = "\n\n".join([*done, _INTERRUPTED])
        transcript = [{"type": "ai", "data": {"content": reply}}]
        end_turn(session, actor, turn.id, Answer(reply, [], transcript, Usage(), _INTERRUPTED))


def _stored_response(session: Session, actor: Actor, turn: Turn, conversation: str) -> ChatResponse:
    usage = Usage.model_validate(turn, from_attributes=True)
    answer = Answer("This request was answered before, in a conversation since forgotten.", [], None, usage)
    if message := session.scalar(select(Message).filter_by(turn_id=turn.id, role="assistant")):
        answer = Answer(message.content, [Step(**step) for step in message.steps], None, usage, message.error)
    return _response(session, actor, turn, conversation, answer)


def _response(session: Session, actor: Actor, turn: Turn, conversation: str, answer: Answer) -> ChatResponse:
    named = [step.change_id for step in answer.steps if step.change_id]
    return ChatResponse(
        reply=answer.reply,
        conversation=conversation,
        steps=answer.steps,
        changes=changes_of(session, actor, [turn.id], named),
        usage=answer.usage,
        error=answer.error,
    )


def _check_allowance(session: Session, actor: Actor, settings: Settings) -> None:
    now, most = clock.now(), settings.turns_per_minute
    window = {"user": actor.id, "since": now - timedelta(minutes=1), "skip": most - 1}
    if oldest := session.scalar(_NTH_RECENT, window):
        wait = max(1, math.ceil(60 - (now - oldest).total_seconds()))
        raise RateLimited(f"The limit is {most} chat messages a minute. Try again in {wait} s.", wait)
    check_budget(session, actor, settings)
