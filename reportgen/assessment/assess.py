"""The one place where scores are measured, whichever job made them."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.assessment.segments import segments
from reportgen.metrics import cutoffs
from reportgen.metrics.lookup import lookup
from reportgen.metrics.performance import Scores, performance
from reportgen.metrics.plan import plan
from reportgen.metrics.ranking import Ranking
from reportgen.model.stored import RowMeaning
from reportgen.prepare.known import Known
from reportgen.results import SAMPLES, Assessment, Basis, DataFigures, RowCounts, ScoredRows, Workings
from reportgen.settings import Settings

_FEWEST_TO_DOUBT = 200  # rows; fewer can be even by luck


@dataclass(frozen=True, eq=False)
class Correction:
    """From scores that are no sound probabilities to the rates that held-out rows showed."""

    scores: Floats  # highest first
    chances: Floats

    @classmethod
    def of(cls, judged: Scores | None) -> "Correction | None":
        if judged is None or (
            judged.calibration and (judged.sample.role == "train" or not judged.calibration.is_off)
        ):
            return None
        return cls(judged.ranking.scores, cutoffs.observed_chances(judged.ranking))

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores[::-1], self.chances[::-1]))


def assess(
    known: Known,
    rows: ScoredRows,
    scores: dict[str, Scores],
    basis: Basis,
    settings: Settings,
    stored_cutoff: float | None = None,
    rate_in_doubt: bool = False,
) -> tuple[Assessment, Workings]:
    """`scores` are by the name that each has in the report. `basis` says what the judged ones are.

    A build's are "train" and "test"; otherwise the first is judged. The last two arguments are a stored model's.
    """
    name = "test" if basis in ("test", "folds") else next(iter(scores), None)
    judged = None if name is None else scores[name]
    correction, data = Correction.of(judged), _data(known, settings, rate_in_doubt)
    listed, size = _the_list(known, rows, judged)

    def chances(ranking: Ranking) -> Floats | None:
        return correction(ranking.scores) if correction else None

    if correction:
        listed = Ranking(listed.scores, listed.rows, correction(listed.scores) * listed.rows)
    # A build chooses its cutoffs before it meets the test rows.
    choosing = scores["train"].ranking if basis in ("test", "folds") else judged.ranking if judged else listed
    named = (
        known.replay.cutoffs
        if known.replay
        else cutoffs.choose(choosing, settings, chances(choosing), stored_cutoff)
    )
    values, quote = [cutoff.value for cutoff in named], not settings.no_rows
    plan_lookup = lookup(listed, values, chances(listed), quote)
    figures = Assessment(
        target=known.outcome.target,
        rows=RowCounts(len(rows.samples), *np.bincount(rows.samples, minlength=len(SAMPLES)).tolist()),
        data=data,
        cutoff=named[0],
        named_cutoffs=named if judged else named[:1],
        performance={
            key: performance(
                own, cutoffs.choose(own.ranking, Settings()) if basis == "outside" and key != name else named
            )
            for key, own in scores.items()
        },
        judged=name,
        basis=basis,
        plan=plan(
            plan_lookup, size, unpriced(settings) if data.rate_in_doubt else settings, correction is not None
        ),
        segments=segments(known.table, settings.segment, judged, named[0].value) if judged else [],
    )
    observed = lookup(judged.ranking, values, chances(judged.ranking), quote) if judged else None
    return figures, Workings(scores=scores, lookup=observed, plan_lookup=plan_lookup)


def unpriced(settings: Settings) -> Settings:
    """No money figure may rest on a rate that is in doubt."""
    return replace(settings, event_value=None, false_alarm_cost=None, miss_cost=None)


def open_rows(rows: ScoredRows) -> Ints:
    """Those with a score and no outcome."""
    return np.flatnonzero(np.isnan(rows.actual) & ~np.isnan(rows.scores))


def _the_list(known: Known, rows: ScoredRows, judged: Scores | None) -> tuple[Ranking, int]:
    """The cases to plan for, and their number: the open ones, or else a fresh list like the judged ones."""
    counts, waiting = known.amounts.counts, open_rows(rows)
    if counts is not None:
        waiting = waiting[counts[waiting] > 0]
    if not len(waiting) and judged:
        size = len(rows.scores) if counts is None else int(counts.sum())
        return Ranking.expected(judged.values, judged.sample.amounts), size
    waiting = waiting if len(waiting) else np.flatnonzero(~np.isnan(rows.scores))
    listed = Ranking.expected(rows.scores[waiting], None if counts is None else counts[waiting])
    return listed, round(listed.size)


def _data(known: Known, settings: Settings, rate_in_doubt: bool) -> DataFigures:
    sample, repeats, table = known.sample, known.repeats, known.table
    is_even = sample.size >= _FEWEST_TO_DOUBT and abs(2 * sample.events - sample.size) <= 1
    is_padded = repeats is not None and repeats.rate_without_copies is not None
    is_stated = settings.population_rate is not None or settings.weight is not None
    columns = (settings.count, settings.trials, settings.weight)
    return DataFigures(
        events=sample.events,
        non_events=sample.size - sample.events,
        event_rate=float(np.average(sample.event, weights=sample.amounts)) if sample.size else None,
        exclusions={why: int(rows.sum()) for why, rows in known.exclusions.items()},
        repeats=repeats,
        meaning=RowMeaning(*(name and table.column(name).name for name in columns)),
        population_rate=settings.population_rate,
        rate_in_doubt=rate_in_doubt or ((is_even or is_padded) and not is_stated),
    )
