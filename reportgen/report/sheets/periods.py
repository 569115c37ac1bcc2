"""Periods: the record in calendar order."""

from reportgen.language.messages import Label, capitalised, tr, tr_in, tr_noop, worded
from reportgen.language.numbers import (
    COUNT,
    PERCENT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
    Format,
    plain,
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

_PROBLEMS = {
    "shifted": tr_noop("scores shifted"),
    "ranks worse": tr_noop("weaker ranking"),
    "more events than predicted": tr_noop("rate above the prediction"),
    "fewer events than predicted": tr_noop("rate below the prediction"),
}

_Drawn = tuple[ColumnChart, ReportTable]


def section(context: Context) -> Section | None:
    if not (periods := context.figures.periods):
        return None
    drawn = [made for make in (_rate_chart, _auc_chart, _shift_chart) if (made := make(context, periods))]
    blocks: list[Block] = [Row([chart for chart, _ in drawn])] if drawn else []
    return Section(
        name=tr_in("sheet", "Periods"),
        about=tr("How the scores did over time"),
        finding=context.finding("periods").message,
        guide=f"{_basis(context, periods)} {_measures(context)}",
        blocks=[*blocks, _table(context, periods)],
        workings=[table for _, table in drawn],
    )


def _basis(context: Context, periods: list[Period]) -> str:
    if context.figures.judged and any(period.rows > period.outcomes for period in periods):
        return tr("This covers the {cases}, and those with no outcome yet.", cases=context.judged_cases)
    if context.figures.judged:
        return tr("This covers the {cases}.", cases=context.judged_cases)
    if context.scored and context.scored.drift_rows.which in ("new", "open"):
        return tr("This covers the {cases} that are new to the model.", cases=context.cases)
    return tr("This covers all the {cases} that were scored.", cases=context.cases)


def _measures(context: Context) -> str:
    if context.evaluated:
        shift = tr_noop(
            "PSI shows how far a period's scores differ from those of all periods; over {limit} is far."
        )
    else:
        shift = tr_noop("PSI shows how far the scores have moved since training; over {limit} is far.")
    ranking = [tr("AUC shows how well the scores rank.")] if context.figures.judged else []
    return " ".join([*ranking, tr(shift, limit=plain(SHIFTED_ABOVE))])


def _status(period: Period) -> tuple[str, Tone]:
    if period.problems:
        return capitalised(", ".join(tr(_PROBLEMS[problem]) for problem in period.problems)), "warn"
    return (tr("In line"), "good") if period.is_judgeable else (tr("Too small to judge"), "quiet")


def _table(context: Context, periods: list[Period]) -> ReportTable:
    def figure(header: str, values: list[float | None], format: Format) -> Vector:
        return Vector(header, [UNDEFINED if value is None else value for value in values], format)

    statuses = [_status(period) for period in periods]
    has_outcomes = any(period.outcomes for period in periods)
    columns = [
        Vector(tr("Status"), [text for text, _ in statuses]),
        Vector(tr("Period"), [worded(period.period) for period in periods]),
        figure(capitalised(context.cases), [period.rows for period in periods], COUNT),
    ]
    if any(0 < period.outcomes < period.rows for period in periods):
        columns.append(figure(tr("With an outcome"), [period.outcomes for period in periods], COUNT))
    if has_outcomes:
        columns += [
            figure(context.event, [period.events if period.outcomes else None for period in periods], COUNT),
            figure(tr("Actual rate"), [period.event_rate for period in periods], PERCENT),
        ]
    scores: list[float | None] = [period.mean_score for period in periods]
    if context.is_probability:
        columns.append(figure(tr("Predicted rate"), scores, PERCENT))
    else:
        columns.append(figure(tr("Average score"), scores, significant(scores[0])))
    if has_outcomes:
        areas = [period.auc if period.is_judgeable else None for period in periods]
        columns.append(figure(tr("AUC"), areas, THREE_PLACES))
    shifts = [period.psi if period.is_judgeable else None for period in periods]
    columns.append(figure(tr("Shift (PSI)"), shifts, THREE_PLACES))
    note = tr(
        "A period needs {least} to be judged, and ten of each outcome to have an AUC.",
        least=context.words.count(LEAST_ROWS),
    )
    return ReportTable(
        tr("Each period"), columns, note, tones={at: tone for at, (_, tone) in enumerate(statuses)}
    )


def _short_name(period: Period) -> str:
    """Periods that were joined go by the last of them, so that the labels fit under a chart."""
    name = period.period
    last = name.facts.get("end") if isinstance(name, Label) else None
    return worded(last if isinstance(last, str) else name)


def _chart(title: str, axis: Axis, periods: list[Period], fields: dict[str, str]) -> _Drawn | None:
    """`fields` are those of Period to draw, each with its header."""
    if len(periods) < 2:
        return None
    labels = Vector(tr("Period"), [_short_name(period) for period in periods])
    first, *others = [
        Vector(header, [getattr(period, field) for period in periods], axis.format)
        for field, header in fields.items()
    ]
    series = [Series(first.header, labels, first, "line-points")]
    series += [Series(column.header, labels, column, "dashed", "accent") for column in others]
    alt = tr(
        "{title}, from {first} to {last}. The lowest value is {low} and the highest is {high}.",
        title=title,
        first=labels.values[0],
        last=labels.values[-1],
        low=axis.format.show(min(first.values)),
        high=axis.format.show(max(first.values)),
    )
    chart = ColumnChart(title, alt, Axis(labels.header), axis, tuple(series))
    return chart, ReportTable(title, [labels, first, *others])


def _rate_chart(context: Context, periods: list[Period]) -> _Drawn | None:
    known = [period for period in periods if period.event_rate is not None]
    fields = {"event_rate": tr("Actual")} if known else {}
    if context.is_probability:
        fields["mean_score"] = tr("Predicted")
    rate = context.words.rate
    title = (
        tr("The {rate} by period", rate=rate) if known else tr("The predicted {rate} by period", rate=rate)
    )
    return _chart(title, Axis(capitalised(rate), WHOLE_PERCENT, 0), known or periods, fields)


def _auc_chart(context: Context, periods: list[Period]) -> _Drawn | None:
    judged = [period for period in periods if period.is_judgeable and period.auc is not None]
    low = 0.5 if all((period.auc or 0) >= 0.5 for period in judged) else 0
    return _chart(
        tr("Ranking quality by period"), Axis(tr("AUC"), TWO_PLACES, low, 1), judged, {"auc": tr("AUC")}
    )


def _shift_chart(context: Context, periods: list[Period]) -> _Drawn | None:
    judged = [period for period in periods if period.is_judgeable]
    high = None if any(period.psi > 0.3 for period in judged) else 0.3
    axis = Axis(tr("PSI"), TWO_PLACES, 0, high)
    return _chart(tr("Shift in the scores by period"), axis, judged, {"psi": tr("PSI")})
