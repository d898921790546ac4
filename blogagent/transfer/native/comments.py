"""The export's comments, one on each line. Their addresses lie apart, in the subscribers' private folder."""

import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from blogagent.models import Comment, User
from blogagent.schemas.base import problems
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.records import Remark, Source
from blogagent.transfer.subscribers import private

FILE = "comments.jsonl"
_ADDRESSES = private.FILE.with_name("commenters.json")
_UNREADABLE = "Comments that cannot be read are left out"


class _Line(Remark):
    post: int  # its `number` in the front matter

    @property
    def place(self) -> str:
        return f"{self.post}/{self.key}"


def write_comments(session: Session, folder: Path) -> int:
    parent = aliased(Comment)
    query = select(Comment, parent.key, User.slug).outerjoin(parent, parent.id == Comment.parent_id)
    query = query.outerjoin(User, User.id == Comment.user_id).order_by(Comment.id)
    written, addresses = 0, {}
    with (folder / FILE).open("w", encoding="utf-8", newline="\n") as file:
        for row, parent_key, slug in session.execute(query.execution_options(yield_per=250)):
            line = _Line(
                post=row.post_id,
                key=row.key,
                parent=parent_key or "",
                name=row.name,
                author=slug or "",
                status=row.status,
                date=row.created_at,
                content=row.content,
            )
            file.write(f"{line.model_dump_json(exclude_defaults=True)}\n")
            written += 1
            if row.email:
                addresses[line.place] = row.email
    if addresses:
        private.save(folder / _ADDRESSES, json.dumps(addresses, indent=1))
    return written


def read_comments(folder: Path, source: Source) -> None:
    addresses: dict[str, str] = {}
    try:
        if private.holds(folder, _ADDRESSES):
            addresses = TypeAdapter(dict[str, str]).validate_json(decode((folder / _ADDRESSES).read_bytes()))
    except ValidationError as error:
        source.notes.add("Commenters' addresses that cannot be read are left out", problems(error), "file")
    for number, text in enumerate(decode((folder / FILE).read_bytes()).split("\n"), 1):
        try:
            if text.strip():
                line = _Line.model_validate_json(text)
                line.email = addresses.get(line.place, "")
                source.comments.setdefault(line.post, []).append(line)
        except ValidationError as error:
            source.notes.add(_UNREADABLE, f"{FILE}, line {number}: {problems(error)}", "comment")
