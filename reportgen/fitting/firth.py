"""Firth's penalised likelihood, which has a finite maximum even under separation."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from reportgen.arrays import Floats, Ints
from reportgen.errors import Refusal
from reportgen.fitting.design import Design
from reportgen.fitting.newton import Fit, derivatives, evaluate_block, null_start
from reportgen.metrics.confusion import Z_95

_CONVERGED = 1e-10


@dataclass(frozen=True, eq=False)
class _Point:
    beta: Floats
    merit: float  # the penalised log-likelihood
    gradient: Floats
    information: Floats


class Firth:
    def __init__(self, design: Design, columns: Ints) -> None:
        self.design, self.columns = design, columns
        self.peak = self._climb(null_start(design, len(columns)), held=[])
        self.covariance: Floats = np.linalg.inv(self.peak.information).astype(float)

    def fit(self) -> Fit:
        """The penalty pulls probabilities towards a half, so the intercept is then set to match the events."""
        beta = self.peak.beta.copy()
        log_odds, events = self.design.log_odds(self.columns, beta), self.design.event.sum()
        low, high = -50.0, 50.0
        for _ in range(60):
            shift = (low + high) / 2
            low, high = (low, shift) if expit(log_odds + shift).sum() > events else (shift, high)
        beta[0] += shift
        return Fit(self.columns, beta, self.covariance, derivatives(self.design, self.columns, beta)[0])

    def ratio_statistic(self, held: list[int]) -> float:
        """Twice the penalised likelihood lost by holding these coefficients at zero."""
        start = null_start(self.design, len(self.columns))
        return max(0.0, 2 * (self.peak.merit - self._climb(start, held).merit))

    def limit(self, at: int, side: int) -> float:
        """One end of a coefficient's 95% profile-likelihood interval."""
        centre, error = self.peak.beta[at], math.sqrt(self.covariance[at, at])
        inside, outside, distance, point = 0.0, math.inf, error, self.peak
        for _ in range(60):
            start = point.beta + self.covariance[at] / error**2 * (centre + side * distance - point.beta[at])
            point = self._climb(start, held=[at])
            root = math.sqrt(max(0.0, 2 * (self.peak.merit - point.merit)))
            if abs(root - Z_95) < 1e-6:
                break
            inside, outside = (distance, outside) if root < Z_95 else (inside, distance)
            slope = -side * point.gradient[at] / max(root, 1e-9)
            guess = distance + (Z_95 - root) / slope if slope > 0 else math.inf
            farthest = min(outside, 2 * distance)
            distance = guess if inside < guess < farthest else min((inside + outside) / 2, 2 * distance)
        return float(point.beta[at])

    def _at(self, beta: Floats) -> _Point:
        likelihood, gradient, information = derivatives(self.design, self.columns, beta)
        try:
            factor = np.linalg.cholesky(information)
        except np.linalg.LinAlgError:  # so far out that every weight is zero
            return _Point(beta, -math.inf, gradient, information)
        whiten = np.linalg.inv(factor)
        for block, event in self.design.blocks(self.columns):
            _, fitted, weights = evaluate_block(block, event, beta)
            leverage = weights * ((whiten @ block) ** 2).sum(axis=0)
            gradient += block @ (leverage * (0.5 - fitted))
        return _Point(beta, likelihood + float(np.log(np.diag(factor)).sum()), gradient, information)

    def _climb(self, start: Floats, held: list[int]) -> _Point:
        """Fisher scoring while far from the top, then BFGS, which also learns the penalty's curvature."""
        free = np.setdiff1d(np.arange(len(start)), held)
        point, inverse = self._at(start), None
        if point.merit == -math.inf:
            point = self._at(np.where(np.isin(np.arange(len(start)), held), start, 0.0))
        for _ in range(500 * (point.merit > -math.inf)):
            if inverse is None:
                inverse = np.linalg.inv(point.information[np.ix_(free, free)])
            step = np.zeros(len(start))
            step[free] = inverse @ point.gradient[free]
            gain = step @ point.gradient
            if gain < _CONVERGED:
                return point
            step /= max(1.0, np.abs(step).max() / 5)
            while (ahead := self._at(point.beta + step)).merit < point.merit - 1e-12 * abs(point.merit):
                step /= 2
            moved, turned = step[free], (point.gradient - ahead.gradient)[free]
            if gain < 0.5 and (bend := moved @ turned) > 0:
                away = np.eye(len(free)) - np.outer(moved, turned) / bend
                inverse = away @ inverse @ away.T + np.outer(moved, moved) / bend
            else:
                inverse = None
            point = ahead
        raise Refusal(
            "The model does not converge, even by Firth's method: its variables are too many for the rows, or "
            "nearly repeat each other. Name fewer with --feature, or lower --max-variables."
        )
