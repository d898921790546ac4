"""Looking for typed text in a column."""

import re

from sqlalchemy import ColumnElement
from sqlalchemy.orm import InstrumentedAttribute


def contains(column: InstrumentedAttribute[str], text: str) -> ColumnElement[bool]:
    """In any case. Both are spelled out, since SQLite, and PostgreSQL in the C locale, fold only ASCII."""
    forms = (sorted({sign, sign.lower(), sign.upper()}) for sign in text)
    return column.regexp_match("".join(f"(?:{'|'.join(map(re.escape, each))})" for each in forms))
