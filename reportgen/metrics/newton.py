"""Logistic regression by Newton's method, a block of rows at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from reportgen.utils import cores
from reportgen.utils.arrays import Floats, Mask

# Some rows: their features (one line for each), their share of events, and their weights or None.
Block = tuple[Floats, Floats | Mask, Floats | None]


@dataclass(frozen=True, eq=False)
class Maximum:
    beta: Floats
    covariance: Floats
    log_likelihood: float


def evaluate(log_odds: Floats, event: Floats | Mask, mass: Floats | None) -> tuple[float, Floats, Floats]:
    """The log-likelihood, the probabilities and the weights of X'WX, with no overflow at any log-odds."""
    tail = np.exp(-np.abs(log_odds))
    likelier = 1 / (1 + tail)
    above = (log_odds >= 0).astype(float)
    each = np.log(likelier) + log_odds * (event - above)
    fitted = np.maximum(tail, above) * likelier
    weights = tail * likelier**2
    return (
        (float(each.sum()), fitted, weights) if mass is None else (float(each @ mass), fitted, weights * mass)
    )


def slopes(blocks: Iterable[Block], beta: Floats) -> tuple[float, Floats]:
    """The log-likelihood and its gradient."""
    likelihood = 0.0
    gradient = np.zeros(len(beta))
    for block, event, mass in blocks:
        part, fitted, _ = evaluate(beta @ block, event, mass)
        likelihood += part
        gradient += block @ _residuals(event, fitted, mass)
    return likelihood, gradient


def _residuals(event: Floats | Mask, fitted: Floats, mass: Floats | None) -> Floats:
    return event - fitted if mass is None else (event - fitted) * mass


def derivatives(
    blocks: Iterable[Block], beta: Floats, offset: Floats | float = 0.0
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient, and X'WX. It overwrites the blocks."""
    likelihood = 0.0
    gradient = np.zeros(len(beta))
    information = np.zeros((len(beta), len(beta)))
    for block, event, mass in blocks:
        part, fitted, weights = evaluate(beta @ block + offset, event, mass)
        likelihood += part
        gradient += block @ _residuals(event, fitted, mass)
        block *= np.sqrt(weights)
        information += block @ block.T
    return likelihood, gradient, information


def summed(parts: Iterable[tuple[float, Floats, Floats]]) -> tuple[float, Floats, Floats]:
    """The derivatives of all the rows, from those of their parts."""
    likelihoods, gradients, informations = zip(*parts, strict=True)
    return sum(likelihoods), sum(gradients[1:], gradients[0]), sum(informations[1:], informations[0])


def capped(step: Floats, beta: Floats) -> Floats:
    """A step that cannot leap far, yet can double estimates that separation has made huge."""
    return step / max(1.0, np.abs(step).max() / max(5.0, np.abs(beta).max() / 2))


def maximise(
    slopes_at: Callable[[Floats], tuple[float, Floats, Floats]],
    start: Floats,
    ridge: Floats,
    tolerance: float,
) -> Maximum:
    """Maximise a likelihood, less a ridge that keeps estimates finite. A step that loses is halved."""
    beta = start
    step = np.zeros(len(start))
    best = -np.inf
    for _ in range(200):
        ahead = beta + step
        likelihood, gradient, information = slopes_at(ahead)
        penalised = likelihood - float(ridge @ ahead**2) / 2
        if penalised < best - 1e-12 * abs(best):
            step /= 2
            continue
        beta = ahead
        best = penalised
        covariance = np.linalg.inv(information + np.diag(ridge)).astype(float)
        step = covariance @ (gradient - ridge * beta)
        gain = float(step @ (gradient - ridge * beta))
        maximum = Maximum(beta + step, covariance, likelihood + gain / 2)
        if gain < tolerance:
            break
        step = capped(step, beta)
    return maximum


def fit_groups(
    features: Floats, rows: Floats, events: Floats, offset: Floats | float = 0.0, tolerance: float = 1e-10
) -> Maximum:
    """A regression on a few features of grouped rows. The first feature is the constant."""
    rates = events / rows
    start = np.zeros(len(features))
    offsets = np.broadcast_to(offset, len(rows))
    return maximise(
        lambda beta: summed(
            derivatives([(features[:, some].copy(), rates[some], rows[some])], beta, offsets[some])
            for some in cores.stretches(len(rows))
        ),
        start,
        np.full(len(start), 1e-12),
        tolerance,
    )
