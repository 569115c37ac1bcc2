"""The rows with an outcome as one Sample, before any split. Every job starts from this."""

from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.language.messages import Label
from reportgen.language.options import Option
from reportgen.metrics.sample import Sample
from reportgen.prepare import hints
from reportgen.prepare.amounts import Amounts, read_amounts, refuse_unstated_amounts, trials_column
from reportgen.prepare.cases import Cases, Evidence, cases_as_recorded, find_cases
from reportgen.prepare.identifiers import (
    distinct_share,
    finest_party,
    holds_digits,
    is_row_counter,
    repeated_identifier,
    withheld_id,
)
from reportgen.prepare.named_columns import column_for
from reportgen.prepare.outcome import LEAST_OF_EACH, Outcome, read_outcome, read_successes
from reportgen.prepare.replay import Replay
from reportgen.prepare.roles import amount_columns, case_column, names, unfit
from reportgen.utils.arrays import Floats, Mask
from reportgen.utils.text import clip

MOSTLY = 0.55  # of the cases: too many for the bad outcome of a loan


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelled:
    table: Table
    outcome: Outcome
    amounts: Amounts
    id: Column | None
    sample: Sample
    exclusions: dict[str, Mask]  # the rows left out, by reason, without overlap
    cases: Cases = field(default_factory=Cases)  # of the sample
    key: Column | None = None  # rows with one value here are one case, who is listed once
    withheld_id: Column | None = None
    replay: Replay | None = None

    def row_amounts(self) -> Floats | None:
        """What each row of the table counts for, at the stated rate. None means one each."""
        amounts = self.amounts.of(np.arange(self.table.size))
        prior_odds_ratio = self.sample.prior_odds_ratio
        if prior_odds_ratio == 1:
            return amounts
        each = 1.0 if amounts is None else amounts
        successes = self.outcome.successes
        events = each * self.outcome.event if successes is None else np.nan_to_num(successes)
        return np.asarray(each + (prior_odds_ratio - 1) * events)


def stated_outcome(table: Table, target: Column, settings: Settings, replay: Replay | None = None) -> Outcome:
    """For a build or an evaluation, which needs both outcomes."""
    if settings.trials is not None:
        return read_successes(target, column_for(table, "trials", settings.trials))
    try:
        outcome = read_outcome(target, settings.event, settings.non_event, least=1)
    except Refusal as refusal:
        if not settings.event and (trials := trials_column(table, target)):
            raise Refusal(
                '{cause}\nIf it counts events out of "{column}", add {trials}.',
                cause=refusal,
                column=clip(trials.name),
                trials=Option("trials", trials.name),
            ) from None
        if not settings.event and len(target.spellings) > 4 and holds_digits(target):
            raise Refusal(
                "{cause}\nIf it counts events, add a column of how many there could have been, and name it with "
                "{trials}.",
                cause=refusal,
                trials=Option("trials"),
            ) from None
        raise
    if replay is None:
        refuse_face_value(table, target, outcome, settings)
    if not settings.event and settings.is_lending:
        _refuse_good_as_bad(outcome, counted=bool(amount_columns(table, settings)))
    return outcome if settings.count else read_outcome(target, settings.event, settings.non_event)


def refuse_face_value(table: Table, target: Column, outcome: Outcome, settings: Settings) -> None:
    if not amount_columns(table, settings):
        named = {table.find(name) for name in (*settings.keep, *settings.exclude, *settings.feature)}
        columns = [c for c in table.columns if c is not target and not unfit(c) and not is_row_counter(c)]
        refuse_unstated_amounts(target, outcome.event, outcome.known, columns, exempt=named)


def gather(
    table: Table,
    outcome: Outcome,
    settings: Settings,
    *,
    ids: list[Column],
    taken: set[str],
    unusable: dict[str, Mask],
    replay: Replay | None = None,
) -> Labelled:
    """`taken` columns have a role, and are no key."""
    amounts = read_amounts(table, settings, outcome.known)
    usable = outcome.known.copy()
    exclusions = {}
    empty: dict[str, Mask] = {
        Label("{column} is 0", column=clip(name)): amounts.none_of(table.size)
        for name in amount_columns(table, settings)
    }
    for reason, rows in {**empty, **unusable}.items():
        if (rows & usable).any():
            exclusions[reason] = rows & usable
            usable &= ~rows
    sample = sample_of(outcome, amounts, usable)
    cases = Cases()
    key = None
    ids = [] if replay and settings.id is None else ids
    if amounts.counts is None:
        evidence = _evidence(table, outcome, settings, ids, taken)
        if sample.has_both_outcomes:
            cases = _cases(table, evidence, sample, replay)
        key = _key(table, evidence, cases, settings)
        sample = replace(sample, cases=cases.numbers)
    if sample.weights is not None and sample.has_both_outcomes:
        _require_some_weight_for_each(sample, table.column(settings.weight or ""))
    if settings.population_rate is not None and sample.has_both_outcomes:
        found = float(np.average(sample.event, weights=sample.amounts))
        wanted = settings.population_rate
        sample = replace(sample, prior_odds_ratio=wanted / (1 - wanted) * (1 - found) / found)
    return Labelled(
        table=table,
        outcome=outcome,
        amounts=amounts,
        id=ids[0] if ids else None,
        sample=sample,
        exclusions=exclusions,
        cases=cases,
        key=key,
        withheld_id=None if ids else withheld_id(table, taken | {outcome.target.column}),
        replay=replay,
    )


