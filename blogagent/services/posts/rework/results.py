"""A job's answers so far, and the one preview that they end in."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Post, ReworkAnswer
from blogagent.services.changes import Write
from blogagent.services.people.access import Actor
from blogagent.services.posts.rework.checks import Unfit
from blogagent.services.posts.rework.task import Piece, Task
from blogagent.services.posts.visibility import editable
from blogagent.services.rows import exists, load
from blogagent.text import counted, listed

_MOST_NAMED = 100
Result = dict[str, str] | Unfit  # what to write into a post, or why nothing


@dataclass(frozen=True)
class Work:
    job_id: int
    task: Task
    marks: Mapping[int, str]  # by post, as it was when the job was asked for

    def left(self, session: Session, actor: Actor, post_id: int) -> list[Piece]:
        """What the model has yet to be asked about a post."""
        post, answers = next(self._unedited(session, actor, [post_id]), None), self._answers(session, post_id)
        if post is None or any(answer.failed for answer in answers.values()):
            return []
        pieces = {piece.key: piece for piece in self.task.pieces(post) if piece.is_asked}
        return [piece for key, piece in pieces.items() if key not in answers]

    def keep(self, session: Session, post_id: int, piece: Piece, text: str, *, failed: bool) -> None:
        """Call it with the blog's write lock, so that nothing is kept of a post that has been erased."""
        if exists(session, Post, Post.id == post_id):
            session.merge(
                ReworkAnswer(job_id=self.job_id, post_id=post_id, key=piece.key, text=text, failed=failed)
            )

    def gather(self, session: Session, actor: Actor) -> dict[int, Result]:
        results: dict[int, Result] = {}
        for post in self._unedited(session, actor, list(self.marks)):
            try:
                results[post.id] = self.task.whole(post, self._joined(session, post))
            except Unfit as why:
                results[post.id] = why
        return results

    def propose(self, write: Write, results: Mapping[int, Result]) -> "Outcome":
        outcome = Outcome(skipped=set(self.marks))
        write.wait_because("a model wrote it")
        write.remark(self.task.caution)
        write.record.divisible = True
        for post in self._unedited(write.session, write.actor, list(results)):
            outcome.skipped.remove(post.id)
            try:
                if isinstance(result := results[post.id], Unfit):
                    raise result
                changed = self.task.write(write.session, write.actor, post, result)
                (outcome.changed if changed else outcome.same).append(post.id)
            except Unfit as why:
                outcome.failed[str(why)].append(post.id)
        return outcome

    def _joined(self, session: Session, post: Post) -> dict[str, str]:
        answers, pieces = self._answers(session, post.id), self.task.pieces(post)
        if failure := next((answer for answer in answers.values() if answer.failed), None):
            raise Unfit(failure.text)
        if not any(piece.is_asked for piece in pieces):
            raise Unfit("the post has no text to work on")
        joined: dict[str, str] = defaultdict(str)
        for piece in pieces:
            if piece.is_asked and piece.key not in answers:
                raise Unfit("the job stopped before it got there")
            joined[piece.field] += answers[piece.key].text if piece.is_asked else piece.text
        return dict(joined)

    def _answers(self, session: Session, post_id: int) -> dict[str, ReworkAnswer]:
        query = select(ReworkAnswer).filter_by(job_id=self.job_id, post_id=post_id)
        return {answer.key: answer for answer in session.scalars(query)}

    def _unedited(self, session: Session, actor: Actor, ids: Sequence[int]) -> Iterator[Post]:
        theirs = select(Post.id).where(Post.id.in_(ids), Post.status != "trashed", editable(actor))
        found = load(session, Post, session.scalars(theirs.order_by(Post.id)).all())
        return (post for post in found if self.task.mark(post) == self.marks[post.id])


@dataclass
class Outcome:
    skipped: set[int]
    changed: list[int] = field(default_factory=list)
    same: list[int] = field(default_factory=list)
    failed: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # by cause

    def report(self) -> str:
        paragraphs = [f"It has results for {counted(len(self.changed), 'post')}."]
        if self.same:
            paragraphs[0] += f" The model found nothing to change in {_posts(self.same, 20)}."
        if self.skipped:
            paragraphs.append(
                f"Skipped {_posts(self.skipped, _MOST_NAMED)}, edited, trashed or handed over meanwhile."
            )
        if self.failed:
            causes = list(self.failed.items())
            lines = [f"- {_posts(ids, _MOST_NAMED)}: {why}" for why, ids in causes[:_MOST_NAMED]]
            rest = [post_id for _, ids in causes[_MOST_NAMED:] for post_id in ids]
            lines += [f"- {_posts(rest, len(rest))}: for other such reasons"] * bool(rest)
            total = sum(map(len, self.failed.values()))
            paragraphs += [f"Left out {counted(total, 'post')} without a usable result:", "\n".join(lines)]
        return "\n\n".join(paragraphs)


def _posts(ids: Collection[int], most: int) -> str:
    return f"post{'s' * (len(ids) > 1)} {listed([str(post_id) for post_id in sorted(ids)], most=most)}"
