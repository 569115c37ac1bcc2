"""The standardised training matrix, and which of its columns can be estimated together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from reportgen.arrays import Floats, Ints, Mask
from reportgen.fitting.candidates import Encoding, Grouped

_DEPENDENT = 1e-9  # the share of a column's variance that earlier columns leave unexplained
_CELLS_PER_BLOCK = 200_000  # stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Slot:
    """An encoding's place in one model. Terms count within the encoding."""

    encoding: Encoding
    start: int  # its first row in the design
    estimated: list[int]
    reference: int | None
    repeats: dict[int, list[str]]  # terms that earlier variables already account for, and which

    @property
    def name(self) -> str:
        return self.encoding.variable.name

    @property
    def columns(self) -> list[int]:
        return [self.start + term for term in self.estimated]

    @property
    def is_redundant(self) -> bool:
        return not self.estimated or (self.reference is None and 0 in self.repeats)


def columns_of(slots: Sequence[Slot]) -> Ints:
    """The design rows of a model, the intercept first."""
    return np.array([0, *(column for slot in slots for column in slot.columns)])


def spans(slots: Sequence[Slot]) -> Iterator[tuple[Slot, slice]]:
    """Where each variable stands among a model's coefficients."""
    at = 1
    for slot in slots:
        yield slot, slice(at, at := at + len(slot.estimated))


class Design:
    """One row per term of every encoding, references included, so that any model is a choice of rows."""

    def __init__(self, encodings: Sequence[Encoding], event: Mask, spare: int = 0) -> None:
        """`spare` rows are for encodings added later. They take no memory until then."""
        self.event, self.size = event, len(event)
        room = 1 + sum(len(encoding.labels) for encoding in encodings) + spare
        self.matrix = np.empty((room, self.size))
        self.matrix[0] = 1
        self.means, self.scales, self.reach = np.zeros(room), np.ones(room), np.ones(room)
        self.correlation: Floats = np.eye(room)
        self.starts: dict[Encoding, int] = {}
        self._filled = 1
        self.add(encodings)

    def add(self, encodings: Sequence[Encoding]) -> None:
        first = self._filled
        for encoding in encodings:
            self.starts[encoding] = self._filled
            for feature in encoding.features():
                self._standardise(self._filled, feature)
                self._filled += 1
        old, new = slice(1, first), slice(first, self._filled)
        rows = self.matrix[new]
        self.correlation[new, new] = rows @ rows.T / self.size
        self.correlation[new, old] = rows @ self.matrix[old].T / self.size
        self.correlation[old, new] = self.correlation[new, old].T

    def _standardise(self, at: int, feature: Floats | Mask) -> None:
        row = self.matrix[at]
        row[:] = feature
        low, high = row.min(), row.max()
        self.means[at] = row.mean()
        row -= self.means[at]
        row /= high - low  # first, so that squaring cannot overflow
        spread = np.sqrt(row @ row / self.size)
        row /= spread
        self.scales[at], self.reach[at] = spread * (high - low), 1 / spread

    def blocks(self, columns: Ints) -> Iterator[tuple[Floats, Mask]]:
        """Copies of a few rows at a time, free for the caller to overwrite."""
        step = max(2000, _CELLS_PER_BLOCK // len(columns))
        for start in range(0, self.size, step):
            yield self.matrix[columns, start : start + step], self.event[start : start + step]

    def log_odds(self, columns: Ints, beta: Floats) -> Floats:
        return np.concatenate([beta @ block for block, _ in self.blocks(columns)])

    def among(self, columns: Sequence[int] | Ints) -> Floats:
        at = np.asarray(columns, dtype=int)
        return np.asarray(self.correlation[np.ix_(at, at)])

    def resolve(self, encodings: Sequence[Encoding]) -> list[Slot]:
        """In order, give each variable the terms that add something to those before it (Gram-Schmidt)."""
        most = sum(len(encoding.labels) for encoding in encodings)
        factor = np.zeros((most, most))
        taken: list[int] = []
        owners: list[str] = []

        def project(column: int) -> tuple[Floats, float]:
            known = factor[: len(taken), : len(taken)]
            weights = solve_triangular(known, self.correlation[taken, column], lower=True, check_finite=False)
            return weights, float(1 - weights @ weights)

        def sources(weights: Floats) -> list[str]:
            known = factor[: len(weights), : len(weights)]
            used = np.abs(solve_triangular(known, weights, lower=True, trans="T", check_finite=False)) > 1e-4
            return list(dict.fromkeys(owners[at] for at in np.flatnonzero(used)))

        slots = []
        for encoding in encodings:
            start, name = self.starts[encoding], encoding.variable.name
            terms, reference = list(range(len(encoding.labels))), None
            if isinstance(encoding, Grouped):
                # The reference must be a level of this variable's own, not one that repeats another's.
                order = sorted(
                    terms, key=lambda t: (t != encoding.preferred, -self.means[start + t].round(12))
                )
                reference = next((term for term in order if project(start + term)[1] > _DEPENDENT), order[0])
                terms.remove(reference)
            estimated, repeats, before = [], {}, len(taken)
            for term in terms:
                weights, rest = project(start + term)
                if rest > _DEPENDENT:
                    factor[len(taken), : len(taken) + 1] = [*weights, np.sqrt(rest)]
                    taken.append(start + term)
                    owners.append(name)
                    estimated.append(term)
                else:
                    repeats[term] = [source for source in sources(weights) if source != name]
            slots.append(slot := Slot(encoding, start, estimated, reference, repeats))
            if slot.is_redundant:
                del taken[before:], owners[before:]
        return slots

    def inflation(self, slots: Sequence[Slot]) -> dict[str, float]:
        """Centred VIF of each number's slope; GVIF^(1/df) of each category."""
        correlation = self.among(columns_of(slots))
        inverse = np.linalg.inv(correlation)
        found = {}
        for slot, span in spans(slots):
            if slot.reference is None:
                found[slot.name] = float(inverse[span.start, span.start])
            else:
                log_gvif = sum(np.linalg.slogdet(matrix[span, span])[1] for matrix in (correlation, inverse))
                found[slot.name] = float(np.exp(log_gvif / len(slot.estimated)))
        return found
