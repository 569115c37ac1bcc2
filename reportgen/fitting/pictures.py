"""The points behind the chart of one number's effect."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import scipy

from reportgen.fitting.rows import Rows
from reportgen.metrics.confusion import wilson
from reportgen.metrics.cuts import cut, even_cuts
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import roundest, to_digits
from reportgen.metrics.sample import Sample, small_below, tally
from reportgen.model.equation import Equation
from reportgen.model.terms import Combination, Line, Number
from reportgen.utils.arrays import Floats

_ROWS_FOR_CURVE = 2000
_ROWS_FOR_RATES = 200_000
_CURVE_POINTS = 17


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
    curve: list[tuple[float, float]]  # their average probability if all had that value (Friedman 2001)


def shown_cuts(ranking: Ranking, parts: int, least: float) -> tuple[float, ...]:
    """About equal groups. A value that most cases share stands alone, and each side of it is divided."""
    scores = ranking.scores
    mode = int(ranking.rows.argmax())
    if len(scores) <= 2 or ranking.rows[mode] <= ranking.size / 2:
        return even_cuts(ranking, parts, least)
    cuts = []
    for side, edge in ((slice(mode), mode), (slice(mode + 1, None), mode + 1)):
        rest = Ranking(scores[side], ranking.rows[side], ranking.events[side])
        if rest.size >= least:
            cuts.append(roundest(float(scores[edge]), float(scores[edge - 1])))
            if parts >= 4 and (len(rest.scores) > 2 or rest.rows.min() >= least):
                cuts += shown_cuts(rest, parts // 2, least)
    return tuple(sorted(cuts))


def picture(term: Number, ranking: Ranking, equation: Equation, rows: Rows) -> Picture | None:
    """None for a number with too few different values to draw."""
    least = max(small_below(rows.size), 15)
    cuts = shown_cuts(ranking, 10 if rows.size >= 400 else 5, least)
    if not isinstance(term, Line):  # no point may straddle a step, or be a sliver beside one
        above = ranking.flagged(np.array(term.cuts))[0]
        clear = [
            np.abs(above - size).min(initial=least) >= least for size in ranking.flagged(np.array(cuts))[0]
        ]
        cuts = tuple(sorted({*term.cuts, *compress(cuts, clear)}))
    if len(cuts) < 2:
        return None
    sample = rows.sample.thinned(_ROWS_FOR_RATES)
    values = rows.whole.at(sample.rows).numbers(term.measured)
    observed = _observed(term, cuts, sample, values)
    there = ~np.isnan(values)  # cases with a blank or a code are in no point, so they are not in the line
    drawn = (rows.sample if there.all() else sample.take(there)).thinned(_ROWS_FOR_CURVE)
    start = observed[0].value
    end = observed[-1].value
    return Picture(observed, _curve(term, equation, Rows(rows.whole, drawn), start, end))


def _observed(term: Number, cuts: tuple[float, ...], sample: Sample, values: Floats) -> list[Observed]:
    parts = cut(values, cuts)
    size = len(cuts) + 2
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
    reader = rows.reader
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
        curve.append((value, float(np.average(scipy.special.expit(log_odds), weights=rows.sample.amounts))))
    return curve
