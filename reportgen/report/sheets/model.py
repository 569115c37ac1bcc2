"""Model: the regression as a statistician expects it, and how its variables were chosen."""

import math
from dataclasses import dataclass

from reportgen.fitting.drivers import Driver, Group
from reportgen.fitting.estimates import LARGEST_LOG_ODDS, Coefficient, OddsRatio
from reportgen.language.messages import capitalised, listed, tr, tr_noop, tr_plural, worded
from reportgen.language.numbers import (
    COUNT,
    GENERAL,
    ONE_PLACE,
    P_VALUE,
    TEXT,
    THREE_PLACES,
    UNDEFINED,
    Format,
    plain,
    significant,
)
from reportgen.metrics.rounding import to_digits
from reportgen.model.terms import Line
from reportgen.report.document import (
    Block,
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
from reportgen.report.formula.functions import EXP, LN, MAX, tr_live
from reportgen.report.parts.context import Context
from reportgen.report.parts.odds_ratios import (
    coefficient_columns,
    fit_record,
    in_reading_order,
    ratio_format,
    ratio_text,
    shown_drivers,
)
from reportgen.utils.text import clip
from reportgen.wording.facts import describe_drop

_MOST_TERMS = 40  # an equation any longer is a wall of text
_DIGITS = 7  # of its figures: a slope times a year nearly cancels the intercept
_STEPS = {
    "correlation": tr_noop("Correlation"),
    "rfe": tr_noop("Elimination"),
    "vif": tr_noop("Overlap (VIF)"),
    "p-value": tr_noop("p-value"),
}


def section(context: Context) -> Section | None:
    if context.built is None:
        return None
    blocks: list[Block] = [
        *([_odds_table(context)] if context.built.model.drivers else []),
        *_coefficient_tables(context),
        *_fit(context),
        Heading(tr("The equation"), only="workbook"),
        _equation(context),
        *_selection(context),
    ]
    return Section(
        name=tr("Model"),
        about=tr("Odds ratios, coefficients and fit"),
        finding=_finding(context),
        guide=tr(
            "A crude odds ratio takes one variable alone. An adjusted one holds the model's other variables fixed."
        ),
        blocks=blocks,
    )


def _finding(context: Context) -> str:
    record = fit_record(context)
    variables = len(record.drivers) - len(record.combinations)
    dropped = sum(drop.reason in _STEPS for drop in record.drops)
    if not variables:
        return tr("The model has no variables, so it gives every row the same score.")
    if not record.selected:
        finding = tr_plural(
            "The model is a logistic regression on {n} variable, which the analyst named.",
            "The model is a logistic regression on {n} variables, which the analyst named.",
            variables,
        )
    elif dropped:
        finding = tr_plural(
            "The model is a logistic regression on {n} variable, chosen from {tried}.",
            "The model is a logistic regression on {n} variables, chosen from {tried}.",
            variables,
            tried=COUNT.show(variables + dropped),
        )
    else:
        finding = tr_plural(
            "The model is a logistic regression on {n} variable.",
            "The model is a logistic regression on {n} variables.",
            variables,
        )
    if not (pairs := len(record.combinations)):
        return finding
    return f"{finding} " + tr_plural("It also has {n} combination.", "It also has {n} combinations.", pairs)


@dataclass(frozen=True)
class _OddsLine:
    label: str
    style: RowStyle
    rows: int | None = None
    events: int | None = None
    crude: str = ""
    adjusted: Operand = ""
    p_value: float | None = None


def _odds_table(context: Context) -> ReportTable:
    """Laid out as gtsummary does it, for a paper."""
    lines = [line for driver in shown_drivers(context) for line in _odds_lines(context, driver)]
    columns = [
        Vector(tr("Variable"), [line.label for line in lines]),
        Vector(capitalised(context.words.cases), [line.rows for line in lines], COUNT),
        Vector(context.words.event, [line.events for line in lines], COUNT),
        Vector(tr("Crude odds ratio (95%\N{NO-BREAK SPACE}CI)"), [line.crude for line in lines]),
        Vector(tr("Adjusted odds ratio (95%\N{NO-BREAK SPACE}CI)"), [line.adjusted for line in lines]),
        Vector(tr("p-value"), [line.p_value for line in lines], P_VALUE),
    ]
    styles = {at: line.style for at, line in enumerate(lines)}
    return ReportTable(tr("Crude and adjusted odds ratios"), columns, _odds_note(context), styles)


def _odds_lines(context: Context, driver: Driver) -> list[_OddsLine]:
    def estimated(label: str, style: RowStyle, groups: list[Group], place: int, per: float = 1) -> _OddsLine:
        coefficient = fit_record(context).coefficients[place]
        ratio, low, high = map(ratio_text, coefficient_columns(context).odds_ratio(place, per=per))
        return _OddsLine(
            label,
            style,
            rows=sum(group.rows for group in groups),
            events=sum(group.events for group in groups),
            crude=_crude(coefficient.crude, per),
            adjusted=tr_live("{ratio} ({low} to {high})", ratio=ratio, low=low, high=high),
            p_value=coefficient.p_value,
        )

    def level(group: Group) -> _OddsLine:
        label = clip(worded(group.label))
        if group.effect:
            return estimated(label, "member", [group], group.effect.coefficient)
        ratio = tr("Reference") if group.is_reference else UNDEFINED
        return _OddsLine(label, "member", group.rows, group.events, crude=ratio, adjusted=ratio)

    name = context.title(driver.name)
    if driver.effect is None:
        return [_OddsLine(name, "group"), *map(level, in_reading_order(driver))]
    place = driver.effect.coefficient
    if driver.step is None:  # a combination
        return [estimated(name, "group", driver.groups[:1], place)]
    per = _unit(driver.step)
    label = name if per == 1 else tr("{variable}, per {step}", variable=name, step=plain(per))
    measured = [group for group in driver.groups if not group.is_apart]
    apart = [level(group) for group in driver.groups if group.is_apart]
    return [estimated(label, "group", measured, place, per), *apart]


def _unit(step: float) -> float:
    """One unit, or a power of ten where one unit is far too small or too large a change."""
    if not 0.1 <= step < 10:
        return 10.0 ** math.floor(math.log10(step))
    return 1


def _crude(crude: OddsRatio | None, per: float) -> str:
    if crude is None:
        return UNDEFINED
    logs = [per * math.log(figure) for figure in (crude.odds_ratio, crude.low, crude.high)]
    if max(map(abs, logs)) > LARGEST_LOG_ODDS:
        return UNDEFINED
    ratio, low, high = (ratio_format(figure).show(figure) for figure in map(math.exp, logs))
    return tr("{ratio} ({low} to {high})", ratio=ratio, low=low, high=high)


def _odds_note(context: Context) -> str:
    record = fit_record(context)
    data = context.figures.data
    groups = [group for driver in record.drivers for group in driver.groups]
    sentences = [tr("The counts are of the training rows, and the p-values are for the adjusted ratios.")]
    if any(driver.step for driver in shown_drivers(context)):
        sentences.append(tr("A number's odds ratio is for one unit more, unless the line says otherwise."))
    if record.method == "firth":
        sentences.append(
            tr("The adjusted ratios are by Firth's method, and the crude ones by maximum likelihood.")
        )
    elif data.repeats or data.meaning.weight:
        sentences.append(tr("The confidence intervals (CI) are Wald's, from robust standard errors."))
    else:
        sentences.append(tr("The confidence intervals (CI) are Wald's."))
    if data.meaning.weight:
        sentences.append(tr("The ratios are weighted, but the counts are not."))
    if record.selected:
        sentences.append(
            tr(
                "The variables were chosen on these same rows, so the results look somewhat surer than they are."
            )
        )
    if any(group.counted_under for group in groups):
        sentences.append(tr("A level has no ratio where another variable already accounts for it."))
    if any(coefficient.crude is None for coefficient in record.coefficients[1:]):
        sentences.append(tr("A crude ratio is left out where it has no finite value."))
    return " ".join(sentences)


def _coefficient_tables(context: Context) -> list[ReportTable]:
    """The workbook's also has the odds ratios as numbers, for whoever calculates with them."""
    found = coefficient_columns(context)
    by_row = {row: found.odds_ratio(place) for place, row in found.rows.items() if place}
    ratios = [
        Vector(header, [by_row[row][at] if row in by_row else None for row in found.styles], THREE_PLACES)
        for at, header in enumerate((tr("Odds ratio"), tr("Lower 95%"), tr("Upper 95%")))
    ]
    for column in ratios:
        column.formats = list(map(_odds_format, ratios[0].values, column.values))
    columns = [found.label, found.estimate, found.error, found.z, found.p_value, found.low, found.high]
    title = tr("The coefficients")
    note = _coefficients_note(context)
    return [
        ReportTable(title, [*columns, *ratios, found.vif], note, found.styles, only="workbook"),
        ReportTable(title, [*columns, found.vif], note, found.styles, only="summary"),
    ]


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


def _coefficients_note(context: Context) -> str:
    profiled = [coefficient.profiled for coefficient in fit_record(context).coefficients[1:]]
    sentences = [
        tr(
            "Estimates are in log-odds, for one unit more or against the reference. The p-value beside a variable "
            "with several levels tests them together. VIF measures overlap with the other variables; 1 means none."
        )
    ]
    if profiled and all(profiled):
        sentences.append(tr("Intervals and p-values are by profile likelihood."))
    elif any(profiled):
        sentences.append(
            tr(
                "Intervals are by profile likelihood where an effect separates the outcomes, and otherwise Wald's."
            )
        )
    if context.run.model and context.run.model.points:
        sentences.append(tr("The scores come from the scorecard, which rounds each effect to whole points."))
    if context.figures.data.population_rate is not None:
        sentences.append(tr("The intercept was moved to match the population's rate."))
    return " ".join(sentences)


def _fit(context: Context) -> list[Fields]:
    """In full for the workbook, and in brief for the summary."""
    record = fit_record(context)
    rows = context.figures.performance["train"].rows
    method = Scalar(
        tr("Firth's") if record.method == "firth" else tr("Maximum likelihood"),
        TEXT,
        tr("Method"),
        tr("Fitted on {cases}", cases=context.words.count(rows)),
    )
    cases = Scalar(
        record.independent_cases, COUNT, tr("Independent cases"), tr("What the tests and BIC count")
    )
    terms = Scalar(len(record.coefficients), COUNT, tr("Coefficients"), tr("Including the intercept"))
    likelihood = Scalar(
        record.log_likelihood, ONE_PLACE, tr("Log-likelihood"), tr("The nearer to 0, the closer the fit")
    )
    deviance = Scalar(-2 * likelihood, ONE_PLACE, tr("Deviance"), tr("What the model leaves unexplained"))
    null = Scalar(record.null_deviance, ONE_PLACE, tr("Null deviance"), tr("The deviance with no variables"))
    is_scaled = cases.value != rows
    own, none = (each * cases / rows if is_scaled else each for each in (deviance, null))
    ratio = Scalar(
        none - own, ONE_PLACE, tr("Likelihood-ratio χ²"), _ratio_note(terms.value - 1, is_scaled=is_scaled)
    )
    p_value = Scalar(
        UNDEFINED if record.lr_p_value is None else record.lr_p_value,
        P_VALUE,
        tr("Its p-value"),
        tr("If it is small, the fit is unlikely to be chance"),
    )
    aic = Scalar(
        deviance + 2 * terms,
        ONE_PLACE,
        tr("AIC"),
        tr("The deviance plus a penalty for size; lower is better"),
    )
    penalty = terms * LN(cases)
    bic = Scalar(
        deviance + (penalty * rows / cases if is_scaled else penalty),
        ONE_PLACE,
        tr("BIC"),
        tr("Like AIC, with a heavier penalty"),
    )
    mcfadden = Scalar(
        1 - deviance / null, THREE_PLACES, tr("McFadden's R²"), tr("The share of the null deviance explained")
    )
    nagelkerke = Scalar(
        MAX(0, (1 - EXP((own - none) / cases)) / (1 - EXP(0 - none / cases))),
        THREE_PLACES,
        tr("Nagelkerke's R²"),
        tr("From 0 for no link to 1 for a perfect one"),
    )
    everything = [
        method,
        cases,
        terms,
        likelihood,
        deviance,
        null,
        ratio,
        p_value,
        aic,
        bic,
        mcfadden,
        nagelkerke,
    ]
    return [
        Fields(tr("The fit"), everything, only="workbook"),
        Fields(tr("The fit"), [method, ratio, p_value, aic, nagelkerke], only="summary"),
    ]


def _ratio_note(freedom: int, *, is_scaled: bool) -> str:
    if is_scaled:
        return tr_plural(
            "Scaled to the independent cases, on {n} degree of freedom",
            "Scaled to the independent cases, on {n} degrees of freedom",
            freedom,
        )
    return tr_plural(
        "Against a model with no variables, on {n} degree of freedom",
        "Against a model with no variables, on {n} degrees of freedom",
        freedom,
    )


def _equation(context: Context) -> Paragraph:
    assert context.run.model is not None
    record = fit_record(context)
    label = context.words.label
    intercept, *coefficients = record.coefficients
    combined = {pairing.name for pairing in record.combinations}

    def figure(value: float) -> str:
        return GENERAL.show(to_digits(value, _DIGITS))

    def feature(c: Coefficient) -> str:
        if c.level is not None:
            return f"[{label(c.variable)}: {clip(worded(c.level), 40)}]"
        return f"[{context.title(c.variable)}]" if c.variable in combined else label(c.variable)

    if len(coefficients) > _MOST_TERMS:
        sentences = [
            tr(
                "The score is 1 / (1 + exp(−z)). To find z, start from {intercept}, add each number times its "
                "estimate, and add the estimate of each level that applies.",
                intercept=figure(intercept.estimate),
            )
        ]
    else:
        terms = [
            f"{'−' if c.estimate < 0 else '+'} {figure(abs(c.estimate))} × {feature(c)}" for c in coefficients
        ]
        total = " ".join([figure(intercept.estimate), *terms])
        sentences = [tr("The score is 1 / (1 + exp(−z)), where z = {sum}.", sum=total)]
        if combined or any(c.level is not None for c in coefficients):
            sentences.append(tr("A term in square brackets is 1 where it applies, and otherwise 0."))
    lines = [term for term in context.run.model.variables if isinstance(term, Line)]
    if medians := [
        tr(
            "{median} for {variable}",
            median=plain(to_digits(line.typical, _DIGITS)),
            variable=context.words.within(line.name),
        )
        for line in lines
    ]:
        sentences.append(
            tr("A blank or a code counts as the training median: {medians}.", medians=listed(medians, 20))
        )
    if held := [
        context.words.within(line.name) for line in lines if (line.floor, line.ceiling) != (None, None)
    ]:
        sentences.append(
            tr(
                "For {variables}, a value beyond a limit on the Data sheet counts as that limit.",
                variables=listed(held),
            )
        )
    if context.run.model.points:
        sentences.append(tr("On the scorecard, a blank or unknown value counts as no safer than average."))
    return Paragraph(" ".join(sentences), small=True, only="workbook")


def _selection(context: Context) -> list[ReportTable]:
    """For the workbook alone, since the Data chapter also says why each column was left out."""
    if not (drops := [drop for drop in fit_record(context).drops if drop.reason in _STEPS]):
        return []
    columns = [
        Vector(tr("Step"), [tr(_STEPS[drop.reason]) for drop in drops]),
        Vector(tr("Dropped"), [context.words.label(drop.column) for drop in drops]),
        Vector(tr("Why"), [describe_drop(drop) for drop in drops]),
    ]
    return [ReportTable(tr("The variables that were dropped, in order"), columns, only="workbook")]