def _require_some_weight_for_each(sample: Sample, weight: Column) -> None:
    rate = float(np.average(sample.event, weights=sample.amounts))
    if min(rate, 1 - rate) < 1e-6:
        raise Refusal(
            'The weights in "{column}" give one outcome under a millionth of the total. Check {weight}.',
            column=clip(weight.name),
            weight=Option("weight"),
        )


def _evidence(
    table: Table, outcome: Outcome, settings: Settings, ids: list[Column], taken: set[str]
) -> Evidence:
    if settings.case is not None:
        return Evidence(case_column(table, settings), [], set(), set())
    roles = (outcome.target.column, settings.split, settings.target, *amount_columns(table, settings))
    key = repeated_identifier(table, ids, taken)
    spoken_for = {key, *ids[:1], *(table.find(name) for name in roles if name)}
    if any(distinct_share(id) == 1 for id in ids):  # different cases often tie on a score
        spoken_for |= {table.column(name) for name in settings.score}
    columns = [column for column in table.columns if column not in spoken_for and _describes(column)]
    return Evidence(key, columns, taken, names(table, settings.exclude))


def _cases(table: Table, evidence: Evidence, sample: Sample, replay: Replay | None) -> Cases:
    if replay is None:
        return find_cases(evidence, sample.rows, sample.event)
    if replay.repeats is None:
        return Cases()
    key = table.column(replay.repeats.column) if replay.repeats.column else None
    return cases_as_recorded(replay.repeats, key, evidence.columns, sample.rows)


def _key(table: Table, evidence: Evidence, cases: Cases, settings: Settings) -> Column | None:
    """A household or a branch is held out as one, but each of its customers is still listed."""
    if settings.case is not None and evidence.key is None:
        return None
    key = evidence.key
    if settings.case is None and cases.repeats and cases.repeats.shown_by == "key":
        key = table.column(cases.repeats.column or "")
    party = finest_party(table)
    if party is not None and (key is None or len(party.spellings) > len(key.spellings)):
        return party if distinct_share(party) < 1 else None
    return key


def _describes(column: Column) -> bool:
    """A name that repeats is no predictor, but may be the key. Copies may have been numbered afresh."""
    if is_row_counter(column):
        return False
    cause = unfit(column)
    return cause is None or (cause == "names-someone" and len(column.spellings) < 0.9 * len(column.codes))


def sample_of(outcome: Outcome, amounts: Amounts, usable: Mask) -> Sample:
    rows = np.flatnonzero(usable)
    counts, weights = (None if each is None else each[rows] for each in (amounts.counts, amounts.weights))
    if outcome.successes is None or counts is None:
        return Sample("train", rows, outcome.event[rows], counts, weights)
    both = np.column_stack([outcome.successes[rows], counts - outcome.successes[rows]]).ravel()
    return Sample("train", np.repeat(rows, 2), np.tile([True, False], len(rows)), both).take(both > 0)


def require_enough(labelled: Labelled, which: str) -> None:
    events = labelled.sample.events
    others = labelled.sample.size - labelled.sample.events
    if min(events, others) < LEAST_OF_EACH:
        raise Refusal(
            f"Of {which}, {events:,} had the event and {others:,} did not. At least {LEAST_OF_EACH} of each are needed."
        )


def _refuse_good_as_bad(outcome: Outcome, counted: bool) -> None:
    """Lending takes the event for the bad outcome. With a guessed one that is not, the worst would be approved."""
    target = outcome.target
    is_usual = not counted and outcome.event[outcome.known].mean() > MOSTLY
    if is_usual:
        cause = "For lending, the event must be the bad outcome, and {column} = {value} is the commoner one."
    elif hints.says_good(target.column):
        cause = (
            "For lending, the event must be the bad outcome, and {column} = {value} sounds like the good one."
        )
    else:
        return
    raise Refusal(
        cause + " Name the bad one with {other}, or confirm this one with {same}.",
        column=clip(target.column),
        value=clip(target.event),
        other=Option("event", target.non_events[0]),
        same=Option("event", target.event),
    )
