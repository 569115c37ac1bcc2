"""Whether probabilities can be taken at their word."""

from dataclasses import dataclass

import numpy as np
import scipy

from reportgen.metrics.deciles import Decile
from reportgen.metrics.newton import fit_groups
from reportgen.metrics.ranking import Ranking
from reportgen.utils.arrays import Floats


@dataclass(frozen=True)
class Calibration:
    predicted_rate: float
    intercept: float | None  # ideally 0; fitted with the slope held at 1
    slope: float | None  # ideally 1
    hosmer_lemeshow: float
    p_value: float | None
    mean_gap: float  # between predicted and observed rates, over the deciles
    pooled_p_value: float  # the same test, with deciles joined until each expects five of both outcomes
    top_shortfall: float  # the share of the predicted events that the first deciles clearly lack, or 0
    surplus: float  # the events beyond those predicted, as a share of those; 0 unless it is clear
    bottom_holds: bool  # about as many as predicted in the lower half

    @property
    def gap_matters(self) -> bool:
        """Over three points, or less for a rare outcome, where two points can be a factor of five."""
        return self.mean_gap > min(0.03, 0.3 * min(self.predicted_rate, 1 - self.predicted_rate))

    @property
    def is_like_a_campaign(self) -> bool:
        """Acting on the top of the list, with success, leaves exactly this mark."""
        return self.top_shortfall > 0 and self.bottom_holds

    @property
    def is_off(self) -> bool:
        """The test alone rejects any model on enough rows, so the gap must matter too."""
        return self.pooled_p_value < 0.001 and self.gap_matters


def brier(ranking: Ranking) -> float:
    """The mean squared error of the probabilities: 0 is perfect."""
    errors = ranking.events * (1 - ranking.scores) ** 2 + (ranking.rows - ranking.events) * ranking.scores**2
    return float(errors.sum() / ranking.size)


def calibration(
    ranking: Ranking, deciles: list[Decile], fitted_here: bool, precision: float = 1
) -> Calibration:
    """With the test of Hosmer and Lemeshow (1980). `precision` is the independent cases for each row."""
    groups = [(d.rows, d.events, d.mean_score) for d in deciles if d.mean_score is not None]
    rows, observed, predicted = np.array(groups).T
    spread = np.maximum(rows * predicted * (1 - predicted), 1e-12)
    statistic = precision * float(((observed - rows * predicted) ** 2 / spread).sum())
    freedom = len(groups) - 2 * fitted_here
    log_odds = scipy.special.logit(np.clip(ranking.scores, 1e-12, 1 - 1e-12))
    ones = np.ones_like(log_odds)
    return Calibration(
        predicted_rate=float(rows @ predicted / ranking.size),
        intercept=_correction(ranking, log_odds, np.array([ones]), neutral=0),
        slope=_correction(ranking, log_odds, np.array([ones, log_odds]), neutral=1),
        hosmer_lemeshow=statistic,
        p_value=float(scipy.special.chdtrc(freedom, statistic)) if freedom > 0 else None,
        mean_gap=float(np.abs(observed / rows - predicted).mean()),
        pooled_p_value=_pooled_p_value(rows * precision, observed * precision, rows * predicted * precision),
        top_shortfall=max(0.0, *(-_surplus(groups[:top], precision) for top in (1, 2, 3))),
        surplus=_surplus(groups, precision),
        # A model that has faded also overshoots at the top, but it falls far short at the very bottom.
        bottom_holds=_surplus(groups[len(groups) // 2 :], precision) == 0
        and _surplus(groups[-2:], precision, least=0.3) <= 0,
    )


def _surplus(groups: list[tuple[int, float, float]], precision: float, least: float = 0.12) -> float:
    """The events in these deciles beyond those predicted, as a share of those; 0 unless it is clear."""
    rows, observed, predicted = np.array(groups).T
    gap = (observed - rows * predicted).sum()
    expected = rows @ predicted
    error = np.sqrt(max(1, rows @ (predicted * (1 - predicted))) / precision)
    return float(gap / max(expected, 1e-9)) if abs(gap) > max(3.5 * error, least * expected) else 0.0


def _pooled_p_value(rows: Floats, observed: Floats, expected: Floats) -> float:
    """One event where 0.05 were expected would otherwise pass for proof."""
    groups = [np.zeros(3)]
    for decile in np.array([rows, observed, expected]).T:
        if min(groups[-1][2], groups[-1][0] - groups[-1][2]) >= 5:
            groups.append(np.zeros(3))
        groups[-1] += decile
    if len(groups) > 1 and min(groups[-1][2], groups[-1][0] - groups[-1][2]) < 5:
        groups[-2:] = [groups[-2] + groups[-1]]
    rows, observed, expected = np.array(groups).T
    spread = np.maximum(expected * (1 - expected / rows), 1)
    # The model's own coefficients are estimates too, which adds about half as much again to the scatter.
    return float(scipy.special.chdtrc(len(groups), ((observed - expected) ** 2 / spread).sum() / 1.4))


def _correction(ranking: Ranking, log_odds: Floats, terms: Floats, neutral: float) -> float | None:
    """The last coefficient of a logistic refit on top of the log-odds (Cox 1958); None if it is not finite."""
    if np.ptp(terms[-1]) < 1e-9 and len(terms) > 1:
        return None
    maximum = fit_groups(terms, ranking.rows, ranking.events, log_odds)
    return float(maximum.beta[-1] + neutral) if maximum.covariance[-1, -1] < 1e6 else None
