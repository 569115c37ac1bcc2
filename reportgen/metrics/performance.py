"""Every figure for one sample, or for one segment of it."""

from dataclasses import dataclass

from reportgen.arrays import Floats, Mask
from reportgen.metrics.calibration import Calibration, brier, calibration
from reportgen.metrics.confusion import Confusion, Rate, share
from reportgen.metrics.cutoffs import Cutoff, top_cutoffs
from reportgen.metrics.deciles import Decile, deciles
from reportgen.metrics.discrimination import auc, auc_interval, widest_gap
from reportgen.metrics.ranking import Ranking

TENTHS = [step / 10 for step in range(1, 10)]


@dataclass(frozen=True)
class Performance:
    rows: int
    events: int
    auc: float
    auc_low: float
    auc_high: float
    ks: float
    ks_share: float  # of the rows, from the top, at which the gap is widest
    brier: float | None
    calibration: Calibration | None
    deciles: list[Decile]
    cutoffs: list[Confusion]
    rates: dict[str, Rate]  # at the cutoff in effect

    @property
    def event_rate(self) -> float:
        return self.events / self.rows


@dataclass(frozen=True)
class Segment:
    column: str
    level: str
    rows: int
    events: int
    mean_score: float
    auc: float | None
    flagged: float
    sensitivity: float | None


def performance(ranking: Ranking, named: list[Cutoff], fitted_here: bool = False) -> Performance:
    tenths, is_probability = deciles(ranking), ranking.is_probability
    cutoffs = {
        *(TENTHS * is_probability),
        *(cutoff.value for cutoff in named),
        *top_cutoffs(ranking).values(),
    }
    return Performance(
        ranking.size,
        round(ranking.total_events),
        auc(ranking),
        *auc_interval(ranking),
        *widest_gap(ranking),
        brier=brier(ranking) if is_probability else None,
        calibration=calibration(ranking, tenths, fitted_here) if is_probability else None,
        deciles=tenths,
        cutoffs=[ranking.confusion(cutoff) for cutoff in sorted(cutoffs)],
        rates=ranking.confusion(named[0].value).rates(),
    )


def segment(column: str, level: str, scores: Floats, actual: Mask, cutoff: float) -> Segment:
    ranking, rows, events = Ranking.of(scores, actual), len(actual), int(actual.sum())
    counts = ranking.confusion(cutoff)
    area = auc(ranking) if min(events, rows - events) >= 5 else None
    flagged = (counts.tp + counts.fp) / rows
    return Segment(column, level, rows, events, float(scores.mean()), area, flagged, share(counts.tp, events))
