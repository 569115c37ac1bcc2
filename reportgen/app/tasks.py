"""In the child process: run a job as its command would, and sum it up for the page."""

from pathlib import Path
from typing import Any

from reportgen.app.records import Doubt, Summary
from reportgen.assessment.checks.variables import leaned_on
from reportgen.config.sources import settings_for
from reportgen.errors import OutputFailure
from reportgen.jobs import run_job
from reportgen.jobs.request import Progress
from reportgen.jobs.saving import Destination, save
from reportgen.jobs.verify import run_verify
from reportgen.render.pdf.worker import PdfWorker
from reportgen.report.compose import compose
from reportgen.report.document import Callout, Document
from reportgen.results import Built

_HEEDED, _ASKED_AS_DOUBTS = ("fail", "warn", "note"), ("dominant", "one-sided")
_VERDICT = "Verdict: "


def report(
    job: str, files: list[Path], given: dict[str, Any], earlier: Path | None, folder: Path, progress: Progress
) -> Summary:
    settings = settings_for(job, given)
    with PdfWorker() as pdf_worker:
        run = run_job(job, earlier and earlier / "model.json", files, settings, progress)
        try:
            warnings = save(run, Destination(folder), pdf_worker, progress)
        except OutputFailure as failure:
            if not (folder / "manifest.json").exists():
                raise
            # Only the PDF is missing. The last line names this folder, which the user never sees.
            *warnings, _ = str(failure).splitlines()
    document = compose(run)
    verdict = _verdict(document)
    return Summary(
        title=document.title,
        created=run.created,
        verdict=verdict.title.removeprefix(_VERDICT).capitalize(),
        tone=verdict.tone,
        doubts=_doubts(run.figures) if isinstance(run.figures, Built) else [],
        findings=[f.message for f in run.findings if f.status in _HEEDED and f.code not in _ASKED_AS_DOUBTS],
        warnings=warnings,
        has_list=run.model is not None and "rank" in run.scored.more,
    )


def verify(folder: Path, files: list[Path], progress: Progress) -> dict[str, list[str]]:
    return vars(run_verify(folder, files, progress))


def _verdict(document: Document) -> Callout:
    """The report's own, since a follow-up's is about the campaign and not the model."""
    callouts = (block for block in document.sections[0].blocks if isinstance(block, Callout))
    return next(callout for callout in callouts if callout.title.startswith(_VERDICT))


def _doubts(figures: Built) -> list[Doubt]:
    record, columns = figures.model, {column.name for column in figures.columns}
    reasons = {
        driver.name: f"Without it, the ranking quality (AUC) is {driver.auc_without:.2f} "
        f"instead of {figures.main.auc:.2f}."
        for driver in leaned_on(figures)
    }
    for name, values in record.one_sided.items():
        reasons.setdefault(name, f"The outcome is almost always the same where it is {values}.")
    return [Doubt(name, why) for name, why in reasons.items() if name in columns - set(record.confirmed)]
