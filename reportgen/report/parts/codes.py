"""How the report shows a status, a verdict and a cutoff's rule."""

from reportgen.metrics.cutoffs import Cutoff
from reportgen.model.stored import Verdict
from reportgen.report.document import Tone
from reportgen.results import Status

STATUSES: dict[Status, tuple[str, Tone]] = {
    "fail": ("Failed", "bad"),
    "warn": ("Warning", "warn"),
    "note": ("Note", "info"),
    "pass": ("Passed", "good"),
    "skipped": ("Not run", "quiet"),
}
VERDICT_TONES: dict[Verdict, Tone] = {"use": "good", "care": "warn", "stop": "bad"}
ADVICE = {
    "keep": "Keep the model: it still does what it did when it was built.",
    "watch": "Watch the model: something has changed, or these outcomes are not enough to be sure of it.",
    "refit": "Refit the model on recent rows.",
    "follow up": "Do not refit the model on these rows.",
}
_RULES = {
    "balanced": "Balanced",
    "ks": "Widest gap (KS)",
    "f1": "Best F1",
    "precision-recall": "Precision meets recall",
    "profit": "Break-even",
    "cost": "Least cost",
    "model": "The model's own",
}


def rule_name(cutoff: Cutoff) -> str:
    if cutoff.rule == "fixed":
        return "Even odds" if cutoff.value == 0.5 else "As given"
    rate, _, least = cutoff.rule.partition("=")
    return f"For {100 * float(least):g}% {rate}" if least else _RULES[rate]
