"""Finds the minimum, maximum, mean and the like under a table by their figures, with a label or without."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from reportgen.intake.cells import Cells, Indexes
from reportgen.intake.columns.contents import Contents
from reportgen.intake.layout.totals import numbers_of, with_a_label
from reportgen.utils.arrays import Floats, Mask

_MOST_ROWS = 12
_FEWEST_CASES = 10
_RARE = 0.05  # a share of the rows
_BEYOND_CHANCE = 1e-4
_QUARTILES = {"lower quartile": 0.25, "upper quartile": 0.75}  # too loosely defined to count as evidence


def summary_rows(columns: Sequence[Cells], rows: Indexes) -> Mask:
    """The closing rows that each give one statistic of the cases above them, in every column of numbers."""
    tail = _Tail(columns, rows)
    start = next((start for start in tail.candidates() if tail.is_summary_from(start)), len(rows))
    return np.arange(len(rows)) >= start


class _Tail:
    """Rows go by their position in `rows`, and those before `start` are the cases."""

    def __init__(self, columns: Sequence[Cells], rows: Indexes) -> None:
        self._columns = columns
        self._rows = rows
        self._numbers: dict[int, Floats | None] = {}

    def candidates(self) -> range:
        """One word may be a row's label. A row with more is a case, and so is every row above it."""
        last = self._rows[max(_FEWEST_CASES, len(self._rows) - _MOST_ROWS) :]
        words = np.zeros(len(last), np.int64)
        for cells in self._columns:
            if (words[-1:] > 1).all():
                return range(0)
            held = Contents(cells.take(last))
            words += held.written.where(_words(held))
        return range(len(self._rows) - int(np.cumprod(words[::-1] <= 1).sum()), len(self._rows))

    def is_summary_from(self, start: int) -> bool:
        if not self._statistics(start, start) - _QUARTILES.keys():
            return False
        if self._chance(start, start) == 1 and not self._opens_a_range(start):
            return False
        chances = {}
        for row in range(start, len(self._rows)):
            if (met := self._statistics(row, start)) - _QUARTILES.keys():
                chances[tuple(value for value, _ in self._figures(row, start))] = self._chance(row, start)
            elif not (met or self._is_sparse(row, start)):
                return False
        # Any one of the cases could have come last, however unlike the others it is.
        return math.prod(chances.values()) < min(_BEYOND_CHANCE, 0.1 / start)

    def _values(self, index: int) -> Floats | None:
        """Read only when asked for, since a column or two rule most tables out."""
        if index not in self._numbers:
            held = Contents(self._columns[index].take(self._rows))
            self._numbers[index] = numbers_of(held) if held.kind == "number" else None
        return self._numbers[index]

    def _figures(self, row: int, start: int) -> Iterator[tuple[float, Floats]]:
        """Each of the row's numbers, with the cases' in its column."""
        for index in np.flatnonzero(self._filled(row)).tolist():
            if (values := self._values(index)) is not None and not np.isnan(values[row]):
                yield float(values[row]), values[:start]

    def _filled(self, row: int) -> list[bool]:
        return [bool(cells.codes[self._rows[row]] >= 0) for cells in self._columns]

    def _statistics(self, row: int, start: int) -> set[str]:
        """Those that all its figures are. A lone figure counts only in a row that lacks the rest."""
        met: list[set[str]] = []
        for value, cases in self._figures(row, start):
            met.append(_statistics_equal_to(value, cases[~np.isnan(cases)]))
            if not set.intersection(*met):
                return set()
        return set.intersection(*met) if len(met) > 1 or (met and self._is_sparse(row, start)) else set()

    def _is_sparse(self, row: int, start: int) -> bool:
        """It lacks more than an outcome, among the cells that every case has."""
        lacking = (
            cells for cells, filled in zip(self._columns, self._filled(row), strict=True) if not filled
        )
        return sum(bool((cells.codes[self._rows[:start]] >= 0).all()) for cells in lacking) > 1

    def _chance(self, row: int, start: int) -> float:
        """Roughly, that a case would look like this row. It is 1 where one does, as a row of zeros often will."""
        alike = np.ones(start, np.bool_)
        shares = []
        for value, cases in self._figures(row, start):
            alike &= cases == value
            shares.append(max(1, int(np.count_nonzero(cases == value))) / start)
        rare = [] if alike.any() else [share for share in shares if share <= max(_RARE, 1 / start)]
        for cells, filled in zip(self._columns, self._filled(row), strict=True):
            alike &= (cells.codes[self._rows[:start]] >= 0) == filled
        if alike.any():
            return 1
        return min(1 / start, math.prod(rare)) / (start if self._is_sparse(row, start) else 1)

    def _opens_a_range(self, start: int) -> bool:
        """A minimum that looks like a case is known by the maximum under it, unless it has a name of its own."""
        if start + 1 == len(self._rows) or self._filled(start) != self._filled(start + 1):
            return False
        for cells in self._columns:
            held = Contents(cells.take(self._rows[start : start + 1]))
            if (_words(held) & ~with_a_label(held.written)).any():
                return False
        return "minimum" in self._statistics(start, start) and "maximum" in self._statistics(start + 1, start)


def _words(held: Contents) -> Mask:
    return held.is_value & ~held.as_numbers.readings.readable & ~held.as_dates.readable


def _statistics_equal_to(value: float, cases: Floats) -> set[str]:
    """Those that take arithmetic may have been rounded, and programs differ on a quartile between two cases."""
    if (size := len(cases)) < 2:
        return set()
    low = cases.min()
    high = cases.max()
    exact = {"minimum": low, "maximum": high, "count": size}
    with np.errstate(all="ignore"):
        total = cases.sum()
        variance = cases.var(ddof=1)
        rounded = {
            "sum": total,
            "mean": total / size,
            "range": high - low,
            "variance": variance,
            "standard deviation": np.sqrt(variance),
            "population standard deviation": np.sqrt(variance * (size - 1) / size),
        }
    decimals = -int(Decimal(repr(value)).normalize().as_tuple().exponent)
    slack = 0.5 * 10.0 ** -max(0, decimals) + 1e-9 * abs(value)
    under = np.count_nonzero(cases < value)
    up_to = np.count_nonzero(cases <= value)
    return {
        *(name for name, figure in exact.items() if figure == value),
        *(name for name, figure in rounded.items() if abs(figure - value) <= slack),
        *(["median"] if under <= size / 2 <= up_to else []),
        *(name for name, share in _QUARTILES.items() if under - 1 < share * size < up_to + 1),
    }
