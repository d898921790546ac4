"""Tasks that go through a body part by part and give each back: proofreading, rewriting and translating."""

import re

from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.models import Post
from blogagent.schemas.site import language_name
from blogagent.services.people.access import Actor
from blogagent.services.posts import posts, translations
from blogagent.services.posts.replacing import follow_headings
from blogagent.services.posts.rework import checks, parts
from blogagent.services.posts.rework.checks import Unfit
from blogagent.services.posts.rework.task import Piece, Task
from blogagent.text import quoted

_PART, _SMALL_PART = (6000, 600), (700, 0)  # characters, and those of code that may stand inside one
_LONGEST = {"title": 300, "excerpt": 2000, "cover_alt": 500, "content": limits.POST_BYTES}
_FENCED = re.compile(r"```(?:markdown|md)?\n(.*)\n```", re.S)
_PREAMBLE = re.compile(r"(sure|certainly|here is|here's)\b[^\n]{0,100}:\n\n", re.I)
_KEEP = (
    "Keep its Markdown, and leave code, addresses, link labels and figures exactly as they are. It may be "
    "only a part of a blog post. Do not return any text other than the result."
)


class _Rewording(Task):
    def pieces(self, post: Post) -> list[Piece]:
        found = parts.split(post.content, *(_SMALL_PART if self.brief.small else _PART))
        definitions = parts.definitions(post.content)
        return [Piece("content", part.text, part.is_prose, definitions) for part in found]

    def accept(self, piece: Piece, reply: str) -> str:
        old, new = piece.text.strip(), reply.strip()
        if not _PREAMBLE.match(old) and (preamble := _PREAMBLE.match(new)):
            new = new[preamble.end() :]
        if fenced := _FENCED.fullmatch(new):
            new = fenced[1]
        return self.checked(piece, parts.in_place_of(piece.text, new))

    def checked(self, piece: Piece, new: str) -> str:
        raise NotImplementedError

    def whole(self, post: Post, answers: dict[str, str]) -> dict[str, str]:
        """Checked once more, since parts that were each in order may not be so together."""
        for name, text in answers.items():
            if (len(text.encode()) if name == "content" else len(text)) > _LONGEST[name]:
                raise Unfit(f"it is too long for the post's {name.replace('_', ' ')}")
        checks.keeps_markup(post.content, content := answers.get("content", ""), "", exactly=False)
        return answers | {"content": follow_headings(post.content, content)}


class Proofread(_Rewording):
    order = "Proofread"
    weak_when_small = "mends only misspelt and doubled words, and misses some"

    def goal(self, piece: Piece) -> str:
        return (
            "You are a proofreader. Correct the spelling, grammar and punctuation of the user's text, and "
            f"change nothing else. If it has no mistakes, return it as it is. {_KEEP}"
        )

    def request(self, text: str) -> str:
        return f"Fix the spelling mistakes in this text. Give only the corrected text.\n\n{text}"

    def checked(self, piece: Piece, new: str) -> str:
        new = checks.corrections(piece.text, new, only_slips=self.brief.small)
        checks.keeps_markup(piece.text, new, piece.context)
        checks.keeps_blocks(piece.text, new)
        for figure in checks.figures_missing(piece.text, new) + checks.figures_missing(new, piece.text):
            raise Unfit(f"it changed the figure {quoted(figure)}")
        return new


class Rewrite(_Rewording):
    order = "Rewrite"
    beyond_small = "its rewrites lose what the post says"

    def goal(self, piece: Piece) -> str:
        return (
            "Rewrite the user's text to follow the editor's instruction and the house style below, in its "
            f"own language. Keep its facts, links and images, and add none. {_KEEP}"
        )

    def request(self, text: str) -> str:
        return f"Rewrite this text as instructed, and keep its links. Give only the new text.\n\n{text}"

    def checked(self, piece: Piece, new: str) -> str:
        checks.keeps_markup(piece.text, new, piece.context, exactly=False)
        checks.keeps_length(piece.text, new, 0.25, 3)
        lost = checks.figures_missing(piece.text, new, any_style=True)
        # A style may spell figures out, or the reverse. One that goes while another comes is a changed fact.
        if lost and checks.figures_missing(new, piece.text, any_style=True):
            raise Unfit(f"it changed the figure {quoted(lost[0])}")
        return new


class Translate(_Rewording):
    order = "Translate"
    beyond_small = "its translations change the meaning"
    depends_on = tuple(_LONGEST)

    def pieces(self, post: Post) -> list[Piece]:
        short = [Piece(name, getattr(post, name)) for name in _LONGEST if name != "content"]
        return [piece for piece in (*short, *super().pieces(post)) if piece.text]

    def goal(self, piece: Piece) -> str:
        keep = _KEEP if piece.field == "content" else "Return only the translation, on one line."
        return f"Translate the user's text into {language_name(self.brief.language)}. {keep}"

    def request(self, text: str) -> str:
        return f"Translate this text into {language_name(self.brief.language)}:\n\n{text}"

    def checked(self, piece: Piece, new: str) -> str:
        checks.keeps_markup(piece.text, new, piece.context)
        checks.keeps_blocks(piece.text, new)
        checks.keeps_length(piece.text, new, 0.25, 4)
        for figure in checks.figures_missing(piece.text, new, any_style=True):
            raise Unfit(f"it lost or changed the figure {quoted(figure)}")
        return " ".join(new.split()) if piece.field == "title" else new

    def whole(self, post: Post, answers: dict[str, str]) -> dict[str, str]:
        """A part may rightly come back as it was, such as a list of names. All of them may not."""
        answers = super().whole(post, answers)
        old, new = f"{post.title}\n\n{post.content}", f"{answers['title']}\n\n{answers['content']}"
        if checks.share_kept(old, new) > 0.95:
            raise Unfit("it was not translated")
        return answers

    def write(self, session: Session, actor: Actor, post: Post, answers: dict[str, str]) -> bool:
        if translations.has_one_in(session, post, self.brief.language):
            raise Unfit("the post has been translated meanwhile")
        draft = Post(
            kind=post.kind,
            status="draft",
            author_id=post.author_id if actor.is_at_least("editor") else actor.id,
            slug=posts.slug_from_title(session, f"{post.slug[:60]} {self.brief.language}"),
            language=self.brief.language,
            translation_of=post.translation_of or post.id,
            cover=post.cover,
            **answers,
        )
        draft.tag_ids = post.tag_ids
        session.add(draft)
        return True
