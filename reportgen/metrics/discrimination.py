"""How well scores put events above non-events. Everything here needs both outcomes present."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Mask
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


def compare(scores: dict[str, Floats], first: str, second: str, actual: Mask) -> Comparison:
    """DeLong's test of two scores on the same rows."""
    placed = []
    for name in (first, second):
        ranking = Ranking.of(scores[name], actual)
        at = np.searchsorted(-ranking.scores, -scores[name])
        of_events, of_others = _placements(ranking)
        placed.append(np.where(actual, of_events[at], of_others[at]))
    gaps = placed[0] - placed[1]
    difference = float(gaps[actual].mean())
    error = math.sqrt(sum(np.var(gaps[side], ddof=1) / side.sum() for side in (actual, ~actual)))
    p_value = two_sided_p(difference / error) if error else float(difference == 0)
    return Comparison(first, second, difference, p_value)
