"""Routines: a saved message and a schedule. Each one's next run waits as a job, in a slot of its own."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Ambiguous, Conflict, Invalid, NotFound, TooLarge
from blogagent.models import Job, Post, Routine, User
from blogagent.schemas.routines import RoutineCreate, RoutineOut, RoutineUpdate
from blogagent.services import schedules
from blogagent.services.people.access import Actor
from blogagent.services.site.settings import zone
from blogagent.services.times import parse_time, show_time
from blogagent.services.upkeep import jobs
from blogagent.services.versions import check_version
from blogagent.text import clip, fold, listed, quoted

MOVES = {"draft": "withdraw {} to draft", "private": "make {} private", "trashed": "move {} to the trash"}
# A kind for each, so that a slow answer holds up nothing that must be on time.
_KINDS = {"ask": "routine", "remind": "reminder"} | dict.fromkeys(MOVES, "timed_move")


def create_routine(session: Session, actor: Actor, data: RoutineCreate) -> Routine:
    routine = Routine(action="remind" if data.reminder else "ask", message=data.message, paused=data.paused)
    _set_schedule(session, routine, data.schedule)
    return add(session, actor, routine)


def add(session: Session, actor: Actor, routine: Routine) -> Routine:
    if sum(other.user_id == actor.id for other in _unfinished(session, actor)) >= limits.ROUTINES:
        raise TooLarge(f"One person can have at most {limits.ROUTINES} routines. Remove one first.")
    routine.user_id = actor.id
    session.add(routine)
    session.flush()
    return routine


def update_routine(session: Session, actor: Actor, routine_id: int, data: RoutineUpdate) -> None:
    routine = routine_row(session, actor, routine_id)
    check_version(routine, data.version, f"Routine {routine.id}")
    if data.message and data.message != _message(session, routine):
        if routine.post_ids:
            raise Invalid(
                f"Routine {routine.id} moves the posts that were approved, and has no message to edit."
            )
        routine.message = data.message
    if data.schedule and data.schedule != routine.schedule:
        _set_schedule(session, routine, data.schedule)
    if data.paused not in (None, routine.paused):
        if routine.once_at and routine.once_at <= clock.now():
            raise Conflict(f"The time of routine {routine.id} has passed. Give it a new one, or remove it.")
        routine.paused = not routine.paused


def remove_routine(session: Session, actor: Actor, routine_id: int) -> None:
    session.delete(routine_row(session, actor, routine_id))


def list_routines(session: Session, actor: Actor) -> list[RoutineOut]:
    return [_routine_out(session, routine) for routine in _unfinished(session, actor)]


def get_routine(session: Session, actor: Actor, routine_id: int) -> RoutineOut:
    return _routine_out(session, routine_row(session, actor, routine_id))


def find_routine(session: Session, actor: Actor, reference: str) -> int:
    """By its number, or by words of its message and schedule. With no words, the only one."""
    words = [word for word in fold(reference).split() if word not in ("the", "my", "routine", "reminder")]
    if len(words) == 1 and (number := words[0].lstrip("#")).isdecimal() and len(number) < 16:
        return int(number)
    mine = list_routines(session, actor)
    found = [each for each in mine if all(word in fold(f"{each.message} {each.when}") for word in words)]
    if not found:
        raise NotFound(f"No routine of yours matches {quoted(reference)}. Ask for the list.")
    if found[1:]:
        names = [f"routine {each.id} {quoted(each.message)}" for each in found]
        raise Ambiguous(f"Which one: {listed(names, last='or')}?")
    return found[0].id


def routine_row(session: Session, actor: Actor, routine_id: int) -> Routine:
    if routine := session.scalar(select(Routine).where(Routine.id == routine_id, _visible_to(actor))):
        return routine
    raise NotFound(f"There is no routine {routine_id} that you can see.")


def requeue(session: Session, routine_ids: Iterable[int]) -> None:
    """Put each one's next run in the queue, in place of any that was there."""
    for routine_id in routine_ids:
        jobs.withdraw(session, name := _name(routine_id))
        routine = session.get(Routine, routine_id)
        if not (routine and (user := session.get(User, routine.user_id))) or routine.paused:
            continue
        # A suspended person's single run stays queued: it then fails, which tells someone that it was missed.
        if routine.once_at <= clock.now() if routine.once_at else user.suspended:
            continue
        jobs.start(
            session,
            jobs.JobKind(_KINDS[routine.action], f"Run routine {routine.id}"),
            Actor(user.id, user.name, user.role, "routine"),
            {"routine": routine.id, "posts": routine.post_ids or []},
            at=routine.once_at,
            cron=routine.cron,
            slot=name,
            conversation=name,
        )


