"""How closely the regression fits its training rows, as formulas."""

from reportgen.language.messages import tr, tr_plural
from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    P_VALUE,
    TEXT,
    THREE_PLACES,
    UNDEFINED,
)
from reportgen.report.document import (
    Fields,
    Scalar,
)
from reportgen.report.formula.functions import EXP, LN, MAX
from reportgen.report.parts.context import Context
from reportgen.report.parts.odds_ratios import (
    fit_record,
)


def fit_measures(context: Context) -> list[Fields]:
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
