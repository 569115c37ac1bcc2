"""Round cut points for a number, the groups that they make, and those groups in words."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from reportgen.language.messages import Label
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import roundest
from reportgen.utils.arrays import Floats, Ints


def round_cuts(ranking: Ranking, windows: list[tuple[float, float]]) -> tuple[float, ...]:
    """The roundest value within each window, given as shares of the rows."""
    cuts = set()
    for high, low in ranking.scores[ranking.positions(np.array(windows) * ranking.size)].tolist():
        if low < high:
            # Whole numbers stay whole: the next one up divides the rows the same way.
            found = roundest(low, high)
            cuts.add(float(math.ceil(found)) if low % 1 == high % 1 == 0 else found)
    return tuple(sorted(cuts))


def even_cuts(ranking: Ranking, parts: int, least_rows: float) -> tuple[float, ...]:
    """Cuts into about equal groups, none under `least_rows` unless the number has only two values."""
    if len(ranking.scores) == 2:
        return round_cuts(ranking, [(0, 1)])
    if len(ranking.scores) <= parts:
        wanted = tuple(ranking.scores[-2::-1].tolist())
    else:
        wanted = round_cuts(ranking, [((k - 0.3) / parts, (k + 0.3) / parts) for k in range(1, parts)])
        wanted = wanted or round_cuts(ranking, list(pairwise(np.linspace(0, 1, parts + 1))))
    cuts = []
    above = float(ranking.size)
    for edge, rows in zip(wanted, ranking.flagged(np.array(wanted))[0].tolist(), strict=True):
        if min(rows, above - rows) >= least_rows:
            cuts.append(edge)
            above = rows
    return tuple(cuts)


def cut(values: Floats, cuts: tuple[float, ...]) -> Ints:
    """Each value's group: the number of cuts at or below it. Blanks come after the last."""
    groups = np.isnan(values) * np.int16(len(cuts) + 1)
    for edge in cuts:  # quicker than a binary search, for so few
        groups += values >= edge
    return np.asarray(groups)


def band_labels(cuts: tuple[float, ...], whole: bool, is_flag: bool = False) -> list[str]:
    return ["0", "1"] if is_flag and cuts else list(_band_labels(cuts, whole))


@lru_cache(maxsize=4096)  # selection asks for the same ones at every step
def _band_labels(cuts: tuple[float, ...], whole: bool) -> tuple[Label, ...]:
    if not cuts:
        return (Label("any value"),)

    def between(start: float, end: float) -> Label:
        if not whole:
            return Label("{start} to under {end}", start=start, end=end)
        if end - start == 1:
            return Label("{value}", value=start)
        return Label("{start} to {end}", start=start, end=end - 1)

    inner = (between(start, end) for start, end in pairwise(cuts))
    return Label("under {end}", end=cuts[0]), *inner, Label("{start} or more", start=cuts[-1])
