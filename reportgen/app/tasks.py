"""In the child process: run a job as its command would, and sum it up for the page."""

import pkgutil
from pathlib import Path
from typing import Any

from reportgen.app.records import Doubt, Summary
from reportgen.assessment.checks.variables import leaned_on
from reportgen.configuration import settings_for
from reportgen.document import Callout, Document
from reportgen.errors import OutputFailure
from reportgen.jobs.opening import Progress
from reportgen.jobs.saving import Destination, save
from reportgen.results import Built, Run
from reportgen.sections import compose
from reportgen.web import Press

# Each job's function, and the one that opens the earlier report which it starts from.
_JOBS = {
    "build": ("reportgen.jobs.build:run_build", ""),
    "evaluate": ("reportgen.jobs.evaluate:run_evaluate", ""),
    "score": ("reportgen.jobs.score:run_score", "reportgen.jobs.score:unaltered_model"),
    "follow-up": ("reportgen.jobs.follow_up:run_follow_up", "reportgen.jobs.follow_up:open_campaign"),
}
_HEEDED, _ASKED_AS_DOUBTS = ("fail", "warn", "note"), ("dominant", "one-sided")
_VERDICT = "Verdict: "


def report(
    job: str, files: list[Path], given: dict[str, Any], earlier: Path | None, folder: Path, progress: Progress
) -> Summary:
    settings, (runs, opens) = settings_for(job, given), _JOBS[job]
    with Press() as press:
        leading = [pkgutil.resolve_name(opens)(earlier / "model.json")] if earlier else []
        run: Run = pkgutil.resolve_name(runs)(*leading, files, settings, progress)
        try:
            warnings = save(run, Destination(folder), press, progress)
        except OutputFailure as failure:
            if not (folder / "manifest.json").exists():
                raise
            warnings = str(failure).splitlines()[
                :-1
            ]  # only the PDF is missing; the last line names this folder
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
    from reportgen.jobs.verify import run_verify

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
