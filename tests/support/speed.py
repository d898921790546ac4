"""What a server pays once or can afford, and the thousands of blogs in a run of the tests cannot."""

import gc
import sqlite3
from functools import partial, partialmethod

import jinja2
import pytest
from sqlalchemy import Pool, create_engine, event
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache

from blogagent import db


class Compiled(dict):
    """Jinja uses an entry only while the template's source is unchanged."""

    set = dict.__setitem__


def pytest_configure():
    gc.set_threshold(50_000)


@event.listens_for(Pool, "connect")
def skip_fsync(connection, _record):
    """It matters only when the machine itself stops. Servers that run as processes keep it."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous=OFF")


@pytest.fixture(scope="session", autouse=True)
def compile_once():
    templates, statements = jinja2.MemcachedBytecodeCache(Compiled()), LRUCache(3000)
    with pytest.MonkeyPatch.context() as patch:
        start = partialmethod(jinja2.Environment.__init__, bytecode_cache=templates)
        patch.setattr(jinja2.Environment, "__init__", start)
        engine = partial(create_engine, execution_options={"compiled_cache": statements})
        patch.setattr(db, "create_engine", engine)
        # Each engine has a dialect of its own, which is part of a statement's key.
        patch.setattr(DefaultDialect, "__eq__", lambda one, other: type(one) is type(other))
        patch.setattr(DefaultDialect, "__hash__", lambda dialect: hash(type(dialect)))
        yield
