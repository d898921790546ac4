"""A table of people, as spreadsheets and newsletter services save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from email.utils import parseaddr
from pathlib import Path

from blogagent.errors import Invalid
from blogagent.schemas.users import normal_email
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.records import Notes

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
_ADDRESS = re.compile(r"[^\s@,;|]+@[^\s@,;|]+\.\w+>?")
_UNUSED = "Columns that this blog has no use for are left out"
BAD_ROWS = "Rows that cannot be used are left out"

Rows = list[tuple[int, list[str]]]


def valid_email(text: str) -> str | None:
    try:
        return normal_email(text)
    except ValueError:
        return None


@dataclass(frozen=True)
class Row:
    line: int
    email: str | None
    name: str
    cells: list[str]

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Sheet:
    def __init__(self, path: Path) -> None:
        text = decode(path.read_bytes())
        # The separator is whichever one lays bare the most headings, and then the most addresses.
        tables = [_rows(text, separator) for separator in ",;\t|"]
        self.name = path.name
        self.lines, self._damage = max(tables, key=lambda table: _fit(table[0]))
        self._start, self.columns = _header(self.lines)
        self.headings = self.lines[self._start - 1][1] if self._start else []

    def find_all(self, pattern: str) -> list[int]:
        """The columns whose headings match, in lower case and without spaces or signs."""
        return [n for n, heading in enumerate(self.headings) if re.fullmatch(pattern, word(heading))]

    def find(self, pattern: str) -> int | None:
        return next(iter(self.find_all(pattern)), None)

    def rows(self, notes: Notes, used: Collection[int | None], place: str = "line") -> Iterator[Row]:
        """Those that can be used. `place` comes before a line's number in the notes."""
        if self._damage:
            raise Invalid(f"{self.name} is cut short or has an unclosed quote {self._damage}.")
        for index, heading in enumerate(self.headings):
            if heading and index not in used and heading not in notes.topics.get(_UNUSED, ()):
                notes.add(_UNUSED, heading, "column")
        for line, cells in self.lines[: max(self._start - 1, 0)]:
            notes.add(
                "Lines above the headings are left out", f"{place} {line}: {' '.join(cells).strip()}", "line"
            )
        for line, cells in self.lines[self._start :]:
            if cells == self.headings:
                continue
            row = {name: cells[index] if index < len(cells) else "" for name, index in self.columns.items()}
            written = row.get("email", "").removeprefix("mailto:")
            named, address = parseaddr(written) if "<" in written else ("", written)
            name = (
                " ".join((row.get("name") or f"{row.get('first', '')} {row.get('last', '')}").split())
                or named
            )
            email = valid_email(address)
            if self.headings and any(cells[len(self.headings) :]):
                notes.add(BAD_ROWS, f"{place} {line}: it has more cells than there are headings", "row")
            elif not email and ("email" in self.columns or not name):
                cause = f"“{written}” is not an e-mail address" if written else "it has no e-mail address"
                notes.add(BAD_ROWS, f"{place} {line}: {cause}", "row")
            else:
                yield Row(line, email, name, cells)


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


def word(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _columns(cells: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        for name, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, word(cell)):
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
