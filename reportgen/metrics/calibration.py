"""Whether probabilities can be taken at their word."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit, logit

from reportgen.arrays import Floats
from reportgen.metrics.deciles import Decile
from reportgen.metrics.ranking import Ranking


@dataclass(frozen=True)
class Calibration:
    predicted_rate: float
    intercept: float | None  # ideally 0; fitted with the slope held at 1
    slope: float | None  # ideally 1
    hosmer_lemeshow: float
    p_value: float | None
    mean_gap: float  # between predicted and observed rates, over the deciles

    @property
    def gap_matters(self) -> bool:
        """Over three points, or less for a rare outcome, where two points can be a factor of five."""
        return self.mean_gap > min(0.03, 0.3 * min(self.predicted_rate, 1 - self.predicted_rate))

    @property
    def is_off(self) -> bool:
        """The test alone rejects any model on enough rows, so the gap must matter too."""
        return self.p_value is not None and self.p_value < 0.01 and self.gap_matters


def brier(ranking: Ranking) -> float:
    """The mean squared error of the probabilities: 0 is perfect."""
    errors = ranking.events * (1 - ranking.scores) ** 2 + (ranking.rows - ranking.events) * ranking.scores**2
    return float(errors.sum() / ranking.size)


def calibration(ranking: Ranking, deciles: list[Decile], fitted_here: bool) -> Calibration:
    groups = [(d.rows, d.events, d.mean_score) for d in deciles if d.mean_score is not None]
    rows, observed, predicted = np.array(groups).T
    spread = np.maximum(rows * predicted * (1 - predicted), 1e-12)
    statistic = float(((observed - rows * predicted) ** 2 / spread).sum())
    freedom = len(groups) - 2 * fitted_here
    log_odds = logit(np.clip(ranking.scores, 1e-12, 1 - 1e-12))
    ones = np.ones_like(log_odds)
    return Calibration(
        predicted_rate=float(rows @ predicted / ranking.size),
        intercept=_correction(ranking, log_odds, np.array([ones]), neutral=0),
        slope=_correction(ranking, log_odds, np.array([ones, log_odds]), neutral=1),
        hosmer_lemeshow=statistic,
        p_value=float(chdtrc(freedom, statistic)) if freedom > 0 else None,
        mean_gap=float(np.abs(observed / rows - predicted).mean()),
    )


def _correction(ranking: Ranking, log_odds: Floats, terms: Floats, neutral: float) -> float | None:
    """The last coefficient of a logistic refit on top of the log-odds; None if it has no finite value."""
    beta = np.zeros(len(terms))
    for step_number in range(80):
        fitted = expit(log_odds + beta @ terms)
        information = (terms * (ranking.rows * fitted * (1 - fitted))) @ terms.T
        if not np.linalg.eigvalsh(information)[0] > 1e-9:
            break
        step = np.linalg.solve(information, terms @ (ranking.events - ranking.rows * fitted))
        longest = np.abs(step).max()
        # Short steps keep Newton's method from overshooting on overconfident scores.
        beta += step / max(1.0, longest * (2 + step_number / 10))
        if longest < 1e-7:
            return float(beta[-1] + neutral)
    return None
