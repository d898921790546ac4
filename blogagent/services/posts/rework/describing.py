"""Tasks that read a post and answer in a line: its excerpt, its title and its tags."""

import re

from sqlalchemy.orm import Session

from blogagent.grounding import closest
from blogagent.markup import opening_words
from blogagent.models import Post, Tag
from blogagent.services.people.access import Actor
from blogagent.services.posts.rework import checks
from blogagent.services.posts.rework.checks import Unfit
from blogagent.services.posts.rework.task import Piece, Task
from blogagent.services.posts.tags import tag_key
from blogagent.text import quoted

READ_CHARACTERS = 24_000
_SMALL_READ_CHARACTERS = 600
_LONGEST_EXCERPT, _LONGEST_TITLE, _MOST_TAGS = 300, 120, 4
_LABEL = re.compile(r"^\W*(excerpt|summary|description|(new |suggested )?title|tags)[*_]*:[*_]*\s*", re.I)
_QUOTED = re.compile(r"""["“*]+([^"“”*]*)["”*]+""")
_MARKUP = re.compile(r"\]\(|://|\bwww\.|</\w+>|<(a|img|br)\b|^#+ |```")


class _Describing(Task):
    field = ""
    weak_when_small = "reads only a post's opening and at times gets a fact wrong, so check each result"

    def pieces(self, post: Post) -> list[Piece]:
        small = self.brief.small
        text = (
            opening_words(post.content, _SMALL_READ_CHARACTERS) if small else post.content[:READ_CHARACTERS]
        )
        return [Piece(self.field, f"{post.title}\n\n{text}")] if text.strip() else []


class Excerpt(_Describing):
    order, field, depends_on, answer_size = "Write excerpts for", "excerpt", ("content", "excerpt"), 200
    weak_when_small = "takes a sentence from each post's opening, since in its own words it gets facts wrong"

    def goal(self, piece: Piece) -> str:
        return (
            "Provide a concise, objective summary of the input text, a blog post, in one sentence "
            "of under 35 words, in the post's own language. Return only the summary, as plain text."
        )

    def request(self, text: str) -> str:
        return f"{text}\n\nSummarize this blog post in one short sentence."

    def accept(self, piece: Piece, reply: str) -> str:
        if reply.strip().startswith(piece.text.strip()[:_LONGEST_TITLE]):
            raise Unfit("it only repeats the post")
        text = _line(reply)
        if self.brief.small:  # it gets facts wrong in its own words, so they only choose among the post's
            text = next(iter(closest(text, piece.text.partition("\n")[2], _LONGEST_EXCERPT)), "")
            if not text:
                raise Unfit("no sentence of its opening sums it up")
        if len(text) > _LONGEST_EXCERPT:
            whole = re.match(r".{40,}(?:[.!?](?= [^a-z])|。)", text[: _LONGEST_EXCERPT + 2])
            text = whole[0] if whole else text
        return _checked(piece, text, 10, _LONGEST_EXCERPT)


class Title(_Describing):
    order, field, depends_on, answer_size = "Suggest titles for", "title", ("content", "title"), 60

    def goal(self, piece: Piece) -> str:
        return (
            "Write a better title for the input text, a blog post whose first line is its present title. "
            "Make it specific, under 70 characters, and in the post's own language. Return only the title."
        )

    def request(self, text: str) -> str:
        return f"{text}\n\nSuggest one new title for this blog post. Give only the title."

    def accept(self, piece: Piece, reply: str) -> str:
        if "\n" in reply.strip():
            raise Unfit("it is more than one line")
        return _checked(piece, _line(reply.strip().removeprefix("# ")), 2, _LONGEST_TITLE)


class Tags(_Describing):
    order, field, depends_on, answer_size = "Choose tags for", "tags", ("content", "tag_ids"), 40
    beyond_small = "it chooses tags that do not fit"

    def goal(self, piece: Piece) -> str:
        return (
            f"Choose up to {_MOST_TAGS} tags that fit the input text, a blog post. Return only their "
            f"names, one on each line, or NONE. Choose only among these: {'; '.join(self.brief.tags)}."
        )

    def request(self, text: str) -> str:
        names = ", ".join(self.brief.tags)
        return f"{text}\n\nWhich one of these topics fits this post best: {names}? Give only its name."

    def accept(self, piece: Piece, reply: str) -> str:
        """The tags' ids, which stay right if one is renamed."""
        known = {tag_key(name): tag_id for name, tag_id in self.brief.tags.items()}
        lines = [re.sub(r"^\s*([-*]|\d+\.) ", "", line) for line in _LABEL.sub("", reply).splitlines()]
        names = [
            name for line in lines for name in ([line] if tag_key(line) in known else re.split("[,;]", line))
        ]
        keys = [
            tag_key(name) if tag_key(name) in known else tag_key(name.strip(" .\"'`*#")) for name in names
        ]
        chosen = list(dict.fromkeys(known[key] for key in keys if key in known))
        if not chosen and keys != ["none"]:
            raise Unfit("it named no tag that the blog has")
        return " ".join(map(str, chosen[:_MOST_TAGS]))

    def write(self, session: Session, actor: Actor, post: Post, answers: dict[str, str]) -> bool:
        added = {i for i in map(int, answers["tags"].split()) if session.get(Tag, i)} - set(post.tag_ids)
        post.tag_ids = {*post.tag_ids, *added}
        return bool(added)


def _line(reply: str) -> str:
    """Without the label or the quotation marks that models put around it."""
    text = _LABEL.sub("", " ".join(reply.split()))
    return found[1] if (found := _QUOTED.fullmatch(text)) else text


def _checked(piece: Piece, text: str, least: int, most: int) -> str:
    if not least <= len(text) <= most:
        raise Unfit(f"it has {len(text):,} characters, and should have {least} to {most}")
    if _MARKUP.search(text):
        raise Unfit("it holds a link or other markup")
    for figure in checks.figures_missing(text, piece.text):
        if not re.search(rf"(?<![\d.,]){re.escape(figure)}(?!\d)", piece.text):  # in code, or 1.5 of 1.5.0
            raise Unfit(f"it gives the figure {quoted(figure)}, which the post does not")
    return text
