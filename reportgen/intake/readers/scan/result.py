"""What the scan of a sheet found, and the limits that it is held to."""

from collections import defaultdict
from dataclasses import dataclass, field

from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.grid import Area
from reportgen.intake.places import address
from reportgen.language.options import Option

_MOST_EMPTY_CELLS = 12_000_000  # each takes calamine 32 bytes


@dataclass
class SheetScan:
    """Of one sheet. Rows and columns count from 0."""

    where: str
    stored_bytes: int = 0  # of the sheet in its file, unpacked
    lowest: tuple[int, int] = (0, 0)  # the row and column of the filled cell farthest down
    rightmost: tuple[int, int] = (0, 0)
    has_merges: bool = True  # for calamine to read
    merged: list[Area] = field(default_factory=list)  # where it cannot
    uncalculated: dict[int, list[int]] = field(default_factory=dict)  # by column, rows with such a formula
    hidden: list[int] = field(default_factory=list)  # rows

    def include(self, row: int, column: int) -> None:
        """Takes note of a filled cell, and refuses as soon as the sheet is past the limits."""
        if row <= self.lowest[0] and column <= self.rightmost[1]:
            return
        if row > self.lowest[0]:
            self.lowest = row, column
        if column > self.rightmost[1]:
            self.rightmost = row, column
        height, width = self.lowest[0] + 1, self.rightmost[1] + 1
        if width > limits.COLUMNS:
            raise self._too_large(f"{width:,} columns; the limit is {limits.COLUMNS:,}")
        if height > limits.ROWS:
            raise self._too_large(f"{height:,} rows; the limit is {limits.ROWS:,}")
        if height * width > limits.WORKBOOK_CELLS:
            raise self._too_large(f"{height * width:,} cells; the limit is {limits.WORKBOOK_CELLS:,}")
        if height * width > max(_MOST_EMPTY_CELLS, self.stored_bytes):
            limit = f"the limit for a sheet that is almost empty is {_MOST_EMPTY_CELLS:,}"
            raise self._too_large(f"{height * width:,} cells; {limit}")

    def _too_large(self, size: str) -> Refusal:
        cells = " and ".join(dict.fromkeys(address(*cell) for cell in (self.lowest, self.rightmost)))
        return Refusal(
            "{where} has values as far out as {cells}, so it spans {size}.\n"
            "Delete any stray cells, name another sheet with {sheet}, "
            "or save the table as CSV if it really is this large.",
            where=self.where,
            cells=cells,
            size=size,
            sheet=Option("sheet"),
        )


class Formulas:
    """A sheet's formulas by column, sorted by the result that is stored with them."""

    def __init__(self) -> None:
        self.empty: dict[int, list[int]] = defaultdict(list)
        self.doubtful: dict[int, list[int]] = defaultdict(list)  # such as 0, which may be real or a filler
        self.calculated: set[int] = set()

    def uncalculated(self, *, doubtful_too: bool) -> dict[int, list[int]]:
        """One real result shows that its whole column was calculated."""
        found = dict(self.empty)
        for column, rows in self.doubtful.items():
            if doubtful_too and column not in self.calculated:
                found[column] = sorted(found.get(column, []) + rows)
        return found
