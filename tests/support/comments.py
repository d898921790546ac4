"""Comments, as readers send them and as the staff answer."""

from uuid import uuid4

from sqlalchemy import func, select

from blogagent.models import Comment
from blogagent.schemas.comments import CommentCreate, Submission
from blogagent.schemas.site import SiteUpdate
from blogagent.services.readers.comments import arrivals, moderation
from blogagent.services.site.settings import update_site


def turn_on(blog):
    blog.write(update_site, blog.owner, SiteUpdate(comments=True))


def comment(blog, post, content="Lovely.", name="Ann", parent=None, status="pending", **fields):
    """Gives its id."""
    sent = Submission(name=name, content=content, **fields)
    blog.commit(arrivals.receive, post.id, parent, sent, uuid4().hex)
    made = blog.read(lambda session: session.scalar(select(func.max(Comment.id))))
    blog.write(moderation.set_status, blog.owner, [made], status)
    return made


def reply(blog, parent, content="Thank you.", by=None):
    answer = CommentCreate(parent_id=parent, content=content)
    return blog.write(moderation.create_comment, by or blog.owner, answer).id


def statuses(blog):
    query = select(Comment.id, Comment.status).order_by(Comment.id)
    return blog.read(lambda session: dict(session.execute(query).all()))
