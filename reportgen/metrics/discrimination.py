"""How well scores put events above non-events. Everything here needs both outcomes present."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.metrics.confusion import Z_95
from reportgen.metrics.ranking import Ranking


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    auc_difference: float
    p_value: float


def _placements(ranking: Ranking) -> tuple[Floats, Floats]:
    """At each score: the share of non-events that an event outranks, and of events that outrank a non-event."""
    others = ranking.rows - ranking.events
    others_above = np.cumsum(others)
    return (
        1 - (others_above - others / 2) / others_above[-1],
        (ranking.events_above[1:] - ranking.events / 2) / ranking.total_events,
    )


def auc(ranking: Ranking) -> float:
    """The chance that an event outranks a non-event, ties counting half: 0.5 is luck, 1 is perfect."""
    return float((_placements(ranking)[0] * ranking.events).sum() / ranking.total_events)


def auc_interval(ranking: Ranking) -> tuple[float, float]:
    """DeLong's 95% interval. One row of an outcome says nothing of its spread, so that gives 0 to 1."""
    area, variance = auc(ranking), 0.0
    for placed, counts in zip(
        _placements(ranking), (ranking.events, ranking.rows - ranking.events), strict=True
    ):
        if (rows := counts.sum()) < 2:
            return 0.0, 1.0
        variance += (counts * (placed - area) ** 2).sum() / (rows - 1) / rows
    reach = Z_95 * math.sqrt(variance)
    return max(0.0, area - reach), min(1.0, area + reach)


def widest_gap(ranking: Ranking) -> tuple[float, float]:
    """KS: the most by which the share of events found leads that of non-events, and the share of rows there."""
    others = ranking.rows_above - ranking.events_above
    gaps = ranking.events_above / ranking.total_events - others / others[-1]
    at = int(np.argmax(gaps))
    return float(gaps[at]), float(ranking.rows_above[at] / ranking.size)


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def _row_placements(scores: Floats, actual: Mask) -> Floats:
    ranking = Ranking.of(scores, actual)
    at = np.searchsorted(-ranking.scores, -scores)
    of_events, of_others = _placements(ranking)
    return np.where(actual, of_events[at], of_others[at])


def _standard_error(placed: Floats, actual: Mask, cases: Ints | None) -> float:
    """Of the mean placement: DeLong's, or Obuchowski's where `cases`, numbered from 0, repeat."""
    if cases is None:
        return math.sqrt(sum(np.var(placed[side], ddof=1) / side.sum() for side in (actual, ~actual)))
    if min(len(np.unique(cases[side])) for side in (actual, ~actual)) < 2:
        return math.inf
    influence = (placed - placed[actual].mean()) / np.where(actual, actual.sum(), (~actual).sum())
    totals = np.bincount(cases, influence)
    return math.sqrt(totals @ totals * len(totals) / (len(totals) - 1))


def auc_interval_by_case(scores: Floats, actual: Mask, cases: Ints) -> tuple[float, float]:
    """Rows of one case are not independent, so counting each would make luck look like skill."""
    placed = _row_placements(scores, actual)
    area, reach = float(placed[actual].mean()), Z_95 * _standard_error(placed, actual, cases)
    return max(0.0, area - reach), min(1.0, area + reach)


def compare(
    scores: dict[str, Floats], first: str, second: str, actual: Mask, cases: Ints | None = None
) -> Comparison:
    """DeLong's test of two scores on the same rows."""
    gaps = _row_placements(scores[first], actual) - _row_placements(scores[second], actual)
    difference, error = float(gaps[actual].mean()), _standard_error(gaps, actual, cases)
    p_value = two_sided_p(difference / error) if error else float(difference == 0)
    return Comparison(first, second, difference, p_value)
