"""Periods: the record in calendar order."""

from reportgen.language.numbers import (
    COUNT,
    PERCENT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
    Format,
    significant,
)
from reportgen.metrics.drift import LEAST_ROWS, SHIFTED_ABOVE
from reportgen.report.document import (
    Axis,
    Block,
    ColumnChart,
    ReportTable,
    Row,
    Section,
    Series,
    Tone,
    Vector,
)
from reportgen.report.parts.context import Context
from reportgen.results import Period


def section(context: Context) -> Section | None:
    if not (periods := context.figures.periods):
        return None
    drawn = [made for make in (_rate_chart, _auc_chart, _shift_chart) if (made := make(context, periods))]
    blocks: list[Block] = [Row([chart for chart, _ in drawn])] if drawn else []
    against = "all periods together" if context.evaluated else "the training rows"
    open_too = ", and those with no outcome yet" if any(p.rows > p.outcomes for p in periods) else ""
    rows = f"{context.judged_cases}{open_too}" if context.figures.judged else f"scored {context.cases}"
    if context.scored and not context.figures.judged and context.scored.drift_rows.which in ("new", "open"):
        rows += " that are new to the model"
    return Section(
        name="Periods",
        about="How the scores did over time",
        finding=context.finding("periods").message,
        guide=(
            f"From the {rows}. AUC is the quality of the ranking. PSI is how far the scores have moved from "
            f"{against}; over {SHIFTED_ABOVE} is far."
        ),
        blocks=[*blocks, _table(context, periods)],
        workings=[table for _, table in drawn],
    )


def _status(period: Period) -> tuple[str, Tone]:
    if period.problems:
        return ", ".join(period.problems).capitalize(), "warn"
    return ("In line", "good") if period.is_judgeable else ("Too small to judge", "quiet")


def _table(context: Context, periods: list[Period]) -> ReportTable:
    def figure(header: str, key: str, format: Format, always: bool = True) -> Vector:
        values = [getattr(period, key) if always or period.is_judgeable else None for period in periods]
        return Vector(header, [UNDEFINED if value is None else value for value in values], format)

    score = (
        ("Predicted rate", PERCENT)
        if context.is_probability
        else ("Average score", significant(periods[0].mean_score))
    )
    columns = [
        Vector("Status", [_status(period)[0] for period in periods]),
        Vector("Period", [period.period for period in periods]),
        figure(context.cases.capitalize(), "rows", COUNT),
        *(
            [figure("With an outcome", "outcomes", COUNT)]
            if any(0 < p.outcomes < p.rows for p in periods)
            else []
        ),
        Vector(f"With {context.event}", [p.events if p.outcomes else UNDEFINED for p in periods], COUNT),
        figure("Actual rate", "event_rate", PERCENT),
        figure(score[0], "mean_score", score[1]),
        figure("AUC", "auc", THREE_PLACES, always=False),
        figure("Shift (PSI)", "psi", THREE_PLACES, always=False),
    ]
    note = f"A period is judged from {LEAST_ROWS} {context.cases}, and its AUC from ten of each outcome."
    return ReportTable(
        "Each period", columns, note, tones={at: _status(period)[1] for at, period in enumerate(periods)}
    )


def _chart(
    title: str, axis: Axis, periods: list[Period], *lines: tuple[str, str]
) -> tuple[ColumnChart, ReportTable] | None:
    """Each line is a header and the field that it draws."""
    if len(periods) < 2:
        return None
    labels = Vector("Period", [period.period.rpartition(" to ")[2] for period in periods])
    columns = [
        Vector(header, [getattr(period, key) for period in periods], axis.format) for header, key in lines
    ]
    ends = " to ".join(axis.format.show(end(columns[0].values)) for end in (min, max))
    series = [Series(columns[0].header, labels, columns[0], "line-points")]
    series += [Series(column.header, labels, column, "dashed", "accent") for column in columns[1:]]
    alt = f"{title}, from {labels.values[0]} to {labels.values[-1]}. It runs from {ends}."
    return ColumnChart(title, alt, Axis("Period"), axis, tuple(series)), ReportTable(
        title, [labels, *columns]
    )


def _rate_chart(context: Context, periods: list[Period]) -> tuple[ColumnChart, ReportTable] | None:
    known = [period for period in periods if period.event_rate is not None]
    lines = [("Actual", "event_rate")] if known else []
    lines += [("Predicted", "mean_score")] if context.is_probability else []
    return _chart(
        "Rate by period", Axis(f"Share with {context.event}", WHOLE_PERCENT, 0), known or periods, *lines
    )


def _auc_chart(context: Context, periods: list[Period]) -> tuple[ColumnChart, ReportTable] | None:
    judged = [period for period in periods if period.is_judgeable and period.auc is not None]
    low = 0.5 if all((period.auc or 0) >= 0.5 for period in judged) else 0
    return _chart("Ranking quality by period", Axis("AUC", TWO_PLACES, low, 1), judged, ("AUC", "auc"))


def _shift_chart(context: Context, periods: list[Period]) -> tuple[ColumnChart, ReportTable] | None:
    judged = [period for period in periods if period.is_judgeable]
    high = None if any(period.psi > 0.3 for period in judged) else 0.3
    return _chart("Shift in the scores by period", Axis("PSI", TWO_PLACES, 0, high), judged, ("PSI", "psi"))
