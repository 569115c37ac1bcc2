"""Who may be on a list, each case once, and what is at stake with each."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import Column, Table, is_placeholder
from reportgen.language.options import Option
from reportgen.metrics.plan import UnclearSkip
from reportgen.prepare.conditions import Condition, parse, rows_meeting
from reportgen.prepare.hashes import key_hashes, numbered
from reportgen.prepare.labelled import Labelled
from reportgen.prepare.yes_and_no import NO, YES
from reportgen.utils.arrays import Floats, Ints, Mask
from reportgen.utils.text import clip, fold

Correct = Callable[[Floats], Floats]
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?")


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
    table = labelled.table
    key = None if settings.decision == "approve" else labelled.key
    cases = np.arange(table.size) if key is None else numbered(key_hashes(key, np.arange(table.size)))
    may = np.ones(len(rows), dtype=bool)
    for text in settings.skips:
        may &= ~_skipped(table, parse(table, "skip", text), cases, rows)
    if key is None:
        return Eligible(np.ones(len(rows), dtype=bool), may)
    date, days = _changing_date(labelled, settings, rows, cases[rows])
    order = np.lexsort((-np.nan_to_num(scores, nan=-np.inf), -days, cases[rows]))
    stands = np.zeros(len(rows), dtype=bool)
    stands[order[np.unique(cases[rows][order], return_index=True)[1]]] = True
    return Eligible(stands, may, date.name if date else None)


def _skipped(table: Table, condition: Condition, cases: Ints, rows: Ints) -> Mask:
    """One row keeps its whole case off. Where the offered rows are blank, the case's earlier rows count."""
    meets = rows_meeting(table, "skip", condition)
    is_filled = table.column(condition.column).codes >= 0

    def in_any(marked: Mask, among: Ints | slice) -> Mask:
        return np.asarray(np.bincount(cases[among], marked[among], table.size)[cases[rows]] > 0)

    return in_any(meets, rows) | (~in_any(is_filled, rows) & in_any(meets, slice(None)))


def unclear_skips(table: Table, settings: Settings, listed: Ints) -> list[UnclearSkip]:
    """An opt-out that is spelt in a new way, or that an export has emptied, would skip nobody."""
    found = []
    for text in settings.skips:
        condition = parse(table, "skip", text)
        column = table.column(condition.column)
        if not len(column.spellings) and condition.value:
            found.append(UnclearSkip(text, blank=len(listed), similar=0))
        elif condition.sign == "=" and fold(condition.value) in (*YES, *NO) and column.kind == "text":
            spellings = column.spellings.to_pylist()
            is_odd = [fold(each) not in (*YES, *NO) and not is_placeholder(each) for each in spellings]
            if similar := int(np.array([*is_odd, False])[column.codes[listed]].sum()):
                found.append(UnclearSkip(text, blank=0, similar=similar))
    return found


def _changing_date(
    labelled: Labelled, settings: Settings, rows: Ints, cases: Ints
) -> tuple[Column | None, Floats]:
    """The date that was named, or else the first that differs within a case, as a date of birth does not."""
    table = labelled.table
    named = [table.column(name) for name in (settings.date, settings.period) if name]
    _, first, case = np.unique(cases, return_index=True, return_inverse=True)
    for column in (*named, *filter(_holds_dates, table.columns)):
        if (column.codes[rows] == column.codes[rows][first][case]).all():
            continue
        try:
            dates = column.dates()[rows]
        except Refusal:
            # A date that can be read in two ways stops a run only where it would decide who is listed.
            if column.kind == "date" and not labelled.outcome.known[rows].all() and labelled.replay is None:
                raise
            continue
        return column, np.where(np.isnat(dates), -np.inf, dates.astype(np.int64))
    return None, np.zeros(len(rows))


def _holds_dates(column: Column) -> bool:
    """Months and days are also written as 202601 and 20260131."""
    if column.kind != "number":
        return column.kind == "date"
    return all(_COMPACT_DATE.fullmatch(text) for text in column.spellings[:200].to_pylist())


def stakes_of(
    labelled: Labelled, settings: Settings, rows: Ints, scores: Floats, correct: Correct | None
) -> Stakes:
    chances = correct(scores) if correct else scores
    if settings.value_column is None:
        return Stakes(chances, None, 0)
    column = labelled.table.column(settings.value_column)
    if column.kind != "number" or column.mixture or np.isnan(column.numbers()).all():
        raise Refusal(
            '"{column}" {problem}. Give {option} a column of amounts in one currency.',
            column=clip(column.name),
            problem=column.mixture or "holds no numbers",
            option=Option("value_column"),
        )
    values = column.numbers()[rows]
    blank = np.isnan(values)
    median = np.nanmedian(column.numbers() if blank.all() else values)
    return Stakes(chances, np.where(blank, median, values), int(blank.sum()))
