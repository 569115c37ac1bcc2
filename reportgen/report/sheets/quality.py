"""Quality: how good the scores are, against what, and every check."""

import numpy as np

from reportgen.language.numbers import (
    COUNT,
    P_VALUE,
    PERCENT,
    THREE_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
    Format,
    Value,
    percent,
    plain,
    significant,
)
from reportgen.metrics.rounding import outward, readable_step
from reportgen.report.document import (
    Axis,
    Block,
    ColumnChart,
    Paragraph,
    ReportTable,
    Row,
    Section,
    Series,
    Vector,
    XYChart,
)
from reportgen.report.parts import curves
from reportgen.report.parts.codes import STATUSES
from reportgen.report.parts.context import Context
from reportgen.report.parts.measures import benchmark_table, measures_table
from reportgen.report.parts.workings import points, through
from reportgen.utils.text import clip


def section(context: Context) -> Section | None:
    figures = context.figures
    if figures.judged is None:
        return None
    charts: list[Block] = [_roc_chart(context)]
    workings = curves.curve_workings(context)
    for make in [_calibration_chart, _spread_chart] if context.is_probability else [_spread_chart]:
        chart, tables = make(context)
        charts.append(chart)
        workings += tables
    blocks: list[Block] = [Row(charts), measures_table(context), benchmark_table(context)]
    if context.evaluated and context.evaluated.comparisons:
        blocks += [Paragraph(comparison_sentence(context)), _comparisons(context)]
    if figures.segments:
        blocks.append(segments_table(context))
    return Section(
        name="Quality",
        about="How good the scores are, and every check",
        finding=(
            f"Given one {context.case} with {context.event} and one without, the scores put them in the right order "
            f"{percent(figures.main.auc)} of the time."
        ),
        guide=f"That share is the AUC; a coin toss gets 50%. It was measured on {context.judged_cases}.",
        blocks=[*blocks, checks_table(context)],
        workings=workings,
    )


def checks_table(context: Context, with_messages: bool = True) -> ReportTable:
    findings = sorted(context.findings, key=lambda finding: list(STATUSES).index(finding.status))
    columns = [
        Vector("Status", [STATUSES[finding.status][0] for finding in findings]),
        Vector("Check", [finding.title for finding in findings]),
        Vector("What was found, and what to do", [finding.message for finding in findings]),
    ]
    tones = {at: STATUSES[finding.status][1] for at, finding in enumerate(findings)}
    return ReportTable("The checks", columns if with_messages else columns[:2], tones=tones)


def comparison_sentence(context: Context) -> str:
    assert context.evaluated
    closest = min(context.evaluated.comparisons, key=lambda comparison: comparison.auc_difference)
    best, next_best = context.label(closest.first), context.label(closest.second)
    areas = " against ".join(
        f"{context.figures.performance[n].auc:.3f}" for n in (closest.first, closest.second)
    )
    lead = "is clearly ahead of" if closest.p_value < 0.05 else "could by chance alone be ahead of"
    return (
        f"{best} ranks best, and {lead} {next_best} (AUC {areas}; p-value {P_VALUE.show(closest.p_value)}). "
        f"The key figures, plan and cutoffs are those of {context.label(context.judged)}, which was named first."
    )


def _comparisons(context: Context) -> ReportTable:
    assert context.evaluated
    found = context.evaluated.comparisons
    columns = [
        Vector("Best score", [context.label(pair.first) for pair in found]),
        Vector("Against", [context.label(pair.second) for pair in found]),
        Vector("Lead in AUC", [pair.auc_difference for pair in found], THREE_PLACES),
        Vector("p-value", [pair.p_value for pair in found], P_VALUE),
        Vector("Reading", ["Really better" if pair.p_value < 0.05 else "Could be chance" for pair in found]),
    ]
    return ReportTable("Is the best score really better?", columns, "By DeLong's test on the same rows.")


