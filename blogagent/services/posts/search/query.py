"""What a query asks for, and the same in words."""

import re
from dataclasses import dataclass, field

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.services.posts.search.splitting import TOKEN, is_unspaced, spelled, spelling, tokens
from blogagent.text import listed, quoted

SHORTEST_PREFIX = 3
_PART = re.compile(r'(?P<minus>-(?=[^\s-]))?(?:["“”„«](?P<phrase>[^"“”»]*)["“”»]?|(?P<bare>[^\s"“”„«]+))')


@dataclass(frozen=True)
class Term:
    tokens: tuple[str, ...]
    exact: bool  # these very words, next to each other. Otherwise it is one word, in any of its forms.
    prefix: bool  # or any word that starts with it
    typed: str = field(compare=False)

    @property
    def spelling(self) -> str:
        return spelled(self.tokens)


@dataclass(frozen=True)
class Query:
    """A post must hold a term of each group, and none of those excluded."""

    groups: tuple[tuple[Term, ...], ...]
    excluded: tuple[Term, ...]

    @property
    def wanted(self) -> list[Term]:
        return list(dict.fromkeys(term for group in self.groups for term in group))


def parse(text: str) -> Query:
    """Any text is a query. An open quotation ends with it, and an OR at either end is a word."""
    if len(text) > limits.SEARCH_CHARACTERS:
        raise Invalid(f"A search can have at most {limits.SEARCH_CHARACTERS:,} characters.")
    parts = [(part, term) for part in _PART.finditer(text) if (term := _term(part))]
    if len(parts) > limits.SEARCH_TERMS:
        raise Invalid(f"A search can have at most {limits.SEARCH_TERMS} words or phrases.")
    groups: list[list[Term]] = []
    excluded: list[Term] = []
    joining = False
    for number, (part, term) in enumerate(parts):
        if part[0] == "OR" and 0 < number < len(parts) - 1:
            joining = bool(groups) and not parts[number - 1][0]["minus"]
            continue
        if part["minus"]:
            excluded.append(term)
        elif joining:
            groups[-1].append(term)
        else:
            groups.append([term])
        joining = False
    distinct = dict.fromkeys(tuple(dict.fromkeys(group)) for group in groups)
    return Query(tuple(distinct), tuple(dict.fromkeys(excluded)))


def unfinished(text: str) -> str | None:
    """The query with its last word taken as the start of one, if it ends in a word that could be."""
    parts = list(_PART.finditer(longer := f"{text.rstrip()}*"))
    fits = len(longer) <= limits.SEARCH_CHARACTERS and not parts[-1]["minus"]
    return longer if fits and (last := _term(parts[-1])) and last.prefix else None


def describe(text: str) -> str:
    """As Markdown, to follow "12 posts". It says all that widens the match: a bulk change may follow."""
    query = parse(text)
    terms = [*query.wanted, *query.excluded]
    if not terms:
        return f"containing {quoted(text)} (which has no word to search for)"
    groups = [
        ("either " if len(group) > 1 and len(query.groups) > 1 else "") + _all(list(map(_said, group)), "or")
        for group in query.groups
    ]
    said = [f"containing {_all(groups, 'and')}"] if groups else []
    if query.excluded:
        said.append(f"without {_all(list(map(_said, query.excluded)), 'or')}")
    widened = "other word forms and bylines" if any(not term.exact for term in terms) else "bylines"
    return f"{' but '.join(said)} (counting {widened})"


def _term(part: re.Match[str]) -> Term | None:
    typed = part["bare"] or part["phrase"]
    found = tuple(tokens(typed))
    if not found:
        return None
    exact = not part["bare"] or len(found) > 1 or is_unspaced(found[0])
    starred = not exact and typed.endswith("*") and bool(TOKEN.fullmatch(typed[:-1]))
    prefix = starred and len(spelling(found[0])) >= SHORTEST_PREFIX
    # Punctuation around the words is not looked for, so it is not echoed.
    spans = [token.span() for token in TOKEN.finditer(typed)] or [(0, len(typed))]
    return Term(found, exact, prefix, typed[spans[0][0] : spans[-1][1]])


def _said(term: Term) -> str:
    shown = quoted(term.typed, limits.SEARCH_CHARACTERS)
    if term.prefix:
        return f"a word that starts with {shown}"
    if len(term.tokens) > 1:
        return f"the phrase {shown}"
    return f"exactly {shown}" if term.exact else shown


def _all(items: list[str], last: str) -> str:
    return listed(items, most=len(items), last=last)
