"""The export's table of views."""

import csv
import io
import sys
from datetime import date
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import Invalid
from blogagent.models import Post, ViewCount
from blogagent.services.readers.views.referrers import UNNAMED, is_host
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.records import Source

FILE = "views.csv"
_COLUMNS = ["post", "day", "referrer", "views"]  # a post is its `number` in the front matter
_UNUSABLE = "Views that cannot be read are left out"


def write_views(session: Session, path: Path) -> None:
    query = select(ViewCount.post_id, ViewCount.day, ViewCount.referrer, ViewCount.count)
    query = query.where(ViewCount.post_id.in_(select(Post.id))).order_by(*query.selected_columns[:3])
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        table.writerows(session.execute(query.execution_options(yield_per=5000)))


def read_views(path: Path, source: Source) -> None:
    try:
        text = decode(path.read_bytes())
        delimiter = next((mark for mark in ";\t" if mark in text.partition("\n")[0]), ",")
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        if [name.strip().lower() for name in next(rows, [])] != _COLUMNS:
            raise Invalid(f"its columns are not {', '.join(_COLUMNS)}")
        for row in rows:
            try:
                if cells := [cell.strip() for cell in row if cell.strip()]:
                    _take(cells, source)
            except ValueError:
                source.notes.add(_UNUSABLE, f"{FILE}, line {rows.line_num}", "row")
    except (Invalid, csv.Error) as error:
        source.notes.add(_UNUSABLE, f"{FILE}: {error}", "file")


def _take(cells: list[str], source: Source) -> None:
    post, day, referrer, views = cells
    when, count = date.fromisoformat(day), int(views)
    if not (0 < count < 10**12 and 1900 <= when.year <= 2200 and (referrer in UNNAMED or is_host(referrer))):
        raise ValueError(cells)
    source.views.setdefault(int(post), []).append((when, sys.intern(referrer), count))
