"""Counts as CSV, for a request that asks for that."""

import csv
import io
import re
from typing import TypeVar

from fastapi import Request, Response

from blogagent.schemas.posts import Stats
from blogagent.schemas.views import Views

Counts = TypeVar("Counts", bound=Stats | Views)
# A spreadsheet would run a name that starts like a formula. In many countries it splits at semicolons too.
_BEFORE_FORMULA = re.compile(r"""(^|;)(?=[\s'"]*[-+=@＝＋－＠])""")


def as_asked(counts: Counts, form: str, request: Request, file: str) -> Counts | Response:
    if form != "csv" and "text/csv" not in request.headers.get("accept", ""):
        return counts
    writer = csv.writer(out := io.StringIO())
    writer.writerow([*counts.group_by, "count"])
    for group in counts.groups:
        writer.writerow([*(_BEFORE_FORMULA.sub(r"\1'", key) for key in group.keys), group.count])
    if not counts.group_by:
        writer.writerow([counts.total])
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(out.getvalue(), headers=headers, media_type="text/csv")
