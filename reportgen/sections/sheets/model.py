"""Model: the regression as a statistician expects it, and how its variables were chosen."""

from dataclasses import dataclass

from reportgen.document import (
    Block,
    Column,
    Expr,
    Fields,
    Heading,
    Operand,
    Paragraph,
    RowStyle,
    Scalar,
    Section,
    Table,
)
from reportgen.fitting.drivers import Driver
from reportgen.fitting.estimates import INTERCEPT, Coefficient
from reportgen.fitting.training import Record
from reportgen.formats import (
    COUNT,
    ONE_PLACE,
    P_VALUE,
    TEXT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    Format,
    significant,
)
from reportgen.formula.functions import ABS, EXP, IF
from reportgen.metrics.confusion import Z_95
from reportgen.metrics.rounding import plain
from reportgen.model.terms import Line
from reportgen.sections.parts.context import Context, shared
from reportgen.sections.parts.long_tables import long_table
from reportgen.text import clip, count, listed

_MOST_TERMS = 40  # an equation any longer is a wall of text
_STEPS = {
    "correlation": "Correlation",
    "rfe": "Elimination",
    "vif": "Overlap (VIF)",
    "p-value": "p-value",
}


@dataclass(frozen=True)
class CoefficientTable:
    table: Table
    lines: dict[tuple[str, str | None], int]  # by variable and level
    estimate: Column
    low: Column
    high: Column


@dataclass(frozen=True)
class _Line:
    label: str
    style: RowStyle
    coefficient: Coefficient | None = None
    driver: Driver | None = None


def odds(log_odds: Expr) -> Expr:
    return IF(ABS(log_odds) > 700, UNDEFINED, EXP(log_odds))


def _record(context: Context) -> Record:
    assert context.figures.model is not None
    return context.figures.model


def _lines(context: Context) -> list[_Line]:
    record = _record(context)
    lines = [_Line(INTERCEPT, "group", record.coefficients[0])]
    for driver in record.drivers:
        name = context.label(driver.name)
        against = next(
            (f" (against {clip(g.label).strip('()')})" for g in driver.groups if g.is_reference), ""
        )
        first, *rest = own = [c for c in record.coefficients[1:] if c.variable == driver.name]
        if first.level is None or not rest:
            lines.append(
                _Line(
                    f"{name}: {clip(first.level)}{against}" if first.level else name, "group", first, driver
                )
            )
            own = rest
        else:
            lines.append(_Line(name + against, "group", None, driver))
        lines += [_Line(clip(str(coefficient.level)), "member", coefficient) for coefficient in own]
    return lines


def _odds_format(ratio: object) -> Format:
    """Per unit of a large number, an odds ratio differs from 1 only far behind the point."""
    if not isinstance(ratio, float):
        return THREE_PLACES
    near_one = 1e-5 < abs(ratio - 1) < 0.01
    return (
        significant(ratio - 1, 2, 3)
        if near_one
        else Format(6)
        if abs(ratio - 1) < 0.01
        else significant(ratio)
    )


@shared
def coefficient_table(context: Context) -> CoefficientTable:
    lines = _lines(context)
    found = [line.coefficient for line in lines]
    formats = [significant(c.std_error, 2, 3) if c else THREE_PLACES for c in found]
    estimate = Column("Estimate", [c.estimate if c else None for c in found], THREE_PLACES, formats)
    error = Column("Standard error", [c.std_error if c else None for c in found], THREE_PLACES, formats)

    def wald(at: int, side: int) -> Expr:
        reach = Z_95 * error.at(at)
        return estimate.at(at) + reach if side > 0 else estimate.at(at) - reach

    def limit(header: str, side: int) -> Column:
        ends: list[Operand] = [
            None if c is None else (c.low, c.high)[side > 0] if c.profiled else wald(at, side)
            for at, c in enumerate(found)
        ]
        return Column(header, ends, THREE_PLACES, formats)

    low, high = limit("95% from", -1), limit("95% to", 1)
    ratios = [
        Column(
            header, [odds(source.at(at)) if c and at else None for at, c in enumerate(found)], THREE_PLACES
        )
        for header, source in (("Odds ratio", estimate), ("95% from", low), ("95% to", high))
    ]
    for column in ratios:
        column.formats = [_odds_format(ratio) for ratio in ratios[0].values]
    p_values = [
        tested.p_value if tested else None for tested in (line.coefficient or line.driver for line in lines)
    ]
    columns = [
        *(Column("Variable and level", [line.label for line in lines]), estimate, error),
        Column(
            "z", [estimate.at(at) / error.at(at) if c else None for at, c in enumerate(found)], TWO_PLACES
        ),
        *(Column("p-value", p_values, P_VALUE), low, high, *ratios),
        Column("VIF", [line.driver.vif if line.driver else None for line in lines], TWO_PLACES),
    ]
    table = Table(
        "The coefficients",
        columns,
        _note(_record(context)),
        {at: line.style for at, line in enumerate(lines)},
    )
    positions = {(c.variable, c.level): at for at, c in enumerate(found) if c}
    return CoefficientTable(table, positions, estimate, low, high)


