"""The values that a request offers for the arguments that many intents share.

A value is on offer only if the request or the conversation holds it. One that is plainly stated must be
used, since a dropped filter gives a wrong number with no error.
"""

import re
from collections.abc import Collection

from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Span, each, one_of
from blogagent.providers.embedded.reading.mentions import Mention, Scene

_POSTS = "(?:posts?|articles?|drafts?|pieces?|stories|entries|ones?|pages?)"
_STATUSES = {
    "draft": r"drafts?|unpublished|unfinished|(?:not|\w+n't|never) (?:yet |been |be )*(?:published|live)",
    "scheduled": r"scheduled|upcoming|queued|coming up|lined up|due to go|going out|will go (?:out|live)",
    "private": r"private",
    "trashed": r"trash|trashed|bin|binned|deleted",
    "published": r"publish|published|publishing|live|public|posted|online|ran|"
    r"(?:went|gone|go|put|came|come|got) (?:out|up)|did \w+ (?:post|run)",
}
ROLES = {
    "contributor": "contributors?",
    "author": "authors?",
    "editor": "editors?",
    "admin": "admins?|administrators?",
    "owner": "owners?|owns",
}
_EACH = r"(?:per|by|each|every|which|what|and|across|top|busiest|for each) (?:the |our |\w+ )?"
_DIMENSIONS = {
    "author": "(?:author|writer|person|people|user|byline|contributor)s?",
    "status": "(?:status|statuses|state)",
    "tag": "(?:tag|category|categories|topic)s?(?! TAG)",
    "month": "months?",
    "year": "years?",
}
_GROUPS = {
    "author": rf"{_EACH}{_DIMENSIONS['author']}|who|whose|everyone|each of us|prolific",
    "status": rf"{_EACH}{_DIMENSIONS['status']}",
    "tag": rf"{_EACH}{_DIMENSIONS['tag']}|(?:list|show|popular|used|many) (?:\w+ )?(?:\w+ )?tags?(?! TAG)",
    "month": rf"{_EACH}months?|monthly(?! report| meeting)",
    "year": rf"{_EACH}years?|(?:yearly|annual)(?! report| review)|annually",
}
_ORDINALS = {
    "first": 0,
    "1st": 0,
    "top": 0,
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "fourth": 3,
    "4th": 3,
    "fifth": 4,
    "last": -1,
}
_ME = (
    r"my(?! (?:blog|site|team|boss|report|editor)\b)|mine|myself|(?:by|to|make|am) (?:me|i)|i've \w+(?:ed|ten)"
    r"|(?:have|did|do) i (?!need|want)\w+|i (?:wrote|published|have(?! to)|have written)"
)
_IN_TEXT = r"mention\w*|contain\w*|says?|saying|includ\w+|words?|phrase|term|typo|search(?: \w+){0,3}? for|search|containing|refer\w* to"
_ON_TOPIC = (
    r"(?<!what )(?<!how )about|regarding|cover|covers|covered|covering|discuss\w*|concerning|related to|"
    rf"(?:{_POSTS}|anything|something|wrote|written) on(?! (?:the|our|this|my) (?:site|blog|website|system)| here| file)"
)
_ENDS_TOPIC = r"in|by|from|since|to|with|as|and|are|is|were|do|did|does|have|has|that|we|i|please|anywhere|so|but|at|ever|yet|it|them|before|tagged|[^\w]"


def people(scene: Scene, focus: Focus, *, by_email: bool = True) -> list[str]:
    """Everyone that the request names, or else the one that its pronoun stands for."""
    named = [m for m in scene.of("person", "stranger", "email") if by_email or m.kind != "email"]
    sure = [m for m in named if m.kind != "stranger" or _acts_as_person(scene, m)]
    found = list(dict.fromkeys(m.value for m in sure))
    if (
        not found
        and scene.says("he|she|him|her|his|hers|they|their|that (?:user|person|author)")
        and focus.person
    ):
        found = [focus.person]
    return found or (["me"] if scene.says(_ME) else [])


def someone(scene: Scene, focus: Focus, *, by_email: bool = True) -> list[str]:
    """For a request that must be about a person: failing all else, any name or unusual word."""
    unusual = [
        w.text for w in scene.words if w.key.isalpha() and w.key.islower() and w.key not in scene.common
    ]
    return (
        people(scene, focus, by_email=by_email)
        or scene.values("stranger", "quote")
        or by_place(scene, focus.people)
        or unusual[:1]
    )


