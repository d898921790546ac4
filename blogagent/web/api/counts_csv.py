"""Counts as CSV, for a request that asks for that."""

import csv
import io
from typing import TypeVar

from fastapi import Request, Response

from blogagent.cells import as_text
from blogagent.schemas.posts import Stats
from blogagent.schemas.views import Views

Counts = TypeVar("Counts", bound=Stats | Views)


def as_asked(counts: Counts, form: str, request: Request, file: str) -> Counts | Response:
    if form != "csv" and "text/csv" not in request.headers.get("accept", ""):
        return counts
    writer = csv.writer(out := io.StringIO())
    writer.writerow([*counts.group_by, "count"])
    for group in counts.groups:
        writer.writerow([*map(as_text, group.keys), group.count])
    if not counts.group_by:
        writer.writerow([counts.total])
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(out.getvalue(), headers=headers, media_type="text/csv")
