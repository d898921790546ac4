"""Keeping the garbage collector off what a process loaded at its start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Between collections. With the usual 700, a crowd of chats brings on full ones, and readers wait for them.
_YOUNG_OBJECTS = 5000


@contextmanager
def frozen() -> Iterator[None]:
    """Walking the libraries' objects again and again is otherwise a third of the time of a large change."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


@contextmanager
def uncollected() -> Iterator[None]:
    """For a moment in which others wait, and a collection would go through all of a large change's rows."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
