"""How the report shows a status, a verdict and a cutoff's rule."""

from reportgen.language.messages import tr, tr_noop
from reportgen.language.numbers import percent_sign, plain
from reportgen.metrics.cutoffs import Cutoff
from reportgen.model.stored import Verdict
from reportgen.report.document import Tone
from reportgen.results import Status

STATUSES: dict[Status, tuple[str, Tone]] = {
    "fail": (tr_noop("Failed"), "bad"),
    "warn": (tr_noop("Warning"), "warn"),
    "note": (tr_noop("Note"), "info"),
    "pass": (tr_noop("Passed"), "good"),
    "skipped": (tr_noop("Not run"), "quiet"),
}
VERDICT_TONES: dict[Verdict, Tone] = {"use": "good", "care": "warn", "stop": "bad"}
EFFECT_TONES: dict[str, Tone] = {
    "unmeasured": "warn",
    "unclear": "warn",
    "changed": "info",
    "harm": "bad",
    "worked": "good",
}
_RULES = {
    "balanced": tr_noop("Balanced"),
    "ks": tr_noop("Widest gap (KS)"),
    "f1": tr_noop("Best F1"),
    "precision-recall": tr_noop("Precision meets recall"),
    "profit": tr_noop("Break-even"),
    "cost": tr_noop("Least cost"),
    "model": tr_noop("The model's own"),
}
_TARGETS = {"sensitivity": tr_noop("For {share} sensitivity"), "precision": tr_noop("For {share} precision")}


def status_name(status: Status) -> str:
    return tr(STATUSES[status][0])


def rule_name(cutoff: Cutoff) -> str:
    if cutoff.rule == "fixed":
        return tr("Even odds") if cutoff.value == 0.5 else tr("As given")
    rule, _, least = cutoff.rule.partition("=")
    if least:
        return tr(_TARGETS[rule], share=plain(100 * float(least)) + percent_sign())
    return tr(_RULES[rule])
