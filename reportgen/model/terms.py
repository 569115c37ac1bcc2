"""The three forms that a variable takes. Fitting, scoring, SQL and the calculator all read these."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.intake import Column
from reportgen.metrics.rounding import plain
from reportgen.text import fold

BLANK, OTHER = "(blank)", "(rare or new)"


@dataclass(frozen=True, kw_only=True)
class _Variable:
    name: str
    blank_listed: bool  # training had enough blanks to give them an effect of their own
    blank_effect: float = 0.0
    average: float = 0.0  # contribution, over the training rows
    shares: tuple[float, ...] = ()  # of the training rows, in each group


@dataclass(frozen=True, kw_only=True)
class _Number(_Variable):
    cuts: tuple[float, ...]  # each opens a group; blanks are the last group
    low: float  # the training range, rounded outward
    high: float
    whole: bool
    typical: float  # the training median, which stands in for a blank

    def groups(self, column: Column) -> Ints:
        return cut(column.numbers(), self.cuts)

    @property
    def group_labels(self) -> list[str]:
        return [*band_labels(self.cuts, self.whole, self.is_flag), BLANK]

    @property
    def blank_group(self) -> int:
        return len(self.cuts) + 1

    @property
    def is_flag(self) -> bool:
        return self.whole and (self.low, self.high) == (0, 1)

    def outside(self, column: Column) -> Mask:
        return (column.numbers() < self.low) | (column.numbers() > self.high)


@dataclass(frozen=True, kw_only=True)
class Line(_Number):
    """Each unit adds `slope` to the log-odds. Its groups serve only to watch for drift."""

    form: Literal["line"] = "line"
    slope: float = 0.0
    # Set only where training held stray values so far out that they would have steered the slope.
    floor: float | None = None
    ceiling: float | None = None

    def filled(self, values: Floats) -> Floats:
        low, high = (
            -np.inf if self.floor is None else self.floor,
            np.inf if self.ceiling is None else self.ceiling,
        )
        return np.clip(np.where(np.isnan(values), self.typical, values), low, high)

    def contributions(self, column: Column) -> Floats:
        values = column.numbers()
        return self.slope * self.filled(values) + self.blank_effect * np.isnan(values)


@dataclass(frozen=True, kw_only=True)
class Bands(_Number):
    form: Literal["bands"] = "bands"
    effects: tuple[float, ...] = ()

    @property
    def group_effects(self) -> Floats:
        return np.array([*self.effects, self.blank_effect])

    def contributions(self, column: Column) -> Floats:
        return self.group_effects[self.groups(column)]


@dataclass(frozen=True, kw_only=True)
class Levels(_Variable):
    form: Literal["levels"] = "levels"
    labels: tuple[str, ...]
    numeric: bool  # the labels are numbers, and match by value
    spellings: tuple[tuple[str, ...], ...]  # of each label in training, for SQL
    effects: tuple[float, ...] = ()
    other_effect: float = 0.0

    def groups(self, column: Column) -> Ints:
        """The labels in order, then blank, then every other value."""
        codes, spellings = spelt(column, self.numeric)
        blank = self.blank_group
        known = {"": blank} | {fold(label): group for group, label in enumerate(self.labels)}
        known |= {alias: known[label] for alias, label in self.aliases.items()}
        groups = [known.get(fold(spelling), blank + 1) for spelling in spellings]
        return np.array([*groups, blank], dtype=np.int16)[codes]

    @property
    def group_labels(self) -> list[str]:
        return [*self.labels, BLANK, OTHER]

    @property
    def blank_group(self) -> int:
        return len(self.labels)

    @property
    def aliases(self) -> dict[str, str]:
        """What other programs store in place of a level: 1 for true, and 1.0 for 1 once a column has a blank."""
        labels = [] if self.numeric else [fold(label) for label in self.labels]
        whole = {label: label for label in labels if label.isdecimal()}
        if set(labels) == {"true", "false"}:
            whole = {"1": "true", "0": "false"}
        found = whole | {f"{digits}.0": label for digits, label in whole.items()}
        return {alias: label for alias, label in found.items() if alias not in labels}

    @property
    def group_effects(self) -> Floats:
        return np.array([*self.effects, self.blank_effect, self.other_effect])

    def contributions(self, column: Column) -> Floats:
        return self.group_effects[self.groups(column)]


Variable = Line | Bands | Levels


def small_below(rows: int) -> float:
    """A group with fewer of so many rows gets no effect of its own."""
    return max(10, 0.005 * rows)


def spelt(column: Column, numeric: bool) -> tuple[Ints, list[str]]:
    """Each row's index into the distinct spellings, -1 for a blank. By value, 1.0 and 01 are both "1"."""
    if not numeric:
        return column.codes, column.spellings.to_pylist()
    values = column.numbers() + 0.0
    distinct = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), -1, np.searchsorted(distinct, values))
    codes[column.unreadable()] = len(distinct)
    return codes, [*(f"{value:.15g}" for value in distinct), OTHER]


def cut(values: Floats, cuts: tuple[float, ...]) -> Ints:
    groups = np.isnan(values) * np.int16(len(cuts) + 1)
    for edge in cuts:  # quicker than a binary search, for so few
        groups += values >= edge
    return np.asarray(groups)


def band_labels(cuts: tuple[float, ...], whole: bool, is_flag: bool = False) -> list[str]:
    if not cuts:
        return ["any value"]
    if is_flag:
        return ["0", "1"]

    def between(start: float, end: float) -> str:
        if not whole:
            return f"{plain(start)} to under {plain(end)}"
        return plain(start) if end - start == 1 else f"{plain(start)} to {plain(end - 1)}"

    inner = [between(start, end) for start, end in pairwise(cuts)]
    return [f"under {plain(cuts[0])}", *inner, f"{plain(cuts[-1])} or more"]
