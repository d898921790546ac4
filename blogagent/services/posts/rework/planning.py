"""Which posts a job will work on, what that will cost, and starting it."""

import math
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Invalid, NotFound, TooLarge
from blogagent.models import Post, PostTag, Tag
from blogagent.schemas.pace import Pace
from blogagent.schemas.rework import Estimate, Rework, TaskName
from blogagent.schemas.site import language_name
from blogagent.services.changes import Write
from blogagent.services.chat import notes
from blogagent.services.people.access import Actor
from blogagent.services.posts import bulk, translations
from blogagent.services.posts.rework import describing, rewording
from blogagent.services.posts.rework.task import Brief, Task
from blogagent.services.posts.selection import choose, ranked
from blogagent.services.posts.visibility import readable_tags
from blogagent.services.rows import load
from blogagent.services.upkeep import job_requests, jobs
from blogagent.text import counted, duration, quoted

TASKS: dict[TaskName, type[Task]] = {
    "excerpt": describing.Excerpt,
    "tags": describing.Tags,
    "title": describing.Title,
    "proofread": rewording.Proofread,
    "rewrite": rewording.Rewrite,
    "translate": rewording.Translate,
}
_FEW_POSTS, _FEW_TOKENS = 3, 30_000  # up to these, a job starts without asking
_MOST_TAGS, _SMALL_MOST_TAGS = 300, 40
_BYTES_PER_TOKEN = 4
_NARROW = "Narrow the selection, or give it a limit."


@dataclass(frozen=True)
class Plan:
    kind: jobs.JobKind
    arguments: dict[str, Any]
    estimate: Estimate

    def start(self, session: Session, actor: Actor) -> int:
        return jobs.start(session, self.kind, actor, self.arguments)


def task_for(session: Session, actor: Actor, arguments: dict[str, Any], pace: Pace) -> Task:
    """With the notes and tags that the blog has now."""
    name, kind = arguments["task"], TASKS[arguments["task"]]
    if pace.small and kind.beyond_small:
        raise Invalid(
            f"The embedded model is too small for this: {kind.beyond_small}. "
            "Set GOOGLE_API_KEY, or name a larger model in BLOGAGENT_MODEL."
        )
    tags = _tags(session, actor, _SMALL_MOST_TAGS if pace.small else _MOST_TAGS) if name == "tags" else {}
    style = notes.for_prompt(session, actor)
    if name == "tags" and not tags:
        raise Invalid("The blog has no tags to choose from. Tag a few posts first.")
    if name == "rewrite" and not (arguments["instruction"] or style):
        raise Invalid("Rewrite them how? Give an instruction, or keep the house style as notes.")
    return kind(Brief(arguments["instruction"], style, arguments["language"], tags, pace.small))


def plan(session: Session, actor: Actor, data: Rework, pace: Pace) -> Plan:
    language = translations.language_in(data.instruction) if data.task == "translate" else ""
    arguments: dict[str, Any] = {"task": data.task, "instruction": data.instruction, "language": language}
    task = task_for(session, actor, arguments, pace)
    ids, which = _select(session, actor, data, language)
    marks, calls, read, written = {}, 0, 0, 0
    for post in load(session, Post, ids):
        marks[post.id] = task.mark(post)
        for piece in (piece for piece in task.pieces(post) if piece.is_asked):
            calls, size = calls + 1, len(piece.text.encode())
            read, written = (
                read + len("".join(task.prompt(piece)).encode()),
                written + (task.answer_size or size),
            )
        if written > limits.REWORK_BYTES:
            raise TooLarge(f"One preview can show about {limits.REWORK_BYTES // 6:,} words. {_NARROW}")
    read, written = read // _BYTES_PER_TOKEN, written // _BYTES_PER_TOKEN
    work = calls * pace.seconds_per_call + read / pace.read_per_second + written / pace.written_per_second
    seconds = math.ceil(work / min(pace.at_once, len(ids)))
    into = f" into {language_name(language)}" if language else ""
    wish = f", with the instruction {quoted(data.instruction, limits.INSTRUCTION_CHARACTERS)}"
    is_said = not data.instruction or into.lower().endswith(data.instruction.lower())
    rounded = round(read + written, 2 - len(str(read + written)))
    summary = (
        f"{task.order} {which}{into}{'' if is_said else wish}. That takes {counted(calls, 'model call')}, "
        f"about {rounded:,} tokens and about {duration(seconds)}, and ends in one preview"
    )
    return Plan(
        jobs.JobKind("rework_posts", f"{task.order} {counted(len(ids), 'post')}{into}"),
        arguments | {"posts": list(marks), "marks": list(marks.values())},
        Estimate(
            posts=len(ids),
            calls=calls,
            tokens=read + written,
            seconds=seconds,
            summary=f"{summary}. {task.caution}".strip(),
        ),
    )


def ask(write: Write, data: Rework, pace: Pace) -> str:
    """Propose the job, or start it if it is small and then say so."""
    session, actor = write.session, write.actor
    planned = plan(session, actor, data, pace)
    cost = planned.estimate
    if cost.posts <= _FEW_POSTS and cost.tokens <= _FEW_TOKENS and not actor.exposed:
        return f"Started job {planned.start(session, actor)}: {cost.summary}"
    does = f"will {cost.summary[0].lower()}{cost.summary[1:-1]}"
    job_requests.propose(session, actor, planned.kind, planned.arguments, does)
    write.wait_because("it spends the model's time and tokens")
    return ""


def _select(session: Session, actor: Actor, data: Rework, language: str) -> tuple[list[int], str]:
    """The posts, and the words for them. Only a post that is named has its excerpt replaced."""
    wanted, narrower, lacking = data.posts, list[ColumnElement[bool]](), "all are in the trash"
    if data.task == "excerpt" and wanted.ids is None:
        wanted = wanted.model_copy(update={"missing": wanted.missing or ["excerpt"]})
        narrower, lacking = [Post.excerpt == ""], "none lacks an excerpt"
    if language:
        narrower = [translations.lacks(session, language)]
        narrower += [Post.translation_of.is_(None)] if wanted.ids is None else []
        lacking = f"each is in {language_name(language)} or has that translation already"
    # The limit counts the posts that there is work on, so that asking again goes on to the next ones.
    unlimited, chosen = wanted.model_copy(update={"limit": None}), choose(session, actor, wanted)
    workable = set(bulk.selected_ids(session, actor, unlimited, Post.status != "trashed", *narrower))
    ids = [i for i in session.scalars(ranked(session, actor, unlimited)) if i in workable][: wanted.limit]
    if not ids:
        raise NotFound(f"There is nothing to do: of the posts selected, {lacking}.")
    if len(ids) > limits.REWORK_POSTS:
        raise TooLarge(
            f"That is {chosen.phrase(len(ids))}, and one job takes at most {limits.REWORK_POSTS:,}. {_NARROW}"
        )
    return ids, chosen.phrase(len(ids))


def _tags(session: Session, actor: Actor, most: int) -> dict[str, int]:
    """The most used."""
    query = select(Tag.name, Tag.id).join(PostTag).where(~Tag.internal, readable_tags(actor)).group_by(Tag.id)
    return dict(session.execute(query.order_by(func.count().desc(), Tag.id).limit(most)).all())
