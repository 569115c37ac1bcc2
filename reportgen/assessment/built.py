"""What only a build measures: its samples' rows, their shifts, a card's bands, and the baseline for later runs."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from reportgen.assessment.periods import Spread
from reportgen.assessment.scored_rows import oddity_notes, scored_rows
from reportgen.assessment.strategy import score_bands
from reportgen.metrics.confusion import Confusion
from reportgen.metrics.cuts import cut
from reportgen.metrics.drift import Shift, shares, shift
from reportgen.metrics.performance import Performance, Scores
from reportgen.metrics.sample import tally
from reportgen.model.equation import Equation
from reportgen.model.reader import Reader
from reportgen.model.stored import Baseline
from reportgen.prepare.labelled import Labelled
from reportgen.prepare.samples import Samples
from reportgen.results import Basis, ScoreBand
from reportgen.run import ScoredRows
from reportgen.utils.arrays import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Tested:
    """A model's scores for the table that it was built on."""

    labelled: Labelled
    samples: Samples
    equation: Equation
    reader: Reader
    probabilities: Floats  # of every row
    scores: dict[str, Scores]  # "train" and, unless every row trained, "test"

    @property
    def basis(self) -> Basis:
        if self.samples.split.method == "folds":
            return "folds"
        return "test" if self.samples.test else "train"

    @property
    def spread(self) -> Spread:
        return Spread.of(self.scores["train"].values, self.samples.train.amounts)

    def rows(self) -> ScoredRows:
        labelled = self.labelled
        train = self.samples.train
        test = self.samples.test
        is_scored = ~labelled.outcome.known
        members = {
            "test": test.rows if test else train.rows[:0],
            "train": train.rows,
            "new": np.flatnonzero(is_scored),
        }
        is_scored[labelled.sample.rows] = True
        notes = [*labelled.exclusions.items(), *oddity_notes(self.equation, self.reader, is_scored)]
        more = {}
        if self.basis == "folds":
            more["held_out"] = self._held_out()
        elif test and test.counts is not None:
            more["test_cases"] = pa.array(tally(test.rows, labelled.table.size, test.counts).astype(np.int64))
        if self.equation.points:
            more["points"] = pa.array(self.equation.total_points(self.reader), mask=~is_scored)
        return replace(scored_rows(labelled, members, self.probabilities, notes), more=more)

    def _held_out(self) -> pa.Array:
        """For a row of counts, the average over its cases."""
        test = self.scores["test"]
        size = self.labelled.table.size
        counts = test.sample.counts
        cases = tally(test.sample.rows, size, counts)
        totals = tally(test.sample.rows, size, test.values if counts is None else test.values * counts)
        return pa.array(totals / cases.clip(1), mask=cases == 0)

    def score_bands(self) -> list[ScoreBand]:
        """Held-out scores come from other models, so their points are those that their chances stand for."""
        if (scale := self.equation.points) is None:
            return []
        judged = self.scores.get("test", self.scores["train"])
        if self.basis == "folds":
            return score_bands(judged, scale.at(judged.values).round(), scale)
        return score_bands(
            judged, self.equation.total_points(self.reader)[judged.sample.rows].astype(float), scale
        )

    def shifts(self) -> dict[str, Shift]:
        """Of the other samples' scores, against training."""
        spread = self.spread
        groups = cut(self.probabilities, spread.cuts)
        trained = self.samples.train.headcount()
        found = {}
        if test := self.samples.test:
            now = shares(groups[test.rows], len(spread.shares), test.amounts)
            found["test"] = shift(spread.shares, now, trained, test.headcount())
        if len(waiting := np.flatnonzero(~self.labelled.outcome.known)):
            now = shares(groups[waiting], len(spread.shares), self.labelled.amounts.of(waiting))
            found["new"] = shift(spread.shares, now, trained, len(waiting))
        return found


def at_cutoff(main: Performance, cutoff: float) -> Confusion:
    return next(counts for counts in main.cutoffs if counts.cutoff == cutoff)


def baseline(main: Performance) -> Baseline:
    assert main.brier is not None and main.calibration is not None
    return Baseline(
        rows=main.rows,
        events=main.events,
        auc=main.auc,
        auc_low=main.auc_low,
        auc_high=main.auc_high,
        ks=main.ks,
        brier=main.brier,
        predicted_rate=main.calibration.predicted_rate,
        gains=tuple(decile.gain for decile in main.deciles),
    )
