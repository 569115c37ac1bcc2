"""Level bars with their values beside them and no axis. Lengths are in ems of their type."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reportgen.render.html.measure import width_of
from reportgen.report.document import BarChart, Ink
from reportgen.report.document.charts import bar_range

TYPE_SIZE = 0.88  # of the body text; as .bars in the style sheet
_LEAST_LABELS = 0.3  # of the width
_MOST_LABELS = 0.58


class Bar(NamedTuple):
    label: str
    value: str
    ink: Ink
    start: float  # percent of the scale
    length: float


@dataclass(frozen=True)
class BarList:
    chart: BarChart
    bars: list[Bar]
    label_percent: float
    value_width: float


def bar_lists(charts: Sequence[BarChart], width: float) -> list[BarList]:
    """They share a scale and their margins, so that bars of one length stand for one value.

    `width` is that of each, in ems of the body text.
    """
    low, high = bar_range(charts)
    lists = [_bars(chart, low, high) for chart in charts]
    labels = max((width_of(bar.label) for bars in lists for bar in bars), default=0) + 1
    values = max((width_of(bar.value) for bars in lists for bar in bars), default=0) + 0.6
    share = min(max(labels * TYPE_SIZE / width, _LEAST_LABELS), _MOST_LABELS)
    return [
        BarList(chart, bars, round(100 * share, 1), round(values, 1))
        for chart, bars in zip(charts, lists, strict=True)
    ]


def _bars(chart: BarChart, low: float, high: float) -> list[Bar]:
    series = chart.series[0]
    bars = []
    for row, (label, value) in enumerate(zip(chart.categories, series.y.values, strict=True)):
        size = value if isinstance(value, int | float) and math.isfinite(value) else 0
        start, length = (round(100 * each / (high - low), 2) for each in (min(size, 0) - low, abs(size)))
        bars.append(Bar(label, series.y.format_at(row).show(value), series.ink_at(row), start, length))
    return bars
