"""Figures in; findings and the verdict out. A message says what was found, what follows, and what to do."""

from reportgen.assessment.checks import data, monitoring, performance, variables
from reportgen.assessment.checks.verdict import VERDICTS, advice, problems, reason, verdict
from reportgen.results import Figures, Finding

__all__ = ["VERDICTS", "advice", "problems", "reason", "run_checks", "verdict"]

_CHECKS = {
    "build": (
        performance.better_than_chance,
        variables.gives_the_outcome_away,
        performance.strong_enough,
        performance.enough_test_events,
        variables.dominant,
        variables.one_sided,
        variables.events_per_coefficient,
        performance.overfit,
        performance.calibrated,
        monitoring.samples_alike,
        variables.leaks,
        variables.separation,
        data.imbalance,
        variables.collinearity,
        variables.sign_flips,
        performance.ks_rule,
        variables.sensitive,
        data.shared_rows,
    ),
    "evaluate": (
        performance.better_than_chance,
        performance.too_good,
        data.predicted_labels,
        data.missing_scores,
        performance.strong_enough,
        performance.enough_test_events,
        performance.calibrated,
        data.imbalance,
        performance.ks_rule,
    ),
    "score": (
        monitoring.model_verdict,
        monitoring.score_drift,
        monitoring.variable_drift,
        monitoring.unfamiliar_values,
        monitoring.outcomes_read,
        monitoring.still_ranks,
        performance.calibrated,
    ),
}


def run_checks(figures: Figures) -> list[Finding]:
    return [check(figures) for check in _CHECKS[figures.job]]
