"""For each intent, the arguments that it may take from a request, and the examples that show how."""

from collections.abc import Callable
from itertools import permutations

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Option, Pattern, Span, each, one_of
from blogagent.providers.embedded.reading.mentions import Scene

Form = Callable[[Scene, Focus], list[Choice]]
_WORD = Pattern("[a-zA-Z] [a-zA-Z'-]{1,24}")
_UNIT = Pattern("[a-zA-Z] [a-zA-Z_/]{0,20}")
_GRANTABLE = ("contributor", "author", "editor", "admin")


def _role(scene: Scene, _focus: Focus) -> list[Choice]:
    return each("role", found if len(found := offers.roles(scene)) == 1 else [])


def _user(scene: Scene, focus: Focus) -> list[Choice]:
    return one_of("user", offers.someone(scene, focus))


def _count(scene: Scene, focus: Focus) -> list[Choice]:
    earlier = offers.pointed_at(scene, focus) if scene.says("of (?:them|those|these)") else []
    if not earlier and scene.says("how many (?:are|were)(?! there)") and focus.filters:
        earlier = [
            choice for key, values in focus.filters.items() if key != "status" for choice in each(key, values)
        ]
    groups = offers.groups(scene)
    by_role = scene.says("(?:by|did|have|from) (?:our |the )?(?:contributors|editors|admins)")
    return [*earlier, *offers.filters(scene, focus), *groups, *(_role(scene, focus) if by_role else [])]


def _list(scene: Scene, focus: Focus) -> list[Choice]:
    earlier = (
        offers.pointed_at(scene, focus) if scene.says("them|those|these|they|which ones|their titles") else []
    )
    form = [*earlier, *offers.filters(scene, focus), *(order := offers.order(scene))]
    form += each("text", scene.values("post")[:1] or ([] if form else offers.loosely_named(scene)))
    single = order and scene.says("post|article|draft|piece|one|thing") and not scene.says("posts|articles")
    return form + each("limit", scene.values("number")[:1] or (["1"] if single else []))


def _post(scene: Scene, focus: Focus) -> list[Choice]:
    """One post, for a request whose other words are new text and must not be taken for filters."""
    if found := each("post", offers.named_posts(scene, focus)[:1]) or offers.pointed_at(scene, focus)[:1]:
        return found
    quotes = scene.values("quote")
    return each("post", quotes[:1] if len(quotes) > 1 else []) or (
        offers.targets(scene, focus, but=["text", "tag"]) if not quotes or offers.order(scene) else []
    )


def _get_post(scene: Scene, focus: Focus) -> list[Choice]:
    return offers.targets(scene, focus, but=["published", "trashed"]) or each(
        "post", scene.values("quote", "stranger")[:1]
    )


def _new_users(scene: Scene, _focus: Focus) -> list[Choice]:
    name = offers.span(scene, without=["email"])
    unquoted = Span(
        [at for at, key in enumerate(scene.keys) if key != "EMAIL" and (key[0].isalnum() or key == ".")]
    )
    names = list(scene.values("person", "stranger"))
    emails, roles = scene.values("email"), [role for role in offers.roles(scene) if role in _GRANTABLE]
    has_bio = scene.says("bio|biography|who|she|he|writes|covers|QUOTE")
    if not emails:
        return one_of("name", names or scene.values("quote")[:1]) + one_of("role", roles)
    form: list[Choice] = []
    for email in emails:
        form.append(Choice([[("name", unquoted), ("email", email)]]))
        form += one_of(
            "role", roles, required=len(emails) == 1 or (len(roles) == 1 and bool(scene.says(f"{roles[0]}s")))
        )
        form += one_of(
            "bio", [name] if has_bio else [], required=len(emails) == 1 and bool(scene.says("bio|biography"))
        )
    return form


def _mock(scene: Scene, focus: Focus) -> list[Choice]:
    nouns = {
        "users": scene.says(
            "users?|people|persons?|authors?|writers?|accounts?|members?|staff|contributors?|profiles?"
        ),
        "posts": scene.says("posts?|articles?|drafts?|stories|entries|pieces|content"),
    }
    kinds = [kind for kind, said in nouns.items() if said] or [
        k for k in nouns if focus.last and k in focus.last.slots
    ]
    numbers = scene.values("number")
    author = one_of(
        "author", offers.people(scene, focus) if "posts" in kinds and not scene.says("my") else []
    )
    if not numbers or not kinds:
        count = (
            "1"
            if scene.says(r"(?:an?|another) (?:\w+ )?(?:user|author|writer|account|post|draft|article)")
            else "5"
        )
        return [c for kind in kinds or nouns for c in each(kind, numbers[:1] or [count])] + author
    size = min(len(numbers), len(kinds))
    pairings = {
        tuple(sorted(zip(k, n, strict=True), reverse=True))
        for k in permutations(kinds, size)
        for n in permutations(numbers * (1 + (len(scene.of("number")) > len(numbers))), size)
    }
    return [Choice(sorted(pairings)), *author]


