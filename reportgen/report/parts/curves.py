"""The gain curve of a sample, from which the gain, KS and ROC charts are all drawn."""

from dataclasses import dataclass
from itertools import cycle
from typing import Literal

import numpy as np

from reportgen.language.numbers import PERCENT, WHOLE_PERCENT, percent
from reportgen.metrics.ranking import Ranking
from reportgen.report.document import Axis, Ink, Mark, ReportTable, Series, Vector, XYChart
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.workings import points, through

_MOST_CURVES = 12  # more cannot be told apart, and Excel takes no more than 255
_LOOKS: list[tuple[Mark, Ink]] = [
    ("line", "main"),
    ("dash-dot", "accent"),
    ("dashed", "second"),
    ("dotted", "third"),
]


@dataclass(frozen=True)
class Curve:
    table: ReportTable
    cases: Vector
    events: Vector
    others: Vector


def share_axis(title: str) -> Axis:
    return Axis(title, WHOLE_PERCENT, 0, 1)


def _curve_of(context: Context, title: str, ranking: Ranking, extra_share: float) -> Curve:
    rows = ranking.rows_above
    if len(rows) > 100:  # even steps of cases and of events, so that a rare event's steep start shows too
        by_events = np.interp(np.linspace(0, ranking.total_events, 26), ranking.events_above, rows)
        rows = np.unique(np.round([*ranking.edges(50), *by_events, extra_share * ranking.size]))
    found, total = ranking.in_top(rows, ranking.events), ranking.total_events
    columns = [
        Vector(f"Share of {context.cases}", (rows / ranking.size).tolist(), PERCENT),
        Vector(f"Share of {context.event}", (found / (total or 1)).tolist(), PERCENT),
        Vector(
            f"Share of {context.non_event}", ((rows - found) / (ranking.size - total or 1)).tolist(), PERCENT
        ),
    ]
    return Curve(ReportTable(f"Gain curve: {title}", columns), *columns)


@shared
def curve(context: Context, sample: str) -> Curve:
    widest = context.figures.performance[sample].ks_share
    return _curve_of(context, context.sample(sample), context.ranking(sample), widest)


@shared
def diagonal(context: Context) -> ReportTable:
    return points("Picking at random", [0, 1], [0, 1])


@shared
def perfect(context: Context) -> ReportTable:
    return points("A perfect ranking", [0, context.figures.main.event_rate, 1], [0, 1, 1])


def at_random(context: Context) -> Series:
    return through(diagonal(context), "At random", "dashed", "context")


def sample_series(context: Context, samples: list[str], across: Literal["cases", "others"]) -> list[Series]:
    """The first sample is drawn last, on top."""
    series = []
    for sample, (mark, ink) in zip(samples[:_MOST_CURVES], cycle(_LOOKS)):
        name = "The model" if len(samples) == 1 and not context.evaluated else context.sample(sample)
        series.append(
            Series(name, getattr(curve(context, sample), across), curve(context, sample).events, mark, ink)
        )
    return series[::-1]


def compared(context: Context) -> list[str]:
    return list(context.figures.performance) if context.evaluated else [context.judged]


def gain_chart(context: Context) -> XYChart:
    gain = percent(context.figures.main.deciles[1].gain)
    best = through(perfect(context), "Perfect", "dotted", "context")
    return XYChart(
        "Gain: how much is found by working down the list",
        f"Gain chart. The top 20% by score hold {gain} of all {context.events}; at random, 20%.",
        share_axis(f"Share of {context.cases}, highest scores first"),
        share_axis(f"Share of {context.outcome} found"),
        (best, at_random(context), *sample_series(context, compared(context), "cases")),
    )


def curve_workings(context: Context) -> list[ReportTable]:
    return [
        *(curve(context, name).table for name in context.figures.performance),
        diagonal(context),
        perfect(context),
    ]
