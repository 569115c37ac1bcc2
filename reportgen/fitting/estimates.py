"""The final fit: statsmodels, or Firth's method under separation, reported in original units."""

import math
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from scipy.special import chdtrc

from reportgen.arrays import Floats, Mask
from reportgen.fitting.design import Design, spans
from reportgen.fitting.firth import Firth
from reportgen.fitting.newton import Fit, newton
from reportgen.fitting.trial import Trial, wald_statistic
from reportgen.metrics.confusion import Z_95
from reportgen.metrics.discrimination import two_sided_p

INTERCEPT = "(Intercept)"
_PROFILE_ALL_UP_TO = 500_000  # rows times coefficients squared


@dataclass(frozen=True)
class Coefficient:
    variable: str
    level: str | None
    estimate: float
    std_error: float
    p_value: float
    low: float
    high: float
    profiled: bool = False  # the interval and p-value are by likelihood, not Wald's
    odds_ratio: float | None = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "odds_ratio", math.exp(self.estimate) if self.estimate < 700 else None)


@dataclass(frozen=True, eq=False)
class Estimates:
    method: Literal["ml", "firth"]
    fit: Fit
    coefficients: list[Coefficient]  # in the order of fit.beta
    p_values: dict[str, float]  # of whole variables
    separating: list[str]


def estimate(trial: Trial, force_firth: bool) -> Estimates:
    design, columns = trial.design, trial.fit.columns
    settled = newton(design, columns, trial.fit.beta, ridge=1e-12 * design.size, tolerance=1e-8)
    runaway = _runaway(design, settled)
    fit = None if force_firth or runaway.any() else _statsmodels(design, settled)
    firth = None
    if fit is None:
        firth = Firth(design, columns)
        fit = firth.fit()
    profile_all = design.size * len(columns) ** 2 <= _PROFILE_ALL_UP_TO
    beta, errors = _in_original_units(design, fit)
    coefficients = [_wald(INTERCEPT, None, beta[0], errors[0])]
    p_values, separating = {}, []
    for slot, span in spans(trial.slots):
        places = list(range(span.start, span.stop))
        separating += [slot.name] * bool(runaway[span].any())
        for at, term in zip(places, slot.estimated, strict=True):
            level = slot.encoding.labels[term]
            if firth and (profile_all or runaway[at]):
                low, high = (firth.limit(at, side) / float(design.scales[columns[at]]) for side in (-1, 1))
                p_value = float(chdtrc(1, firth.ratio_statistic([at])))
                coefficients.append(
                    Coefficient(slot.name, level, beta[at], errors[at], p_value, low, high, True)
                )
            else:
                coefficients.append(_wald(slot.name, level, beta[at], errors[at]))
        by_ratio = firth and (profile_all or runaway[span].any())
        statistic = firth.ratio_statistic(places) if firth and by_ratio else wald_statistic(fit, span)
        p_values[slot.name] = float(chdtrc(len(places), statistic))
    return Estimates("firth" if firth else "ml", fit, coefficients, p_values, separating)


def _runaway(design: Design, fit: Fit) -> Mask:
    """Coefficients with no finite maximum.

    Under separation the rows that inform a coefficient lose all their weight, so its variance ends up
    millions of times what the design alone would give. Collinearity inflates both alike, and cancels.
    """
    unweighted = np.diag(np.linalg.inv(design.among(fit.columns))) / design.size
    return np.asarray(np.abs(np.diag(fit.covariance)) > 1e6 * unweighted)


def load_statsmodels() -> Any:
    """Its Logit class. Importing takes most of a second, which scoring need not pay."""
    from statsmodels.discrete.discrete_model import Logit

    return Logit


def _statsmodels(design: Design, near: Fit) -> Fit | None:
    """None unless it converges with finite errors: its own flag proves neither."""
    logit = load_statsmodels()
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        model = logit(
            design.event.astype(float), design.matrix[near.columns].T, check_rank=False, hasconst=True
        )
        try:
            result = model.fit(start_params=near.beta, method="newton", tol=1e-6, disp=False)
        except np.linalg.LinAlgError:
            return None
        covariance = result.normalized_cov_params
    if covariance is None or not (np.diag(covariance) > 0).all():
        return None
    agrees = np.abs(result.params - near.beta) < 1e-3 * np.sqrt(np.diag(covariance))
    return Fit(near.columns, result.params, covariance, near.log_likelihood) if agrees.all() else None


def _in_original_units(design: Design, fit: Fit) -> tuple[list[float], list[float]]:
    scales = design.scales[fit.columns]
    to_intercept: Floats = -design.means[fit.columns] / scales
    to_intercept[0] = 1
    beta, errors = fit.beta / scales, np.sqrt(np.diag(fit.covariance)) / scales
    beta[0], errors[0] = to_intercept @ fit.beta, np.sqrt(to_intercept @ fit.covariance @ to_intercept)
    return beta.tolist(), errors.tolist()


def _wald(variable: str, level: str | None, value: float, error: float) -> Coefficient:
    reach = Z_95 * error
    return Coefficient(
        variable, level, value, error, two_sided_p(value / error), value - reach, value + reach
    )
