"""Settles what one column leaves open, from the settings or from the other columns of its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reportgen.config.settings import Settings
from reportgen.intake.cells import matches
from reportgen.intake.columns.ambiguity import Readings
from reportgen.intake.columns.contents import Contents
from reportgen.intake.columns.numbers import point_may_group


@dataclass(frozen=True, kw_only=True)
class Conventions:
    settings: Settings
    columns: Sequence[Contents]
    point_is_usual: bool  # in a data frame, or where commas part the fields
    is_stacked: bool  # then a minority's convention may be a whole file's, not a typo

    def decimal_point(self, column: Contents, learnt: str | None = None) -> bool | None:
        """True for a point, False for a comma, None if it matters and nothing settles it.

        `learnt` is the mark that a model's training file had. It counts where the column shows none, unless the
        other columns show the opposite: the whole export may have changed, or only they.
        """
        readings = column.as_numbers.readings
        if not readings.ambiguous.any():
            return True
        if (chosen := self._told_or_shown(readings)) is not None:
            return chosen
        if learnt is not None and not (self.is_stacked and min(readings.votes)):
            is_doubted = not min(readings.votes) and self._decimal_point is (learnt != ".")
            return None if is_doubted else learnt == "."
        if min(readings.votes):
            return None
        texts = column.written.texts
        has_commas = matches(texts.filter(readings.ambiguous), ",").any()
        if self.point_is_usual and not has_commas and not point_may_group(texts):
            # A column of lists such as "1,2" must not make this one a thousand times larger.
            return None if self._decimal_point is False else True
        return self._decimal_point

    def known_mark(self, column: Contents) -> Literal[".", ","] | None:
        """The decimal mark of the column's texts, where it is more than an assumption."""
        readings = column.as_numbers.readings
        point = self._told_or_shown(readings) if readings.readable.any() else None
        if point is None and readings.ambiguous.any() and self.decimal_point(column) is not None:
            point = self._decimal_point
        return None if point is None else "." if point else ","

    def day_first(self, column: Contents) -> bool | None:
        readings = column.as_dates
        if not readings.ambiguous.any():
            return True
        if (chosen := self._choose(readings, self.settings.day_first)) is not None:
            return chosen
        if min(readings.votes):
            return None
        if self._day_first is None and matches(column.written.texts, r"^\d+\.")[readings.ambiguous].all():
            return True  # wherever dates are written with points, the day comes first
        return self._day_first

    def _told_or_shown(self, numbers: Readings) -> bool | None:
        told = self.settings.decimal
        return self._choose(numbers, None if told is None else told == ".")

    def _choose(self, readings: Readings, told_first: bool | None) -> bool | None:
        return told_first if self.is_stacked and min(readings.votes) else readings.choose(told_first)

    @cached_property
    def _decimal_point(self) -> bool | None:
        return _agreed(column.as_numbers.readings for column in self.columns if column.kind == "number")

    @cached_property
    def _day_first(self) -> bool | None:
        return _agreed(column.as_dates for column in self.columns if column.kind == "date")


def _agreed(columns: Iterable[Readings]) -> bool | None:
    shown = {readings.shown_first() for readings in columns} - {None}
    return shown.pop() if len(shown) == 1 else None