def by_place(scene: Scene, listed: list[str]) -> list[str]:
    """ "The second one", "the first two" or "number 3" of a list that was just shown."""
    if found := scene.says(r"(first|top|last) NUMBER"):
        count = int(float(scene.values("number")[0]))
        return listed[-count:] if found[1] == "last" else listed[:count]
    places = [
        _ORDINALS[key] for at, key in enumerate(scene.keys) if key in _ORDINALS and scene.is_free(at, at + 1)
    ]
    if scene.says("number NUMBER"):
        places = [int(float(number)) - 1 for number in scene.values("number")]
    return [listed[place] for place in places if -len(listed) <= place < len(listed)]


def named_posts(scene: Scene, focus: Focus) -> list[str]:
    if found := scene.values("post"):
        return found
    if not scene.says("PERSON|my|our|his|her|last (?:post|draft|article)") and (
        found := by_place(scene, focus.listed)
    ):
        return found
    return []


def pointed_at(scene: Scene, focus: Focus) -> list[Choice]:
    """What "it" or "them" stands for."""
    if scene.says("them|those|these|both|they|their titles|which ones"):
        if focus.filters is not None:
            return [
                Choice([[("all", "yes")]]),
                *(c for key, values in focus.filters.items() for c in each(key, values)),
            ]
        return each("post", focus.posts if len(focus.posts) > 1 else focus.listed or focus.posts)
    if scene.says(rf"it|its|(?:that|this|the)(?: {_POSTS}| recipe)|that|this") and len(focus.posts) == 1:
        return each("post", focus.posts)
    return []


def filters(scene: Scene, focus: Focus, *, but: Collection[str] = ()) -> list[Choice]:
    """`but` holds the filters and statuses that this intent uses for something else."""
    subject, taken = _subject(scene, but)
    authors = [name for name in people(scene, focus) if name not in taken]
    dates = [m.value for m in scene.of("date") if scene.keys[m.first - 1] != "until" or m.first == 0]
    statuses = [status for status in statuses_in(scene) if status not in but]
    untagged = scene.says(
        r"untagged|uncategori[sz]ed|(?:no|without|missing|lack|lacking|\w+n't have|not have) (?:a |any )?tags?|(?:not|\w+n't) (?:been )?tagged(?! TAG)"
    )
    return [
        *one_of("author", authors if "author" not in but else []),
        *one_of("status", statuses if len(statuses) == 1 else []),
        *subject,
        *each("untagged", ["yes"] if untagged else []),
        *each("kind", ["page"] if scene.says("pages") else []),
        *one_of("period", [" to ".join(dates)] if dates and "period" not in but else []),
    ]


def statuses_in(scene: Scene) -> list[str]:
    line, found = scene.masked(), []
    for status, pattern in _STATUSES.items():
        line, hits = re.subn(rf"(?<!\S)(?:{pattern})(?!\S)", "", line)
        found += [status] * bool(hits)
    # "Scheduled to be published" and "drafts waiting to be published" name one status each.
    return [s for s in found if s != "published" or len(found) == 1 or scene.says("and|vs|versus|or")]


def groups(scene: Scene) -> list[Choice]:
    found = {name: said.start() for name, pattern in _GROUPS.items() if (said := scene.says(pattern))}
    if not found and scene.says("split|divided|distributed|spread|breakdown|break|broken|each|grouped|compare"):
        found = {name: said.start() for name, pattern in _DIMENSIONS.items() if (said := scene.says(pattern))}
    return each("group", sorted(found, key=found.__getitem__)[:2])


def roles(scene: Scene) -> list[str]:
    return [role for role, pattern in ROLES.items() if scene.says(pattern)]


def order(scene: Scene) -> list[Choice]:
    if scene.says("oldest|earliest|first(?! page)"):
        return each("order", ["oldest"])
    return each("order", ["newest"] if scene.says("latest|newest|recent|recently|last") else [])


