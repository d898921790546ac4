"""What a message could be naming. Only these can become arguments, so the model cannot invent one."""

import calendar
import re
from collections.abc import Collection, Iterator

from rapidfuzz.distance import OSA

from blogagent.providers.embedded.reading import examples, titles
from blogagent.providers.embedded.reading.scene import Mention, Scene, bare
from blogagent.providers.embedded.reading.words import Speller, split, unquoted
from blogagent.services import times
from blogagent.services.references import Vocabulary
from blogagent.text import fold

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {
    **{name: value for value, name in enumerate(_SMALL.split(), 1)},
    **dict(
        zip(
            ("twenty", "thirty", "forty", "fifty", "hundred", "thousand"),
            (20, 30, 40, 50, 100, 1000),
            strict=True,
        )
    ),
    **dict(zip(("couple", "pair", "few", "handful", "dozen"), (2, 2, 3, 5, 12), strict=True)),
}
_IDS = r"s? (?:(?:id|number|no|no \.) )?(?:# )?\d+(?: (?:, and|,|and) (?:# )?\d+)*"
_TAG_WORDS = {"tag", "tags", "tagged", "category"}
_LOOSE_START = r"(?:in(?! \w+ (?:minute|hour|day|week))|on|for|to|the|of|and|during|over|a|\W)(?: .*)?"
_LOOSE_END = r"at|on|the|of|and|to|this|a|in|\W"
_WRITES = r"(?:does|dose|did|has|by) \S+(?: (?:have|write|written|got|publish\w*|in|\W))?"


def speller_for(blog: Vocabulary, dictionary: Collection[str]) -> Speller:
    names = " ".join([*blog.people, *blog.tags, *(title for title, _ in blog.posts[:500])])
    dates = " ".join([*calendar.month_name, *calendar.day_name, "tomorrow yesterday"])
    return Speller(
        dictionary, dict.fromkeys([*examples.language(), *re.findall(r"\w+", fold(f"{dates} {names}"))])
    )


def survey(message: str, blog: Vocabulary, speller: Speller) -> Scene:
    """The surest kinds claim their words first."""
    scene = Scene(message, split(message, speller), blog)
    for finder in (_ids, titles.whole, titles.described, _literals, _people, _dates, _tags, titles.partial):
        scene.claim(finder(scene))
    scene.claim(_numbers(scene))
    scene.claim(_strangers(scene))
    return scene


def _ids(scene: Scene) -> Iterator[Mention]:
    for kind, noun, words in (
        ("person", "user", "user|author|writer|account"),
        ("post", "post", "post|draft|page|article"),
    ):
        for first, end in scene.find(rf"(?:{words})(?:{_IDS}|\d+)"):
            # "draft 2 posts" counts, where "draft 2" names.
            if (
                re.match(r"(?:(?!'s)\w+ )?(?:posts|articles|drafts|pieces)\b", scene.line(end))
                and scene.key(first) != "user"
            ):
                continue
            for at in range(first, end):
                if number := re.search(r"\d+$", scene.key(at)):
                    yield Mention(kind, first, at + 1, f"{noun} {number[0]}")
                    first = at + 1
    for first, end in scene.find(r"(?<!change )(?<!note )(?<!version )# \d+"):
        yield Mention("post", first, end, f"post {scene.key(end - 1)}")


def _literals(scene: Scene) -> Iterator[Mention]:
    for at, word in enumerate(scene.words):
        if word.key in ("EMAIL", "QUOTE"):
            kind, text = word.key.lower(), unquoted(word.text)
            if fold(text) in map(fold, scene.blog.people):
                kind = "person"
            elif fold(text) in map(fold, scene.blog.tags) and _called_a_tag(scene, at, at + 1):
                kind = "tag"
            yield Mention(kind, at, at + 1, text)


def _people(scene: Scene) -> Iterator[Mention]:
    names = [re.findall(r"[\w'-]+|\.", fold(name)) for name in scene.blog.people]
    for length in (4, 3, 2, 1):
        runs = {tuple(name[at : at + length]) for name in names for at in range(len(name) - length + 1)}
        for first in range(len(scene.keys) - length + 1):
            end = first + length
            said = [fold(word.text) for word in scene.words[first:end]]
            # Will and Mark are people only with their capital.
            is_a_word = (
                length == 1
                and not scene.is_unusual(first)
                and not (first and scene.words[first].text.istitle())
            )
            for run in (said, scene.keys[first:end], [*said[:-1], said[-1].removesuffix("s")]):
                whole_words = "." not in (run[0], run[-1]) and len("".join(run)) > 1
                if tuple(run) in runs and whole_words and (not is_a_word or run == ["owner"]):
                    yield _whole_name(scene, first, end, " ".join(run).replace(" .", "."))
    parts = {part for name in names for part in name if len(part) > 3}
    for at, key in enumerate(scene.keys):
        if _could_be_name(scene, at) and any(OSA.distance(key, part) == 1 for part in parts):
            yield _whole_name(scene, at, at + 1, key)