def _write(scene: Scene, focus: Focus) -> list[Choice]:
    anything = Span(range(len(scene.words)))
    quoted = offers.span(scene, without=[])
    counts = (
        scene.values("number")
        if scene.says(r"NUMBER (?:of )?(?:\S+ ){0,2}(?:posts|articles|drafts|pieces|entries|stories|post)")
        else []
    )
    for_whom = scene.says(
        r"(?:for|by|under|as|give|author :?|from) (?:PERSON|her|him|EMAIL)|PERSON (?:needs|wants|'s name)"
    )
    authors = [m.value for m in scene.of("person")] if not for_whom else offers.people(scene, focus)
    has_title = scene.says("titled?|called|named|headline|entitled|QUOTE")
    has_body = scene.says("content|body|text|saying|says|reads") or len(scene.of("quote")) > 1
    subject = scene.says(r"about|on|regarding|covering|explaining|announcing") or (
        not has_title
        and any(
            k.isalpha()
            and k not in scene.common
            and not any(m.first <= at < m.end for m in scene.of("person", "number"))
            for at, k in enumerate(scene.keys)
        )
    )
    return [
        *one_of("count", counts),
        *one_of("author", authors, required=bool(for_whom)),
        *one_of(
            "title",
            [quoted if quoted.places != [0] else anything] if has_title else [],
            required=not scene.says("(?:about|on) QUOTE"),
        ),
        *one_of(
            "body",
            [quoted if len(scene.of("quote")) > 1 else anything] if has_body and has_title else [],
            required=not subject,
        ),
        *one_of("topic", [anything] if subject else [], required=not has_title),
        *one_of("tag", [anything] if scene.says("tagged|tags?") else [], most=3),
        *each("kind", ["page"] if scene.says("(?:an?|new|about) page") else []),
    ]


def _moving(*but: str) -> Form:
    return lambda scene, focus: (
        offers.targets(scene, focus, but=but) or each("post", scene.values("quote")[:1])
    )


def _publish(scene: Scene, focus: Focus) -> list[Choice]:
    dates = [
        m
        for m in scene.of("date")
        if not (m.value.startswith(("from", "since", "before")) and not scene.of("post"))
    ]
    form = _moving("published", *(["period"] if dates else []), *(["scheduled"] if dates else []))(
        scene, focus
    )
    when = (
        [" ".join(m.value.removeprefix("until ").removeprefix("from ") for m in dates[-2:])] if dates else []
    )
    if len(dates) > 1 and scene.says("from DATE|DATE to DATE|instead of"):
        when = [m.value for m in dates]
    when = [time for time in when if time != "today"]
    later = not dates and scene.says("schedule|reschedule|postpone|delay|later")
    return form + one_of("when", when) + each("later", ["yes"] if later else [])


def _replace(scene: Scene, focus: Focus) -> list[Choice]:
    quotes = [Span([m.first]) for m in scene.mentions if scene.keys[m.first] == "QUOTE" and m.kind != "post"]
    taken = {at for m in scene.of("post") for at in range(m.first, m.end)}
    words = Span([at for at, key in enumerate(scene.keys) if at not in taken and key not in ("->", ",", ":")])
    options: list[Option] = [[("wrong", a), ("right", b)] for a, b in permutations(quotes, 2)]
    if len(quotes) == 1 and scene.says("remove|delete|cut|drop"):
        options = [[("wrong", quotes[0]), ("right", "")]]
    elif len(quotes) < 2:
        guessed = scene.says(r"typo|spelling|misspel\w+|spel[tl]\w*") and not scene.says(
            "to|with|should|not|instead|->"
        )
        options = [
            [("wrong", quotes[0] if quotes and guessed else words), ("right", _WORD if guessed else words)]
        ]
    mine = (
        offers.people(scene, focus)
        if scene.says(r"(?:PERSON 's|my|his|her) (?:\w+ )?(?:posts|drafts|articles)|by PERSON")
        else []
    )
    described = [
        *one_of("author", mine),
        *each("status", ["draft"] if scene.says("drafts") else []),
        *each("tag", scene.values("tag")[:1] if scene.says("TAG posts|tagged TAG") else []),
    ]
    where = each("post", offers.named_posts(scene, focus)) or (
        offers.pointed_at(scene, focus) if scene.says("in (?:it|that|this|them|those)|there") else []
    )
    return [*(where or described), Choice(options)]


