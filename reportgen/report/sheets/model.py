"""Model: the regression as a statistician expects it, and how its variables were chosen."""

from dataclasses import dataclass

from reportgen.fitting.drivers import Driver
from reportgen.fitting.estimates import INTERCEPT, Coefficient
from reportgen.fitting.training import FitRecord
from reportgen.language.messages import listed
from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    P_VALUE,
    TEXT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    Format,
    plain,
    significant,
)
from reportgen.metrics.confusion import Z_95
from reportgen.model.terms import Line
from reportgen.report.document import (
    Block,
    Expr,
    Fields,
    Heading,
    Operand,
    Paragraph,
    ReportTable,
    RowStyle,
    Scalar,
    Section,
    Vector,
)
from reportgen.report.formula.functions import ABS, EXP, IF, LN, MAX
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.long_tables import long_table
from reportgen.utils.text import clip, count
from reportgen.wording.facts import describe_drop

_MOST_TERMS = 40  # an equation any longer is a wall of text
_DIGITS = 7  # of its figures: a slope times a year nearly cancels the intercept
_STEPS = {
    "correlation": "Correlation",
    "rfe": "Elimination",
    "vif": "Overlap (VIF)",
    "p-value": "p-value",
}


@dataclass(frozen=True)
class CoefficientTable:
    table: ReportTable
    lines: dict[int, int]  # by the coefficient's place in the record
    estimate: Vector
    low: Vector
    high: Vector


@dataclass(frozen=True)
class _CoefficientLine:
    label: str
    style: RowStyle
    coefficient: int | None = None
    driver: Driver | None = None


def odds(log_odds: Expr) -> Expr:
    return IF(ABS(log_odds) > 700, UNDEFINED, EXP(log_odds))


def _record(context: Context) -> FitRecord:
    assert context.built is not None
    return context.built.model


def _lines(context: Context) -> list[_CoefficientLine]:
    record = _record(context)
    lines = [_CoefficientLine(INTERCEPT, "group", 0)]
    for driver in record.drivers:
        name = context.title(driver.name)
        against = next(
            (f" (against {clip(g.label).strip('()')})" for g in driver.groups if g.is_reference), ""
        )
        first, *rest = own = [
            at for at, c in enumerate(record.coefficients) if at and c.variable == driver.name
        ]
        if (level := record.coefficients[first].level) is None or not rest:
            lines.append(
                _CoefficientLine(f"{name}: {clip(level)}{against}" if level else name, "group", first, driver)
            )
            own = rest
        else:
            lines.append(_CoefficientLine(name + against, "group", None, driver))
        lines += [_CoefficientLine(clip(str(record.coefficients[at].level)), "member", at) for at in own]
    return lines


def _odds_format(ratio: object, figure: object) -> Format:
    """Per unit of a large number, an odds ratio differs from 1 only far behind the point.

    The `figure` is the ratio itself or an end of its interval, which may run to hundreds of digits.
    """
    if isinstance(figure, float) and figure > 1 and significant(figure).scientific:
        return significant(figure)
    if not isinstance(ratio, float):
        return THREE_PLACES
    if abs(ratio - 1) >= 0.01:
        return significant(ratio)
    return significant(ratio - 1, 2, 3) if abs(ratio - 1) > 1e-5 else Format(6)


@shared
def coefficient_table(context: Context) -> CoefficientTable:
    lines = _lines(context)
    found = [
        None if line.coefficient is None else _record(context).coefficients[line.coefficient]
        for line in lines
    ]
    formats = [significant(c.std_error, 2, 3) if c else THREE_PLACES for c in found]
    estimate = Vector("Estimate", [c.estimate if c else None for c in found], THREE_PLACES, formats)
    error = Vector("Standard error", [c.std_error if c else None for c in found], THREE_PLACES, formats)

    def wald(at: int, side: int) -> Expr:
        reach = Z_95 * error.at(at)
        return estimate.at(at) + reach if side > 0 else estimate.at(at) - reach

    def limit(header: str, side: int) -> Vector:
        ends: list[Operand] = [
            None if c is None else (c.low, c.high)[side > 0] if c.profiled else wald(at, side)
            for at, c in enumerate(found)
        ]
        return Vector(header, ends, THREE_PLACES, formats)

    low, high = limit("95% from", -1), limit("95% to", 1)
    ratios = [
        Vector(
            header, [odds(source.at(at)) if c and at else None for at, c in enumerate(found)], THREE_PLACES
        )
        for header, source in (("Odds ratio", estimate), ("95% from", low), ("95% to", high))
    ]
    for column in ratios:
        column.formats = list(map(_odds_format, ratios[0].values, column.values))
    p_values = [
        tested.p_value if tested else None
        for tested in (c or line.driver for c, line in zip(found, lines, strict=True))
    ]
    columns = [
        *(Vector("Variable and level", [line.label for line in lines]), estimate, error),
        Vector(
            "z", [estimate.at(at) / error.at(at) if c else None for at, c in enumerate(found)], TWO_PLACES
        ),
        *(Vector("p-value", p_values, P_VALUE), low, high, *ratios),
        Vector("VIF", [line.driver.vif if line.driver else None for line in lines], TWO_PLACES),
    ]
    table = ReportTable(
        "The coefficients",
        columns,
        _note(context),
        {at: line.style for at, line in enumerate(lines)},
    )
    positions = {line.coefficient: at for at, line in enumerate(lines) if line.coefficient is not None}
    return CoefficientTable(table, positions, estimate, low, high)


