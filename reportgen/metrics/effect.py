"""The difference between two rates."""

import math

from reportgen.metrics.confusion import wilson


def newcombe(hits: int, rows: int, other_hits: int, other_rows: int) -> tuple[float, float, float]:
    """The first rate less the other, and its 95% interval by method 10 of Newcombe (1998)."""
    rate = hits / rows
    other = other_hits / other_rows
    (low, high), (other_low, other_high) = wilson(hits, rows), wilson(other_hits, other_rows)
    difference = rate - other
    below, above = math.hypot(rate - low, other_high - other), math.hypot(high - rate, other - other_low)
    return difference, difference - below, difference + above
