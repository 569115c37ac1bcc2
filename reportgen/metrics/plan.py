"""What acting on the top of a list reaches and earns, by the list's own chances."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.metrics.confusion import Z_95
from reportgen.utils.arrays import Floats

_MOST_LINES = 1000
_Z_POWER = 0.8416  # an effect this much further out is found four times in five
TOLERANCE = 1e-12  # so that a case exactly at break-even pays, however the sums round


@dataclass(frozen=True)
class Prices:
    cost: float
    value: float  # of a success, or what the value column is multiplied by
    success_rate: float

    @property
    def break_even(self) -> float:
        worth = self.value * self.success_rate
        return self.cost / worth - TOLERANCE if worth else math.inf


@dataclass(frozen=True, eq=False)
class Running:
    """Totals down a list, from 0 before its first case."""

    cases: Floats
    events: Floats  # expected
    stakes: Floats  # chance × value; the events again where the list has no values

    @classmethod
    def of(cls, cases: Floats, chances: Floats, stakes: Floats) -> "Running":
        return cls(*(np.append(0, np.cumsum(each)) for each in (cases, cases * chances, cases * stakes)))

    def at(self, cases: Floats) -> "Running":
        return Running(
            cases, np.interp(cases, self.cases, self.events), np.interp(cases, self.cases, self.stakes)
        )

    def shortened(self, exact_at: list[float], fewest: int) -> "Running":
        """For the workbook: about a thousand lines, each of at least `fewest` cases, and those asked for."""
        size = self.cases[-1]
        steps = np.arange(0, size, max(fewest, math.ceil(size / _MOST_LINES / 2)))
        if len(steps) > _MOST_LINES:  # closest near the top, where plans are made
            steps = np.append(steps[: _MOST_LINES // 2], steps[_MOST_LINES // 2 :: 3])
        return self.at(np.unique(np.clip([*steps, *exact_at, size], 0, size).round(6)))


@dataclass(frozen=True)
class UnclearSkip:
    """A yes/no skip that could not be checked for some of the listed cases."""

    condition: str
    blank: int  # only where the column is wholly empty
    similar: int  # those whose value is neither yes nor no


@dataclass(frozen=True, kw_only=True)
class Plan:
    list_size: int
    is_fresh: bool  # the file has no open cases, so the plan is for a list like its own
    skipped: int
    key: str | None  # where a case had several rows, the column that says whose they are
    latest_by: str | None  # and the date that chose among them; without one, the highest score did
    unclear_skips: list[UnclearSkip]
    contacts: int
    size_is: Literal["given", "best", "example"]
    event_rate: float
    events_reached: float
    events_at_random: float
    corrected: bool  # the scores were turned into the rates that held-out rows showed
    value_at_risk: float | None
    value_reached: float | None
    blank_values: int  # which took the median
    control: int  # cases held back
    detectable: float | None  # the least difference in rate that the control group would probably show
    profit: float | None = None
    best_contacts: int | None = None
    best_profit: float | None = None


def default_contacts(list_size: int) -> int:
    return max(1, (list_size + 5) // 10)


def detectable_difference(rate: float, contacts: float, control: float) -> float:
    """With 80% power at the usual 5% level, by the normal approximation for two rates."""
    return (Z_95 + _Z_POWER) * math.sqrt(rate * (1 - rate) * (1 / contacts + 1 / control))
