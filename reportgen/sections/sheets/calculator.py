"""Calculator: the model in plain formulas, for one case at a time."""

from dataclasses import dataclass

import numpy as np

from reportgen.document import (
    Axis,
    Column,
    Expr,
    Fields,
    Input,
    Operand,
    Row,
    Scalar,
    Section,
    Stack,
    Table,
    XYChart,
)
from reportgen.formats import GENERAL, PERCENT, TEXT, THREE_PLACES, UNDEFINED, Format, percent
from reportgen.formula.functions import (
    ABS,
    COUNT_NUMBERS,
    EXACT,
    EXP,
    IF,
    ISLOGICAL,
    ISNUMBER,
    LOWER,
    MAX,
    MIN,
    OR,
    SUM,
    SUMPRODUCT,
    TRIM,
    between,
    how_many,
    pick,
    shown,
    words,
)
from reportgen.metrics.rounding import plain
from reportgen.model.terms import Bands, Levels, Line, Variable
from reportgen.sections.parts.context import Context
from reportgen.sections.parts.curves import share_axis
from reportgen.sections.parts.workings import points, through
from reportgen.text import clip

_EDGE = 8  # of the chart, in log-odds
_EFFECT = Format(6)


@dataclass(frozen=True)
class _Entry:
    """One variable's input, its effect on the log-odds (text if the input is unusable), and a message."""

    typed: Scalar
    effect: Expr
    message: Expr
    workings: Table


def section(context: Context) -> Section | None:
    model, record = context.run.model, context.figures.model
    if record is None or model is None:
        return None
    by_name = {variable.name: variable for variable in model.variables}
    variables: list[Variable] = [by_name[driver.name] for driver in record.drivers]
    entries = [_levels(v) if isinstance(v, Levels) else _number(v) for v in variables]
    names = Column("Variable", [variable.name for variable in variables] or ["(none)"])
    typed = Column("Value", [entry.typed for entry in entries] or [None])
    pushes = Column("Push on the score", [entry.effect for entry in entries] or [0], THREE_PLACES)
    messages = Column("Problem, if any", [entry.message for entry in entries] or [""])
    note = "A push above 0 raises the case's score, and one below 0 lowers it. Pushes add up, in log-odds."
    table = Table(
        "The case", [names, typed, pushes, messages], note, names={"Calculator_inputs": (names, typed)}
    )

    usable = COUNT_NUMBERS(pushes.whole).equals(pushes.size)
    average = model.intercept + sum(variable.average for variable in variables)
    start = Scalar(average, THREE_PLACES, "Start", "Log-odds before any push")
    log_odds = Scalar(
        IF(usable, start + SUM(pushes.whole), UNDEFINED), THREE_PLACES, "Log-odds", "Start plus pushes"
    )
    odds = Scalar(
        IF(usable, EXP(between(log_odds, -700, 700)), UNDEFINED),
        THREE_PLACES,
        "Odds",
        "Chance for, over chance against",
    )
    formula = IF(usable, odds / (1 + odds), "Check the values")
    chance = Scalar(formula, PERCENT, "Probability", f"Of {context.event}", "Calculator_probability")
    curve = np.linspace(-_EDGE, _EDGE, 33)
    sigmoid = points("The logistic curve", curve.tolist(), (1 / (1 + np.exp(-curve))).tolist())
    # With no result the marker goes off the chart, rather than somewhere plausible.
    marker = points("This case", [IF(usable, between(log_odds, -_EDGE, _EDGE), 99)], [IF(usable, chance, -1)])
    chart = XYChart(
        "Where this case stands",
        "The S-shaped curve that turns log-odds into a probability, with this case marked on it.",
        Axis("Log-odds", GENERAL, -_EDGE, _EDGE),
        share_axis("Probability"),
        (
            through(sigmoid, "The model's curve", "line", "main"),
            through(marker, "This case", "point", "accent"),
        ),
    )
    overall = percent(context.figures.performance["train"].event_rate)
    caution = IF(how_many(EXACT(messages.whole, "")) < pushes.size, " See the message beside its values.", "")
    answer = words(
        f"This case's chance of {context.event} is ", shown(chance), f", against {overall} overall.", caution
    )
    return Section(
        name="Calculator",
        about="Score one case by hand",
        finding=context.unless_stopped(
            IF(usable, answer, "This case cannot be scored: see the message beside its values.")
        ),
        guide="It starts with a typical case, and gives the same probability as the model.",
        tip="Type or pick values in the marked cells.",
        blocks=[Row([table, Stack([Fields("The result", [chance, odds, log_odds, start]), chart])])],
        workings=[sigmoid, marker, *(entry.workings for entry in entries)],
        only="workbook",
    )


