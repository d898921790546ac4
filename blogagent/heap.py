"""Keeping the garbage collector off what a process loaded at its start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def frozen() -> Iterator[None]:
    """Walking the libraries' objects again and again is otherwise a third of the time of a large change."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@contextmanager
def uncollected() -> Iterator[None]:
    """For a moment in which others wait, and a collection would go through all of a large change's rows."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
