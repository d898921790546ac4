"""Keeping text in a CSV file from being run as a formula."""

import re

# In many countries a spreadsheet splits at semicolons, so a cell may start after any of those too.
_START, _FORMULA = r"(^|;)", r"""(?=[\s'"]*[-+=@＝＋－＠])"""


def as_text(text: str) -> str:
    return re.sub(_START + _FORMULA, r"\1'", text)


def as_written(cell: str) -> str:
    """Without the apostrophes that kept it from being a formula."""
    return re.sub(f"{_START}'{_FORMULA}", r"\1", cell)
