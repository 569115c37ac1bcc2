"""The commands as functions. Keywords are the flags, with underscores."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reportgen.archive.campaigns import open_campaign, stored_list
from reportgen.config.settings import Settings
from reportgen.config.sources import saved_values, settings_for
from reportgen.errors import Refusal
from reportgen.intake import Input
from reportgen.jobs.build import run_build
from reportgen.jobs.evaluate import run_evaluate
from reportgen.jobs.finished import Report
from reportgen.jobs.follow_up import run_follow_up
from reportgen.jobs.score import recognising, run_score, unaltered_model
from reportgen.jobs.verify import Verification, run_verify
from reportgen.model.stored import Model, load_model, model_file
from reportgen.results import Run

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "Model",
    "Report",
    "Verification",
    "build",
    "evaluate",
    "follow_up",
    "load_model",
    "score",
    "verify",
]

Location: TypeAlias = str | PathLike[str]
Data: TypeAlias = "DataFrame | Location | Sequence[DataFrame | Location]"


def build(data: Data, target: str | None = None, **settings: Any) -> Report:
    """Fit a model to a data frame, a file or a list of them, and report on it."""
    inputs = _inputs(data)
    return _report(run_build(inputs, _settings("build", target=target, **settings), _silently), inputs)


def score(model: Model | Report | Location, data: Data, **settings: Any) -> Report:
    """Apply a model, or the one in a report or its folder, to new rows."""
    inputs, path, recognise = _inputs(data), None, None
    if isinstance(model, Report):
        if model.model is None:
            raise Refusal("That report has no model: it judged scores made elsewhere.")
        recognise = recognising(model.run.scored, model.results) if model.run.job == "build" else None
        model = model.model
    elif not isinstance(model, Model):
        path = model_file(Path(model)).resolve()
        model = unaltered_model(path)
    return _report(
        run_score(model, inputs, _settings("score", **settings), _silently, recognise), inputs, path
    )


def evaluate(
    data: Data, target: str | None = None, score: str | Sequence[str] | None = None, **settings: Any
) -> Report:
    """Report on one or more columns of scores that were made elsewhere."""
    inputs, checked = _inputs(data), _settings("evaluate", target=target, score=score, **settings)
    return _report(run_evaluate(inputs, checked, _silently), inputs)


def follow_up(campaign: Report | Location, data: Data, **settings: Any) -> Report:
    """Set the later outcomes of a report's list, by identifier, against its control group and its model."""
    inputs, path = _inputs(data), None
    if not isinstance(campaign, Report):
        stored = open_campaign(path := model_file(Path(campaign)).resolve())
    elif (run := campaign.run).model is None:
        raise Refusal("That report has no model. Follow up a build or a score.")
    else:
        stored = stored_list(
            run.model, run.scored, campaign.results, run.run_id, saved_values(run.settings, run.job)
        )
    return _report(run_follow_up(stored, inputs, _settings("follow-up", **settings), _silently), inputs, path)


def verify(folder: Location, data: "Data | None" = None) -> Verification:
    """Check a report folder's hashes and, given its input, rerun it and compare."""
    return run_verify(Path(folder), [] if data is None else _inputs(data), _silently)


def _inputs(data: Data) -> list[Input]:
    from pandas import DataFrame

    sources: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not sources or not all(isinstance(source, DataFrame | str | PathLike) for source in sources):
        raise Refusal("The data should be a pandas data frame, the path of a file, or a list of them.")
    return [source if isinstance(source, DataFrame) else Path(source) for source in sources]


def _settings(command: str, config: Location | None = None, **given: Any) -> Settings:
    return settings_for(command, given, None if config is None else Path(config))


def _report(run: Run, inputs: list[Input], model_path: Path | None = None) -> Report:
    return Report(run, [source.resolve() for source in inputs if isinstance(source, Path)], model_path)


def _silently(stage: str) -> None:
    """A library shows no progress."""
