"""How far a population has moved from the one that a model learnt on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from reportgen.utils.arrays import Floats, Ints

STABLE_BELOW = 0.1
SHIFTED_ABOVE = 0.25
# With ten bins, chance alone gives a PSI near 9 / rows.
LEAST_ROWS = 100


@dataclass(frozen=True)
class Shift:
    psi: float
    status: Literal["too few", "stable", "moved", "shifted"]


def shift(then: Sequence[float], now: Sequence[float], rows_then: float, rows_now: float) -> Shift:
    """The customary limits of PSI, but only where Pearson's test shows more than chance."""
    index = psi(then, now)
    before = np.array(then)
    after = np.array(now)
    if rows_now < LEAST_ROWS:
        return Shift(index, "too few")
    pooled = (before * rows_then + after * rows_now) / (rows_then + rows_now)
    there = pooled > 0
    statistic = ((after - before)[there] ** 2 / pooled[there]).sum() / (1 / rows_then + 1 / rows_now)
    if index < STABLE_BELOW or scipy.special.chdtrc(max(1, there.sum() - 1), statistic) > 0.002:
        return Shift(index, "stable")
    return Shift(index, "shifted" if index > SHIFTED_ABOVE else "moved")


def shares(groups: Ints, group_count: int, weights: Floats | None = None) -> list[float]:
    totals = np.bincount(groups, weights, group_count)
    return [float(total) for total in totals / totals.sum()]


def psi(then: Sequence[float], now: Sequence[float]) -> float:
    """The population stability index: 0 for equal shares, with no upper limit."""
    before, after = np.maximum(then, 1e-4), np.maximum(now, 1e-4)
    return float((after - before) @ np.log(after / before))
