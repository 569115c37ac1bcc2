"""The points behind the chart of one number's effect."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import scipy

from reportgen.fitting.rows import Rows
from reportgen.metrics.confusion import wilson
from reportgen.metrics.cuts import cut, even_cuts
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import to_digits
from reportgen.metrics.sample import small_below, tally
from reportgen.model.equation import Equation
from reportgen.model.terms import Combination, Line, Number

_ROWS_FOR_CURVE, _ROWS_FOR_RATES, _CURVE_POINTS = 2000, 200_000, 17


@dataclass(frozen=True)
class Observed:
    """About a tenth of the cases: their average value, and their rate with its 95% interval."""

    value: float
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Picture:
    observed: list[Observed]
    curve: list[tuple[float, float]]  # the average probability if every case had that value (Friedman 2001)


def picture(term: Number, ranking: Ranking, equation: Equation, rows: Rows) -> Picture | None:
    """None for a number with too few different values to draw."""
    least = max(small_below(rows.size), 15)
    cuts = even_cuts(ranking, 10 if rows.size >= 400 else 5, least)
    if not isinstance(term, Line):  # no point may straddle a step, or be a sliver beside one
        above = ranking.flagged(np.array(term.cuts))[0]
        clear = [
            np.abs(above - size).min(initial=least) >= least for size in ranking.flagged(np.array(cuts))[0]
        ]
        cuts = tuple(sorted({*term.cuts, *compress(cuts, clear)}))
    if len(cuts) < 2:
        return None
    observed = _observed(term, cuts, rows)
    start, end = observed[0].value, observed[-1].value
    return Picture(observed, _curve(term, equation, rows, start, end))


def _observed(term: Number, cuts: tuple[float, ...], rows: Rows) -> list[Observed]:
    sample = rows.sample.thinned(_ROWS_FOR_RATES)
    values = rows.whole.at(sample.rows).numbers(term.measured)
    parts, size = cut(values, cuts), len(cuts) + 2
    amounts, hits = (tally(parts, size, sample.amounts, only) for only in (None, sample.event))
    totals = tally(parts, size, sample.each * np.nan_to_num(values).clip(term.low, term.high))
    found = []
    for part in np.flatnonzero(amounts[:-1]):
        rate = float(hits[part] / amounts[part])
        cases = (
            float(amounts[part]) if sample.is_simple else sample.effective_size(sample.event, parts == part)
        )
        found.append(Observed(to_digits(totals[part] / amounts[part], 4), rate, *wilson(rate * cases, cases)))
    return found


def _curve(
    term: Number, equation: Equation, rows: Rows, start: float, end: float
) -> list[tuple[float, float]]:
    sample = rows.sample.thinned(_ROWS_FOR_CURVE)
    reader = rows.whole.at(sample.rows)
    moving = [other for other in equation.variables if any(field.name == term.name for field in other.fields)]
    rest = equation.log_odds(reader) - sum(other.contributions(reader) for other in moving)
    steps = [] if isinstance(term, Line) else list(term.cuts)
    steps += [
        condition.value
        for other in moving
        if isinstance(other, Combination)
        for condition in other.conditions
        if condition.field.name == term.name and condition.asks in ("under", "from")
    ]
    nudge = (end - start) * 1e-6
    smooth = np.linspace(start, end, _CURVE_POINTS if isinstance(term, Line) else 2).tolist()
    values = sorted(
        {*smooth, *(edge - shift for edge in steps if start < edge <= end for shift in (nudge, 0))}
    )
    curve = []
    for value in values:
        supposed = reader.supposing(term.name, value)
        log_odds = rest + sum(other.contributions(supposed) for other in moving)
        curve.append((value, float(np.average(scipy.special.expit(log_odds), weights=sample.amounts))))
    return curve
