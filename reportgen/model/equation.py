"""Apply a fitted model. Nothing is taken from the rows being scored, so each scores the same alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
from scipy.special import expit

from reportgen.arrays import Floats, Ints, Mask
from reportgen.intake import Column, Table
from reportgen.model.terms import BLANK, OTHER, Levels, Line, Variable
from reportgen.text import clip

Oddity = Literal["rare or new", "blank", "unreadable", "outside the training range"]
REASON_COUNT = 3


@dataclass(frozen=True, kw_only=True)
class Equation:
    intercept: float
    variables: tuple[Variable, ...]

    def _columns(self, table: Table) -> Iterator[tuple[Variable, Column]]:
        return ((variable, table.column(variable.name)) for variable in self.variables)

    def probabilities(self, table: Table) -> Floats:
        log_odds = np.full(table.size, self.intercept)
        for variable, column in self._columns(table):
            log_odds += variable.contributions(column)
        return np.asarray(expit(log_odds))

    def oddities(self, table: Table) -> Iterator[tuple[str, Oddity, Mask]]:
        """For each variable, the rows whose value training gave no effect of its own."""
        for variable, column in self._columns(table):
            if isinstance(variable, Levels):
                groups = variable.groups(column)
                blank = groups == variable.blank_group
                yield variable.name, "rare or new", groups > variable.blank_group
            else:
                blank = np.isnan(column.numbers()) & ~column.unreadable()
                yield variable.name, "unreadable", column.unreadable()
                yield variable.name, "outside the training range", variable.outside(column)
            if not variable.blank_listed:
                yield variable.name, "blank", blank

    def reasons(self, table: Table, rows: Ints, label: Callable[[str], str]) -> list[pa.Array]:
        """What raises each row's log-odds most above the training average; empty when nothing more does."""
        pushes = np.zeros((REASON_COUNT, len(rows)))
        codes = np.zeros((REASON_COUNT, len(rows)), dtype=np.int32)
        phrases = [""]
        for variable, column in self._columns(table):
            push = variable.contributions(column)[rows] - variable.average - 1e-12
            code = variable.groups(column)[rows].astype(np.int32) + len(phrases)
            phrases += _phrases(variable, label(variable.name))
            for held, held_code in zip(pushes, codes, strict=True):  # an insertion sort, on all rows at once
                wins = push > held
                held[wins], push[wins] = push[wins], held[wins]
                held_code[wins], code[wins] = code[wins], held_code[wins]
        return [pa.array(phrases).take(code) for code in codes]


def _phrases(variable: Variable, name: str) -> list[str]:
    phrases = []
    for group in variable.group_labels:
        if group in (BLANK, OTHER):
            phrases.append(f"{name} is {group.strip('()')}")
        elif isinstance(variable, Line) and not variable.is_flag:
            band = f" ({group})" if variable.cuts else ""
            phrases.append(f"{name}: {'high' if variable.slope > 0 else 'low'}{band}")
        else:
            phrases.append(f"{name}: {clip(group)}")
    return phrases
