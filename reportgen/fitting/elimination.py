"""Recursive elimination: drop the variable that moves the log-odds least, until few enough are left."""

import numpy as np

from reportgen.fitting.design import Design, Slot, columns_of
from reportgen.prepare.drops import Drop
from reportgen.utils.arrays import Floats, Ints

_RIDGE = 1.0  # light; without it a tiny level of one outcome would pass for the strongest variable


class _Shrinking:
    """A fit that loses variables with no pass over the rows: the rest take over what they can of each."""

    def __init__(self, design: Design, slots: list[Slot], columns: Ints, beta: Floats) -> None:
        self.beta = beta.copy()
        self.slots = list(slots)
        self._correlation = design.among(columns)
        self._inverse = np.linalg.inv(design.rough_information(columns, _RIDGE))
        self._owners = np.repeat(np.arange(len(slots) + 1), [1, *(len(slot.estimated) for slot in slots)])
        self._numbers = {slot.name: number for number, slot in enumerate(slots, 1)}
        self._pairs = np.nonzero(self._owners[:, None] == self._owners[None, :])

    def weakest(self, kept: set[str]) -> tuple[str, float]:
        """With the standard deviation of its contribution. Rounding and names settle ties."""
        first, second = self._pairs
        products = self.beta[first] * self._correlation[first, second] * self.beta[second]
        spreads = np.sqrt(np.abs(np.bincount(self._owners[first], products))).round(9).tolist()
        options = {name: spreads[number] for name, number in self._numbers.items() if name not in kept}
        least = min(options.values())
        return max(name for name, spread in options.items() if spread == least), least

    def remove(self, name: str) -> None:
        gone = np.flatnonzero(self._owners == self._numbers.pop(name))
        shared = self._inverse[gone]
        handed_over = np.linalg.solve(shared[:, gone], shared)
        self.beta -= self.beta[gone] @ handed_over
        self._inverse -= np.dot(shared.T, handed_over)
        self.slots = [slot for slot in self.slots if slot.name != name]


def eliminate(
    design: Design, slots: list[Slot], limit: int, kept: set[str]
) -> tuple[list[Slot], Floats, list[Drop]]:
    """The variables left, coefficients to start their fit from, and the drops.

    Each fit serves for half of the drops still to come, so the closest calls have the freshest one.
    """
    limit = max(limit, sum(slot.name in kept for slot in slots))
    drops = []
    beta = design.start(columns := columns_of(slots))
    while (excess := len(slots) - limit) > 0:
        fit = _Shrinking(design, slots, columns, design.rough_fit(columns, beta, _RIDGE))
        for _ in range(max(1, excess // 2)):
            name, spread = fit.weakest(kept)
            drops.append(Drop(name, "weak-together", spread))
            fit.remove(name)
            # A level that it accounted for now needs an effect of its own.
            if frees := any(name in sources for slot in fit.slots for sources in slot.repeats.values()):
                break
        slots = design.resolve([slot.term for slot in fit.slots]) if frees else fit.slots
        beta = design.nearest(columns_of(slots), columns, fit.beta)
        columns = columns_of(slots)
    return slots, beta, drops
