"""What a column's cells hold: their kind, and their values under each convention."""

from typing import Literal

import numpy as np
import pyarrow.compute as pc

from reportgen.intake.cells import Cells, look_up, matches, to_mask
from reportgen.intake.columns import placeholders
from reportgen.intake.columns.ambiguity import Readings
from reportgen.intake.columns.dates import from_serials, read_dates
from reportgen.intake.columns.notation import Notation
from reportgen.intake.columns.numbers import Numbers, read_numbers
from reportgen.intake.columns.quantities import Quantities, may_hold_quantities
from reportgen.utils.arrays import Floats, Mask
from reportgen.utils.cores import cached_property

Kind = Literal["number", "text", "date"]

MOSTLY_DATES = 0.8
_SAMPLE = 1000  # rows
_FIRST_CELLS = 200
STRAY_SHARE = 0.05
FEW_VALUES = 30  # up to here a column would serve as a category
FEW_MEASURES = 12  # up to here, values with a unit or beside a limit are labels
_INFINITE = r"(?i)^[+-]?(inf|infinity|∞)$"
# <2, 10+ years, 1-3, over 65, A12, 12b
_LABEL = (
    r"(?i)^([<>≤≥]|(under|over|above|below|less than|more than|up to) )|\d ?(\+|or more|or less)"
    r"|\d ?([-–]|to) ?\d|^\pL{1,3}-?\d+$|^\d+\pL$"
)


class Contents:
    """Masks and readings are over the distinct texts."""

    def __init__(self, written: Cells, numbers: Numbers | None = None) -> None:
        self.written = written
        self._numbers = numbers  # where a notation has read more than the plain ones

    def read_as(self, notation: Notation) -> "Contents":
        if not len(self.written.texts):
            return self
        numbers = self.quantities.read(notation)
        return self if numbers is self.as_numbers else Contents(self.written, numbers)

    @cached_property
    def is_error(self) -> Mask:
        return placeholders.error_mask(self.written.texts)

    @cached_property
    def is_placeholder(self) -> Mask:
        return placeholders.placeholder_mask(self.written.texts)

    @cached_property
    def is_value(self) -> Mask:
        """The texts that were meant as a value."""
        return ~self.is_error & ~self.is_placeholder

    @cached_property
    def as_numbers(self) -> Numbers:
        return self._numbers or read_numbers(self.written.texts)

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.written.texts, self.as_numbers)

    @cached_property
    def may_hold_quantities(self) -> bool:
        """A quick look that spares plain numbers, labels and dates the search for units."""
        if self._sample is not None and self._sample.kind != "number":
            return self._sample.may_hold_quantities
        unread = self.written.texts.filter(~self.as_numbers.readings.readable)
        return bool(self.as_numbers.repairs) or may_hold_quantities(unread)

    @cached_property
    def as_dates(self) -> Readings:
        return read_dates(self.written.texts)

    @cached_property
    def kind(self) -> Kind:
        if self._is_plainly_text():
            return "text"
        if self._holds_numbers() and not self._holds_codes():
            return "number"
        dates = self.rows(self.as_dates.readable)
        serials = np.count_nonzero(~np.isnan(from_serials(self.written.numbers)))
        return "date" if dates and dates + serials >= MOSTLY_DATES * self.filled else "text"

    @cached_property
    def filled(self) -> int:
        return self.rows(self.is_value) + self._stored

    def numbers(self, *, decimal_point: bool) -> Floats:
        """By row."""
        return look_up(self.entry_numbers(decimal_point=decimal_point), self.written.codes, np.nan)

    def entry_numbers(self, *, decimal_point: bool) -> Floats:
        values = np.append(self.as_numbers.readings.values(first=decimal_point), self.written.numbers)
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def first_texts(self) -> list[str]:
        """The different ones among the first cells as written, without spelling a whole column of numbers."""
        cells = self.written
        return list(dict.fromkeys(cells.spelled(np.flatnonzero(cells.codes[:100_000] >= 0)[:_FIRST_CELLS])))

    @property
    def _stored(self) -> int:
        return int(self.written.counts[len(self.written.texts) :].sum())

    def rows(self, among_texts: Mask) -> int:
        return int(self.written.counts[: len(among_texts)][among_texts].sum())

    @cached_property
    def _sample(self) -> "Contents | None":
        """Some of the rows, where there are very many different texts."""
        cells = self.written
        if len(cells.texts) < 50 * _SAMPLE or self._numbers:
            return None
        return Contents(cells.take(np.random.default_rng(0).integers(len(cells), size=_SAMPLE)))

    def _is_plainly_text(self) -> bool:
        """Spares a million names the full search. Numbers or dates would fill over half of any sample."""
        if (sample := self._sample) is None:
            return False
        readable = sample.as_numbers.readings.readable | sample.as_dates.readable
        return sample.filled > _SAMPLE / 2 and sample.rows(readable) + sample._stored < _SAMPLE / 10

    def _holds_numbers(self) -> bool:
        readable = self.as_numbers.readings.readable
        if (limits := self.as_numbers.repairs.get("limits")) is not None:
            exact = (readable & ~limits).sum() + len(np.unique(self.written.numbers))
            if exact <= max(FEW_MEASURES, 2 * limits.sum()):
                readable = readable & ~limits  # among so few numbers, <2 is a label
        if 2 * (self.rows(readable) + self._stored) <= self.filled:
            return False
        non_numbers = self.is_value & ~readable
        non_numbers[non_numbers] = ~matches(self.written.texts.filter(non_numbers), _INFINITE)
        if not non_numbers.any():
            return True
        labels = non_numbers.copy()
        labels[non_numbers] = matches(self.written.texts.filter(non_numbers), _LABEL)
        many_values = readable.sum() + len(np.unique(self.written.numbers)) > FEW_VALUES
        typos = 1 if self.filled >= 20 else 0
        if self.rows(labels) > max(typos, 0.01 * self.filled if many_values else 0):
            return False
        # Among many different numbers, a recurring word ("refused") is one more way to say blank.
        if many_values and non_numbers.sum() <= 3:
            return True
        return self.rows(non_numbers) <= max(STRAY_SHARE * self.filled, min(2, self.filled // 5))

    def _holds_codes(self) -> bool:
        """Postcodes and account numbers: digits that are padded with zeros, or too many for a float."""
        texts = self.written.texts
        digits = to_mask(pc.ascii_is_decimal(texts))
        padded_or_long = digits.copy()
        padded_or_long[digits] = matches(texts.filter(digits), r"^0..|.{16}")
        marked = self.rows(padded_or_long)
        if not marked or (self.as_numbers.readings.readable & ~digits).any():
            return False
        widths = pc.min_max(pc.binary_length(texts.filter(self.as_numbers.readings.readable))).as_py()
        return 2 * marked > self.filled or (widths["min"] == widths["max"] and not self._stored)
