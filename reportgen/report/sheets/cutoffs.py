"""Cutoffs: where to draw the line, and what each choice catches and costs."""

import numpy as np

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, THREE_PLACES, digits_of, percent
from reportgen.metrics.cutoffs import Cutoff, top_cutoffs
from reportgen.metrics.performance import TENTHS
from reportgen.metrics.rounding import outward
from reportgen.report.document import (
    Axis,
    Block,
    Fields,
    Heading,
    Matrix,
    ReportTable,
    Row,
    Section,
    Series,
    Stack,
    Vector,
    XYChart,
    value_of,
)
from reportgen.report.parts.codes import rule_name
from reportgen.report.parts.context import Context
from reportgen.report.parts.curves import share_axis
from reportgen.report.parts.live_cutoff import Counts, error_costs, live_cutoff, matrix
from reportgen.report.parts.workings import points, through


def section(context: Context) -> Section | None:
    if context.figures.judged is None:
        return None
    live, named = live_cutoff(context), context.figures.named_cutoffs
    rates, (costs, steps) = live.rates(), live.costs()
    charts, chart_workings = _trade_offs(context)
    matrices = [_fixed_matrix(context, cutoff) for cutoff in named]
    typing = [
        Fields("Try a cutoff", [live.typed, live.in_effect]),
        live.matrix,
        Fields("The rates there", rates),
    ]
    in_use = Fields(f"The rates at the cutoff in use, {named[0].value:g}", rates)
    # The live matrix starts at the first. Rules that agree are drawn once; the table has them all.
    values = [cutoff.value for cutoff in named]
    rest = [matrices[values.index(value)] for value in dict.fromkeys(values)][1:]
    priced = value_of(error_costs(context).are_typed) and not context.figures.strategy
    blocks: list[Block] = [
        Row(
            [Stack([*typing, Fields("What mistakes cost (optional)", costs)]), Stack(charts)], only="workbook"
        ),
        *([Heading("The other named cutoffs", only="workbook")] if rest else []),
        *(Row(rest[at : at + 3], only="workbook") for at in range(0, len(rest), 3)),
        Stack([Row([matrices[0], matrices[-1]]), in_use, Row(charts)], only="summary"),
        *([Fields("What mistakes cost", costs, only="summary")] if priced else []),
        _table(
            context,
            "The named cutoffs compared",
            [(rule_name(c), c.value) for c in named],
            _rules_note(context),
        ),
        _table(context, "Other cutoffs", _other_cutoffs(context)),
    ]
    return Section(
        name="Cutoffs",
        about="What each cutoff catches and misses",
        finding=live.sentence(),
        guide=(
            f"Each {context.case} is flagged when its score reaches the cutoff. "
            "A lower one catches more, with more false alarms."
        ),
        tip="Type a cutoff or costs in the marked cells.",
        blocks=blocks,
        workings=[live.lookup.table, Fields("Steps of the cutoff", steps), *chart_workings],
    )


def _fixed_matrix(context: Context, cutoff: Cutoff) -> Matrix:
    counts = context.ranking().confusion(cutoff.value)
    return matrix(
        context, f"{rule_name(cutoff)}: {cutoff.value:g}", (counts.tp, counts.fp, counts.fn, counts.tn)
    )


def _rules_note(context: Context) -> str:
    chosen = (
        "the training scores, so on held-out ones they can miss their aim"
        if context.figures.basis in ("test", "folds")
        else "these same rows"
    )
    return (
        "The first is the one in use. Balanced is right equally often about both outcomes; the widest gap separates "
        f"them most; best F1 weighs catching against false alarms. Rules were chosen on {chosen}."
    )


def _other_cutoffs(context: Context) -> list[tuple[str, float]]:
    tops = top_cutoffs(context.ranking())
    steps = [(f"{percent(value)} chance", value) for value in TENTHS if context.is_probability]
    return [*steps, *((f"Top {100 * share:g}%", value) for share, value in reversed(tops.items()))]


def _table(context: Context, title: str, cutoffs: list[tuple[str, float]], note: str = "") -> ReportTable:
    found = [context.ranking().confusion(value) for _, value in cutoffs]
    headers = {"tp": "Caught", "fp": "False alarms", "fn": "Missed", "tn": "Rightly passed over"}
    cells = [
        Vector(header, [getattr(counts, key) for counts in found], COUNT) for key, header in headers.items()
    ]
    counts, values = Counts(*cells), [value for _, value in cutoffs]
    rates = counts.rates()
    columns = [
        Vector("Rule", [name for name, _ in cutoffs]),
        Vector(
            "Cutoff",
            values,
            GENERAL,
            [digits_of(value, 3 if context.is_probability else 0) for value in values],
        ),
        Vector("Share flagged", counts.flagged / counts.total, PERCENT),
        *cells,
        *(
            Vector(name, rates[name], PERCENT)
            for name in ("Sensitivity", "Precision", "Specificity", "Accuracy")
        ),
        Vector("F1", rates["F1"], THREE_PLACES),
    ]
    return ReportTable(title, columns, note)


def _trade_offs(context: Context) -> tuple[list[Block], list[ReportTable]]:
    ranking, live = context.ranking(), live_cutoff(context)
    # The lines stop where so few cases are flagged that precision would only jump about.
    top = ranking.scores[ranking.position(min(ranking.size, max(5, ranking.size / 200)))]
    low, high = outward(ranking.scores[-1], top)
    steps = np.linspace(0 if context.is_probability else low, high, 51).round(12)
    found = [ranking.confusion(step) for step in steps if step <= top]
    cutoffs = Vector("Cutoff", [counts.cutoff for counts in found], THREE_PLACES)
    rates = [counts.rates() for counts in found]
    sensitivity, specificity, accuracy, precision = (
        Vector(name.capitalize(), [rate[name].value for rate in rates], PERCENT)
        for name in ("sensitivity", "specificity", "accuracy", "precision")
    )
    marker = points("The cutoff in effect", [live.in_effect.reference] * 2, [0, 1])
    mark = through(marker, "Cutoff", "dashed", "context")
    across = (
        Axis("Cutoff", GENERAL, 0, 1 if high > 0.5 else None) if context.is_probability else Axis("Cutoff")
    )
    caught = Series("Sensitivity (caught)", cutoffs, sensitivity)
    balance = XYChart(
        "A higher cutoff catches fewer",
        "Sensitivity falls and specificity rises as the cutoff rises. An upright line marks the cutoff in effect.",
        across,
        share_axis("Rate"),
        (
            mark,
            caught,
            Series("Specificity (cleared)", cutoffs, specificity, "dash-dot", "accent"),
            Series("Accuracy", cutoffs, accuracy, "dotted", "second"),
        ),
    )
    purity = XYChart(
        "Catches against correct flags",
        "Sensitivity, or recall, and precision at each cutoff. An upright line marks the cutoff in effect.",
        across,
        share_axis("Rate"),
        (mark, caught, Series("Precision (right flags)", cutoffs, precision, "dash-dot", "third")),
    )
    return [balance, purity], [
        ReportTable("Rates by cutoff", [cutoffs, sensitivity, specificity, accuracy, precision]),
        marker,
    ]
