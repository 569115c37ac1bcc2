"""From findings to one word, and why."""

from collections import defaultdict

from reportgen.model.stored import Verdict
from reportgen.results import Finding

VERDICTS: dict[Verdict, str] = {"use": "Fit for use", "care": "Use with care", "stop": "Do not use"}


def problems(findings: list[Finding]) -> list[Finding]:
    """Failures, then warnings."""
    return [finding for status in ("fail", "warn") for finding in findings if finding.status == status]


def verdict(findings: list[Finding]) -> Verdict:
    statuses = {finding.status for finding in findings}
    return "stop" if "fail" in statuses else "care" if "warn" in statuses else "use"


def reason(findings: list[Finding]) -> str:
    return next((finding.message for finding in problems(findings)), "No check failed or gave a warning.")


def advice(findings: list[Finding], knows_its_rows: bool = True) -> str:
    """What to do with a model after a later run: keep, watch, refit or follow up.

    A model is never told to be kept on rows that it may have learnt from.
    """
    statuses: dict[str, str] = defaultdict(str, {finding.code: finding.status for finding in findings})
    if statuses["unfamiliar-values"] == "fail":  # the file is at fault, and says nothing of the model
        return "watch"
    if verdict(findings) == "stop" or "warn" in (statuses["still-ranks"], statuses["calibration"]):
        return "refit"
    if statuses["campaign"] == "warn":
        return "follow up"
    moved = {statuses[code] for code in ("score-drift", "variable-drift", "unfamiliar-values", "periods")}
    noted = "note" in (statuses["score-drift"], statuses["campaign"])
    unsure = noted or statuses["still-ranks"] != "pass" or not knows_its_rows
    return "watch" if "warn" in moved or unsure else "keep"
