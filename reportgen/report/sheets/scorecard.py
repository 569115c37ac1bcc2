"""Scorecard: the table that a credit officer signs."""

import re

from reportgen.fitting.scorecard import CardLine
from reportgen.intake.order import natural_order
from reportgen.language.numbers import (
    COUNT,
    GENERAL,
    ONE_PLACE,
    PERCENT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
    Format,
)
from reportgen.model.points import Points
from reportgen.model.terms import BLANK, OTHER
from reportgen.report.document import (
    Axis,
    Block,
    ColumnChart,
    Fields,
    Heading,
    Ink,
    Paragraph,
    ReportTable,
    Row,
    RowStyle,
    Scalar,
    Section,
    Series,
    SignOff,
    Vector,
    value_of,
)
from reportgen.report.formula.functions import LN, ratio
from reportgen.report.parts.context import Context
from reportgen.report.parts.live_strategy import live_strategy
from reportgen.results import Built
from reportgen.utils.text import clip, count

_MOST_BARS, _MOST_IN_SUMMARY = 12, 15
_INKS: tuple[Ink, Ink] = ("main", "second")
_UNSEEN = {BLANK: "Blank", OTHER: "Any other value"}


def section(context: Context) -> Section | None:
    figures, model = context.built, context.run.model
    if not (figures and model and model.points):
        return None
    by_variable = {
        driver.name: _in_order(
            [entry for entry in figures.scorecard if entry.variable == driver.name], driver.form
        )
        for driver in figures.model.drivers
    }
    least, most = (sum(end(own) for own in model.points.table.values()) for end in (min, max))
    drawn = [_charts(context, name, own) for name, own in by_variable.items()]
    charts = [chart for pair, _ in drawn for chart in pair]
    blocks: list[Block] = [
        Row([_scale(model.points), _bands(context, figures)]),
        _card(context, figures, by_variable),
        Heading("Each variable in a picture"),
        Row(charts[::2] + charts[1::2], only="workbook"),
        Row(charts[: 2 * _MOST_IN_SUMMARY : 2], only="summary"),
        *([Paragraph(_policy(context))] if figures.strategy else []),
        SignOff(["Scorecard approved by"]),
    ]
    return Section(
        name="Scorecard",
        about="The points for each answer",
        finding=(
            f"Add up one line for each of {count(len(by_variable), 'variable')}. Totals run from {least:,} to "
            f"{most:,} points, and more points are safer."
        ),
        guide=f"Bad means {context.event}. A blank or unknown answer never earns more than the variable's average.",
        blocks=blocks,
        workings=[table for _, table in drawn],
    )


def _policy(context: Context) -> str:
    fewest = value_of(live_strategy(context).points)
    return f"The cutoff that goes with this card: approve at {fewest:,} points or more, and decline the rest."


def _in_order(entries: list[CardLine], form: str) -> list[CardLine]:
    if form != "levels":
        return entries
    named = [entry for entry in entries if entry.level not in _UNSEEN]
    order = natural_order([entry.level for entry in named])
    named.sort(key=lambda entry: order.index(entry.level) if order else entry.points)
    return named + [entry for entry in entries if entry.level in _UNSEEN]


def _scale(scale: Points) -> Fields:
    base = Scalar(scale.base_points, GENERAL, "Base points", "At the base odds")
    odds = Scalar(scale.base_odds, GENERAL, "Base odds", "Good for each bad")
    double = Scalar(scale.points_to_double, GENERAL, "Points to double", "So many more double the odds")
    factor = Scalar(double / LN(2), TWO_PLACES, "Factor", "Points for each unit of log-odds")
    offset = Scalar(base - factor * LN(odds), TWO_PLACES, "Offset", "Points at even odds")
    return Fields("The scale", [base, odds, double, factor, offset])


