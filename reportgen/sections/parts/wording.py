"""Our codes in the reader's words."""

from reportgen.document import Tone
from reportgen.intake import Source
from reportgen.metrics.cutoffs import Cutoff
from reportgen.model.stored import Verdict
from reportgen.prepare.roles import Reason
from reportgen.results import Status
from reportgen.text import clip, count

LEFT_OUT: dict[Reason, str] = {
    "target": "Outcome",
    "identifier": "Identifier",
    "constant": "Hardly varies",
    "text": "Unusable text",
    "date": "Date",
    "duplicate": "Repeats others",
    "leak": "Reveals the outcome",
    "role": "Other role",
    "excluded": "Excluded",
    "correlation": "Correlated",
    "rfe": "Among the weakest",
    "vif": "Overlaps others",
    "p-value": "No clear effect",
}
STATUSES: dict[Status, tuple[str, Tone]] = {
    "fail": ("Failed", "bad"),
    "warn": ("Warning", "warn"),
    "note": ("Note", "info"),
    "pass": ("Passed", "good"),
    "skipped": ("Not run", "quiet"),
}
VERDICT_TONES: dict[Verdict, Tone] = {"use": "good", "care": "warn", "stop": "bad"}
_RULES = {
    "balanced": "Balanced",
    "ks": "Widest gap (KS)",
    "f1": "Best F1",
    "precision-recall": "Precision meets recall",
    "profit": "Break-even",
    "cost": "Least cost",
    "model": "The model's own",
}
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def rule_name(cutoff: Cutoff) -> str:
    if cutoff.rule == "fixed":
        return "Even odds" if cutoff.value == 0.5 else "As given"
    rate, _, least = cutoff.rule.partition("=")
    return f"For {100 * float(least):g}% {rate}" if least else _RULES[rate]


def describe_source(source: Source) -> str:
    parts = [
        count(source.rows, "row"),
        source.sheet and f'sheet "{clip(source.sheet)}"',
        source.header_row and f"names in row {source.header_row}",
        source.encoding,
        source.delimiter and f"split at {_DELIMITERS.get(source.delimiter, repr(source.delimiter))}",
    ]
    return ", ".join(part for part in parts if part)
