"""The export's comments, one on each line, and apart from the posts' files that a static site would read."""

from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from blogagent.models import Comment, User
from blogagent.schemas.base import problems
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.records import Remark, Source

FILE = "comments.jsonl"


class _Line(Remark):
    post: int  # its `number` in the front matter


def write_comments(session: Session, path: Path) -> int:
    parent = aliased(Comment)
    query = select(Comment, parent.key, User.slug).outerjoin(parent, parent.id == Comment.parent_id)
    query = query.outerjoin(User, User.id == Comment.user_id).order_by(Comment.id)
    written = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row, parent_key, slug in session.execute(query.execution_options(yield_per=250)):
            line = _Line(
                post=row.post_id,
                key=row.key,
                parent=parent_key or "",
                name=row.name,
                email=row.email or "",
                author=slug or "",
                status=row.status,
                date=row.created_at,
                content=row.content,
            )
            file.write(f"{line.model_dump_json(exclude_defaults=True)}\n")
            written += 1
    return written


def read_comments(path: Path, source: Source) -> None:
    for number, text in enumerate(decode(path.read_bytes()).split("\n"), 1):
        try:
            if text.strip():
                line = _Line.model_validate_json(text)
                source.comments.setdefault(line.post, []).append(line)
        except ValidationError as error:
            where = f"{FILE}, line {number}: {problems(error)}"
            source.notes.add("Comments that cannot be read are left out", where, "comment")
