"""Posts that an editor has sent back, of which their writer is told until they work on them again."""

from dataclasses import dataclass

from sqlalchemy import and_, select
from sqlalchemy.orm import Session, aliased

from blogagent.models import Change, ChangeRow, Post
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import editable


@dataclass(frozen=True)
class Returned:
    post_id: int
    title: str
    note: str


def returned_posts(session: Session, actor: Actor) -> list[Returned]:
    later, row = aliased(Change), aliased(ChangeRow)
    taken_up = select(1).select_from(row).join(later, later.id == row.change_id)
    taken_up = taken_up.where(
        row.table_name == "posts", row.row_id == Post.id, later.actor_id == actor.id, later.id > Change.id
    )
    query = (
        select(Post.id, Post.title, Change.note)
        .select_from(Change)
        .join(ChangeRow)
        .join(Post, and_(ChangeRow.table_name == "posts", ChangeRow.row_id == Post.id))
        .where(Change.status == "rejected", Change.submitted, Change.actor_id == actor.id)
        .where(Change.decided_by != actor.id, Post.status == "draft", editable(actor), ~taken_up.exists())
    )
    return [Returned(*found) for found in session.execute(query.order_by(Change.id.desc()))]