def _is_blank(typed: Scalar) -> Expr:
    return TRIM(words(typed, "")).equals("")


def _number(variable: Line | Bands) -> _Entry:
    span = f"{plain(variable.low)} to {plain(variable.high)}"
    typed = Scalar(
        float(f"{variable.typical:.6g}"),
        GENERAL,
        input=Input(f"Type a number; training saw {span}.", -1e100, 1e100),
    )
    title = clip(variable.name, 40)
    if isinstance(variable, Line):
        blank = variable.slope * variable.typical + variable.blank_effect
        figures = Column("Figure", [variable.slope, variable.average, blank - variable.average], GENERAL)
        table = Table(title, [Column("Part", ["Per unit", "Average effect", "Push if blank"]), figures])
        value: Expr = typed if variable.floor is None else MAX(typed, variable.floor)
        value = value if variable.ceiling is None else MIN(value, variable.ceiling)
        push = figures.at(0) * value - figures.at(1)
    else:
        figures = Column("Push", (variable.group_effects - variable.average).tolist(), _EFFECT)
        table = Table(title, [Column("Band", variable.group_labels), figures])
        band: Expr = IF(typed >= variable.cuts[0], 2, 1)
        for edge in variable.cuts[1:]:
            band = band + IF(typed >= edge, 1, 0)
        push = pick(figures, band)
    usable = IF(ISNUMBER(typed), ABS(typed) <= 1e100, False)
    outside = IF(OR(typed < variable.low, typed > variable.high), f"Training saw only {span}", "")
    blank_message = "" if variable.blank_listed else "Blank: taken as typical"
    effect = IF(_is_blank(typed), figures.at(-1), IF(usable, push, UNDEFINED))
    return _Entry(
        typed, effect, IF(_is_blank(typed), blank_message, IF(usable, outside, "Type a number")), table
    )


def _levels(variable: Levels) -> _Entry:
    listed: list[Operand] = [float(label) if variable.numeric else label for label in variable.labels]
    labels = Column(
        "Value", [*listed, *variable.group_labels[len(listed) :]], GENERAL if variable.numeric else TEXT
    )
    pushes = Column("Push", (variable.group_effects - variable.average).tolist(), _EFFECT)
    commonest = labels.values[int(np.argmax(variable.shares))]
    typed = Scalar(commonest, labels.format, input=Input("Pick a value from the list.", choices=labels))
    # EXACT, since a lookup would treat * and ? in a label as wildcards.
    text = IF(ISLOGICAL(typed), IF(typed, "true", "false"), LOWER(TRIM(words(typed, ""))))
    for alias, word in variable.aliases.items():
        if alias.isdecimal():  # a spreadsheet turns a typed 1.0 into 1 by itself
            text = IF(words(typed, "").equals(alias), word, text)
    matches = EXACT(LOWER(labels.whole), text)
    known = how_many(matches) > 0
    # Training's own rare values are not listed, so only where there were none is an unlisted one surely wrong.
    pooled = variable.shares[-1] > 0
    unknown = pushes.at(-1) if pooled else UNDEFINED
    effect = IF(_is_blank(typed), pushes.at(-2), IF(known, SUMPRODUCT(matches * pushes.whole), unknown))
    blank_message = "" if variable.blank_listed else "Blank: taken as rare or new"
    unlisted = "Not listed: taken as rare or new" if pooled else "Pick from the list"
    message = IF(_is_blank(typed), blank_message, IF(known, "", unlisted))
    return _Entry(typed, effect, message, Table(clip(variable.name, 40), [labels, pushes]))
