"""Crude odds ratios: each term of the final model fitted alone, in the same form and against the same reference."""

import math
from dataclasses import replace

import numpy as np
import scipy

from reportgen.fitting.basis import Basis
from reportgen.fitting.design import Design, Fit, Slot
from reportgen.fitting.estimates import LARGEST_LOG_ODDS, Coefficient, OddsRatio, diverging
from reportgen.fitting.trial import Trial
from reportgen.metrics.confusion import Z_95
from reportgen.metrics.newton import derivatives, maximise
from reportgen.metrics.sample import tally
from reportgen.model.terms import Grouped
from reportgen.utils.arrays import Floats, Ints

_RIDGE = 1e-12  # for each case; it only keeps a diverging estimate within a float
_TOLERANCE = 1e-10


def with_crude_ratios(coefficients: list[Coefficient], trial: Trial) -> list[Coefficient]:
    ratios = [None, *(ratio for slot in trial.slots for ratio in _crude_ratios(trial.design, slot))]
    return [replace(each, crude=ratio) for each, ratio in zip(coefficients, ratios, strict=True)]


def _crude_ratios(design: Design, slot: Slot) -> list[OddsRatio | None]:
    """One for each of the term's coefficients, with Wald's interval. None where it has no finite value."""
    columns = _columns_alone(design, slot)
    if isinstance(slot.term, Grouped):
        fit = _fit_by_group(design, columns, slot.term.feature_numbers(design.rows.reader) + 1)
    else:
        fit = design.fit(columns, design.start(columns), ridge=_RIDGE * design.size, tolerance=_TOLERANCE)
    estimates = fit.beta / design.scales[columns]
    errors = np.sqrt(np.abs(np.diag(_covariance(design, fit)))) / design.scales[columns]
    is_infinite = diverging(design, fit)
    return [
        None if is_infinite[at] else _odds_ratio(estimates[at], errors[at])
        for at in range(1, 1 + len(slot.estimated))
    ]


def _columns_alone(design: Design, slot: Slot) -> Ints:
    """A level that another variable accounts for needs its own column here, or it would join the reference."""
    lines = [*slot.columns, *(slot.start + feature for feature in slot.repeats)]
    basis = Basis(design.among(lines))
    for at in range(len(lines)):
        if at < len(slot.columns) or basis.is_new(at):
            basis.take(at)
    return np.array([0, *(lines[at] for at in basis.taken)])


def _fit_by_group(design: Design, columns: Ints, groups: Ints) -> Fit:
    """The rows of a group have the same features, so one row with their total weight stands for them all."""
    cases = tally(groups, 0, design.mass)
    events = tally(groups, len(cases), design.mass, design.event)
    examples = np.zeros(len(cases), dtype=int)
    examples[groups] = np.arange(len(groups))
    met = cases > 0
    features = design.matrix[np.ix_(columns, examples[met])]
    maximum = maximise(
        lambda beta: derivatives([(features.copy(), events[met] / cases[met], cases[met])], beta),
        start=design.start(columns),
        ridge=np.full(len(columns), _RIDGE * design.size),
        tolerance=_TOLERANCE,
    )
    return Fit(columns, maximum.beta, maximum.covariance, maximum.log_likelihood)


def _covariance(design: Design, fit: Fit) -> Floats:
    """As in the final fit: for weighted or repeated cases, the sandwich (Binder 1983) times n / (n - 1)."""
    sample = design.rows.sample
    if sample.cases is None and sample.weights is None:
        return fit.covariance
    cases = len(sample.rows) if sample.cases is None else int(sample.cases.max()) + 1
    if cases <= 2 * len(fit.columns):
        return fit.covariance
    residuals = design.event - scipy.special.expit(design.log_odds(fit.columns, fit.beta))
    scores = design.matrix[fit.columns]
    scores *= residuals if design.mass is None else residuals * design.mass
    if sample.cases is not None:
        scores = np.array([tally(sample.cases, cases, line) for line in scores])
    influences = fit.covariance @ scores
    return np.asarray(influences @ influences.T * cases / (cases - 1))


def _odds_ratio(estimate: float, error: float) -> OddsRatio | None:
    reach = Z_95 * error
    if not abs(estimate) + reach < LARGEST_LOG_ODDS:
        return None
    return OddsRatio(math.exp(estimate), math.exp(estimate - reach), math.exp(estimate + reach))
