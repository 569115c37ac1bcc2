"""An axis's range and ticks, for any data: none, one value, or values of any size."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count

from reportgen.language.numbers import Format
from reportgen.report.document import Axis

_SLACK = 1e-9  # of a step, so that rounding error neither adds nor loses a tick
_LADDERS = ((1, 1.1, 1.25, 8, 9), (1, 2, 5), (1, 3))  # ticks within each tenfold step of a log axis


@dataclass(frozen=True)
class AxisScale:
    low: float
    high: float
    log: bool
    ticks: dict[float, str]

    def share(self, value: float) -> float:
        """How far along the axis the value lies: 0 at the low end, 1 at the high end."""
        if self.log:
            low, high = math.log(self.low), math.log(self.high)
            return (math.log(value) - low) / (high - low) if value > 0 else -math.inf
        return (value - self.low) / (self.high - self.low)

    def clamped(self, value: float) -> float:
        return min(max(self.share(value), 0), 1)

    @property
    def base(self) -> float:
        """Where bars start."""
        return self.clamped(1 if self.log else 0)


def is_drawable(value: object, axis: Axis) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and (value > 0 or not axis.log)


def fit(axis: Axis, values: Iterable[float], most_steps: int) -> AxisScale:
    """Ends that the axis leaves open are moved out to the next round number."""
    low, high = _extent(axis, [value for value in values if is_drawable(value, axis)])
    choices = _log_ticks(low, high) if axis.log else _linear_ticks(low, high, axis.format)
    ticks = next(ticks for ticks in choices if len(ticks) <= max(most_steps, 2) + 1)
    low = ticks[0] if axis.low is None else low
    high = ticks[-1] if axis.high is None else high
    scale = AxisScale(low, high, axis.log, {})
    ticks = [tick for tick in ticks if -_SLACK <= scale.share(tick) <= 1 + _SLACK]
    ticks = ticks if len(ticks) > 1 else [float(f"{end:.3g}") for end in (low, high)]
    labels = {tick: _exact(axis.format, [tick] if axis.log else ticks).show(tick) for tick in ticks}
    return replace(scale, ticks=labels)


def _extent(axis: Axis, values: list[float]) -> tuple[float, float]:
    values = [*values, *(end for end in (axis.low, axis.high) if end is not None)] or [float(axis.log)]
    low = min(values) if axis.low is None else axis.low
    high = max(values) if axis.high is None else axis.high
    if not math.isclose(low, high, rel_tol=1e-7):
        return low, high
    if axis.log:
        return low / 2, high * 2
    reach = abs(low) or 1
    below = axis.low is None and (low != 0 or axis.high is not None)
    return low - reach * below, high + reach * (axis.high is None or not below)


def _linear_ticks(low: float, high: float, format: Format) -> Iterator[list[float]]:
    """Ever coarser sets of round numbers that cover the range."""
    finest = math.floor(math.log10(high - low)) - 1
    whole = format.decimals == 0 and not format.percent and high - low >= 1
    for power in count(max(finest, 0) if whole else finest):
        for digits in ("1", "2", "2.5", "5"):
            step = Decimal(digits).scaleb(power)
            if digits != "2.5" or power >= 1 or (format.percent and power == -1):
                first = math.floor(low / float(step) + _SLACK)
                last = math.ceil(high / float(step) - _SLACK)
                yield [float(step * position) for position in range(first, last + 1)]


def _log_ticks(low: float, high: float) -> Iterator[list[float]]:
    first = math.floor(math.log10(low))
    last = math.ceil(math.log10(high))
    near_one = low >= 0.8 and high <= 1.25
    for digits in _LADDERS if near_one else _LADDERS[1:]:
        rungs = sorted({float(f"{digit}e{power}") for power in range(first, last + 1) for digit in digits})
        start = max((rung for rung in rungs if rung <= low), default=low)
        end = min((rung for rung in rungs if rung >= high), default=high)
        yield [rung for rung in rungs if start <= rung <= end]
    for stride in count(1):
        powers = range(first // stride * stride, last + stride, stride)
        yield [10.0 ** min(max(power, -307), 308) for power in powers]


def _exact(format: Format, ticks: list[float]) -> Format:
    """The axis's format with just the decimals that these ticks need."""
    numbers = [Decimal(f"{tick:.12g}").scaleb(2 * format.percent).normalize() for tick in ticks if tick]
    decimals = max((-int(number.as_tuple().exponent) for number in numbers), default=0)
    largest = max((number.adjusted() for number in numbers), default=0)
    if -6 < largest < 10:
        return replace(format, decimals=max(decimals, 0), scientific=False, least=None)
    digits = max(len(number.as_tuple().digits) for number in numbers)
    return Format(digits - 1, scientific=True)
