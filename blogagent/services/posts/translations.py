"""A post's language, and the posts that are the same text in others.

A translation names its original. That is no foreign key, so translations stay linked if it is erased.
"""

import re

from sqlalchemy import BindParameter, ColumnElement, func, or_, select
from sqlalchemy.orm import Session, aliased

from blogagent.errors import Ambiguous, Invalid
from blogagent.models import Post
from blogagent.schemas.site import language_names, language_tag
from blogagent.services.rows import exists
from blogagent.services.site.settings import get_site


def together_with(post: Post) -> ColumnElement[bool]:
    return of_original(post.translation_of or post.id)


def of_original(original: int | BindParameter[int]) -> ColumnElement[bool]:
    """It and all its translations."""
    return or_(Post.id == original, Post.translation_of == original)


def lacks(session: Session, language: str) -> ColumnElement[bool]:
    """Posts that are not in a language, and have no counterpart in it outside the trash."""
    other = aliased(Post)
    have = select(func.coalesce(other.translation_of, other.id)).where(_is_in(session, other, language))
    return func.coalesce(Post.translation_of, Post.id).not_in(have)


def has_one_in(session: Session, post: Post, language: str) -> bool:
    return exists(session, Post, together_with(post), _is_in(session, Post, language))


def link(session: Session, post: Post, original: Post) -> None:
    root = original.translation_of or original.id
    if root == post.id:
        raise Invalid("A post cannot be a translation of itself, or of its own translation.")
    if post.id and exists(session, Post, Post.translation_of == post.id):
        raise Invalid(f"Post {post.id} has translations of its own. Link post {original.id} to it instead.")
    post.translation_of = root


def language_in(instruction: str) -> str:
    """From "de", "German" or "from English into formal Swiss French"."""
    try:
        return language_tag(re.sub(r"(?i)^(in)?to ", "", instruction).rstrip("."))
    except ValueError:
        pass
    tags = {name.lower(): tag for tag, name in language_names().items()}
    names = "|".join(map(re.escape, sorted(tags, key=len, reverse=True)))
    said = re.findall(rf"\b(from )?({names})\b", instruction, re.I)
    # Some languages share a name with a word, such as Even and Male.
    named = [name for source, name in said if not source]
    found = {tags[name.lower()] for name in [name for name in named if name[0].isupper()] or named}
    if len(found) != 1:
        raise Ambiguous("Into which one language? Name it in English, or by a tag such as de or pt-BR.")
    return found.pop()


def _is_in(session: Session, post: type[Post], language: str) -> ColumnElement[bool]:
    stored = [language, ""] if language == get_site(session).language else [language]
    return post.language.in_(stored) & (post.status != "trashed")
