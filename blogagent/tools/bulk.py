"""Tools that change any number of posts in one call."""

from typing import Literal

from pydantic import Field

from blogagent.schemas.posts import Move, Reassign, Replace, Retag, TagRename
from blogagent.schemas.selection import Selection
from blogagent.services.posts import bulk, stats, tags
from blogagent.services.references import find_tag_name
from blogagent.text import counted
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.selection import Targets, Texts


class StatusChange(Targets):
    to: Literal["published", "draft", "private", "trashed", "restored"]
    when: str | None = Field(None, description='To do it later, in the person\'s words: "Friday 9am"')


class TextChange(Targets):
    find: str = Field(description="Exact text, in whole words")
    replace: str
    in_code: bool = False


class TagChange(Targets):
    add: Texts = Field(default_factory=list)
    remove: Texts = Field(default_factory=list)


class AuthorChange(Targets):
    new_author: str | None = None
    add_coauthor: str | None = None
    remove_coauthor: str | None = None


class TagNames(Arguments):
    tag: str
    new_name: str


def set_status(call: Call, given: StatusChange) -> Result:
    """Publish, submit, schedule, withdraw (to draft), make private, delete (to trashed) or restore posts."""
    posts = given.selection(call, trashed=given.to == "restored")
    echo = _echo(call, bulk.to_move(data := Move(posts=posts, status=given.to, when=given.when)))
    bulk.move(call.session, call.actor, data)
    return echo


def replace_text(call: Call, given: TextChange) -> Result:
    """Fix a word or rewrite a passage, in titles and bodies: of the selected posts, or else everywhere."""
    echo = _echo(call, posts := given.selection(call, kind="any"))
    data = Replace(posts=posts, find=given.find, replace=given.replace, in_code=given.in_code)
    assert call.write
    call.write.remark(bulk.replace_text(call.session, call.actor, data))
    return echo


def tag_posts(call: Call, given: TagChange) -> Result:
    """Add tags to, or remove tags from, the selected posts."""
    remove = [find_tag_name(call.session, call.actor, name) for name in given.remove]
    echo = _echo(call, posts := given.selection(call, kind="post" if given.add else "any"))
    bulk.retag(call.session, call.actor, Retag(posts=posts, add=given.add, remove=remove))
    return echo


def rename_tag(call: Call, given: TagNames) -> Result:
    """Rename a tag, or merge it into the existing tag new_name."""
    names = TagRename(name=find_tag_name(call.session, call.actor, given.tag), new_name=given.new_name)
    carriers = stats.count_posts(call.session, call.actor, Selection(kind="any", tag=names.name)).total
    tags.rename_tag(call.session, call.actor, names.name, names.new_name)
    return Result(f"The tag is on {counted(carriers, 'post')}.")


def set_authors(call: Call, given: AuthorChange) -> Result:
    """Hand the selected posts to a new author, or change their co-authors."""
    echo = _echo(call, posts := given.selection(call))
    data = Reassign(
        posts=posts,
        author_id=call.user(given.new_author),
        add_coauthor_id=call.user(given.add_coauthor),
        remove_coauthor_id=call.user(given.remove_coauthor),
    )
    bulk.reassign(call.session, call.actor, data)
    return echo


def _echo(call: Call, posts: Selection) -> Result:
    """Taken before the change, which may move posts out of the selection. Named posts need none."""
    is_filtered = posts.exclude or posts.given().keys() - {"ids", "kind"}
    return Result(selected=bulk.describe(call.session, call.actor, posts) if is_filtered else "")


TOOLS = [
    Tool(f, writes=True, destructive=True)
    for f in (set_status, replace_text, tag_posts, rename_tag, set_authors)
]
