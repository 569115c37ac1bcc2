"""build, score, evaluate, follow-up and verify. Each reads as the list of its stages."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportgen.config.settings import Settings
    from reportgen.jobs.opening import Progress
    from reportgen.results import Run


def run_job(
    job: str, model: Path | None, files: Sequence[Path], settings: Settings, progress: Progress
) -> Run:
    """`model` is the model.json that score and follow-up start from. Only the job at hand is imported."""
    if job == "build":
        from reportgen.jobs.build import run_build

        return run_build(files, settings, progress)
    if job == "evaluate":
        from reportgen.jobs.evaluate import run_evaluate

        return run_evaluate(files, settings, progress)
    assert model is not None
    if job == "score":
        from reportgen.jobs.score import run_score, unaltered_model

        return run_score(unaltered_model(model), files, settings, progress)
    from reportgen.archive.campaigns import open_campaign
    from reportgen.jobs.follow_up import run_follow_up

    return run_follow_up(open_campaign(model), files, settings, progress)