def _setting(key: str, *, about: str = "post") -> Form:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        if about == "post":
            target = _post(scene, focus)
            first = scene.of("post")[:1] or (scene.of("quote")[:1] if len(scene.of("quote")) > 1 else [])
        else:
            first = [m for m in scene.of("person")[:1] if not scene.says("my (?:name|bio)")]
            target = each(
                "user",
                [m.value for m in first]
                or (["me"] if scene.says("my|me") else offers.someone(scene, focus)[:1]),
            )
        taken = {at for m in first for at in range(m.first, m.end)}
        free = [at for at in range(len(scene.words)) if at not in taken]
        value = Span([at for at in free if scene.keys[at] == "QUOTE"] or free)
        if (
            key == "ending"
            and not scene.of("quote")
            and scene.says("(?:paragraph|section|sentence|line|bit) (?:about|on)")
        ):
            return target + one_of("topic", [value])
        return target + one_of(key, [value])

    return form


def _tagging(scene: Scene, focus: Focus, *, adding: bool) -> list[Choice]:
    known = [m for m in scene.of("tag", "quote")]
    selecting = [
        m
        for m in known
        if (
            scene.keys[m.first - 1] in ("tagged", "about", "mention", "mentions", "mentioning")
            or scene.keys[m.end : m.end + 1] in (["posts"], ["post"], ["articles"], ["drafts"])
        )
        and not scene.of("post")
    ]
    if not adding and len(known) == 1:
        selecting = []
    elif adding and selecting == known and scene.says("be tagged (?:TAG|QUOTE)"):
        selecting = selecting[:-1]
    labels = [m for m in known if m not in selecting]
    rest = scene.without(labels)
    but = ["tag"] if not selecting else []
    where = offers.targets(rest, focus, but=but) or ([] if adding else each("all", ["yes"]))
    if labels and (
        not adding or not scene.says(r"(?:TAG|QUOTE) (?:and|,) (?!TAG|QUOTE)\w+$|\w+ and (?:TAG|QUOTE)")
    ):
        return where + each("label", [m.value for m in labels])
    taken = {at for m in [*scene.of("post", "person"), *selecting] for at in range(m.first, m.end)}
    free = [
        at
        for at, key in enumerate(scene.keys)
        if at not in taken
        and key[0].isalnum()
        and key not in ("tag", "tags", "tagged", "the", "and", "with", "as", "to")
    ]
    return where + one_of("label", [Span(free)], most=3 if scene.says("and|,") else 1)


def _rename_tag(scene: Scene, focus: Focus) -> list[Choice]:
    named = scene.values("tag", "quote")
    words = Span([at for at, key in enumerate(scene.keys) if key[0].isalnum() and key not in ("tag", "tags")])
    options: list[Option] = [[("old", a), ("new", b)] for a, b in permutations(named, 2)]
    options = options or [[("old", named[0] if scene.of("tag") else words), ("new", words)]]
    return [Choice(options), *each("post", scene.values("post")), *one_of("author", scene.values("person"))]


def _handing(giver: str) -> Form:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        names = offers.people(scene, focus) if giver == "author" else offers.someone(scene, focus)
        if len(names) == 1 and scene.says("to me|my name|my (?:posts|drafts)") and names != ["me"]:
            names.append("me")
        elif (
            len(names) == 1
            and focus.person not in (None, *names)
            and scene.says(r"(?:his|her|their) \w+ (?:over )?to PERSON")
        ):
            names.insert(0, str(focus.person))
        posts = offers.named_posts(scene, focus) if giver == "author" else []
        pairs = (
            [Choice([[(giver, a), ("heir", b)] for a, b in permutations(names[:3], 2)])]
            if len(names) > 1
            else []
        )
        if giver == "user":
            together = scene.says("PERSON (?:,|and) PERSON") and not scene.says(
                "same|merge|duplicates?|posts|articles|combine"
            )
            return each("user", names) if together or not pairs else pairs
        where = (
            each("post", posts)
            or offers.targets(scene, focus, but=["author"])
            or each("all", ["yes"] * len(pairs))
        )
        return where + (pairs or one_of("heir", names))

    return form


def _coauthor(scene: Scene, focus: Focus) -> list[Choice]:
    return offers.targets(scene, focus, but=["author"]) + _user(scene, focus)


def _set_role(scene: Scene, focus: Focus) -> list[Choice]:
    names = offers.someone(scene, focus)
    return (each("user", names) if scene.says("PERSON (?:,|and) PERSON") else one_of("user", names)) + one_of(
        "role", offers.roles(scene)
    )


def _set_email(scene: Scene, focus: Focus) -> list[Choice]:
    emails = scene.values("email")
    names = offers.people(scene, focus, by_email=False) or scene.values("stranger") or emails[:-1]
    return one_of("user", names) + each("email", emails[-1:])


