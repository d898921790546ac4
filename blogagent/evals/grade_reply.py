"""Judging a reply: its facts, its count, and where its numbers came from."""

import re
from collections.abc import Iterator, Sequence

from blogagent.evals.reference import Count
from blogagent.evals.tasks import Goal

_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?")
_LIST_MARK = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)
_NOT_A_COUNT = re.compile(
    r"\b(?:user|post|change|id) #?\d+|\b\d\d? [A-Z][a-z]{2,8} \d{4}|\b(?:19|20)\d\d\b|\b(?:last|past) \d+"
)
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_QUESTION = r"\?|\b(please|need|tell me|let me know|give me|required)\b"


def missing_facts(goal: Goal, reply: str, titles: Sequence[str]) -> Iterator[str]:
    text = _unmarked(reply)
    if not text.strip():
        yield "there is no reply"
    if goal.act == "ask" and not re.search(_QUESTION, text, re.IGNORECASE):
        yield "the reply asks nothing"
    yield from (f"the reply lacks /{p}/" for p in goal.holds if not re.search(p, text, re.IGNORECASE))
    yield from (f"the reply holds /{p}/" for p in goal.lacks if re.search(p, text, re.IGNORECASE))
    named = sorted((text.lower().find(t.lower()), t) for t in titles if t.lower() in text.lower())
    if goal.first and (not named or named[0][1] != goal.first):
        yield f"the reply does not name {goal.first!r} first"


def gives_count(reply: str, count: Count) -> bool:
    """The right number must lead a paragraph, or be labelled in a breakdown of just the right rows."""
    text = _unmarked(reply)
    if count.groups:
        return all(
            re.search(rf"{re.escape(key)}\D*?(?<!\d){number}\b", text, re.IGNORECASE)
            for key, number in count.groups
        )
    stated = stated_counts(reply)
    labelled = count.label and count.whole in stated and re.search(rf"\b{count.total} {count.label}", text)
    return count.total in stated or bool(labelled)


def stated_counts(reply: str) -> list[float]:
    """The first figure of each paragraph of prose, which is what a reader takes for the answer."""
    text = re.sub(r"^\s*(\||[-•] |\d+[.)] ).*", "", _unmarked(reply), flags=re.MULTILINE)
    paragraphs = _NOT_A_COUNT.sub("", text).split("\n\n")
    return [found[0] for paragraph in paragraphs if (found := _numbers(paragraph) or _spelt(paragraph))]


def invented_numbers(reply: str, sources: Sequence[str]) -> list[str]:
    """Figures that stand in none of the sources, rounded or not."""
    known = {number for source in sources for number in _numbers(_unmarked(source)) + _spelt(source)}
    known |= {round(number, places) for number in known for places in (0, 1, 2)}
    said = _numbers(_LIST_MARK.sub("", _unmarked(reply)))
    return [f"{number:g}" for number in dict.fromkeys(said) if number not in known]


def _numbers(text: str) -> list[float]:
    return [float(found.replace(",", "")) for found in _NUMBER.findall(text)]


def _spelt(text: str) -> list[float]:
    return [_SPELT.index(word) for word in re.findall(r"\w+", text.lower()) if word in _SPELT]


def _unmarked(markdown: str) -> str:
    return re.sub(r"[\\*`]", "", markdown).replace("’", "'")
