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