def _numbered(key: str, said: str, rest: Form | None = None) -> Form:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        return (rest(scene, focus) if rest else []) + one_of(
            key, scene.values("number") if scene.says(f"(?:{said}) (?:number |# )?NUMBER") else []
        )

    return form


def _settings(scene: Scene, _focus: Focus) -> list[Choice]:
    said = {
        "timezone": "timezone|zone|tz",
        "description": "description|tagline|subtitle",
        "address": r"https?://\S+",
        "title": "title|name|rename|call|called",
    }
    if scene.says("^(?:what|which|show|tell)"):
        return []
    key = next((key for key, pattern in said.items() if scene.says(pattern)), "title")
    return (
        each(key, [w.text for w in scene.words if w.key.startswith("http")][:1])
        if key == "address"
        else one_of(key, [offers.span(scene, without=[])])
    )


def _note(key: str, flag: str = "", said: str = "") -> Form:
    def form(scene: Scene, _focus: Focus) -> list[Choice]:
        return one_of(key, [Span(range(len(scene.words)))]) + each(
            flag, ["yes"] if flag and scene.says(said) else []
        )

    return form


def _calculate(scene: Scene, _focus: Focus) -> list[Choice]:
    if not (numbers := scene.values("number")):
        return []
    number = " | ".join(f'"{n}"' for n in [*numbers, *(["100"] if scene.says("%|percent") else [])])
    term = f'("(" | "sqrt(")? ({number}) ")"?'
    return one_of("expression", [Pattern(f'{term} (" " ("+" | "-" | "*" | "/" | "**") " " {term}){{0,6}}')])


def conversion(amounts: list[str]) -> list[Choice]:
    return [Choice([[("amount", amount), ("from", _UNIT), ("to", _UNIT)] for amount in amounts])]


def _convert(scene: Scene, focus: Focus) -> list[Choice]:
    amounts = [
        key.rstrip("abcdefghijklmnopqrstuvwxyz")
        for at, key in enumerate(scene.keys)
        if key[0].isdigit() and not any(m.first <= at < m.end for m in scene.of("post"))
    ]
    amounts = amounts or scene.values("number")
    return conversion(amounts) if amounts else _post(scene, focus)


FORMS: dict[str, tuple[str, Form]] = {
    "count_users": ("filters", _role),
    "list_users": ("filters", _role),
    "get_user": ("people", _user),
    "count_posts": ("filters", _count),
    "share": ("filters", offers.filters),
    "list_posts": ("filters", _list),
    "get_post": ("filters", _get_post),
    "create_user": ("new_user", _new_users),
    "mock": ("mock", _mock),
    "write": ("write", _write),
    "publish": ("filters", _publish),
    "withdraw": ("filters", _moving("draft", "published")),
    "make_private": ("filters", _moving("private")),
    "trash": ("filters", _moving("trashed")),
    "restore": ("filters", _moving("trashed")),
    "replace": ("replace", _replace),
    "retitle": ("value", _setting("title")),
    "set_slug": ("value", _setting("slug")),
    "set_excerpt": ("value", _setting("excerpt")),
    "set_body": ("value", _setting("ending")),
    "append": ("value", _setting("ending")),
    "add_tag": ("tags", lambda scene, focus: _tagging(scene, focus, adding=True)),
    "remove_tag": ("tags", lambda scene, focus: _tagging(scene, focus, adding=False)),
    "rename_tag": ("tags", _rename_tag),
    "reassign": ("people", _handing("author")),
    "add_coauthor": ("people", _coauthor),
    "remove_coauthor": ("people", _coauthor),
    "delete_user": ("people", _handing("user")),
    "set_role": ("people", _set_role),
    "rename_user": ("value", _setting("name", about="user")),
    "set_email": ("people", _set_email),
    "set_bio": ("value", _setting("bio", about="user")),
    "suspend": ("people", _user),
    "reinstate": ("people", _user),
    "undo": ("filters", _numbered("change", "change|undo|revert")),
    "revisions": ("filters", _numbered("version", "version|revision", _post)),
    "revert": ("filters", _numbered("version", "version|revision", _post)),
    "settings": ("value", _settings),
    "remember": (
        "note",
        _note(
            "note",
            "shared",
            "everyone|everybody|blog-wide|(?:whole|entire) (?:blog|team)|all (?:writers|authors|of us)",
        ),
    ),
    "forget": ("note", _note("note")),
    "research": ("note", _note("topic", "draft", "draft|write|post|article|piece")),
    "calculate": ("sums", _calculate),
    "convert": ("sums", _convert),
}
