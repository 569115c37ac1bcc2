"""The list of cases to act on, best first, and the plan that follows from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.metrics.performance import Scores
from reportgen.metrics.plan import Plan, Prices, Running, default_contacts, detectable_difference
from reportgen.metrics.sample import FEWEST_NAMED
from reportgen.prepare.conditions import parse, rows_meeting
from reportgen.prepare.known import Known
from reportgen.results import CallList, ScoredRows
from reportgen.settings import Settings
from reportgen.text import clip, listed


@dataclass(frozen=True, eq=False)
class _Cases:
    rows: Ints
    scores: Floats
    amounts: Floats
    size: int
    skipped: int
    is_fresh: bool


def open_rows(rows: ScoredRows) -> Ints:
    """Those with a score and no outcome."""
    return np.flatnonzero(np.isnan(rows.actual) & ~np.isnan(rows.scores))


def unskipped(table: Table, settings: Settings) -> Mask:
    may = np.ones(table.size, dtype=bool)
    for text in settings.skip:
        may &= ~rows_meeting(table, "--skip", parse(table, "--skip", text))
    return may


def prices_of(settings: Settings) -> Prices | None:
    value = settings.value_times if settings.value_column else settings.event_value
    if settings.contact_cost is None or value is None or settings.success_rate is None:
        return None
    return Prices(settings.contact_cost, value, settings.success_rate)


def _cases(known: Known, rows: ScoredRows, judged: Scores | None, settings: Settings) -> _Cases:
    """The open cases; or where there are none, the judged ones, standing for a fresh list as long as the file."""
    table = known.table
    counts = np.ones(table.size) if known.amounts.counts is None else known.amounts.counts
    may = (counts > 0) & unskipped(table, settings)
    waiting = open_rows(rows)
    is_fresh = not counts[waiting].any()
    pool = np.arange(table.size) if is_fresh else waiting
    size, skipped = (int(counts[pool][part].sum()) for part in (may[pool], ~may[pool]))
    if is_fresh and judged:
        chosen, scores, amounts = judged.sample.rows, judged.values, judged.sample.each
    else:
        chosen = pool[~np.isnan(rows.scores[pool])]
        scores, amounts = rows.scores[chosen], counts[chosen]
    if not (kept := may[chosen]).any():
        raise Refusal(
            "Every case meets a --skip condition or stands for nobody, so there is no list. Check them."
        )
    return _Cases(
        chosen[kept], scores[kept], amounts[kept] * (size / amounts[kept].sum()), size, skipped, is_fresh
    )


def _values(known: Known, name: str, rows: Ints) -> tuple[Floats, int]:
    """A blank takes the median. Also gives the number of those."""
    column = known.table.column(name)
    if column.kind != "number" or column.mixture or np.isnan(column.numbers()).all():
        problem = column.mixture or "holds no numbers"
        raise Refusal(
            f'--value-column "{clip(column.name)}" {problem}. Name a column of amounts in one currency.'
        )
    values = column.numbers()[rows]
    blank = np.isnan(values)
    return np.where(blank, np.nanmedian(column.numbers() if blank.all() else values), values), int(
        blank.sum()
    )


def _require_one_row_each(id: Column, rows: Ints) -> None:
    """Or one customer could be both contacted and held back, and the follow-up would find out too late."""
    codes = id.codes[rows]
    if (times := np.bincount(codes[codes >= 0], minlength=1)).max() > 1:
        cells = listed(list(id.repair("", id.codes == times.argmax()).places))
        raise Refusal(
            f'--control needs each case once, but one "{clip(id.name)}" is at {cells}. '
            "Keep one row for each, or name a column that differs in every row with --id."
        )


def make_plan(
    known: Known,
    rows: ScoredRows,
    judged: Scores | None,
    correct: Callable[[Floats], Floats] | None,
    settings: Settings,
    priced: bool,
) -> tuple[Plan, CallList]:
    cases = _cases(known, rows, judged, settings)
    if cases.is_fresh:  # there is nobody to hold back
        settings = replace(settings, control=None)
    elif settings.control and known.id:
        _require_one_row_each(known.id, cases.rows)
    chances, values, blank_values = correct(cases.scores) if correct else cases.scores, None, 0
    if settings.value_column:
        values, blank_values = _values(known, settings.value_column, cases.rows)
    stakes = chances if values is None else chances * values
    order = np.argsort(-cases.scores, kind="stable")
    if values is not None:
        order = order[np.argsort(-stakes[order], kind="stable")]
    running = Running.of(cases.amounts[order], chances[order], stakes[order])
    # A control group is drawn from the whole top, so each case there is contacted only with this chance.
    kept = 1 - (settings.control or 0)

    def outcome(contacts: float) -> tuple[float, float]:
        top = running.at(np.array([contacts / kept]))
        return kept * float(top.events[0]), kept * float(top.stakes[0])

    def profit(contacts: float, at_stake: float) -> float | None:
        return at_stake * prices.value * prices.success_rate - contacts * prices.cost if prices else None

    prices, best = prices_of(settings) if priced else None, None
    if prices:
        best = int(kept * running.cases[(stakes >= prices.break_even).sum()] + 0.5)
    wanted = next(n for n in (settings.contacts, best, default_contacts(cases.size)) if n is not None)
    contacts = min(wanted, int(kept * cases.size + 0.5))
    top = min(cases.size, round(contacts / kept))
    if settings.control and (contacts < wanted or min(contacts, top - contacts) < 1):
        raise Refusal(
            f"--control {settings.control:g} beside {wanted:,} contacts needs {round(wanted / kept):,} cases "
            f"on the list, which has {cases.size:,}, and at least one in each group. Change --contacts or --control."
        )
    (reached, at_stake), rate = outcome(contacts), float(running.events[-1]) / cases.size
    has_value = priced and values is not None
    plan = Plan(
        list_size=cases.size,
        is_fresh=cases.is_fresh,
        skipped=cases.skipped,
        contacts=wanted,
        size_is="given" if settings.contacts is not None else "example" if best is None else "best",
        event_rate=rate,
        events_reached=reached,
        events_at_random=contacts * rate,
        corrected=correct is not None,
        value_at_risk=settings.value_times * float(running.stakes[-1]) if has_value else None,
        value_reached=settings.value_times * at_stake if has_value else None,
        blank_values=blank_values,
        control=top - contacts,
        detectable=detectable_difference(reached / contacts, contacts, top - contacts)
        if top > contacts
        else None,
        profit=profit(contacts, at_stake),
        best_contacts=best,
        best_profit=profit(best or 0, outcome(best or 0)[1]),
    )
    exact_at = [contacts / kept, contacts // 2 / kept, (best or 0) / kept]
    table = running.shortened(exact_at, FEWEST_NAMED if settings.no_rows else 1)
    if cases.is_fresh:
        return plan, CallList(cases.rows[:0], chances[:0], None, np.zeros(0, np.int8), table)
    groups = np.zeros(len(order), np.int8)
    if plan.size_is != "example" or settings.control:
        groups[: np.searchsorted(running.cases, top - 1e-6)] = CallList.GROUPS.index("contact")
        groups[
            np.random.RandomState(settings.seed).permutation(top if plan.control else 0)[: plan.control]
        ] = CallList.GROUPS.index("control")
    shown = None if values is None else values[order] * settings.value_times
    return plan, CallList(cases.rows[order], chances[order], shown, groups, table)
