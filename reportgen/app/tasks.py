"""In the child process: run a job as its command would, and sum it up for the page."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from reportgen.app.messages import from_marked, marking_fields, message_of, quoting_fields
from reportgen.app.records import Message, ReportSummary, SuspectColumn
from reportgen.app.store import PAGE_COPY
from reportgen.assessment.checks import run_checks, verdict_name
from reportgen.assessment.checks.variables import leaned_on
from reportgen.config.sources import settings_for
from reportgen.errors import OutputFailure
from reportgen.jobs import run_job
from reportgen.jobs.request import Progress
from reportgen.jobs.saving import Destination, save
from reportgen.jobs.verify import run_verify
from reportgen.language.numbers import TWO_PLACES
from reportgen.render.html import render_html
from reportgen.render.pdf.worker import PdfWorker
from reportgen.report.compose import compose
from reportgen.report.document import Tone
from reportgen.report.parts.codes import EFFECT_TONES, VERDICT_TONES
from reportgen.results import Built, Figures, FollowedUp
from reportgen.run import Run
from reportgen.wording.facts import EFFECTS

_NEEDS_ATTENTION = ("fail", "warn", "note")
_ASKED_AS_DOUBTS = ("dominant", "one-sided")


def make_report(
    *,
    job: str,
    files: list[Path],
    given: dict[str, Any],
    parent: Path | None,
    folder: Path,
    progress: Progress,
) -> ReportSummary:
    """`parent` is the folder of the report that the job starts from."""
    settings = settings_for(job, given)
    with PdfWorker() as pdf_worker:
        run = run_job(job, parent and parent / "model.json", files, settings, progress)
        warnings = _save(run, folder, pdf_worker, progress)
    with quoting_fields():
        document = compose(replace(run, findings=run_checks(run.figures)))
        page = render_html(document).encode()
    if page != (folder / "report.html").read_bytes():
        (folder / PAGE_COPY).write_bytes(page)
    verdict, tone = _verdict(run)
    return ReportSummary(
        title=document.title,
        created=run.created,
        verdict=verdict,
        tone=tone,
        doubts=_doubts(run.figures) if isinstance(run.figures, Built) else [],
        findings=_findings(run.figures),
        warnings=warnings,
        has_list=run.model is not None and "rank" in run.scored.more,
    )


def verify(*, folder: Path, files: list[Path], progress: Progress) -> dict[str, list[str]]:
    return vars(run_verify(folder, files, progress))


def _save(run: Run, folder: Path, pdf_worker: PdfWorker, progress: Progress) -> list[Message]:
    """Gives the warnings. A report that lacks only its PDF is still worth having."""
    try:
        return [Message.plain(text) for text in save(run, Destination(folder), pdf_worker, progress)]
    except OutputFailure:
        if not (folder / "manifest.json").exists():
            raise
    try:  # the worker's own reason does not name this folder, which the user never sees
        pdf_worker.result()
    except OutputFailure as failure:
        return [message_of(failure)]
    return []


def _verdict(run: Run) -> tuple[str, Tone]:
    """A follow-up's is about the campaign, and not the model."""
    if isinstance(run.figures, FollowedUp):
        effect = run.figures.effect.verdict
        return EFFECTS[effect], EFFECT_TONES[effect]
    return verdict_name(run.verdict), VERDICT_TONES[run.verdict]


def _findings(figures: Figures) -> list[Message]:
    """Those that a field can settle."""
    with marking_fields():
        findings = run_checks(figures)
    messages = [
        from_marked(finding.message)
        for finding in findings
        if finding.status in _NEEDS_ATTENTION and finding.code not in _ASKED_AS_DOUBTS
    ]
    return [message for message in messages if message.fields]


def _doubts(figures: Built) -> list[SuspectColumn]:
    record = figures.model
    columns = {column.name for column in figures.columns}
    reasons = {
        driver.name: f"Without it, the ranking quality (AUC) would be {TWO_PLACES.show(driver.auc_without)} "
        f"instead of {TWO_PLACES.show(figures.main.auc)}."
        for driver in leaned_on(figures)
    }
    for name, values in record.one_sided.items():
        reasons.setdefault(name, f"The outcome is almost always the same where it is {values}.")
    return [
        SuspectColumn(name, why) for name, why in reasons.items() if name in columns - set(record.confirmed)
    ]
