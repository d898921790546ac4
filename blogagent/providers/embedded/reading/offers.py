"""The values that a request offers for the arguments that many intents share.

A value is on offer only if the request or the conversation holds it. A name, tag or date that it states
must be used, since a dropped filter gives a wrong number with no error, or a change to too many posts.
"""

import re
from collections.abc import Collection, Iterable

from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Span, each, flag, one_of
from blogagent.providers.embedded.reading.scene import Mention, Scene

POSTS = "(?:posts?|articles?|drafts?|pieces?|stories|entries|ones?|pages?)"
_STATUSES = {
    "draft": r"drafts?|unpublished|unfinished|(?:not|\w+n't|never) (?:yet |been |be )*(?:published|live)",
    "scheduled": "scheduled|upcoming|queued|coming up|lined up|going out|(?:will|to) go (?:out|live)",
    "private": "private",
    "trashed": "trash|trashed|bin|binned|deleted",
    "published": r"publish\w*|live|public|posted|online|ran|(?:went|gone|go|put|came|come|got|get) (?:out|up)"
    r"|did \w+ (?:post|run)",
}
_ROLES = {
    "contributor": "contributors?",
    "author": "authors?",
    "editor": "editors?",
    "admin": "admins?|administrators?",
    "owner": "owners?|owns",
}
_ORDINALS = {"last": -1} | {
    word: place
    for place, words in enumerate(("first 1st top", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th"))
    for word in words.split()
}
_ME = (
    r"my(?! (?:blog|site|team|boss|report|editor|meeting|head)\b)|mine|myself|(?:by|to|make|am) (?:me|i)"
    r"|(?:have|did|do) i (?!need|want)\w+|i(?:'ve| have)? (?:wrote|written|published|got$)|i have(?= \W|$)"
)
_IN_TEXT = (
    r"mention\w*|contain\w*|says?|saying|include|words?|phrase|term|typo|search(?:(?: \w+){0,3}? for)?"
    r"|look(?:ing)? for|with(?= \S+ in (?:it|them|the))"
)
_ON_TOPIC = (
    r"(?<!what )(?<!how )about|regarding|cover|covers|covered|covering|discuss\w*|concerning|related to"
    rf"|(?:{POSTS}|anything|something|wrote|written) on(?! (?:the|our|this|my) (?:site|blog|website)| here)"
)
_ENDS_TOPIC = (
    "in|by|from|since|to|with|as|and|are|is|were|do|did|does|have|has|that|we|i|please|anywhere|so|but|at"
    r"|ever|yet|it|them|before|tagged|somewhere|once|\W"
)
_UNTAGGED = (
    r"untagged|uncategori[sz]ed|(?:no|without|missing|lack|lacking|\w+n't have|not have) (?:a |any )?tags?"
    r"|(?:not|\w+n't) (?:been )?tagged(?! TAG)"
)
# No tool can leave some of a selection out, and acting on the part that is named would be the opposite.
EXCEPTION = (
    r"(?:except|excluding|apart from|other than|besides|but not|all but|everything but|not by|not written by"
    r"|(?:not|\w+n't) tagged|without the)(?: \w+){0,2} (?:PERSON|TAG|POST)"
)


def people(scene: Scene, focus: Focus, *, by_email: bool = True) -> list[str]:
    """Everyone that the request names, or else the one that its pronoun stands for."""
    named = scene.of("person", "stranger", *(["email"] if by_email else []))
    names = list(dict.fromkeys(m.value for m in named if m.kind != "stranger" or _acts(scene, m)))
    # A first name after the full one is the same person again.
    names = [
        name for name in names if not any(other.lower().startswith(f"{name.lower()} ") for other in names)
    ]
    if (
        not names
        and focus.person
        and scene.says("he|she|him|her|his|hers|they|their|that (?:user|person|author)")
    ):
        return [focus.person]
    if not names and scene.says("the owner"):
        return ["owner"]
    return names or (["me"] if scene.says(_ME) else [])


def someone(scene: Scene, focus: Focus) -> list[str]:
    """For a request that must be about a person: failing all else, any name or unusual word."""
    pointed = focus.people if scene.says("them|those|these|both|it") else by_place(scene, focus.people)
    unusual = [scene.words[at].text for at in scene.outside(scene.mentions) if scene.is_unusual(at)]
    return people(scene, focus) or scene.values("stranger", "quote") or pointed or unusual[:1]


def roles(scene: Scene) -> list[str]:
    return [role for role, pattern in _ROLES.items() if scene.says(pattern)]


def statuses(scene: Scene) -> list[str]:
    line, found = re.sub(r"\b(?:including|excluding|counting|except|incl) .*", "", scene.masked()), []
    for status, pattern in _STATUSES.items():
        line, hits = re.subn(rf"(?<!\S)(?:{pattern})(?!\S)", "", line)
        found += [status] * bool(hits)
    # "Drafts waiting to be published" names one status.
    return [s for s in found if s != "published" or len(found) == 1 or scene.says("and|vs|versus|or")]


def by_place(scene: Scene, listed: list[str]) -> list[str]:
    """The second one, the first two or number 3, of a list that was just shown."""
    numbers = [int(float(number)) for number in scene.values("number")]
    if found := scene.says(r"(first|top|last) NUMBER"):
        return listed[-numbers[0] :] if found[1] == "last" else listed[: numbers[0]]
    places = [_ORDINALS[scene.key(at)] for at in scene.outside(scene.mentions) if scene.key(at) in _ORDINALS]
    if scene.says("number NUMBER"):
        places = [number - 1 for number in numbers]
    return [listed[place] for place in places if -len(listed) <= place < len(listed)]


def named_posts(scene: Scene, focus: Focus) -> list[str]:
    if scene.says(r"you (?:just )?(?:wrote|made|created|drafted)") and not scene.of("post"):
        return focus.posts
    of_the_blog = scene.says("PERSON|my|our|his|her|last (?:post|draft|article)")
    return scene.values("post") or ([] if of_the_blog else by_place(scene, focus.listed))


def loosely_named(scene: Scene) -> list[str]:
    """A post named by a quotation, or by a word or two, with nothing to mark it as a post."""
    quotes = [quote for quote in scene.values("quote") if scene.in_a_title(quote)]
    unusual = [scene.key(at) for at in scene.outside(scene.mentions) if scene.is_unusual(at)]
    words = " ".join(filter(scene.in_a_title, unusual))
    return quotes[:1] or ([words] if words else [])


def pointed_at(scene: Scene, focus: Focus) -> list[Choice]:
    """What "it" or "them" stands for."""
    if scene.says("them|those|these|both|they|their titles|which ones"):
        if focus.filters is not None:
            return flag("all", True) + [c for key, values in focus.filters.items() for c in each(key, values)]
        return each("post", focus.posts if len(focus.posts) > 1 else focus.listed or focus.posts)
    if scene.says(f"it|its|that|this|the (?:{POSTS}|recipe)") and len(focus.posts) == 1:
        return each("post", focus.posts)
    return []


def filters(scene: Scene, focus: Focus, *, but: Collection[str] = (), several: bool = False) -> list[Choice]:
    """`but` holds the filters and statuses that the intent uses for something else.

    With `several`, a request that names two authors or periods means each of them.
    """
    words, used = _words(scene) if "text" not in but else ([], [])
    tags = _tags(scene.without(used)) if "tag" not in but else []
    authors = people(scene.without(used), focus) if "author" not in but else []
    periods = _periods(scene) if "period" not in but else []
    status = [status for status in statuses(scene) if status not in but]
    offer = each if several else one_of
    return [
        *offer("author", authors),
        *each("status", status if len(status) == 1 else []),
        *offer("tag", tags),
        *(each("text", words) or ([] if tags or "text" in but else _vague_words(scene))),
        *flag("untagged", scene.says(_UNTAGGED)),
        *each("kind", ["page"] if scene.says("pages") else []),
        *(each("period", periods) if several else each("period", [" to ".join(periods)] if periods else [])),
    ]


def order(scene: Scene) -> list[Choice]:
    if scene.says("oldest|earliest|first(?! page)"):
        return each("order", ["oldest"])
    return each("order", ["newest"] if scene.says("latest|newest|recent|recently|last") else [])


def targets(scene: Scene, focus: Focus, *, but: Collection[str] = ()) -> list[Choice]:
    """The posts to act on: those named, else those pointed at, else those described."""
    if posts := named_posts(scene, focus):
        return each("post", posts)
    described, pointed = filters(scene, focus, but=but), pointed_at(scene, focus)
    many = scene.says("all|every|everything|everywhere|any|each|posts|drafts|articles|pieces|stories|pages")
    if ordered := order(scene):
        return [*described, *ordered, *each("limit", scene.values("number")[:1])]
    if pointed and (not many or scene.says("them|those|these|both")):
        return pointed + (described if len(pointed) > 1 or focus.filters is not None else [])
    if not many and (loose := loosely_named(scene)):
        return each("post", loose)
    if focus.is_fresh and len(focus.posts) == 1 and not (many or described):
        return each("post", focus.posts)  # "retitle post 3 and add the tag news"
    narrows = any(key != "status" for choice in described for key in choice.keys)
    return [*described, *flag("all" if many else "one", True)] if many or narrows else []


def span(scene: Scene, without: Iterable[Mention] = ()) -> Span:
    """Any words outside some mentions. If something there is in quotation marks, it is that."""
    free = scene.outside(without)
    return Span([at for at in free if scene.key(at) == "QUOTE"] or free)


def _acts(scene: Scene, name: Mention) -> bool:
    """Whether an unknown name stands where a person would, as against a place or a product."""
    before = scene.key(name.first - 1) in (
        "by",
        "has",
        "did",
        "does",
        "from",
        "user",
        "to",
        "for",
        "is",
        "under",
    )
    return before or scene.key(name.end) in ("'s", "wrote", "has", "have")


def _periods(scene: Scene) -> list[str]:
    """A "today" in an earlier sentence is small talk."""
    dates = scene.of("date")
    chatty = [
        m for m in dates if m.value in ("today", "tomorrow") and re.search(r"[.!] \w", scene.line(m.end))
    ]
    return list(dict.fromkeys(m.value for m in dates if m not in chatty))


def _tags(scene: Scene) -> list[str]:
    """The blog's tags that it names, or else a word that it calls a tag, which will then be refused."""
    called = scene.find(r"(?:tagged|tag|category|filed under) (?:with |as )?(\S+)")
    unknown = [at for at, _ in called if scene.is_unusual(at) and scene.is_free(at, at + 1)]
    quoted = [m.value for m in scene.of("quote", "stranger") if scene.key(m.first - 1) in ("tag", "tagged")]
    return scene.values("tag") or quoted or [scene.words[at].text for at in unknown[:1]]


def _words(scene: Scene) -> tuple[list[str], list[Mention]]:
    """What follows "mentions" or "about", and the mentions that are used up as such words."""
    cues = [(end, cue is _IN_TEXT) for cue in (_IN_TEXT, _ON_TOPIC) for _, end in scene.find(cue)]
    for start, literally in sorted((cue for cue in cues if scene.is_free(cue[0] - 1, cue[0])), reverse=True):
        start += scene.key(start) in ("the", "a", "an", "our")
        end, filter_starts = start, {m.first for m in scene.of("date", "tag") if m.first > start}
        while scene.key(end) and not re.fullmatch(_ENDS_TOPIC, scene.key(end)) and end not in filter_starts:
            end += 1
        within = [m for m in scene.mentions if start <= m.first and m.end <= end]
        kinds = [mention.kind for mention in within]
        typed = [scene.words[at].text for at in range(start, end) if not re.fullmatch(POSTS, scene.key(at))]
        if typed and kinds != ["date"] and (literally or kinds != ["tag"]):
            return [within[0].value if scene.line(start, end) == "QUOTE" else " ".join(typed)], within
    return [], []


def _vague_words(scene: Scene) -> list[Choice]:
    """In "the pickle posts" a word may be a subject or only an adjective, and the model says which."""
    before = [at for at, _ in scene.find(rf"(\S+) (?:blog )?{POSTS}") if scene.is_free(at, at + 1)]
    likely = [at for at in before if scene.is_unusual(at) and scene.in_a_title(scene.key(at))]
    return each("text", scene.values("quote")[:1]) or one_of("text", [Span(likely)], required=False)
