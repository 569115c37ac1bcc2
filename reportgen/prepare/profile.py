"""A description of the input's columns, for the Data sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.fitting.banding import even_cuts
from reportgen.fitting.candidates import MOST_LEVELS, tally_levels
from reportgen.intake import Column, Table
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import plain
from reportgen.model.terms import BLANK, Levels, Line, Variable, band_labels, cut
from reportgen.prepare.roles import Drop, Reason
from reportgen.prepare.samples import blanks
from reportgen.text import count, tidy

LEAST_IN_SEGMENT = 10


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: str  # number, category, date or text
    in_model: bool
    reason: Reason | None
    detail: str
    blanks: int
    outliers: int | None


def profiles(
    table: Table, variables: Sequence[Variable], drops: list[Drop], examined: list[Column]
) -> list[ColumnProfile]:
    """A column that was not `examined` is never parsed, so its oddities cannot stop a run."""
    fates: dict[str, Variable | Drop] = {drop.column: drop for drop in drops}
    fates |= {table.column(variable.name).name: variable for variable in variables}
    parsed = {column.name for column in examined}
    return [_profile(column, fates[column.name], column.name in parsed) for column in table.columns]


def _profile(column: Column, fate: Variable | Drop, examined: bool) -> ColumnProfile:
    reason = fate.reason if isinstance(fate, Drop) else None
    kind: str = column.kind
    if isinstance(fate, Levels) or (kind == "text" and reason not in ("identifier", "text")):
        kind = "category"
    return ColumnProfile(
        name=column.name,
        kind=kind,
        in_model=reason is None,
        reason=reason,
        detail=fate.detail if isinstance(fate, Drop) else _form(fate),
        blanks=int((blanks(column) if examined else column.codes < 0).sum()),
        outliers=_outliers(column.numbers()) if examined and kind == "number" else None,
    )


def _form(variable: Variable) -> str:
    if isinstance(variable, Levels):
        pool = ", with the rare ones pooled" * (variable.shares[-1] > 0)
        return f"As {count(len(variable.labels) + variable.blank_listed, 'level')}{pool}"
    if not isinstance(variable, Line):
        return f"As {len(variable.effects)} bands"
    limits = (("below", variable.floor), ("above", variable.ceiling))
    flat = " and ".join(f"{side} {plain(limit)}" for side, limit in limits if limit is not None)
    return (
        f"As a straight line, held flat {flat} so that extreme values cannot steer it"
        if flat
        else "As a straight line"
    )


def _outliers(values: Floats) -> int:
    """Beyond three interquartile ranges from the quartiles; the 1st and 99th centiles if those coincide."""
    values = values[~np.isnan(values)]
    if len(values) == 0:
        return 0
    least, low, high, most = np.quantile(values, [0.01, 0.25, 0.75, 0.99])
    low, high = (low, high) if low < high else (least, most)
    return (
        int(((values < low - 3 * (high - low)) | (values > high + 3 * (high - low))).sum())
        if low < high
        else 0
    )


def duplicate_rows(columns: list[Column], rows: int) -> int:
    """Rows that repeat an earlier one in all these columns."""
    digest = np.zeros(rows, dtype=np.uint64)
    for column in columns:
        digest ^= (
            column.numbers().view(np.uint64) if column.kind == "number" else column.codes.astype(np.uint64)
        )
        digest *= np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(31)
    digest.sort()
    return int((digest[1:] == digest[:-1]).sum())


def segments_of(column: Column, rows: Ints) -> dict[str, Ints]:
    """Which of these rows fall in each segment. None has so few rows that it could point to a person."""
    is_number = column.kind == "number"
    values = column.numbers()[rows] if is_number else np.empty(0)
    present = values[~np.isnan(values)]
    if len(np.unique(present)) > 12:
        cuts = even_cuts(Ranking.expected(present), 4, LEAST_IN_SEGMENT)
        groups, labels = cut(values, cuts), [*band_labels(cuts, not (present % 1).any()), BLANK]
    else:
        found = list(tally_levels(column, rows, is_number).items())[:MOST_LEVELS]
        named = sorted(tidy(written[0]) for key, (size, written) in found if key and size >= LEAST_IN_SEGMENT)
        levels = Levels(
            name=column.name, blank_listed=True, labels=tuple(named), numeric=is_number, spellings=()
        )
        groups, labels = levels.groups(column)[rows], [*named, BLANK, "(all others)"]
    members = {label: rows[groups == group] for group, label in enumerate(labels)}
    return {label: found for label, found in members.items() if len(found) >= LEAST_IN_SEGMENT}
