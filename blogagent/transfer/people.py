"""A list of people, as spreadsheets and newsletter services save it."""

import csv
import io
import re
from email.utils import parseaddr
from pathlib import Path

from blogagent.errors import Invalid
from blogagent.schemas.users import normal_email
from blogagent.text import clip
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.records import Person, Source

_HEADINGS = {
    "email": r"(primary|work|contact|user|member|subscriber|author|staff)?e?mail(address|adresse)?1?(value)?"
    r"|courriel|correo(electr.nico)?|メール(アドレス)?",
    "name": r"(full|display|author|staff|member|contact|employee)?name|author|person"
    r"|nombre|nom|nome|naam|名前|氏名",
    "first": r"(first|given|fore)name|first|vorname|pr.nom",
    "last": r"(last|family|sur)name|last|nachname|apellidos?",
    "bio": r"bio(graphy)?|about|description",
    "role": r"(user)?roles?|rolle|rol|rôle",
}
# A title by itself may be a job's.
_POST_TEXT = re.compile(
    r"(post|article)(title|content|body|text)|content(html)?|body(html)?|html|markdown|inhalt"
)
_POST_TITLE = re.compile(r"title|headline|titel|titre|t.tulo")
_POST_DETAIL = re.compile(
    r"authors?(name|email)?|aut(eu|o)r|slug|permalink|excerpt|summary|subtitle|text|date|(is|date)?publi[sc].*"
)
_ADDRESS = re.compile(r"[^\s@,;|]+@[^\s@,;|]+\.\w+>?")
BAD_ROWS = "Rows that cannot be used are left out"

Rows = list[tuple[int, list[str]]]


def valid_email(text: str) -> str | None:
    try:
        return normal_email(text)
    except ValueError:
        return None


def read_people(path: Path) -> Source:
    text = decode(path.read_bytes())
    # The separator is whichever one lays bare the most headings, and then the most addresses.
    tables = [_rows(text, separator) for separator in ",;\t|"]
    rows, damage = max(tables, key=lambda table: _fit(table[0]))
    start, columns = _header(rows)
    headings = rows[start - 1][1] if start else []
    if telling := _columns_of_posts(headings or (rows[0][1] if rows else [])):
        raise Invalid(
            f"{path.name} is a list of posts, and CSV is only for people. Import posts from WordPress, Ghost "
            f"or Markdown files. If it does list people, rename or remove the column “{clip(telling)}”."
        )
    if "email" not in columns and not ("name" in columns or "first" in columns):
        raise Invalid(
            f"{path.name} has no column of e-mail addresses or names, so it is not a list of people."
        )
    if damage:
        raise Invalid(f"{path.name} is cut short or has an unclosed quote {damage}.")
    source = Source("a list of people", people_only=True)
    for index, heading in enumerate(headings):
        if heading and index not in columns.values():
            source.notes.add("Columns that this blog has no use for are left out", heading, "column")
    for line, cells in rows[: max(start - 1, 0)]:
        source.notes.add(
            "Lines above the headings are left out", f"line {line}: {' '.join(cells).strip()}", "line"
        )
    lines: dict[str, int] = {}
    for line, cells in rows[start:]:
        row = {name: cells[index] if index < len(cells) else "" for name, index in columns.items()}
        written = row.get("email", "").removeprefix("mailto:")
        named, address = parseaddr(written) if "<" in written else ("", written)
        name = " ".join((row.get("name") or f"{row.get('first', '')} {row.get('last', '')}").split()) or named
        email = valid_email(address)
        key = (email or name).casefold()
        if cells == headings:
            continue
        if headings and any(cells[len(headings) :]):
            source.notes.add(BAD_ROWS, f"line {line}: it has more cells than there are headings", "row")
        elif not email and ("email" in columns or not name):
            cause = f"“{written}” is not an e-mail address" if written else "it has no e-mail address"
            source.notes.add(BAD_ROWS, f"line {line}: {cause}", "row")
        elif key in lines:
            source.notes.add(BAD_ROWS, f"line {line}: it repeats line {lines[key]}", "row")
        else:
            lines[key] = line
            source.people[key] = Person(name, "", email, row.get("bio", ""), row.get("role") or None)
    return source


def _rows(text: str, separator: str) -> tuple[Rows, str]:
    """The rows that hold anything, each with its line; and where the file is broken, if it is."""
    # A last line of our own shows whether a quote is still open at the end of the file.
    reader = csv.reader(
        io.StringIO(f"{text}\n\ufffe", newline=None), delimiter=separator, skipinitialspace=True
    )
    rows: Rows = []
    line = 1
    try:
        for cells in reader:
            if cells == ["\ufffe"]:
                return rows, ""
            if cells and cells[-1].endswith("\ufffe"):
                break
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        pass
    return rows, f"at line {line}"


def _word(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", heading.casefold())


def _columns_of_posts(headings: list[str]) -> str | None:
    """The heading that shows a table to be one of posts."""

    def find(pattern: re.Pattern[str]) -> str | None:
        return next((heading for heading in headings if pattern.fullmatch(_word(heading))), None)

    return find(_POST_TEXT) or (find(_POST_DETAIL) and find(_POST_TITLE))


def _columns(cells: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        for name, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, _word(cell)):
                columns.setdefault(name, index)
    return columns


def _addresses(cells: list[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if _ADDRESS.fullmatch(cell.rpartition("<")[2])]


def _fit(rows: Rows) -> tuple[int, int]:
    top = [cells for _, cells in rows[:50]]
    return max((len(_columns(cells)) for cells in top), default=0), sum(bool(_addresses(c)) for c in top)


def _header(rows: Rows) -> tuple[int, dict[str, int]]:
    """The index of the first row of people, and the column of each field."""
    top = [cells for _, cells in rows[:50]]
    first = next((index for index, cells in enumerate(top) if _addresses(cells)), len(top))
    headed = [(len(found), index, found) for index, cells in enumerate(top) if (found := _columns(cells))]
    headed = [heading for heading in headed if heading[1] < first or "email" in heading[2]]
    if headed:
        _, index, columns = max(headed, key=lambda heading: (heading[0], -heading[1]))
        start = index + 1
    else:
        start, columns = first, {}
    if "email" not in columns and first < len(top):
        columns["email"] = _addresses(top[first])[0]
        if not headed and len(top[first]) == 2:
            columns["name"] = 1 - columns["email"]
    return start, columns
