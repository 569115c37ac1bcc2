"""Texts that two conventions read differently, such as 1,234 and 03/04/2026."""

from dataclasses import dataclass

import numpy as np

from reportgen.utils.arrays import Floats, Mask
from reportgen.utils.cores import cached_property


@dataclass(frozen=True)
class Readings:
    """Each text's value under the first and the second convention; NaN where it has none."""

    first: Floats
    second: Floats

    @cached_property
    def readable(self) -> Mask:
        return np.asarray(~(np.isnan(self.first) & np.isnan(self.second)))

    @cached_property
    def ambiguous(self) -> Mask:
        return np.asarray((self.first != self.second) & ~np.isnan(self.first) & ~np.isnan(self.second))

    @cached_property
    def votes(self) -> tuple[int, int]:
        """How many texts make sense only the first way, and only the second."""
        only_first, only_second = (self.readable & np.isnan(other) for other in (self.second, self.first))
        return int(only_first.sum()), int(only_second.sum())

    def shown_first(self) -> bool | None:
        """Whether the texts show the first convention or the second. A stray typo shows nothing."""
        most = max(self.votes)
        least = min(self.votes)
        if most <= 10 * least or 50 * most < self.ambiguous.sum():
            return None
        return self.votes[0] == most

    def choose(self, told_first: bool | None) -> bool | None:
        """What the user said, unless this column plainly differs from the one they had in mind."""
        shown = self.shown_first()
        if told_first is None or (shown is not None and max(self.votes) > self.ambiguous.sum()):
            return shown
        return told_first

    def values(self, *, first: bool) -> Floats:
        preferred, other = (self.first, self.second) if first else (self.second, self.first)
        return np.where(np.isnan(preferred), other, preferred)
