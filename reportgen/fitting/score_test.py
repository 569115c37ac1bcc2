"""Rao's (1948) test of a feature that a fitted model lacks, which takes no refit."""

import numpy as np

from reportgen.utils.arrays import Floats, Mask

_ROWS_AT_ONCE = 1000


def totals(flags: Mask, amounts: Floats) -> Floats:
    """Of each line of amounts, over the rows of each line of flags. As floats, all the flags would be large."""
    parts = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, flags.shape[1], _ROWS_AT_ONCE))
    return np.asarray(sum(amounts[:, some] @ flags[:, some].astype(float).T for some in parts))


class ScoreTest:
    def __init__(self, features: Floats, residuals: Floats, weights: Floats) -> None:
        self.residuals = residuals
        self.weights = weights
        self._weighted = features * weights
        self._inverse = np.linalg.pinv(self._weighted @ features.T, 1e-10, hermitian=True)
        self._step = self._inverse @ (features @ residuals)

    def each(self, flags: Mask) -> Floats:
        """Of each line of flags, added alone."""
        found = totals(flags, np.vstack([self.weights, self.residuals, self._weighted]))
        own = found[0]
        residuals = found[1]
        shared = found[2:].T
        spread = own - ((shared @ self._inverse) * shared).sum(axis=1)
        scores = (residuals - shared @ self._step) ** 2 / spread.clip(1e-9)
        return np.where(spread > 1e-3 * own, scores, 0)

    def last(self, flags: Floats) -> float:
        """Of the last line, once the others have been added."""
        shared, own = flags @ self._weighted.T, (flags * self.weights) @ flags.T
        # A light ridge, since the model may hold a line already.
        inverse = np.linalg.inv(own - shared @ self._inverse @ shared.T + 1e-6 * np.diag(np.diag(own) + 1))
        return float((inverse[-1] @ (flags @ self.residuals - shared @ self._step)) ** 2 / inverse[-1, -1])