def follow_owners(session: Session, user_ids: set[int]) -> None:
    """After these people were suspended, reinstated, deleted or brought back."""
    owners = session.execute(select(Routine.id, Routine.user_id)).all() if user_ids else ()
    requeue(session, [routine_id for routine_id, user_id in owners if user_id in user_ids])


def waiting_moves(session: Session) -> list[Routine]:
    """Everyone's timed moves that are still to run."""
    queued = set(session.scalars(select(Job.slot).where(Job.slot.is_not(None))))
    moves = session.scalars(select(Routine).where(Routine.action.in_(MOVES)))
    return [move for move in moves if _name(move.id) in queued]


def move_in_words(action: str, post_ids: Sequence[int], title: Callable[[int], str]) -> str:
    """Such as: withdraw post 3 “Hello” to draft."""
    names = [f"post {post_id} {title(post_id)}".strip() for post_id in post_ids[:5]]
    return MOVES[action].format(listed(names, len(post_ids)))


def when_in_words(cron: str | None, next_run: datetime | None, blog_zone: ZoneInfo) -> str:
    time = show_time(next_run, blog_zone) if next_run else ""
    if not cron:
        return f"once, on {time}"
    return schedules.in_words(cron, blog_zone) + (time and f", next on {time.rpartition(' (')[0]}")


def _set_schedule(session: Session, routine: Routine, words: str) -> None:
    if cron := schedules.read_cron(words):
        if routine.post_ids:
            raise Invalid("Posts can be moved only once. Give one time, such as “Friday 9am”.")
        routine.schedule, routine.cron = words, cron
        return
    try:
        at = parse_time(words, zone(session))
    except Ambiguous as question:
        raise Ambiguous(f"{question} To repeat it, say for example “every Monday at 9”.") from None
    if at <= clock.now():
        raise Invalid("A routine is for later. Give it a time that is still to come.")
    routine.schedule, routine.cron = at.isoformat(), None


def _visible_to(actor: Actor) -> ColumnElement[bool]:
    """Editors answer for what happens to posts, so they see what anyone has arranged for those."""
    own = Routine.user_id == actor.id
    return or_(own, Routine.action.in_(MOVES)) if actor.is_at_least("editor") else own


def _unfinished(session: Session, actor: Actor) -> list[Routine]:
    routines = session.scalars(select(Routine).where(_visible_to(actor)).order_by(Routine.id))
    queued = set(session.scalars(select(Job.slot).where(Job.slot.is_not(None))))
    return [each for each in routines if each.cron or each.paused or _name(each.id) in queued]


def _name(routine_id: int) -> str:
    """Of its slot and of its conversation."""
    return f"routine-{routine_id}"


def _message(session: Session, routine: Routine) -> str:
    def title(post_id: int) -> str:
        found = session.scalar(select(Post.title).filter_by(id=post_id))
        return f"“{clip(found)}”" if found else ""

    if not routine.post_ids:
        return routine.message
    words = move_in_words(routine.action, routine.post_ids, title)
    return words[0].upper() + words[1:]


def _routine_out(session: Session, routine: Routine) -> RoutineOut:
    next_run = session.scalar(select(Job.run_at).filter_by(slot=_name(routine.id)))
    derived = {
        "message": _message(session, routine),
        "when": when_in_words(routine.cron, next_run or routine.once_at, zone(session)),
        "next_run": next_run,
        "conversation": _name(routine.id),
    }
    stored = {name: getattr(routine, name) for name in RoutineOut.model_fields.keys() - derived}
    return RoutineOut.model_validate(stored | derived)
