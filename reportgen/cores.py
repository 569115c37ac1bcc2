"""Shares long array work between two cores. NumPy and Arrow release the interpreter while they compute."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
LONG = 50_000  # rows; with fewer, the threads would mostly wait for each other


def each(function: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """In order, so that sums of the results are the same on every run."""
    if rows < LONG:
        return [function(item) for item in items]
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))