def segments_table(context: Context) -> ReportTable:
    found = context.figures.segments

    def figure(header: str, key: str, format: Format) -> Vector:
        values: list[Value] = [getattr(segment, key) for segment in found]
        return Vector(header, [UNDEFINED if value is None else value for value in values], format)

    rows, events = (
        figure(context.cases.capitalize(), "rows", COUNT),
        figure(f"With {context.event}", "events", COUNT),
    )
    columns = [
        Vector(
            "Segment", [f"{context.label(segment.column)}: {clip(segment.level, 40)}" for segment in found]
        ),
        *(rows, events, figure("Actual rate", "event_rate", PERCENT)),
        figure(
            "Average score",
            "mean_score",
            PERCENT if context.is_probability else significant(found[0].mean_score),
        ),
        figure("AUC", "auc", THREE_PLACES),
        figure("Share flagged", "flagged", PERCENT),
        figure("Share caught", "sensitivity", PERCENT),
    ]
    note = f"Segments under ten {context.cases} are not shown. AUC needs five of each outcome."
    if context.figures.strategy:
        columns[-2:] = [
            figure("Share declined", "flagged", PERCENT),
            figure("Approval ratio", "ratio", PERCENT),
        ]
        note += " The ratio is a group's approval rate over the highest in its column; under 80% calls for a review."
    if context.figures.judged is None:
        columns = [*columns[:2], columns[4], *columns[-2:]]
        note = note.replace(" AUC needs five of each outcome.", "")
    return ReportTable(f"By segment, at cutoff {context.figures.cutoff.value:g}", columns, note)


def _roc_chart(context: Context) -> XYChart:
    samples = sorted(context.figures.performance, key=lambda sample: sample != context.judged)
    return XYChart(
        "ROC: catches against false alarms",
        f"ROC curve. The area under it is {context.figures.main.auc:.2f}; the diagonal of pure chance has 0.50.",
        curves.share_axis(f"Share of {context.non_event} flagged"),
        curves.share_axis(f"Share of {context.event} caught"),
        (curves.at_random(context), *curves.sample_series(context, samples, "others")),
    )


def _calibration_chart(context: Context) -> tuple[XYChart, list[ReportTable]]:
    deciles = [decile for decile in context.figures.main.deciles[::-1] if decile.rows]
    predicted, actual = [decile.mean_score or 0 for decile in deciles], [d.events / d.rows for d in deciles]
    highest = max(*predicted, *actual)
    top = next(end for end in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if highest <= end or end == 1)
    found = points("Calibration by decile", [*predicted], [*actual], ("Predicted", "Actual"))
    ideal = points("Perfect calibration", [0, top], [0, top])
    shares = WHOLE_PERCENT if top > 0.05 else PERCENT
    chart = XYChart(
        "Calibration: predicted against actual",
        "The actual rate of each decile against its predicted rate. On the diagonal, the two agree.",
        Axis("Predicted rate", shares, 0, top),
        Axis("Actual rate", shares, 0, top),
        (
            through(ideal, "Perfect", "dashed", "context"),
            through(found, "Each decile", "line-points", "main"),
        ),
    )
    return chart, [found, ideal]


def _spread_chart(context: Context) -> tuple[ColumnChart, list[ReportTable]]:
    ranking = context.ranking()
    low, high = outward(0 if context.is_probability else ranking.scores[-1], ranking.scores[0])
    step = readable_step((high - low) / 5 or 0.1)
    starts = np.array(
        [float(f"{step * at:.12g}") for at in range(int(np.floor(low / step)), int(np.ceil(high / step)))]
    )
    starts = starts if len(starts) else np.array([low])
    rows, events = (-np.diff(totals, append=0) for totals in ranking.flagged(np.append(-np.inf, starts[1:])))
    labels = Vector("Score from", [f"{100 * s:.3g}%" if context.is_probability else plain(s) for s in starts])
    of_events = Vector(context.event, (events / events.sum()).tolist(), PERCENT)
    of_others = Vector(context.non_event, ((rows - events) / (rows - events).sum()).tolist(), PERCENT)
    chart = ColumnChart(
        "How each outcome scores",
        "The share of each outcome in each band of score. The less they overlap, the better the scores.",
        Axis("Band of score, by where it starts"),
        Axis(
            "Share of that outcome",
            WHOLE_PERCENT,
            0,
            1 if max(*of_events.values, *of_others.values) > 0.8 else None,
        ),
        (
            Series(context.non_event, labels, of_others, "bar", "context"),
            Series(context.event, labels, of_events, "bar"),
        ),
    )
    return chart, [ReportTable("Scores by outcome", [labels, of_events, of_others])]
