"""A scorecard's scale, and the whole points of each of its entries. More points are safer."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from reportgen.utils.arrays import Floats


@dataclass(frozen=True)
class Points:
    """The scaling of Siddiqi, Credit Risk Scorecards (2006)."""

    base_points: float
    base_odds: float  # good to bad
    points_to_double: float
    table: dict[str, tuple[int, ...]]  # by term, the points of each of its groups

    @property
    def factor(self) -> float:
        return self.points_to_double / math.log(2)

    @property
    def offset(self) -> float:
        return self.base_points - self.factor * math.log(self.base_odds)

    def at(self, probabilities: Floats | float) -> Floats:
        """The points that these chances of the event stand for, before any rounding."""
        return np.asarray(
            self.offset - self.factor * scipy.special.logit(np.clip(probabilities, 1e-9, 1 - 1e-9))
        )
