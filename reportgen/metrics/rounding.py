"""Round numbers, built from decimal text so that they equal what a person would type."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from functools import lru_cache

import numpy as np

from reportgen.utils.arrays import Floats


def _multiple(value: float, step: Decimal, rounding: str) -> float:
    return float((Decimal(repr(float(value))) / step).to_integral_value(rounding) * step) + 0.0


def _power(value: float) -> int:
    return Decimal(repr(float(value))).adjusted()


def to_digits(value: float, digits: int = 3) -> float:
    step = Decimal(1).scaleb(_power(value) - digits + 1)
    return _multiple(float(f"{value:.15g}"), step, ROUND_HALF_UP)


def floors(values: Floats, digits: int) -> Floats:
    """The distinct results of rounding each value down to so many significant digits, highest first."""
    ordered = np.sort(values)
    found = []
    end = len(ordered)
    while end:
        value = ordered[end - 1]
        found.append(_multiple(value, Decimal(1).scaleb(max(_power(value), -9) - digits + 1), ROUND_FLOOR))
        end = min(end - 1, int(np.searchsorted(ordered, found[-1])))
    return np.array(found)


@lru_cache(maxsize=1 << 15)  # each fold asks for much the same
def roundest(above: float, at_most: float) -> float:
    """The roundest number in (above, at_most], and of those the nearest to the middle."""
    if above < 0 <= at_most:
        return 0.0
    top = _power(max(abs(above), abs(at_most)))
    end = Decimal(repr(float(at_most)))
    for power in range(top, top - 15, -1):
        for step in (Decimal(1).scaleb(power), Decimal(5).scaleb(power - 1)):
            if above < (highest := float((end / step).to_integral_value(ROUND_FLOOR) * step) + 0.0):
                middle = _multiple(above / 2 + at_most / 2, step, ROUND_HALF_UP)
                return middle if above < middle <= at_most else highest
    return float(at_most)


def outward(low: float, high: float) -> tuple[float, float]:
    """A range widened to round ends, so that it quotes no row."""
    step = Decimal(5).scaleb(_power(high - low or abs(high) or 1) - 1)
    return _multiple(low, step, ROUND_FLOOR), _multiple(high, step, ROUND_CEILING)


def readable_step(spread: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on that is no more than `spread`."""
    power = math.floor(math.log10(spread))
    return max((step for lead in (2, 5) if (step := float(f"{lead}e{power}")) <= spread), default=10.0**power)


def whole_if_near(count: float) -> float:
    """A sum of weights that is whole but for rounding, as an int."""
    return round(count) if abs(count - round(count)) < 1e-6 else count
