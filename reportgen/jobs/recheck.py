"""Verify a folder that another recipe made, where a rerun would choose another model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.archive import results_file
from reportgen.archive.campaigns import as_followed_up
from reportgen.archive.comparison import Comparer, has_the_effects
from reportgen.archive.manifest import Manifest, sha256
from reportgen.archive.scores_file import read_scores
from reportgen.assessment.assess import assess
from reportgen.assessment.seen import Recognised
from reportgen.config.settings import NONE, Settings
from reportgen.config.sources import settings_for
from reportgen.fitting.procedure import stored_terms
from reportgen.fitting.rows import Rows
from reportgen.fitting.training import train_model
from reportgen.intake import Input
from reportgen.jobs.build import baseline, basis_of, built_rows
from reportgen.jobs.closing import with_list
from reportgen.jobs.evaluate import run_evaluate
from reportgen.jobs.follow_up import run_follow_up
from reportgen.jobs.opening import Progress, open_inputs
from reportgen.jobs.score import Recogniser, run_score
from reportgen.metrics.cutoffs import Cutoff
from reportgen.metrics.performance import Scores
from reportgen.model.reader import Reader
from reportgen.model.stored import Model, load_model
from reportgen.prepare.cases import Repeats
from reportgen.prepare.labelled import gather, stated_outcome
from reportgen.prepare.replay import Replay
from reportgen.prepare.roles import assign_roles
from reportgen.prepare.samples import Samples, Split, divided, split_cases
from reportgen.results import SAMPLES, Assessment, Scored, ScoredRows

Json = dict[str, Any]
# What another release may word differently.
SENTENCES = results_file.WORDING | {"verdict_reason", "note", *(f"reason_{place}" for place in range(1, 5))}
# What follows from scores by arithmetic. The rest is the recipe's own judgement.
_MEASURED = (
    "target",
    "rows",
    "cutoff",
    "named_cutoffs",
    "performance",
    "judged",
    "comparisons",
    "drift",
    "origin",
)
_DECIDED = ("plan", "strategy", "present_rule", "periods", "stretch", "effect", "missing")
_OF_THE_JUDGED_ROWS = (
    *("data", "performance", "judged", "named_cutoffs", "comparisons", "segments"),
    *("plan", "strategy", "present_rule", "periods", "stretch"),
)
_JUDGEMENTS = {
    "problems",
    "top_shortfall",
    "bottom_holds",
    "status",
    "pooled_p_value",
    "auc_alone",
    "auc_without",
    "vif",
    "could_be_chance",
    "picture",
}
_FITTED = ("method", "log_likelihood", "deviance", "null_deviance", "aic", "coefficients", "drivers")
_COMPARER = Comparer(SENTENCES | _JUDGEMENTS, stored_only=True)


def as_stored(folder: Path) -> Recogniser:
    """Which rows a model had met, as a scoring run recorded it: that model's own folder may be gone."""
    rows, figures = read_scores(folder / "scores.csv"), json.loads((folder / "results.json").read_bytes())
    marks = [
        np.asarray(rows.more[name]) == "1" if name in rows.more else np.zeros(len(rows.actual), dtype=bool)
        for name in ("seen", "in_test")
    ]
    could_tell = figures["data"].get("seen", 0) is not None
    return lambda now: (
        Recognised(*(np.resize(marked, now.rows.max() + 1)[now.rows] for marked in marks))
        if could_tell
        else None
    )


@dataclass(frozen=True)
class Rechecked:
    differences: dict[str, list[str]]  # by file, what does not follow from the input and the stored choices
    redefined: list[
        str
    ]  # keys of results.json that a later recipe defines in another way, and so were not checked


def recheck(folder: Path, manifest: Manifest, inputs: Sequence[Input], progress: Progress) -> Rechecked:
    content, rows = (folder / "results.json").read_bytes(), read_scores(folder / "scores.csv")
    stored = json.loads(content)
    settings = _as_it_ran(settings_for(manifest.job, {}, folder / "settings.toml"), manifest, stored)
    repeats = stored["data"].get("repeats")
    replay = Replay(
        cutoffs=[Cutoff(**cutoff) for cutoff in stored["named_cutoffs"]],
        repeats=Repeats(**repeats) if repeats else None,
        recipe=manifest.recipe,
    )
    model = None if manifest.job == "evaluate" else load_model(folder)
    found: dict[str, list[str]] = {"model.json": [], "model.sql": [], "results.json": []}
    figures: Assessment
    if model and manifest.job == "build":
        progress("Scoring")
        figures, fresh_rows = _built(model, rows, stored, inputs, settings, replay, found)
    else:
        if manifest.job == "follow-up":
            run = run_follow_up(as_followed_up(folder), inputs, settings, progress)
        elif model:
            run = run_score(model, inputs, settings, progress, as_stored(folder), replay)
        else:
            run = run_evaluate(inputs, settings, progress, replay)
        figures, fresh_rows = run.figures, run.scored
    fresh = _as_json(figures)
    if has_averaged_scores(folder):
        fresh = {key: fresh[key] for key in _MEASURED if key in fresh} | {
            "data": fresh["data"],
            "segments": [],
        }
        fresh["performance"]["test"] = stored["performance"]["test"]
    redefined = [key for key in _redefined(replay, figures, rows) if stored.get(key)]
    fresh |= {key: stored[key] for key in redefined}
    found["results.json"] += _figure_differences(stored, fresh)
    own_id = sha256(content)[:12] if replay.recipe == 1 else results_file.run_id(stored)
    if own_id != manifest.run_id:
        found["results.json"].append("it is not the one that the run id was made from")
    if model and not has_the_effects((folder / "model.sql").read_text("utf-8"), model):
        found["model.sql"].append("it is not the SQL of model.json")
    comparer = (
        replace(_COMPARER, skip={*_COMPARER.skip, "rank", "group"}) if "plan" in redefined else _COMPARER
    )
    return Rechecked(found | {"scores.csv": list(comparer.scores(rows, fresh_rows))}, redefined)


