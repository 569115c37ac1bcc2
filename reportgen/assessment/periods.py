"""The record period by period: how many, how they turned out, and whether the scores held."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.intake import Column
from reportgen.metrics.cuts import cut, even_cuts
from reportgen.metrics.discrimination import auc
from reportgen.metrics.drift import LEAST_ROWS, shares, shift
from reportgen.metrics.performance import Scores
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.sample import FEWEST_NAMED, tally
from reportgen.prepare.periods import periods_of
from reportgen.results import DriftedStretch, Period
from reportgen.utils.arrays import Floats, Ints

MOST_PERIODS = 60
_FEWEST_OF_EACH = 10
_BEYOND_CHANCE = 3.5  # standard errors: among sixty periods, three come by luck


@dataclass(frozen=True)
class Spread:
    """The shares of some cases between cuts of the score, to measure a shift against."""

    cuts: tuple[float, ...]
    shares: tuple[float, ...]
    cases: float

    @classmethod
    def of(cls, scores: Floats, weights: Floats | None) -> "Spread":
        ranking = Ranking.expected(scores, weights)
        cuts = even_cuts(ranking, 10, 10)
        return cls(cuts, tuple(shares(cut(scores, cuts), len(cuts) + 1, weights)), ranking.size)


def periods(
    column: Column,
    judged: Scores | None,
    waiting: Ints,
    scores: Floats,
    counts: Floats | None,
    then: Spread | None,
) -> list[Period]:
    """Of the judged rows and the `waiting` ones. With no spread from training, each is set against them all."""
    own = np.ones(len(waiting)) if counts is None else counts[waiting]
    rows = waiting
    values = scores[waiting]
    amounts = own
    cases = own
    if judged:
        sample = judged.sample
        plain = np.ones(len(sample.rows)) if sample.counts is None else sample.counts
        parts = (sample.rows, judged.values, sample.each, plain)
        rows, values, amounts, cases = (
            np.append(*pair) for pair in zip(parts, (rows, values, own, own), strict=True)
        )
    then = then or Spread.of(values, amounts)
    groups, labels = periods_of(column, rows, cases, MOST_PERIODS)
    found = []
    bands = cut(values, then.cuts)
    for group, label in enumerate(labels):
        if (size := cases[members := groups == group].sum()) < FEWEST_NAMED:
            continue
        moved = shift(
            then.shares, shares(bands[members], len(then.shares), amounts[members]), then.cases, size
        )
        mean = float(np.average(values[members], weights=amounts[members]))
        problems = ["shifted"] if moved.status == "shifted" else []
        period = Period(label, int(size), mean, moved.psi, moved.status != "too few", problems)
        if judged and (known := members[: len(judged.values)]).any():
            period = _with_outcomes(period, judged.take(known), judged)
        found.append(period)
    return found


def _with_outcomes(period: Period, own: Scores, everyone: Scores) -> Period:
    sample = own.sample
    problems = list(period.problems)
    rate = float(np.average(sample.event, weights=sample.amounts))
    area = None
    if min(sample.events, sample.size - sample.events) >= _FEWEST_OF_EACH:
        area, overall = auc(own.ranking), auc(everyone.ranking)
        error = (own.auc_interval[1] - own.auc_interval[0]) / 2 / 1.96
        if overall - area > max(0.05, _BEYOND_CHANCE * error):
            problems.append("ranks worse")
    if everyone.ranking.is_probability and sample.size >= LEAST_ROWS:
        expected = float(np.average(own.values, weights=sample.amounts))
        spread = max(expected * (1 - expected), rate * (1 - rate))
        error = np.sqrt(spread / sample.effective_size(sample.event))
        if abs(rate - expected) > max(_BEYOND_CHANCE * error, 0.15 * min(expected, 1 - expected)):
            problems.append(
                "more events than predicted" if rate > expected else "fewer events than predicted"
            )
    return replace(
        period, outcomes=sample.size, events=sample.events, event_rate=rate, auc=area, problems=problems
    )


def drifted_stretch(column: Column, judged: Scores) -> DriftedStretch | None:
    """The run of periods whose outcomes depart most from their scores, if far more than the others' do."""
    sample = judged.sample
    groups, labels = periods_of(column, sample.rows, sample.counts, MOST_PERIODS)
    if not judged.ranking.is_probability or len(labels) < 4:
        return None
    cases, hits, expected, spread = (
        np.append(0, np.cumsum(tally(groups, len(labels), sample.each * values)[:-1]))
        for values in (1, sample.event, judged.values, judged.values * (1 - judged.values))
    )
    starts, ends = np.triu_indices(len(labels), 2)
    own = spread[ends] - spread[starts]
    surplus = (hits - expected)[ends] - (hits - expected)[starts]
    share = own / max(spread[-1], 1e-9)
    precision = sample.effective_size(sample.event) / sample.each.sum()
    errors = np.sqrt(own * (1 - share) / precision + 1)
    beyond = (surplus - share * (hits - expected)[-1]) / errors
    # Of a run and the rest, which differ alike, the one that is further from its scores is named.
    beyond[
        (beyond * surplus < 0)
        | (np.abs(surplus) / own.clip(1e-9) < abs((hits - expected)[-1]) / max(spread[-1], 1e-9))
    ] = 0
    start = starts[best := int(np.abs(beyond).argmax())]
    end = ends[best]
    size = cases[end] - cases[start]
    predicted = expected[end] - expected[start]
    if abs(beyond[best]) < _BEYOND_CHANCE + 0.5 or abs(surplus[best]) < 0.15 * min(
        predicted, size - predicted
    ):
        return None
    members = judged.take((groups >= start) & (groups < end)).sample
    dated = len(labels) - 1  # the last label is that of the blanks
    first = labels[start].partition(" to ")[0]
    last = labels[end - 1].rpartition(" to ")[2]
    return DriftedStretch(
        period=f"{first} onward" if end == dated else f"{first} to {last}",
        rows=members.size,
        mean_score=float(predicted / size),
        psi=0,
        is_judgeable=True,
        problems=["more events than predicted" if surplus[best] > 0 else "fewer events than predicted"],
        outcomes=members.size,
        events=members.events,
        event_rate=float((predicted + surplus[best]) / size),
        is_lasting=bool(end == dated),
    )
