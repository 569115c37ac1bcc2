"""A sheet or text file cell for cell, before the table in it is found."""

from dataclasses import dataclass, field

import numpy as np

from reportgen.intake.cells import Cells, Indexes
from reportgen.intake.records import Source

Row = list[str]
Area = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


@dataclass(frozen=True, eq=False)
class Grid:
    """It starts at A1, and rows and columns count from 0."""

    source: Source
    columns: list[Cells]
    merged: list[Area] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)  # by column, rows with such a formula
    hidden: list[int] = field(default_factory=list)  # rows, by a filter or by hand
    fields: Indexes | None = None  # in a text file, how many each row has
    ends_mid_line: bool = False
    has_row_names: bool = False  # its header was one name short, and has been moved to the right

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, start: int, stop: int) -> list[Row]:
        return self.rows_at(np.arange(start, min(stop, self.height)))

    def rows_at(self, rows: Indexes) -> list[Row]:
        return [list(row) for row in zip(*(cells.spelled(rows) for cells in self.columns), strict=True)]
