"""Apply a fitted model: probabilities, the values that it had to guess at, and each row's reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import scipy

from reportgen.model.expression import Choice, Field
from reportgen.model.points import Points
from reportgen.model.reader import Reader
from reportgen.model.terms import Namer, Oddity, StoredTerm
from reportgen.utils.arrays import Floats, Ints, Mask


@dataclass(frozen=True, kw_only=True)
class Equation:
    intercept: float
    variables: tuple[StoredTerm, ...]
    points: Points | None = None

    @property
    def fields(self) -> list[Field]:
        """The input columns, each once, as its own term reads it."""
        found: dict[str, Field] = {}
        for term in self.variables:
            for field in term.fields:
                found.setdefault(field.name, field)
        return list(found.values())

    def log_odds(self, reader: Reader) -> Floats:
        if self.points:  # the same sum, but equal points must give exactly equal scores
            return (self.points.offset - self.total_points(reader)) / self.points.factor
        total = np.full(reader.size, self.intercept)
        for term in self.variables:
            total += term.contributions(reader)
        return total

    def probabilities(self, reader: Reader) -> Floats:
        return np.asarray(scipy.special.expit(self.log_odds(reader)))

    def points_expressions(self) -> list[Choice]:
        """For each term of a scorecard, its expression with points in place of log-odds."""
        if self.points is None:
            return []
        return [
            tuple(
                replace(branch, value=self.points.table[term.name][term.group_labels.index(branch.label)])
                for branch in term.expression()
            )
            for term in self.variables
        ]

    def total_points(self, reader: Reader) -> Ints:
        return np.asarray(sum(map(reader.values, self.points_expressions())), dtype=np.int64)

    def oddities(self, reader: Reader) -> Iterator[tuple[str, Oddity, Mask]]:
        """By column and kind, the rows whose value training gave no effect of its own."""
        for term in self.variables:
            yield from ((term.name, oddity, rows) for oddity, rows in term.oddities(reader) if rows.any())

    def reasons(self, reader: Reader, rows: Ints, label: Namer) -> list[pa.Array]:
        """What raises each row's log-odds most above the training average; empty when nothing more does.

        There are three, or for a scorecard four, which must each cost at least half a point. Its points decide,
        so there even a variable that could be chance is a true reason.
        """
        most, least = (4, 0.5 / self.points.factor) if self.points else (3, 1e-12)
        terms, listed = (
            [term for term in self.variables if self.points or not term.could_be_chance],
            reader.at(rows),
        )
        pushes, holders = np.zeros((most, len(rows))), np.full((most, len(rows)), -1, np.int16)
        for number, term in enumerate(terms):
            push, holder = term.pushes(listed) - least, np.full(len(rows), number, np.int16)
            for held, held_by in zip(pushes, holders, strict=True):  # an insertion sort, on all rows at once
                wins = np.flatnonzero(push > held)
                held[wins], push[wins] = push[wins], held[wins]
                held_by[wins], holder[wins] = holder[wins], held_by[wins]
        phrases, places = [pa.array([""])], np.zeros(holders.shape, np.int64)
        for number, term in enumerate(terms):
            rank, at = np.nonzero(holders == number)
            if len(at):
                places[rank, at] = sum(map(len, phrases)) + np.arange(len(at))
                phrases.append(term.describe(reader.at(rows[at]), label))
        every = pa.concat_arrays(phrases)
        return [every.take(place) for place in places]