def _whole_name(scene: Scene, first: int, end: int, spelling: str) -> Mention:
    """Ada Smith is not the blog's Ada Lovelace, so capitalised neighbours belong to the name."""
    start, stop = first, end
    while start > 1 and _could_be_name(scene, start - 1):
        start -= 1
    while _could_be_name(scene, stop):
        stop += 1
    said = scene.text(start, stop)
    as_typed = (start, stop) != (first, end) or fold(said) == spelling
    return Mention("person", start, stop, said if as_typed else spelling)


def _could_be_name(scene: Scene, at: int) -> bool:
    shaped = scene.is_unusual(at) and scene.words[at].text[0].isupper() and not scene.key(at).startswith("i'")
    return shaped and scene.is_free(at, at + 1) and not times.is_time_or_period(scene.key(at))


def _dates(scene: Scene) -> Iterator[Mention]:
    """The longest runs of words that the blog's own reader of times accepts."""
    anchors = [at for at, key in enumerate(scene.keys) if times.DATE_WORD.search(key)]
    for length in range(10, 0, -1):
        for first in range(len(scene.keys) - length + 1):
            end, before = first + length, scene.key(first - 1)
            if not any(first <= at < end for at in anchors) or not scene.is_free(first, end):
                continue
            words = scene.line(first, end)
            loose = re.fullmatch(_LOOSE_START, words) or re.fullmatch(_LOOSE_END, scene.key(end - 1))
            is_count = words.isdigit() and before in ("create", "make", "generate", "add", "seed")
            is_verb = words in ("may", "sat") and before not in ("in", "since", "for", "from", "of", "on")
            if not (loose or is_count or is_verb) and times.is_time_or_period(words):
                yield Mention("date", first, end, words)


def _tags(scene: Scene) -> Iterator[Mention]:
    tags = {bare(tag): tag for tag in scene.blog.tags}
    for length in (3, 2, 1):
        for first in range(len(scene.keys) - length + 1):
            end = first + length
            said = bare(scene.line(first, end))
            tag = tags.get(said) or tags.get(f"{said}s") or tags.get(said.removesuffix("s"))
            whole_words = scene.key(first)[0].isalnum() and scene.key(end - 1)[-1].isalnum()
            is_a_word = re.fullmatch(r"(post|draft|page|user|author|blog|tag)s?|update|new|review", said)
            if tag and whole_words and (not is_a_word or _called_a_tag(scene, first, end)):
                yield Mention("tag", first, end, tag)


def _called_a_tag(scene: Scene, first: int, end: int) -> bool:
    return bool({scene.key(first - 1), scene.key(end)} & _TAG_WORDS)


def _numbers(scene: Scene) -> Iterator[Mention]:
    for at, key in enumerate(scene.keys):
        if re.fullmatch(r"[0-9][0-9,]{0,18}(\.[0-9]+)?", key):
            yield Mention("number", at, at + 1, key.replace(",", ""))
        elif key in _NUMBERS and not (
            key == "one" and re.fullmatch(f"{titles.PLAIN}|which|another", scene.key(at - 1))
        ):
            value, following = _NUMBERS[key], _NUMBERS.get(scene.key(at + 1), 0)
            if joined := following >= 12 or (following and value >= 20):  # "two dozen", "twenty five"
                value = value * following if following >= 12 else value + following
            halved = scene.line(at - 2, at) == "half a"
            yield Mention("number", at, at + 1 + bool(joined), str(value // 2 if halved else value))


def _strangers(scene: Scene) -> Iterator[Mention]:
    """Names that the blog does not know. Leaving one out would answer for everybody instead."""
    for at in range(len(scene.keys)):
        acts = scene.key(at + 1) == "'s" or re.fullmatch(_WRITES, scene.line(at - 1, at + 2))
        starts_sentence = scene.key(at - 1) in ("", ".", "!", "?") and not _could_be_name(scene, at + 1)
        if (acts and scene.is_unusual(at)) or (_could_be_name(scene, at) and not starts_sentence):
            end = at + 1
            while _could_be_name(scene, end):
                end += 1
            yield Mention("stranger", at, end, scene.text(at, end))