def _as_it_ran(settings: Settings, manifest: Manifest, stored: Json) -> Settings:
    """The saved settings list every skip that was in force, and the results say which value was the event."""
    if manifest.job not in ("score", "follow-up"):
        return settings
    is_scoring = manifest.job == "score"
    return replace(
        settings,
        event=settings.event or (stored["target"]["event"],),
        skip=(NONE, *settings.skip) if is_scoring else (),
    )


def _redefined(replay: Replay, figures: Assessment, rows: ScoredRows) -> list[str]:
    """No old formula is kept, so what an earlier recipe worked out in another way is taken as stored."""
    keys = ["plan"] if replay.recipe == 1 else []
    if replay.recipe > 2:
        return keys
    if figures.plan.key:  # it listed rows, not cases
        keys += ["plan", "present_rule"]
    if figures.plan.value_at_risk is not None:  # it set the rule against the highest scores
        keys.append("present_rule")
    pooled = "in_test" in rows.more and isinstance(figures, Scored) and figures.drift_rows.which == "new"
    if (
        pooled or figures.data.repeats != replay.repeats
    ):  # it judged other rows, or grouped them in another way
        keys += _OF_THE_JUDGED_ROWS
    return list(dict.fromkeys(keys))


def has_averaged_scores(folder: Path) -> bool:
    """The cases of one row of counts fall in several folds, and scores.csv keeps only their average."""
    stored = json.loads((folder / "results.json").read_bytes())
    meaning = stored["data"].get("meaning", {})
    return stored.get("basis") == "folds" and bool(meaning.get("count") or meaning.get("trials"))


def _as_json(figures: Any) -> Json:
    found: Json = json.loads(json.dumps(asdict(figures)))
    return found


def _figure_differences(stored: Json, fresh: Json) -> Iterator[str]:
    keys = [key for key in (*_MEASURED, *_DECIDED) if key in fresh and key in stored]
    yield from _COMPARER.json({key: stored[key] for key in keys}, fresh)
    yield from _COMPARER.json(
        {key: stored["data"][key] for key in ("events", "non_events")}, fresh["data"], "data"
    )
    then, now = ({f"{s['column']}: {s['level']}": s for s in side["segments"]} for side in (stored, fresh))
    yield from _COMPARER.json({key: then[key] for key in then if key in now}, now, "segments")


def _built(
    model: Model,
    rows: ScoredRows,
    stored: Json,
    inputs: Sequence[Input],
    settings: Settings,
    replay: Replay,
    found: dict[str, list[str]],
) -> tuple[Assessment, ScoredRows]:
    opened = open_inputs(inputs, settings, [model.target.column])
    table, settings = opened.table, opened.settings
    if table.size != len(rows.samples):
        raise ValueError("scores.csv has other rows than the input")
    target = table.column(model.target.column)
    roles, outcome = assign_roles(table, target, settings), stated_outcome(table, target, settings, replay)
    left_out = {"it was left out": rows.samples == SAMPLES.index("excluded")}
    known = gather(table, outcome, settings, roles.ids, roles.taken, left_out, replay)
    if known.amounts.counts is not None:  # scores.csv has rows, not cases, but the seed's draws never change
        samples = split_cases(known, settings)
    elif "held_out" in rows.more:
        samples = Samples(Split("folds"), known.sample)
    else:
        samples = divided(
            known.sample, (rows.samples == SAMPLES.index("test"))[known.sample.rows], Split("column")
        )
    reader = Reader(table)
    probabilities = model.probabilities(reader)
    scores = {"train": Scores(samples.train, probabilities[samples.train.rows])}
    if samples.test:
        scores["test"] = Scores(samples.test, probabilities[samples.test.rows])
    elif "held_out" in rows.more:
        scores["test"] = Scores(
            replace(known.sample, role="test"), np.asarray(rows.more["held_out"])[known.sample.rows]
        )
    fresh_rows = built_rows(known, samples, model, reader, probabilities, scores)
    figures, workings = assess(known, fresh_rows, scores, basis_of(samples), settings)
    fresh_rows = with_list(
        fresh_rows, figures, table, settings, workings.call_list, stored["verdict"] != "stop"
    )

    # The stored coefficients must be the best fit of the stored terms to the stored training rows.
    selection = stored_terms(Rows(reader, samples.train), model.variables, roles.references)
    training = train_model(selection, roles, target.name, settings, set())
    roughly = replace(_COMPARER, relative=1e-4)
    if figures.data.repeats != replay.repeats:  # the errors rest on a grouping that cannot be repeated
        return figures, fresh_rows
    found["results.json"] += roughly.json(
        {key: stored["model"][key] for key in _FITTED}, _as_json(training.record), "model"
    )
    own = _as_json(training.equation) | {
        "baseline": _as_json(baseline(figures.main)),
        "cutoff": figures.cutoff.value,
    }
    if samples.repeats:  # only of counts, whose held-out scores were averaged
        del own["baseline"]
    kept = _as_json(replace(model, file=None))
    found["model.json"] += roughly.json({key: kept[key] for key in own}, own)
    return figures, fresh_rows
