"""Validation errors in words for a person at a form. Programs get `base.problems`, with exact field names."""

from typing import Any

from pydantic import ValidationError

_LABELS = {
    "author_id": "author",
    "coauthor_ids": "co-authors",
    "content": "text",
    "cover_alt": "cover description",
    "email": "e-mail address",
    "published_at": "date",
    "q": "search",
    "timezone": "time zone",
}
_CAUSES = {
    "missing": "cannot be empty",
    "string_too_long": "can have at most {max_length:,} characters",
    "string_too_short": "needs at least {min_length:,} characters",
    "too_long": "can be at most {max_length:,} in number",
    "literal_error": "must be {expected}",
    "less_than_equal": "can be at most {le:,}",
    "greater_than_equal": "must be at least {ge:,}",
    "int_parsing": "must be a whole number",
    "value_error": "cannot be used: {error}",
}


def label(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " "))


def in_words(error: ValidationError | Any) -> str:
    return " ".join(dict.fromkeys(_sentence(item) for item in error.errors()[:5]))


def _sentence(item: Any) -> str:
    context = item.get("ctx", {})
    kind = "missing" if context.get("min_length") == 1 else item["type"]
    names = [part for part in item["loc"] if isinstance(part, str) and part not in ("body", "query", "path")]
    subject = f"The {label(names[-1][:80])}" if names else "This"
    if names and isinstance(item["loc"][-1], int):
        subject = f"Each of {subject.lower()}"
    return f"{subject} {_CAUSES.get(kind, 'is not valid').format(**context).rstrip('.')}."
