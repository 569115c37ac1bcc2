"""Quick logistic fits for selection: Newton's method over blocks of rows, from a warm start."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.fitting.design import Design


@dataclass(frozen=True, eq=False)
class Fit:
    columns: Ints  # rows of the design
    beta: Floats  # on the standardised scale
    covariance: Floats
    log_likelihood: float


def evaluate_block(block: Floats, event: Mask, beta: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, probabilities and weights, with no overflow at any log-odds."""
    log_odds = beta @ block
    tail = np.exp(-np.abs(log_odds))
    likelier = 1 / (1 + tail)
    likelihood = np.log(likelier).sum() + np.minimum(np.where(event, log_odds, -log_odds), 0).sum()
    return float(likelihood), np.where(log_odds >= 0, likelier, tail * likelier), tail * likelier**2


def derivatives(design: Design, columns: Ints, beta: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient, and X'WX."""
    likelihood, gradient, information = 0.0, np.zeros(len(beta)), np.zeros((len(beta), len(beta)))
    for block, event in design.blocks(columns):
        part, fitted, weights = evaluate_block(block, event, beta)
        likelihood += part
        gradient += block @ (event - fitted)
        block *= np.sqrt(weights)
        information += block @ block.T
    return likelihood, gradient, information


def null_start(design: Design, size: int) -> Floats:
    rate = design.event.mean()
    return np.array([np.log(rate / (1 - rate)), *np.zeros(size - 1)])


def warm_start(design: Design, columns: Ints, near: Fit | None) -> Floats:
    """The point among these columns whose log-odds are closest to those of an earlier fit."""
    if near is None:
        return null_start(design, len(columns))
    shared = design.correlation[np.ix_(columns, near.columns)]
    return np.asarray(np.linalg.solve(design.among(columns), shared @ near.beta), dtype=float)


def newton(design: Design, columns: Ints, start: Floats, ridge: float, tolerance: float) -> Fit:
    """The ridge keeps estimates finite under separation; it never touches the intercept."""
    penalty = np.full(len(columns), ridge)
    penalty[0] = 1e-12 * design.size
    beta, step, best = start, np.zeros(len(start)), -np.inf
    for _ in range(200):
        trial = beta + step
        likelihood, gradient, information = derivatives(design, columns, trial)
        merit = likelihood - penalty @ trial**2 / 2
        if merit < best - 1e-12 * abs(best):
            step /= 2
            continue
        beta, best = trial, merit
        covariance = np.linalg.inv(information + np.diag(penalty)).astype(float)
        step = covariance @ (gradient - penalty * beta)
        gain = float(step @ (gradient - penalty * beta))
        fit = Fit(columns, beta + step, covariance, likelihood + gain / 2)
        if gain < tolerance:
            break
        step /= max(1.0, np.abs(step).max() / 5)
    return fit
