"""A small chart of each number's effect: the observed rates with their intervals, and the model's curve."""

from dataclasses import replace

from reportgen.fitting.drivers import Driver
from reportgen.fitting.pictures import Picture
from reportgen.language.numbers import GENERAL, PERCENT, WHOLE_PERCENT, percent, plain
from reportgen.report.document import (
    Axis,
    Block,
    Heading,
    Paragraph,
    ReportTable,
    Row,
    Series,
    Vector,
    XYChart,
)
from reportgen.report.parts.context import Context
from reportgen.utils.text import clip

_MOST_IN_WORKBOOK, _MOST_IN_SUMMARY = 18, 3


def effect_charts(context: Context, drivers: list[Driver]) -> tuple[list[Block], list[ReportTable]]:
    drawn = [_chart(context, d.name, d.picture) for d in drivers if d.picture][:_MOST_IN_WORKBOOK]
    if not drawn:
        return [], []
    charts = [chart for chart, _ in drawn]
    guide = (
        f"Each point is the share of a group of {context.cases} with {context.event}, with its 95% interval. The "
        "line is their average chance, by the model, if only that number changed. They differ where other drivers "
        "move with it."
    )
    blocks: list[Block] = [
        Heading("How the chance changes with each number"),
        Paragraph(guide, small=True),
        Row(charts, only="workbook"),
        Row([replace(chart) for chart in charts[:_MOST_IN_SUMMARY]], only="summary"),
    ]
    return blocks, [table for _, tables in drawn for table in tables]


def _chart(context: Context, variable: str, picture: Picture) -> tuple[XYChart, list[ReportTable]]:
    name, points = clip(context.label(variable), 36), picture.observed
    values, rates = (
        Vector("Value", [p.value for p in points], GENERAL),
        Vector("Rate", [p.rate for p in points], PERCENT),
    )
    below = Vector("Whisker below", [max(0.0, point.rate - point.low) for point in points], PERCENT)
    above = Vector("Whisker above", [max(0.0, point.high - point.rate) for point in points], PERCENT)
    along = Vector("Value", [value for value, _ in picture.curve], GENERAL)
    chances = Vector("Chance", [chance for _, chance in picture.curve], PERCENT)
    ends = [f"{percent(point.rate)} near {plain(point.value)}" for point in (points[0], points[-1])]
    chart = XYChart(
        name,
        f"The share with {context.event} by {name}: from {ends[0]} to {ends[1]}. A line shows the model.",
        Axis(name, GENERAL),
        Axis("Rate", WHOLE_PERCENT if max(rates.values) > 0.05 else PERCENT, 0),
        (
            Series("Observed", values, rates, "point", "main", interval=(below, above)),
            Series("The model", along, chances, "line", "accent"),
        ),
        small=True,
    )
    return chart, [
        ReportTable(f"{name}: observed", [values, rates, below, above]),
        ReportTable(f"{name}: model", [along, chances]),
    ]
