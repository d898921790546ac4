"""Tools for comments. Whatever quotes one counts as exposure."""

from typing import Annotated, ClassVar

from pydantic import Field

from blogagent.errors import Forbidden, Invalid
from blogagent.models import Comment, CommentStatus
from blogagent.schemas.base import Paging
from blogagent.schemas.comments import CommentCreate, CommentFilter, CommentOut, Content
from blogagent.schemas.posts import PostUpdate
from blogagent.services.changes.policy import EXPOSED
from blogagent.services.posts.posts import update_post
from blogagent.services.readers.comments import finding, moderation
from blogagent.services.references import find_post
from blogagent.services.site.settings import get_site, zone
from blogagent.services.times import show_day
from blogagent.text import counted, plain, quoted
from blogagent.tools.base import LONGEST_RESULT, Arguments, Call, Result, Tool
from blogagent.tools.listing import Paged, numbered
from blogagent.tools.selection import Texts

_CALLED = {"pending": "waiting", "approved": "approved", "spam": "marked as spam"}
_MOST_QUOTED = 20
Named = Annotated[Texts, Field(default_factory=list, max_length=200)]


class Wanted(Paged):
    unlisted: ClassVar = ("limit",)

    status: CommentStatus = "pending"
    post: str | None = None
    emails: bool = False


class Verdicts(Arguments):
    unlisted: ClassVar = ("hold",)

    approve: Named
    spam: Named
    delete: Named
    hold: Named
    post: str | None = None
    close: bool | None = None


class Answer(Arguments):
    unlisted: ClassVar = ("post",)

    comment: str
    text: Content
    post: str | None = None


def list_comments(call: Call, given: Wanted) -> Result:
    """By default those pending."""
    wanted = CommentFilter(status=given.status, post_id=_post_id(call, given.post))
    found = finding.list_comments(call.session, call.actor, wanted, Paging(limit=given.limit), given.skip)
    where = " on that post" * bool(given.post)
    heading = f"{counted(found.total, 'comment')} {_CALLED[given.status]}{where}"
    if not get_site(call.session).comments:
        heading += " (comments are turned off, so readers see none)"
    result = Result(data={"comments": [row.id for row in found.items], "total": found.total})
    result.exposes, result.caption = bool(found.items), f"{heading}."
    if given.emails:
        _allow_addresses(call)
        lines = [f"{_who(row)}: {plain(row.email or 'no address', 320)}" for row in found.items]
        result.receipt = numbered(heading, lines, found.total, given)
        result.text = f"{heading}. The person has been shown the addresses."
        return result
    room = max(LONGEST_RESULT // max(len(found.items), 1) - 300, 40)
    result.text = numbered(heading, [_line(call, row, room) for row in found.items], found.total, given)
    return result


def moderate_comments(call: Call, given: Verdicts) -> Result:
    """By id or writer; "all" is the rest pending. close shuts a post's."""
    session, actor, post_id = call.session, call.actor, _post_id(call, given.post)
    chosen = _chosen(call, given, post_id)
    if given.close is not None and (given.close or not chosen):  # beside verdicts, false is only filler
        if not post_id:
            raise Invalid("Which post? To turn comments on or off everywhere, change the blog's settings.")
        update_post(session, actor, post_id, PostUpdate(comment_status="closed" if given.close else "open"))
    elif not chosen:
        raise Invalid("Say which comments to approve, mark as spam or delete.")
    # The preview shows what goes public. This says what does not.
    refused = [row_id for verdict, ids in chosen.items() if verdict != "approve" for row_id in ids]
    quotes = [
        f"{_who(row)}, {quoted(row.content, 60)}"
        for row in finding.comment_rows(session, actor, refused[:_MOST_QUOTED])
    ]
    moderation.set_status(session, actor, chosen.get("approve", []), "approved")
    moderation.set_status(session, actor, chosen.get("spam", []), "spam")
    moderation.set_status(session, actor, chosen.get("hold", []), "pending")
    moderation.delete_comments(session, actor, chosen.get("delete", []))
    if quotes:
        more = f"; and {len(refused) - len(quotes):,} more" * (len(refused) > len(quotes))
        judged = {"comments": [row_id for ids in chosen.values() for row_id in ids]}
        return Result(f"Readers would not see: {'; '.join(quotes)}{more}.", data=judged, exposes=True)
    return Result("No comment is waiting." if chosen and not any(chosen.values()) else "")


def reply_to_comment(call: Call, given: Answer) -> Result:
    """By id or writer."""
    parent_id = finding.find_comment(call.session, call.actor, given.comment, _post_id(call, given.post))
    moderation.create_comment(
        call.session, call.actor, CommentCreate(parent_id=parent_id, content=given.text)
    )
    return Result()


def _chosen(call: Call, given: Verdicts, post_id: int | None) -> dict[str, list[int]]:
    """The ids under each verdict that was given."""
    chosen: dict[str, list[int]] = {}
    for_the_rest = []
    for verdict in ("approve", "spam", "delete", "hold"):
        for reference in getattr(given, verdict):
            ids = chosen.setdefault(verdict, [])
            if reference.strip().lower() == "all":
                for_the_rest.append(verdict)
            elif (found := finding.find_comment(call.session, call.actor, reference, post_id)) not in ids:
                ids.append(found)
    named = [row_id for ids in chosen.values() for row_id in ids]
    if len(set(named)) < len(named) or len(set(for_the_rest)) > 1:
        raise Invalid("That gives one comment two verdicts. Name each once.")
    if for_the_rest:
        held = finding.ids_of(call.actor, CommentFilter(status="pending", post_id=post_id))
        chosen[for_the_rest[0]] += sorted(set(call.session.scalars(held)) - set(named))
    return chosen


def _allow_addresses(call: Call) -> None:
    """In chat a receipt goes to the person alone. Over MCP a model reads it."""
    call.actor.require("admin", "see commenters' addresses")
    if call.actor.channel == "mcp" and call.actor.exposed:
        raise Forbidden(f"Addresses are not given out now, because {EXPOSED}. The console shows them.")


def _post_id(call: Call, reference: str | None) -> int | None:
    return find_post(call.session, call.actor, reference) if reference else None


def _who(row: CommentOut | Comment) -> str:
    return f"{'staff ' * bool(row.user_id)}comment {row.id} {quoted(row.name, 60)}"


def _line(call: Call, row: CommentOut, room: int) -> str:
    day = show_day(row.created_at.astimezone(zone(call.session)))
    answers = f", in reply to comment {row.parent_id}" * bool(row.parent_id)
    text = quoted(row.content, room)
    if len(text) > room + 2:  # escaping has lengthened it, and it must not push others off the list
        text = quoted(row.content, room // 2)
    return f"{_who(row)} on {quoted(row.post_title, 50)}, {day}{answers}: {text}"


TOOLS = [
    Tool(list_comments),
    Tool(moderate_comments, writes=True, destructive=True),
    Tool(reply_to_comment, writes=True),
]
