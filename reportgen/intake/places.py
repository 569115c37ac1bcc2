"""Addresses: how a message names a file, a sheet and a cell."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reportgen.intake.records import Source
from reportgen.utils.text import clip


def letters(column: int) -> str:
    """0 is A, 26 is AA."""
    higher, last = divmod(column, 26)
    return (letters(higher - 1) if higher else "") + chr(ord("A") + last)


@lru_cache(maxsize=4096)
def column_index(name: str) -> int:
    """The inverse of `letters`."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(name[::-1])) - 1


def address(row: int, column: int) -> str:
    """Both count from 0."""
    return f"{letters(column)}{row + 1}"


def describe(source: Source) -> str:
    file = clip(source.file)
    return file if source.sheet is None else f'{file}, sheet "{clip(source.sheet)}"'


@dataclass(frozen=True)
class Stretch:
    """A run of a column's rows that comes from one column of one source."""

    prefix: str  # the file or sheet, where there are several
    column: int | None  # None where columns have no letters
    rows: NDArray[np.int64]


@dataclass(frozen=True)
class Origin:
    """Where each cell of a column stands in its file."""

    stretches: tuple[Stretch, ...]
    order: NDArray[np.int64] | None = None  # after a join, each row's index in them, or -1

    def place(self, index: int) -> str:
        index = index if self.order is None else int(self.order[index])
        for stretch in self.stretches:
            if 0 <= index < len(stretch.rows):
                column = "row " if stretch.column is None else letters(stretch.column)
                return f"{stretch.prefix}{column}{stretch.rows[index]}"
            index -= len(stretch.rows)
        return f"{self.stretches[0].prefix}(no matching row)"
