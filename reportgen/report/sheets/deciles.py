"""Deciles: gain, lift and KS."""

from dataclasses import replace

from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    TWO_PLACES,
    percent,
)
from reportgen.report.document import (
    Axis,
    Block,
    ColumnChart,
    ReportTable,
    Row,
    Section,
    Series,
    Vector,
    XYChart,
)
from reportgen.report.parts import curves
from reportgen.report.parts.context import Context
from reportgen.report.parts.decile_table import decile_table, top_part
from reportgen.report.parts.workings import points, through


def _headline(context: Context) -> str:
    line, share = top_part(context, 2)
    top = context.figures.main.deciles[line]
    return (
        f"The {share} of {context.cases} with the highest scores held {percent(top.gain)} of all {context.events}: "
        f"{top.cumulative_lift:.1f} times what picking at random finds."
    )


def section(context: Context) -> Section | None:
    if (judged := context.figures.judged) is None:
        return None
    (lift, lifts), (ks, gap) = _lift_chart(context), _ks_chart(context)
    others: list[Block] = [
        replace(decile_table(context, sample).table, only="workbook" if sample == "train" else None)
        for sample in context.figures.performance
        if sample != judged
    ]
    return Section(
        name="Deciles",
        about="Gain, lift and KS",
        finding=_headline(context),
        guide=(
            f"The {context.judged_cases} are sorted by score and cut into ten equal groups, the deciles. "
            f"Gain is the share of all {context.outcome} found so far. "
            "Lift is how many times better than random that is. KS is the widest gap between the two outcomes."
        ),
        blocks=[
            Row([curves.gain_chart(context), lift, ks], only="workbook"),
            Row([lift, ks], only="summary"),  # its first page has the gain chart
            decile_table(context, judged).table,
            *others,
        ],
        workings=[*curves.curve_workings(context), lifts, gap],
    )


def _lift_chart(context: Context) -> tuple[ColumnChart, ReportTable]:
    table = decile_table(context, context.judged)
    lines = [at for at, rows in enumerate(table.rows.values) if rows]
    number = Vector("Decile", [at + 1 for at in lines], COUNT)
    lift, so_far = (
        Vector(c.header, [c.at(at) for at in lines], c.format) for c in (table.lift, table.cumulative_lift)
    )
    one = Vector("At random", [1] * len(lines), TWO_PLACES)
    chart = ColumnChart(
        "Lift: how many times better than random",
        f"Lift chart. The highest scores have {lift.values[0]:.1f} times the overall rate.",
        Axis("Decile, highest scores first"),
        Axis("Times the overall rate", ONE_PLACE, 0),
        (
            Series("This decile", number, lift, "bar", "context"),
            Series("So far", number, so_far, "line-points"),
            Series("At random", number, one, "dashed", "accent"),
        ),
    )
    return chart, ReportTable("The lift chart", [number, lift, so_far, one])


def _ks_chart(context: Context) -> tuple[XYChart, ReportTable]:
    main, curve = context.figures.main, curves.curve(context, context.judged)
    top = main.ks_share + main.ks * (1 - main.event_rate)  # the share of events found where the gap is widest
    gap = points("The widest gap", [main.ks_share] * 2, [top - main.ks, top])
    chart = XYChart(
        f"KS: the outcomes are at most {percent(main.ks)} apart",
        f"KS chart. The gap is widest, {percent(main.ks)}, at {percent(main.ks_share)} of the way down the list.",
        curves.share_axis(f"Share of {context.cases}, highest scores first"),
        curves.share_axis("Share of each outcome passed"),
        (
            Series(context.event, curve.cases, curve.events),
            Series(context.non_event, curve.cases, curve.others, "dashed", "second"),
            through(gap, "Widest gap", "line-points", "accent"),
        ),
    )
    return chart, gap
