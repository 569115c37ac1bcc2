"""Which columns add something to those before them: Cholesky's factor, grown one column at a time."""

import numpy as np
import scipy

from reportgen.utils.arrays import Floats

_DEPENDENT = 1e-9  # the share of a column's variance that earlier columns leave unexplained


class Basis:
    """Columns must be taken in rising order."""

    def __init__(self, correlation: Floats) -> None:
        self._correlation = correlation
        self._factor = np.zeros(correlation.shape)
        self._unexplained = correlation.diagonal().copy()
        self.taken: list[int] = []

    def is_new(self, column: int) -> bool:
        return bool(self._unexplained[column] > _DEPENDENT)

    def take(self, column: int) -> None:
        known = self._factor[: len(self.taken), column:]
        line = (self._correlation[column, column:] - known[:, 0] @ known) / self._unexplained[column] ** 0.5
        self._factor[len(self.taken), column:] = line
        self._unexplained[column:] -= line * line
        self.taken.append(column)

    def keep_first(self, count: int) -> None:
        undone = self._factor[count : len(self.taken)]
        self._unexplained += (undone**2).sum(axis=0)
        undone[:] = 0
        del self.taken[count:]

    def sources(self, column: int) -> list[int]:
        """The taken columns that this one is a sum of."""
        known = self._factor[: len(self.taken)]
        weights = scipy.linalg.solve_triangular(known[:, self.taken], known[:, column], check_finite=False)
        return [self.taken[at] for at in np.flatnonzero(np.abs(weights) > 1e-4)]
