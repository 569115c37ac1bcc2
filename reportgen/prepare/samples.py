"""Which rows train the model and which test it. This comes before anything is learnt."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Mask
from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.prepare.identifiers import case_numbers
from reportgen.prepare.outcome import Outcome
from reportgen.prepare.roles import Roles
from reportgen.settings import Settings
from reportgen.text import clip, count, fold

_LEAST_TO_TRAIN = 3


@dataclass(frozen=True, eq=False)
class Samples:
    train: Mask
    test: Mask
    exclusions: dict[str, Mask]  # by reason, without overlap
    method: str  # in words
    straddling: int  # identifiers with rows on both sides, which only --split and --date can bring about


def blanks(column: Column) -> Mask:
    return np.isnan(column.numbers()) if column.kind == "number" else column.codes < 0


def split_rows(table: Table, outcome: Outcome, roles: Roles, settings: Settings) -> Samples:
    usable, exclusions = outcome.known.copy(), {}

    def exclude(reason: str, rows: Mask) -> None:
        if (rows & usable).any():
            exclusions[reason] = rows & usable
            usable[rows] = False

    if settings.missing == "drop":
        for column in roles.candidates:
            exclude(f"{clip(column.name)} is blank", blanks(column))
    if settings.split is not None:
        column = table.column(settings.split)
        test = _marked(column, {"test", "testing"})
        exclude(
            f"{clip(column.name)} is neither train nor test", ~(test | _marked(column, {"train", "training"}))
        )
        method = f"as the column {clip(column.name)} says"
    elif settings.test_size == 0:
        test, method = np.zeros_like(usable), "not at all: every row trains the model"
    elif settings.date is not None:
        column = table.column(settings.date)
        exclude(f"{clip(column.name)} holds no date", np.isnat(column.dates()))
        test, start = _latest(column, usable, settings.test_size)
        method = f"by time: rows with {clip(column.name)} from {start} on test the model"
    else:
        test = _at_random(outcome.event, usable, roles.group_by, settings)
        together = f", keeping each {clip(roles.group_by.name)} on one side" if roles.group_by else ""
        method = f"at random with seed {settings.seed}{together}"
    train, test = usable & ~test, usable & test
    _require_both_outcomes(outcome, train, test, method, exclusions)
    return Samples(train, test, exclusions, method, _straddling(roles.group_by, train, test))


def _marked(column: Column, words: set[str]) -> Mask:
    return np.array([*(fold(text) in words for text in column.spellings.to_pylist()), False])[column.codes]


def _latest(column: Column, usable: Mask, share: float) -> tuple[Mask, str]:
    days = column.dates().astype("datetime64[D]")
    distinct, rows = np.unique(days[usable], return_counts=True)
    if len(distinct) < 2:
        raise Refusal(f'--date needs at least two dates, and "{clip(column.name)}" has {len(distinct)}.')
    later = 1 - np.cumsum(rows)[:-1] / rows.sum()
    start = distinct[1 + np.argmin(np.abs(later - share))]
    return days >= start, str(start)


def _at_random(event: Mask, usable: Mask, group_by: Column | None, settings: Settings) -> Mask:
    """Stratified by outcome. A group counts as an event if any of its rows is one."""
    groups = np.arange(usable.sum()) if group_by is None else case_numbers(group_by, usable)
    sizes, has_event = np.bincount(groups), np.bincount(groups, event[usable]) > 0
    # RandomState's stream is frozen, so a seed means the same split under any later numpy.
    order = np.random.RandomState(settings.seed).permutation(len(sizes))
    held_back = np.zeros(len(sizes), dtype=bool)
    for stratum in (order[has_event[order]], order[~has_event[order]]):
        rows = sizes[stratum]
        wanted = np.cumsum(rows) - rows / 2 <= settings.test_size * rows.sum()
        held_back[stratum[: max(1, int(wanted.sum()))]] = True
    test = np.zeros_like(usable)
    test[usable] = held_back[groups]
    return test


def _straddling(group_by: Column | None, train: Mask, test: Mask) -> int:
    if group_by is None:
        return 0
    return int((np.intersect1d(group_by.codes[train], group_by.codes[test]) >= 0).sum())


def _require_both_outcomes(
    outcome: Outcome, train: Mask, test: Mask, method: str, exclusions: dict[str, Mask]
) -> None:
    for name, rows, least in (("training", train, _LEAST_TO_TRAIN), ("test", test, int(test.any()))):
        events, others = int((rows & outcome.event).sum()), int((rows & ~outcome.event).sum())
        if min(events, others) < least:
            worst = sorted(exclusions.items(), key=lambda item: -item[1].sum())[:2]
            lost = "".join(f" {count(int(gone.sum()), 'row')} left out because {why}." for why, gone in worst)
            target = outcome.target
            raise Refusal(
                f"Split {method}, the {name} rows hold {events:,} with {clip(target.column)} = "
                f"{clip(target.event)} and {others:,} without; each needs at least {least}.{lost} "
                "Change --test-size, --split, --date or --missing, or add rows."
            )
