"""Shares long array work between two cores. NumPy and Arrow release the interpreter while they compute."""

import functools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
LONG = 50_000  # rows; with no more, the threads would mostly wait for each other
LONG_TEXT = 5000  # a step over texts takes longer than one over numbers
_IN_CACHE = 1 << 15  # rows


def stretches(rows: int) -> list[slice]:
    """Short enough that several steps over one stay in the processor's cache, and need no fresh memory."""
    return [slice(start, start + _IN_CACHE) for start in range(0, rows, _IN_CACHE)]


def each(
    function: Callable[[Item], Result], items: Iterable[Item], rows: int, least: int = LONG
) -> list[Result]:
    """In order, so that sums of the results are the same on every run."""
    if rows <= least:
        return [function(item) for item in items]
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Without the lock of Python 3.11, under which only one object of a class can compute at a time."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