def targets(
    scene: Scene, focus: Focus, *, but: Collection[str] = (), form: list[Choice] | None = None
) -> list[Choice]:
    """The posts to act on: those named, else those described, else those pointed at."""
    if posts := named_posts(scene, focus):
        return each("post", posts)
    described = filters(scene, focus, but=but) if form is None else form
    many = scene.says(r"all|every|everything|everywhere|any|each|posts|drafts|articles|pieces|stories|pages")
    pointed = pointed_at(scene, focus)
    if pointed and (not many or scene.says("them|those|these|both")) and not order(scene):
        return pointed + (described if len(pointed) > 1 or focus.filters is not None else [])
    if not many and not order(scene) and (loose := loosely_named(scene)):
        return each("post", loose)
    if many or order(scene) or any(key != "status" for choice in described for key, _ in choice.options[0]):
        scope = each("all", ["yes"]) if many else each("one", ["yes"])
        return [
            *described,
            *order(scene),
            *(each("limit", scene.values("number")[:1]) if order(scene) else []),
            *scope,
        ]
    return []


def loosely_named(scene: Scene) -> list[str]:
    """A post named by a quotation, or by a word or two, with nothing to mark it as a post."""
    quotes = [m.value for m in scene.of("quote") if scene.in_a_title(m.value)]
    words = [
        k
        for at, k in enumerate(scene.keys)
        if k.isalpha() and k not in scene.common and scene.is_free(at, at + 1)
    ]
    return (
        quotes[:1] or [" ".join(found)]
        if (found := [w for w in words if scene.in_a_title(w)]) or quotes
        else []
    )


def span(scene: Scene, *, without: Collection[str] = ("post",)) -> Span:
    """Any words but those of some kinds of mention. If something is in quotation marks, it is that."""
    taken = {at for mention in scene.of(*without) for at in range(mention.first, mention.end)}
    free = [at for at in range(len(scene.words)) if at not in taken]
    return Span([at for at in free if scene.keys[at] == "QUOTE"] or free)


def _acts_as_person(scene: Scene, mention: Mention) -> bool:
    before = scene.keys[mention.first - 1] if mention.first else ""
    after = scene.keys[mention.end : mention.end + 1]
    return before in ("by", "has", "did", "does", "from", "user", "to", "for", "is", "under") or after in (
        ["'s"],
        ["wrote"],
        ["has"],
    )


def _subject(scene: Scene, but: Collection[str]) -> tuple[list[Choice], list[str]]:
    """The tag and the words to look for, and any names that were used up as such words."""
    form: list[Choice] = []
    used: list[str] = []
    tags = [m for m in scene.of("tag") if "tag" not in but]
    cued = [
        (end, cue is _IN_TEXT)
        for cue in (_IN_TEXT, _ON_TOPIC)
        for _, end in scene.find(cue)
        if scene.is_free(end - 1, end)
    ]
    for start, literally in sorted(cued, reverse=True)[:1] if "text" not in but else []:
        start += scene.keys[start : start + 1] in (["the"], ["a"], ["an"], ["our"])
        end = start
        while end < len(scene.keys) and not re.fullmatch(_ENDS_TOPIC, scene.keys[end]):
            if (
                any(m.first == end and (m.kind == "date" or m in scene.of("tag")) for m in scene.mentions)
                and end > start
            ):
                break
            end += 1
        within = [m for m in scene.mentions if start <= m.first and m.end <= end]
        if (
            end == start
            or [m.kind for m in within] == ["date"]
            or (within and within[0] in tags and not literally)
        ):
            continue
        used, tags = [m.value for m in within], [m for m in tags if m not in within]
        plain = [scene.words[at].text for at in range(start, end) if not re.fullmatch(_POSTS, scene.keys[at])]
        form += each(
            "text", used if scene.keys[start:end] == ["QUOTE"] else [" ".join(plain)] if plain else []
        )
    unknown = [
        scene.words[a].text.strip("\"'“”")
        for a, b in scene.find(r"(?:tagged|tag|category|filed under) (?:with |as )?(\S+)")
        if "tag" not in but
        and scene.keys[a] not in scene.common
        and scene.keys[a][0].isalnum()
        and not any(m.first == a for m in scene.of("date", "person", "post"))
    ]
    form += one_of("tag", [m.value for m in tags] or unknown[:1])
    if not form and "text" not in but:
        form += each("text", scene.values("quote")[:1])
        vague = [
            a
            for a, b in scene.find(rf"(\S+) (?:blog )?{_POSTS}")
            if scene.keys[a].isalpha()
            and scene.keys[a] not in scene.common
            and scene.is_free(a, b)
            and scene.in_a_title(scene.keys[a])
        ]
        form = form or one_of("text", [Span(vague)], required=False)
    return form, used
