"""Calculator: the model in plain formulas, for one case at a time."""

import numpy as np

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, THREE_PLACES, UNDEFINED, percent
from reportgen.report.document import Axis, Fields, ReportTable, Row, Scalar, Section, Stack, Vector, XYChart
from reportgen.report.formula.functions import (
    COUNT_NUMBERS,
    EXACT,
    EXP,
    IF,
    SUM,
    between,
    how_many,
    shown,
    words,
)
from reportgen.report.parts.context import Context
from reportgen.report.parts.curves import share_axis
from reportgen.report.parts.live_terms import LiveTerm, entry_for
from reportgen.report.parts.workings import points, through
from reportgen.utils.text import clip

_EDGE = 8  # of the chart, in log-odds


def section(context: Context) -> Section | None:
    if context.built is None or (model := context.run.model) is None:
        return None
    by_name = {term.name: term for term in model.variables}
    terms = [by_name[driver.name] for driver in context.built.model.drivers]
    entries = {term.name: entry_for(term) for term in terms if len(term.fields) == 1}
    in_points = dict(zip(by_name, model.points_expressions(), strict=False))
    live = {term.name: LiveTerm(term, entries, in_points.get(term.name)) for term in terms}
    names = Vector("Variable", list(entries) or ["(none)"])
    typed = Vector("Value", [entry.typed for entry in entries.values()] or [None])
    pushes = Vector("Push on the score", [live[name].push for name in entries] or [0], THREE_PLACES)
    messages = Vector("Problem, if any", [entry.message for entry in entries.values()] or [""])
    note = "A push above 0 raises the score, and one below 0 lowers it. Pushes add up, in log-odds."
    title = f"The {context.case}"
    own_points = [Vector("Points", [live[name].points for name in entries], COUNT)] if in_points else []
    all_points = list(own_points)
    tables = [
        ReportTable(
            title,
            [names, typed, *own_points, pushes, messages],
            note,
            names={"Calculator_inputs": (names, typed)},
        )
    ]
    total = SUM(pushes.whole)
    if combined := [live[name] for name in live if name not in entries]:
        further = Vector("Push on the score", [term.push for term in combined], THREE_PLACES)
        holds = Vector("Does it hold?", [IF(term.line.equals(1), "Yes", "No") for term in combined])
        titles = Vector("Combination", [clip(context.title(term.name), 120) for term in combined])
        all_points += [Vector("Points", [term.points for term in combined], COUNT)] if in_points else []
        tables.append(ReportTable("Combinations of those values", [titles, holds, *all_points[1:], further]))
        total = total + SUM(further.whole)

    usable = COUNT_NUMBERS(pushes.whole).equals(pushes.size)
    average = model.intercept + sum(variable.average for variable in terms)
    start = Scalar(average, THREE_PLACES, "Start", "Log-odds before any push")
    log_odds = Scalar(IF(usable, start + total, UNDEFINED), THREE_PLACES, "Log-odds", "Start plus pushes")
    odds = Scalar(
        IF(usable, EXP(between(log_odds, -700, 700)), UNDEFINED),
        THREE_PLACES,
        "Odds",
        "Chance for, over chance against",
    )
    formula = IF(usable, odds / (1 + odds), "Check the values")
    chance = Scalar(formula, PERCENT, "Probability", f"Of {context.event}", "Calculator_probability")
    summed = IF(usable, SUM(*(column.whole for column in all_points)), UNDEFINED)
    total_points = (
        [Scalar(summed, COUNT, "Points", "More are safer", "Calculator_points")] if in_points else []
    )
    curve = np.linspace(-_EDGE, _EDGE, 33)
    sigmoid = points("The logistic curve", curve.tolist(), (1 / (1 + np.exp(-curve))).tolist())
    # With no result the marker goes off the chart, rather than somewhere plausible.
    marker = points("This case", [IF(usable, between(log_odds, -_EDGE, _EDGE), 99)], [IF(usable, chance, -1)])
    chart = XYChart(
        f"Where this {context.case} stands",
        "The S-shaped curve that turns log-odds into a probability, with this case marked on it.",
        Axis("Log-odds", GENERAL, -_EDGE, _EDGE),
        share_axis("Probability"),
        (
            through(sigmoid, "The model's curve", "line", "main"),
            through(marker, f"This {context.case}", "point", "accent"),
        ),
    )
    overall = percent(context.figures.performance["train"].event_rate)
    caution = IF(how_many(EXACT(messages.whole, "")) < pushes.size, " See the message beside its values.", "")
    answer = words(
        f"This {context.case}'s chance of {context.event} is ",
        shown(chance),
        f", against {overall} overall.",
        caution,
    )
    return Section(
        name="Calculator",
        about=f"Score one {context.case} by hand",
        finding=context.unless_stopped(
            IF(usable, answer, f"This {context.case} cannot be scored: see the message beside its values.")
        ),
        guide=f"It starts with a typical {context.case}, and gives the same probability as the model.",
        tip="Type or pick values in the marked cells.",
        blocks=[
            Row(
                [
                    Stack(tables),
                    Stack([Fields("The result", [chance, *total_points, odds, log_odds, start]), chart]),
                ]
            )
        ],
        workings=[
            sigmoid,
            marker,
            *(part for entry in entries.values() for part in entry.workings),
            *(term.table for term in live.values()),
        ],
        only="workbook",
    )
