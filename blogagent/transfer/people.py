"""A list of people who are to be staff."""

import re

from blogagent.errors import Invalid
from blogagent.text import clip
from blogagent.transfer.parsing.sheets import BAD_ROWS, Sheet, word
from blogagent.transfer.records import Person, Source

_STAFF = "The list names no roles, so everyone in it becomes an author"
# A title by itself may be a job's.
_POST_TEXT = re.compile(
    r"(post|article)(title|content|body|text)|content(html)?|body(html)?|html|markdown|inhalt"
)
_POST_TITLE = re.compile(r"title|headline|titel|titre|t.tulo")
_POST_DETAIL = re.compile(
    r"authors?(name|email)?|aut(eu|o)r|slug|permalink|excerpt|summary|subtitle|text|date|(is|date)?publi[sc].*"
)


def read_people(sheet: Sheet) -> Source:
    columns = sheet.columns
    if telling := _columns_of_posts(sheet.headings or (sheet.lines[0][1] if sheet.lines else [])):
        raise Invalid(
            f"{sheet.name} is a list of posts, and CSV is only for people. Import posts from WordPress, "
            "Ghost or Markdown files. If it does list people, rename or remove the column "
            f"“{clip(telling)}”."
        )
    if not columns.keys() & {"email", "name", "first"}:
        raise Invalid(
            f"{sheet.name} has no column of e-mail addresses or names, so it is not a list of people."
        )
    source = Source("a list of people", people_only=True)
    lines: dict[str, int] = {}
    for row in sheet.rows(source.notes, columns.values()):
        key = (row.email or row.name).casefold()
        if key in lines:
            source.notes.add(BAD_ROWS, f"line {row.line}: it repeats line {lines[key]}", "row")
        else:
            lines[key] = row.line
            bio, role = row.cell(columns.get("bio")), row.cell(columns.get("role"))
            source.people[key] = Person(row.name, "", row.email, bio, role or None)
    if "email" in columns and "role" not in columns:
        source.notes.count(_STAFF, "person", len(source.people))
        source.notes.advice[_STAFF] = "If they are readers, import it as subscribers instead (--subscribers)."
    return source


def _columns_of_posts(headings: list[str]) -> str | None:
    """The heading that shows a table to be one of posts."""

    def find(pattern: re.Pattern[str]) -> str | None:
        return next((heading for heading in headings if pattern.fullmatch(word(heading))), None)

    return find(_POST_TEXT) or (find(_POST_DETAIL) and find(_POST_TITLE))
