"""Addresses: how a message names a file, a sheet and a cell."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reportgen.intake.phrases import joined
from reportgen.intake.records import Source
from reportgen.language.messages import Label, capitalised
from reportgen.utils.text import clip

DATA_FRAME = Label("data frame")  # in place of a file's name
THE_DATA_FRAME = Label("the data frame")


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


def row_place(number: int) -> Label:
    """The number counts from 1."""
    return Label("row {number}", number=str(number))


def column_place(name: str) -> Label:
    """By its letter or its number."""
    return Label("column {name}", name=name)


def prefixed(prefix: str, place: str) -> str:
    """`prefix` names the file or the sheet, where there are several."""
    return joined([prefix, place]) if prefix else place


def describe(source: Source) -> str:
    if source.file is DATA_FRAME:
        return THE_DATA_FRAME
    file = clip(source.file)
    return (
        file
        if source.sheet is None
        else Label('{file}, sheet "{sheet}"', file=file, sheet=clip(source.sheet))
    )


def at_start(where: str) -> str:
    """As it opens a sentence. A file's name keeps its case."""
    return capitalised(where) if where is THE_DATA_FRAME else where


@dataclass(frozen=True)
class SourceRange:
    """The part of a column that comes from one column of one source."""

    prefix: str  # the file or sheet, where there are several
    column: int | None  # None where columns have no letters
    rows: NDArray[np.int64]


@dataclass(frozen=True)
class Origin:
    """Where each cell of a column stands in its file."""

    ranges: tuple[SourceRange, ...]
    order: NDArray[np.int64] | None = None  # after a join, each row's index in them, or -1

    def place(self, index: int) -> str:
        index = index if self.order is None else int(self.order[index])
        for source_range in self.ranges:
            if 0 <= index < len(source_range.rows):
                row = int(source_range.rows[index])
                place = (
                    row_place(row) if source_range.column is None else address(row - 1, source_range.column)
                )
                return prefixed(source_range.prefix, place)
            index -= len(source_range.rows)
        return prefixed(self.ranges[0].prefix, Label("(no matching row)"))
