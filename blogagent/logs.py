"""The server's log: a line for each request and turn, readable on a terminal and JSON anywhere else.

It holds no secrets and nobody's text. Exceptions and libraries quote whatever they were handed, so below
the debug level the log says where those came from, and not what they said.
"""

import json
import logging
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

_ids: ContextVar[Mapping[str, str]] = ContextVar("ids")
_DISCREET = ("blogagent", "uvicorn", "fastapi", "opentelemetry")  # their messages quote no requests


@contextmanager
def bound(**ids: str) -> Iterator[None]:
    """Every line logged in the block, or in a task or thread that it starts, carries these."""
    token = _ids.set({**_ids.get({}), **ids})
    try:
        yield
    finally:
        _ids.reset(token)


def fields(**values: Any) -> dict[str, Any]:
    """For a logger's `extra`."""
    return {"fields": values}


def config(level: str) -> dict[str, Any]:
    """For `dictConfig`, which uvicorn calls in each worker."""
    style = {"()": Formatter, "as_json": not sys.stderr.isatty(), "quoting": level == "debug"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": style},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"level": "WARNING", "handlers": ["stderr"]},
        "loggers": {"blogagent": {"level": level.upper()}, "uvicorn.error": {"level": level.upper()}},
    }


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool, quoting: bool) -> None:
        super().__init__()
        self.as_json, self.quoting = as_json, quoting

    def format(self, record: logging.LogRecord) -> str:
        if self.quoting or record.name.partition(".")[0] in _DISCREET:
            message = record.getMessage().strip()
        else:
            message = f"{record.name} reported something at {record.filename}:{record.lineno}"
        values = {**getattr(record, "fields", {}), **_ids.get({})}
        values = {name: value for name, value in values.items() if value is not None}
        trace = self._trace(record.exc_info[1]) if record.exc_info and record.exc_info[1] else ""
        level = record.levelname.lower()
        if self.as_json:
            time = f"{_second(int(record.created))}.{int(record.msecs):03}+00:00"
            line = {"time": time, "level": level, "logger": record.name, "message": message, **values}
            return json.dumps({**line, "trace": trace} if trace else line)
        pairs = " ".join(f"{name}={value}" for name, value in values.items())
        at = datetime.fromtimestamp(record.created, UTC).astimezone()
        return f"{at:%H:%M:%S} {level:<7} {message}  {pairs}\n{trace}".rstrip()

    def _trace(self, error: BaseException) -> str:
        if self.quoting:
            return "".join(traceback.format_exception(error))
        return "".join(_unquoted(error, set()))


@lru_cache(1)
def _second(timestamp: int) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%dT%H:%M:%S}"


def _unquoted(error: BaseException, seen: set[int]) -> Iterator[str]:
    """The frames and types of an exception and of those behind it."""
    seen.add(id(error))
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for earlier in [error.__cause__ or error.__context__, *members]:
        if earlier is not None and id(earlier) not in seen:
            yield from _unquoted(earlier, seen)
    yield from traceback.format_tb(error.__traceback__)
    yield f"{type(error).__module__}.{type(error).__qualname__}\n"
