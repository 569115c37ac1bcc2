"""From findings to one word, and why."""

from reportgen.language.messages import tr, tr_noop
from reportgen.model.stored import Verdict
from reportgen.results import Finding

VERDICTS: dict[Verdict, str] = {
    "use": tr_noop("Fit for use"),
    "care": tr_noop("Use with care"),
    "stop": tr_noop("Do not use"),
}


def problems(findings: list[Finding]) -> list[Finding]:
    """Failures, then warnings."""
    return [finding for status in ("fail", "warn") for finding in findings if finding.status == status]


def verdict(findings: list[Finding]) -> Verdict:
    statuses = {finding.status for finding in findings}
    return "stop" if "fail" in statuses else "care" if "warn" in statuses else "use"


def verdict_name(verdict: Verdict) -> str:
    return tr(VERDICTS[verdict])


def reason(findings: list[Finding]) -> str:
    worst = problems(findings)
    return worst[0].message if worst else tr("No check failed or gave a warning.")
