"""Round cut points for a number, and whether bands describe it clearly better than a line."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import expit, xlogy

from reportgen.arrays import Floats, Mask
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import roundest
from reportgen.model.terms import cut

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
    if not _can_bend(ranking):
        return None
    cuts, rows, events = _spans(ranking)
    allowed = _allowed(rows, events, least_rows)
    fit = np.full(rows.shape, -np.inf)
    fit[allowed] = sum(
        2 * xlogy(part[allowed], part[allowed] / rows[allowed]) for part in (events, rows - events)
    )
    best, merit = _segment(cuts, fit, ranking.size)
    return best if merit > 2 * _line_likelihood(ranking) else None


def promising_bands(
    ranking: Ranking, least_rows: float, values: Floats, weights: Floats, pulls: Floats
) -> tuple[float, ...] | None:
    """The best cuts beside the other variables, if they come near enough to a line to deserve a refit.

    It fits a model's working response, `pulls` over `weights`, by weighted least squares.
    """
    if not _can_bend(ranking):
        return None
    cuts, rows, events = _spans(ranking)
    bins = cut(values, cuts)
    totals = (np.append(0, np.cumsum(np.bincount(bins, part, len(cuts) + 1))) for part in (weights, pulls))
    weight, pull = (total[None, :] - total[:, None] for total in totals)
    allowed = _allowed(rows, events, least_rows) & (weight > 1e-6)
    fit = np.full(rows.shape, -np.inf)
    fit[allowed] = pull[allowed] ** 2 / weight[allowed]
    best, merit = _segment(cuts, fit, ranking.size)
    scaled = values / np.abs(values).max()
    scaled -= weights @ scaled / weights.sum()
    line = pulls.sum() ** 2 / weights.sum() + (pulls @ scaled) ** 2 / (weights @ scaled**2)
    # The others are held still here, and would give way in a refit, so allow half the penalty.
    return best if merit + band_penalty(len(best) + 1, ranking.size) / 2 > line else None


def _can_bend(ranking: Ranking) -> bool:
    return len(ranking.scores) > 2 and 0 < ranking.total_events < ranking.size


def _spans(ranking: Ranking) -> tuple[tuple[float, ...], Floats, Floats]:
    """The possible cuts, and the rows and events between any two of them or the ends."""
    cuts = _round_cuts(ranking, list(pairwise(_FINE_EDGES)))
    rows, events = ranking.flagged(np.array([-np.inf, *cuts, np.inf]))
    return cuts, rows[:, None] - rows[None, :], events[:, None] - events[None, :]


def _allowed(rows: Floats, events: Floats, least_rows: float) -> Mask:
    """A band of one outcome would have infinite odds."""
    return (rows >= least_rows) & (events >= 1) & (rows - events >= 1)


def _segment(cuts: tuple[float, ...], fit: Floats, rows: int) -> tuple[tuple[float, ...], float]:
    """By dynamic programming, the cuts whose bands have the greatest total fit less the penalty, and that."""
    best = fit[0]
    paths: list[list[int]] = [[] for _ in fit]
    options = []
    for bands in range(2, MOST_BANDS + 1):
        totals = best[:, None] + fit
        best, paths = totals.max(axis=0), [[*paths[last], int(last)] for last in totals.argmax(axis=0)]
        if best[-1] > -np.inf:
            options.append(
                (tuple(cuts[edge - 1] for edge in paths[-1]), best[-1] - band_penalty(bands, rows))
            )
    return max(options, key=lambda option: option[1], default=((), -np.inf))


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