def _note(record: Record) -> str:
    profiled = [coefficient.profiled for coefficient in record.coefficients[1:]]
    method = (
        "Intervals and p-values are by profile likelihood"
        + ("." if all(profiled) else " for effects that separate the outcomes, and Wald's for the rest.")
        if any(profiled)
        else "Intervals are Wald's."
    )
    repeats = any(group.counted_under for driver in record.drivers for group in driver.groups)
    after = " They come after selection, so they look somewhat surer than they are." * record.selected
    return (
        "Estimates are log-odds, per original unit or against the reference. The p-value beside a variable with "
        f"levels tests them together. VIF shows overlap with the other variables; 1 is none. {method}{after}"
        + " A level that repeats another variable's is estimated only there; Drivers names each."
        * repeats
    )


def section(context: Context) -> Section | None:
    if (record := context.figures.model) is None:
        return None
    blocks: list[Block] = [
        coefficient_table(context).table,
        _fit(context),
        Heading("The equation"),
        _equation(context),
    ]
    if steps := [drop for drop in record.drops if drop.reason in _STEPS]:
        columns = [
            Column("Step", [_STEPS[drop.reason] for drop in steps]),
            Column("Dropped", [context.label(drop.column) for drop in steps]),
            Column("Why", [drop.detail for drop in steps]),
        ]
        blocks += long_table(Table("The selection, in the order that it happened", columns))
    tried = len(record.drivers) + len(steps)
    chosen = f", chosen from {tried:,}" if record.selected else ", as named by the analyst"
    return Section(
        name="Model",
        about="Coefficients, fit and selection",
        finding=f"The model is a logistic regression on {count(len(record.drivers), 'variable')}{chosen}.",
        guide="This is the technical record. Drivers says the same in plain words.",
        blocks=blocks,
    )


def _fit(context: Context) -> Fields:
    record = _record(context)
    likelihood = Scalar(record.log_likelihood, ONE_PLACE, "Log-likelihood", "Closer to 0 is a closer fit")
    terms = Scalar(len(record.coefficients), COUNT, "Coefficients", "The intercept included")
    deviance = Scalar(-2 * likelihood, ONE_PLACE, "Deviance", "What the model leaves unexplained")
    null = Scalar(record.null_deviance, ONE_PLACE, "Null deviance", "The same with no variables")
    method = "Firth's" if record.method == "firth" else "Maximum likelihood"
    scalars = [
        Scalar(method, TEXT, "Method", f"On {context.figures.rows.train:,} training rows"),
        *(terms, likelihood, deviance, null),
        Scalar(deviance + 2 * terms, ONE_PLACE, "AIC", "Deviance plus a charge for size; lower is better"),
        Scalar(
            1 - deviance / null, THREE_PLACES, "McFadden's R²", "The share of the null deviance explained"
        ),
    ]
    return Fields("The fit", scalars)


def _equation(context: Context) -> Paragraph:
    assert context.run.model is not None
    intercept, *coefficients = _record(context).coefficients
    terms = [
        f"{'−' if c.estimate < 0 else '+'} {abs(c.estimate):.4g} × "
        + (
            context.label(c.variable)
            if c.level is None
            else f"[{context.label(c.variable)}: {clip(c.level, 40)}]"
        )
        for c in coefficients
    ]
    if len(terms) > _MOST_TERMS:
        terms = ["+ each slope in the table × its number + the estimate of each [level]"]
    total = " ".join([f"{intercept.estimate:.4g}", *terms])
    fills = [
        f"{context.label(variable.name)} as {plain(float(f'{variable.typical:.4g}'))}"
        for variable in context.run.model.variables
        if isinstance(variable, Line)
    ]
    held = [
        context.label(variable.name)
        for variable in context.run.model.variables
        if isinstance(variable, Line) and (variable.floor, variable.ceiling) != (None, None)
    ]
    return Paragraph(
        f"The score is 1 / (1 + exp(−z)), where z = {total}. A term in square brackets is 1 if it holds, else 0."
        + f" A blank number counts as its training median: {listed(fills, 20)}." * bool(fills)
        + f" Extreme values of {listed(held)} count as the limit given under Data." * bool(held),
        small=True,
    )
