"""Answering from the archive, with quotations that code renders."""

import re
from urllib.parse import quote

from pydantic import Field

from blogagent import clock
from blogagent.services.changes import written_by_others
from blogagent.services.posts.passages.finding import Hit, find
from blogagent.services.posts.passages.ranking import Fit
from blogagent.services.site.settings import zone
from blogagent.services.times import show_day
from blogagent.text import plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool

_POSTS = 5
_TOKENS = 1_350  # for the quotations, which leaves room under 1,500 for the rest
# No fewer than a model's tokenizer makes of a text: it splits digits, signs and other scripts finely.
_TOKEN = re.compile(r" ?[A-Z]?[a-z]{1,7}|\S")
CLEAR = "From the blog:"
_HEADINGS = {
    Fit.CLEAR: CLEAR,
    Fit.LOOSE: "Nothing clearly answers that. These come closest:",
    Fit.NONE: "The blog has nothing on that.",
}
_ADVICE = "The person sees these quotations. Answer from them alone, or say that they do not answer it."


class Question(Arguments):
    question: str = Field(description="In full, or a description of a half-remembered post")


def search_posts(call: Call, given: Question) -> Result:
    """Find what posts say, by words and meaning. Gives the best passages."""
    found = find(call.session, call.actor, given.question, _POSTS)
    heading = _HEADINGS[found.fit]
    if found.note and not found.hits:
        heading = "No post has those words."
    lines = [_quotation(call, hit, _TOKENS // len(found.hits)) for hit in found.hits]
    shown = "\n\n".join(filter(None, [heading, *lines, found.note]))
    ids = [hit.post.id for hit in found.hits]
    exposes = any(written_by_others(call.session, call.actor, "posts", post_id) for post_id in ids)
    return Result(f"{shown}\n\n{_ADVICE}" if ids else shown, shown, {"posts": ids}, exposes=exposes)


def _quotation(call: Call, hit: Hit, tokens: int) -> str:
    """One line with the post's id, which erasing the post then takes out of conversations whole."""
    post, passage = hit.post, hit.passage
    is_public = post.status == "published" and post.dated_at <= clock.now()
    status = "scheduled" if post.status == "published" else post.status
    link = post.url + (passage.anchor and f"#{quote(passage.anchor)}")
    if _tokens(link) > tokens // 3:
        link = post.url
    if not is_public or _tokens(link) > tokens // 3:
        link = f"/admin/posts/{post.id}"
    when = show_day(post.dated_at.astimezone(zone(call.session))) if is_public else status
    title = plain(post.title).replace("]", "\\]")
    source = f"[{title}]({link}), {when} ({post.kind} {post.id})"
    length = len(passage.text)
    while length > 20 and _tokens(f"> {quoted(passage.text, length)} — {source}") > tokens:
        length -= 20
    return f"> {quoted(passage.text, length)} — {source}" if passage.text else f"> {source}"


def _tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


TOOLS = [Tool(search_posts)]
