"""Bylines that name several people, such as "Ada and Bo", as imports bring them."""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Post, User
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row
from blogagent.services.posts.visibility import has_byline
from blogagent.services.rows import load, unique_slug
from blogagent.text import fold, slugify

_AND = r",?\s+(?:and|&|und|et)\s+|\s*[;、]\s*"
_NOT_A_NAME = re.compile(r"\b(of|on|for|at|from)\b|^(jr|sr|inc|ltd|llc|co|sons|ph\.? ?d|m\.?d|i+)\.?$", re.I)


def names_in(byline: str) -> list[str]:
    """Empty for a byline that may well be one: "Doe, Jane", or "Ada, Head of News"."""
    names = [name.strip() for name in re.split(f"{_AND}|,", byline) if name.strip()]
    if len(names) < 2 or any(_NOT_A_NAME.search(name) for name in names):
        return []
    is_plain = re.search(_AND, byline) or len(names) > 2 or all(" " in name for name in names)
    return names if is_plain else []


def split_byline(session: Session, actor: Actor, user_id: int) -> None:
    """Those named take its place on every post, the first as main author. Whoever is not here is added."""
    actor.require("admin", "split a byline")
    joint = user_row(session, user_id)
    # Of two namesakes, the one with an account.
    known = {
        fold(user.name): user for user in session.scalars(select(User).order_by(User.email.is_not(None)))
    }
    people = []
    for name in names_in(joint.name):
        if fold(name) not in known:
            slug = unique_slug(session, User.slug, slugify(name) or "author")
            known[fold(name)] = User(name=name, slug=slug, bio="", role=joint.role)
            session.add(known[fold(name)])
            session.flush()
        people.append(known[fold(name)].id)
    for post in load(session, Post, session.scalars(select(Post.id).where(has_byline(user_id))).all()):
        post.author_id = people[0] if post.author_id == user_id else post.author_id
        post.coauthor_ids = {*post.coauthor_ids, *people} - {user_id, post.author_id}
    session.flush()
    session.delete(joint)
