"""Round cut points for a number, and whether bands describe it clearly better than a line."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import expit, xlogy

from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import roundest

MOST_BANDS = 8
CLEAR_BIC_GAIN = 2.0
_FINE_EDGES = np.array([0, 0.005, 0.0125, *np.linspace(0.025, 0.975, 39), 0.9875, 0.995, 1])


def _round_cuts(ranking: Ranking, windows: list[tuple[float, float]]) -> tuple[float, ...]:
    """The roundest value within each window, given as shares of the rows."""
    cuts = set()
    for window in windows:
        high, low = (float(ranking.scores[ranking.position(part * ranking.size)]) for part in window)
        if low < high:
            # Whole numbers stay whole: the next one up divides the rows the same way.
            found = roundest(low, high)
            cuts.add(float(math.ceil(found)) if low % 1 == high % 1 == 0 else found)
    return tuple(sorted(cuts))


def even_cuts(ranking: Ranking, parts: int, least_rows: float) -> tuple[float, ...]:
    """Cuts into about equal groups, none under `least_rows` unless the number has only two values."""
    if len(ranking.scores) == 2:
        return _round_cuts(ranking, [(0, 1)])
    if len(ranking.scores) <= parts:
        wanted = tuple(ranking.scores[-2::-1].tolist())
    else:
        wanted = _round_cuts(ranking, [((k - 0.3) / parts, (k + 0.3) / parts) for k in range(1, parts)])
        wanted = wanted or _round_cuts(ranking, list(pairwise(np.linspace(0, 1, parts + 1))))
    cuts, above = [], float(ranking.size)
    for edge in wanted:
        rows = ranking.flagged(edge)[0]
        if min(rows, above - rows) >= least_rows:
            cuts.append(edge)
            above = rows
    return tuple(cuts)


def band_penalty(bands: int, rows: int) -> float:
    """BIC's charge for so many bands over a line: each has a level, and all but one a cut point."""
    return (2 * bands - 3) * math.log(rows) + CLEAR_BIC_GAIN


def best_bands(ranking: Ranking, least_rows: float) -> tuple[float, ...] | None:
    """The cuts of the best bands by BIC, if they beat a straight line when the number stands alone."""
    if len(ranking.scores) < 3:
        return None
    cuts = _round_cuts(ranking, list(pairwise(_FINE_EDGES)))
    above = ranking.flagged(np.array([-np.inf, *cuts, np.inf]))
    rows, events = (totals[:, None] - totals[None, :] for totals in above)
    others = rows - events
    # A band of one outcome would have infinite odds.
    allowed = (rows >= least_rows) & (events >= 1) & (others >= 1)
    fit = np.full(rows.shape, -np.inf)
    fit[allowed] = sum(xlogy(part[allowed], part[allowed] / rows[allowed]) for part in (events, others))

    best = fit[0]
    paths: list[list[int]] = [[] for _ in fit]
    winner, to_beat = None, 2 * _line_likelihood(ranking)
    for bands in range(2, MOST_BANDS + 1):
        totals = best[:, None] + fit
        best, paths = totals.max(axis=0), [[*paths[last], int(last)] for last in totals.argmax(axis=0)]
        if (merit := 2 * best[-1] - band_penalty(bands, ranking.size)) > to_beat:
            winner, to_beat = tuple(cuts[edge - 1] for edge in paths[-1]), merit
    return winner


def _line_likelihood(ranking: Ranking) -> float:
    values = ranking.scores / np.abs(ranking.scores).max()
    terms = np.array([np.ones_like(values), (values - values.mean()) / values.std()])
    rate = ranking.total_events / ranking.size
    beta, step, best = np.array([math.log(rate / (1 - rate)), 0]), np.zeros(2), -np.inf
    for _ in range(40):
        log_odds = (beta + step) @ terms
        likelihood = float(ranking.events @ log_odds - ranking.rows @ np.logaddexp(0, log_odds))
        if likelihood < best - 1e-3:
            step /= 2
            continue
        if likelihood < best + 1e-2:
            break
        beta, best, fitted = beta + step, likelihood, expit(log_odds)
        information = (terms * (ranking.rows * fitted * (1 - fitted))) @ terms.T + 1e-9 * np.eye(2)
        step = np.linalg.solve(information, terms @ (ranking.events - ranking.rows * fitted))
    return best