def _bands(context: Context, figures: Built) -> ReportTable:
    bands = figures.score_bands
    rows = Vector(context.cases.capitalize(), [band.rows for band in bands], COUNT)
    bads = Vector("Bad", [band.events for band in bands], COUNT)
    columns = [
        Vector("Points", [band.points for band in bands]),
        rows,
        bads,
        Vector("Bad rate", bads / rows, PERCENT),
        Vector("Predicted", [band.mean_score for band in bands], PERCENT),
        Vector("Good for each bad", ratio(rows - bads, bads), TWO_PLACES),
    ]
    return ReportTable("From points to bad rate", columns, f"Measured on {context.judged_cases}.")


def _card(context: Context, figures: Built, by_variable: dict[str, list[CardLine]]) -> ReportTable:
    values = {column.name: column.information_value for column in figures.columns}
    lines: list[tuple[str, CardLine | None, str]] = []
    for name, own in by_variable.items():
        value = values.get(name)
        lines.append((context.title(name), None, "" if value is None else f"Information value {value:.3f}"))
        lines += [(_UNSEEN.get(e.level, clip(e.level)), e, _remark(e, name, context)) for e in own]

    def figure(header: str, key: str, format: Format) -> Vector:
        found = [getattr(entry, key) if entry else None for _, entry, _ in lines]
        return Vector(
            header,
            [UNDEFINED if e and v is None else v for v, (_, e, _) in zip(found, lines, strict=True)],
            format,
        )

    columns = [
        Vector("Variable and answer", [label for label, _, _ in lines]),
        figure("Points", "points", COUNT),
        figure(context.cases.capitalize(), "rows", COUNT),
        figure("Bad", "events", COUNT),
        figure("Bad rate", "rate", PERCENT),
        figure("WoE", "woe", THREE_PLACES),
        Vector("Note", [note for _, _, note in lines]),
    ]
    styles: dict[int, RowStyle] = {
        at: "member" if entry else "group" for at, (_, entry, _) in enumerate(lines)
    }
    note = (
        "Training rows. Weight of evidence (WoE) is above 0 where an answer is safer than average, taken alone; points "
        "also allow for the other variables. An information value under 0.1 is weak, and over 0.3 strong."
    )
    return ReportTable("The points", columns, note, styles)


def _charts(
    context: Context, variable: str, entries: list[CardLine]
) -> tuple[list[ColumnChart], ReportTable]:
    largest = sorted((entry for entry in entries if entry.rows), key=lambda entry: -entry.rows)[:_MOST_BARS]
    shown, name = [entry for entry in entries if entry in largest], clip(context.title(variable), 26)
    labels = Vector("Answer", [clip(_shortened(entry.level), 16) for entry in shown])
    rates = Vector("Bad rate", [entry.rate for entry in shown], PERCENT)
    evidence = Vector("WoE", [entry.woe for entry in shown], TWO_PLACES)
    axes = (
        Axis("Bad rate", WHOLE_PERCENT if max(rates.values) > 0.05 else PERCENT, 0),
        Axis("Weight of evidence", ONE_PLACE),
    )
    charts = [
        ColumnChart(
            f"{name}: {words}",
            f"The {words} of each answer to {name}, from {column.format.show(min(column.values))} to "
            f"{column.format.show(max(column.values))}.",
            Axis("Answer"),
            axis,
            (Series(column.header, labels, column, "bar", ink),),
            small=True,
        )
        for words, column, axis, ink in zip(("bad rate", "WoE"), (rates, evidence), axes, _INKS, strict=True)
    ]
    return charts, ReportTable(f"{name}: scorecard charts", [labels, rates, evidence])


def _shortened(band: str) -> str:
    between = re.sub(r"(?<=\d) to (under )?(?=\d)", "–", band)
    return re.sub(r"^under (?=-?\d)", "<", between).replace(" or more", "+")


def _remark(entry: CardLine, variable: str, context: Context) -> str:
    assert context.run.model is not None
    term = next(term for term in context.run.model.variables if term.name == variable)
    if entry.level == BLANK and BLANK not in term.levels:
        return "Too few to tell, so the fewest points"
    return "Held down to the variable's average" if entry.held else ""
