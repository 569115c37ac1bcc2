"""Rao's (1948) test of a feature that a fitted model lacks, which takes no refit."""

import numpy as np

from reportgen.arrays import Floats


class ScoreTest:
    def __init__(self, features: Floats, residuals: Floats, weights: Floats) -> None:
        self.residuals, self.weights, self._weighted = residuals, weights, features * weights
        self._inverse = np.linalg.pinv(self._weighted @ features.T, 1e-10, hermitian=True)
        self._step = self._inverse @ (features @ residuals)

    def each(self, flags: Floats) -> Floats:
        """Of each line of zeros and ones, added alone."""
        shared, own = flags @ self._weighted.T, flags @ self.weights
        spread = own - ((shared @ self._inverse) * shared).sum(axis=1)
        scores = (flags @ self.residuals - shared @ self._step) ** 2 / spread.clip(1e-9)
        return np.where(spread > 1e-3 * own, scores, 0)

    def last(self, flags: Floats) -> float:
        """Of the last line, once the others have been added."""
        shared, own = flags @ self._weighted.T, (flags * self.weights) @ flags.T
        # A light ridge, since the model may hold a line already.
        inverse = np.linalg.inv(own - shared @ self._inverse @ shared.T + 1e-6 * np.diag(np.diag(own) + 1))
        return float((inverse[-1] @ (flags @ self.residuals - shared @ self._step)) ** 2 / inverse[-1, -1])