def _note(context: Context) -> str:
    record, data = _record(context), context.figures.data
    profiled = [coefficient.profiled for coefficient in record.coefficients[1:]]
    sentences = [
        "Estimates are log-odds, per original unit or against the reference. The p-value beside a variable with "
        "levels tests them together. VIF shows overlap with the other variables; 1 is none."
    ]
    if not any(profiled):
        robust = data.repeats or data.meaning.weight
        sentences.append("Intervals are Wald's, from robust errors." if robust else "Intervals are Wald's.")
    elif all(profiled):
        sentences.append("Intervals and p-values are by profile likelihood.")
    else:
        sentences.append(
            "Intervals are by profile likelihood where an effect separates the outcomes, else Wald's."
        )
    if record.selected:
        sentences.append("They come after selection, so they look somewhat surer than they are.")
    if any(group.counted_under for driver in record.drivers for group in driver.groups):
        sentences.append(
            "A level that repeats another variable's is estimated only there; Drivers names each."
        )
    if context.run.model and context.run.model.points:
        sentences.append("The scores come from the scorecard, which rounds each effect to whole points.")
    if data.population_rate is not None:
        sentences.append("The intercept was moved to match the population's rate.")
    return " ".join(sentences)


def section(context: Context) -> Section | None:
    if context.built is None:
        return None
    record = context.built.model
    blocks: list[Block] = [
        coefficient_table(context).table,
        _fit(context),
        Heading("The equation"),
        _equation(context),
    ]
    if steps := [drop for drop in record.drops if drop.reason in _STEPS]:
        columns = [
            Vector("Step", [_STEPS[drop.reason] for drop in steps]),
            Vector("Dropped", [context.label(drop.column) for drop in steps]),
            Vector("Why", [describe_drop(drop) for drop in steps]),
        ]
        blocks += long_table(ReportTable("The selection, in the order that it happened", columns))
    variables = len(record.drivers) - len(record.combinations)
    tried = variables + len(steps)
    combined = (
        f", and {count(len(record.combinations), 'combination')} of them" if record.combinations else ""
    )
    chosen = f", chosen from {tried:,}" if record.selected else ", as named by the analyst"
    return Section(
        name="Model",
        about="Coefficients, fit and selection",
        finding=f"The model is a logistic regression on {count(variables, 'variable')}{chosen}{combined}.",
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
    cases = Scalar(record.independent_cases, COUNT, "Independent cases", "What the tests and BIC count")
    rows = context.figures.performance["train"].rows
    own, none = (each if cases.value == rows else each * cases / rows for each in (deviance, null))
    explained = (1 - EXP((own - none) / cases)) / (1 - EXP(0 - none / cases))
    freedom, charge = count(len(record.coefficients) - 1, "degree"), terms * LN(cases)
    compared = "Against no variables" if cases.value == rows else "Scaled to the independent cases"
    scalars = [
        Scalar(method, TEXT, "Method", f"On {rows:,} training {context.cases}"),
        *(cases, terms, likelihood, deviance, null),
        Scalar(none - own, ONE_PLACE, "Likelihood-ratio χ²", f"{compared}, on {freedom} of freedom"),
        Scalar(
            UNDEFINED if record.lr_p_value is None else record.lr_p_value,
            P_VALUE,
            "Its p-value",
            "Small means a real link",
        ),
        Scalar(deviance + 2 * terms, ONE_PLACE, "AIC", "Deviance plus a charge for size; lower is better"),
        Scalar(
            deviance + (charge if cases.value == rows else charge * rows / cases),
            ONE_PLACE,
            "BIC",
            "The same with a stiffer charge",
        ),
        Scalar(
            1 - deviance / null, THREE_PLACES, "McFadden's R²", "The share of the null deviance explained"
        ),
        Scalar(
            MAX(0, explained), THREE_PLACES, "Nagelkerke's R²", "From 0 for no link to 1 for a perfect one"
        ),
    ]
    return Fields("The fit", scalars)


def _equation(context: Context) -> Paragraph:
    assert context.run.model is not None
    intercept, *coefficients = _record(context).coefficients
    combined = {pairing.name for pairing in _record(context).combinations}

    def feature(c: Coefficient) -> str:
        if c.level is not None:
            return f"[{context.label(c.variable)}: {clip(c.level, 40)}]"
        return f"[{context.title(c.variable)}]" if c.variable in combined else context.label(c.variable)

    terms = [
        f"{'−' if c.estimate < 0 else '+'} {abs(c.estimate):.{_DIGITS}g} × {feature(c)}" for c in coefficients
    ]
    if len(terms) > _MOST_TERMS:
        terms = ["+ each slope in the table × its number + the estimate of each [level]"]
    total = " ".join([f"{intercept.estimate:.{_DIGITS}g}", *terms])
    sentences = [
        f"The score is 1 / (1 + exp(−z)), where z = {total}. A term in square brackets is 1 if it holds, else 0."
    ]
    lines = [term for term in context.run.model.variables if isinstance(term, Line)]
    if fills := [
        f"{context.label(line.name)} as {plain(float(f'{line.typical:.{_DIGITS}g}'))}" for line in lines
    ]:
        sentences.append(f"A blank number, or a code, counts as its training median: {listed(fills, 20)}.")
    if held := [line.name for line in lines if (line.floor, line.ceiling) != (None, None)]:
        sentences.append(
            f"Values of {context.words.named(held)} beyond a limit given under Data count as that limit."
        )
    if context.run.model.points:
        sentences.append(
            "On the scorecard, a blank or unknown value counts as at least its variable's average."
        )
    return Paragraph(" ".join(sentences), small=True)
