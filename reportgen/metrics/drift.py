"""How far a population has moved from the one that a model learnt on."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Ints

STABLE_BELOW, SHIFTED_ABOVE = 0.1, 0.25
# With ten bins, chance alone gives a PSI near 9 / rows.
LEAST_ROWS = 100


def shares(groups: Ints, group_count: int) -> list[float]:
    return [float(rows / len(groups)) for rows in np.bincount(groups, minlength=group_count)]


def psi(then: Sequence[float], now: Sequence[float]) -> float:
    """The population stability index: 0 for equal shares, with no upper limit."""
    before, after = np.maximum(then, 1e-4), np.maximum(now, 1e-4)
    return float((after - before) @ np.log(after / before))
