"""Who may be on a list, each case once, and what is at stake with each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import Column
from reportgen.prepare.conditions import parse, rows_meeting
from reportgen.prepare.hashes import key_hashes, numbered
from reportgen.prepare.labelled import Labelled
from reportgen.utils.arrays import Floats, Ints, Mask
from reportgen.utils.text import clip

Correct = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Eligible:
    """Each mask has an item for each of the rows that were offered."""

    stands: Mask  # for its case
    may: Mask  # no row of its case is skipped
    latest_by: str | None = None  # the date that chose among a case's rows

    @property
    def listed(self) -> Mask:
        return self.stands & self.may


@dataclass(frozen=True, eq=False)
class Stakes:
    chances: Floats
    values: Floats | None
    blank_values: int  # which took the median

    @property
    def at_stake(self) -> Floats:
        return self.chances if self.values is None else self.chances * self.values


def eligible(labelled: Labelled, settings: Settings, rows: Ints, scores: Floats) -> Eligible:
    """A case stands by its latest row or, without a date, its highest score. Each application is decided alone."""
    may = np.ones(len(rows), dtype=bool)
    for text in settings.skips:
        may &= ~rows_meeting(labelled.table, "--skip", parse(labelled.table, "--skip", text))[rows]
    if labelled.key is None or settings.decision == "approve":
        return Eligible(np.ones(len(rows), dtype=bool), may)
    cases = numbered(key_hashes(labelled.key, rows))
    date, days = _changing_date(labelled, settings, rows, cases)
    order = np.lexsort((-np.nan_to_num(scores, nan=-np.inf), -days, cases))
    stands = np.zeros(len(rows), dtype=bool)
    stands[order[np.unique(cases[order], return_index=True)[1]]] = True
    return Eligible(stands, np.bincount(cases, ~may)[cases] == 0, date.name if date else None)


def _changing_date(
    labelled: Labelled, settings: Settings, rows: Ints, cases: Ints
) -> tuple[Column | None, Floats]:
    """The date that was named, or else the first that differs within a case, as a date of birth does not."""
    table = labelled.table
    named = [table.column(name) for name in (settings.date, settings.period) if name]
    first = np.unique(cases, return_index=True)[1]
    for column in (*named, *(column for column in table.columns if column.kind == "date")):
        with suppress(Refusal):  # a date that can be read in two ways stops a run only where it was asked for
            dates = column.dates()[rows]
            days = np.where(np.isnat(dates), -np.inf, dates.astype(np.int64))
            if (days != days[first][cases]).any():
                return column, days
    return None, np.zeros(len(rows))


def stakes_of(
    labelled: Labelled, settings: Settings, rows: Ints, scores: Floats, correct: Correct | None
) -> Stakes:
    chances = correct(scores) if correct else scores
    if settings.value_column is None:
        return Stakes(chances, None, 0)
    column = labelled.table.column(settings.value_column)
    if column.kind != "number" or column.mixture or np.isnan(column.numbers()).all():
        problem = column.mixture or "holds no numbers"
        raise Refusal(
            f'--value-column "{clip(column.name)}" {problem}. Name a column of amounts in one currency.'
        )
    values = column.numbers()[rows]
    blank = np.isnan(values)
    median = np.nanmedian(column.numbers() if blank.all() else values)
    return Stakes(chances, np.where(blank, median, values), int(blank.sum()))
