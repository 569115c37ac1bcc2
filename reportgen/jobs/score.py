"""Apply a stored model to new rows, with no refit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from reportgen.archive.manifest import read_manifest, sha256
from reportgen.arrays import Floats
from reportgen.errors import Refusal
from reportgen.intake import Column, Input, Table, read
from reportgen.jobs import stages
from reportgen.metrics import cutoffs, drift
from reportgen.metrics.lookup import lookup
from reportgen.metrics.performance import performance
from reportgen.metrics.plan import plan
from reportgen.metrics.ranking import Ranking
from reportgen.model.stored import Model, load_model
from reportgen.model.terms import band_labels, cut
from reportgen.prepare.identifiers import case_keys, repeating_key
from reportgen.prepare.outcome import LEAST_OF_EACH, Outcome, match_outcome, read_outcome, require_same_event
from reportgen.prepare.profile import profiles
from reportgen.prepare.roles import Drop
from reportgen.results import SCORE, DataFigures, Drift, Figures, Origin, Run
from reportgen.settings import Settings


def unaltered_model(file: Path) -> Model:
    """The model, unless the manifest beside it shows that someone has changed it."""
    model = load_model(file)
    try:
        record = read_manifest(file.parent)
    except (OSError, ValueError, Refusal):
        return model  # a model may travel alone
    if file.name == "model.json" and record.outputs.get(file.name) not in (None, sha256(file.read_bytes())):
        raise Refusal(
            f"{file} has changed since it was written: manifest.json records another hash. "
            "Restore it, or to use it all the same, copy it out of that folder."
        )
    return model


def run_score(model: Model, inputs: Sequence[Input], settings: Settings, progress: stages.Progress) -> Run:
    progress("Reading")
    needed = [variable.name for variable in model.variables]
    table = read(inputs, settings, needed)
    outcome, strange = _outcome(model, table, settings)
    used = [table.column(name) for name in needed]
    taken = {column.name for column in used}
    keys = case_keys(table, taken, _named_id(model, table, settings))
    id_column = keys[0] if keys else None

    progress("Scoring")
    scores, everyone = model.probabilities(table), np.ones(table.size, dtype=bool)
    notes = stages.oddity_notes(model, table, everyone)
    scored = stages.scored_rows(table, id_column, outcome, {"new": everyone}, scores, notes)
    waiting = stages.open_rows(scored)
    expected = Ranking.expected(scores[waiting] if len(waiting) else scores)
    events, non_events = int(outcome.event.sum()), int((outcome.known & ~outcome.event).sum())
    rankings = {}
    if min(events, non_events) >= LEAST_OF_EACH:
        rankings["new"] = Ranking.of(scores[outcome.known], outcome.event[outcome.known])
    chances = cutoffs.observed_chances(rankings["new"]) if rankings else None
    named = cutoffs.choose(rankings.get("new", expected), settings, chances, model.cutoff)
    values = [cutoff.value for cutoff in named]
    observed = lookup(rankings["new"], values, chances) if rankings else None
    # Probabilities that the file's own outcomes contradict must not price the plan.
    plan_lookup = observed if observed and chances is not None else lookup(expected, values)
    key = repeating_key(table, keys, taken) if rankings else None
    missing = (events == 0) + (non_events == 0)
    unused = [
        Drop(column.name, "excluded", "Not in the model") for column in table.columns if column not in used
    ]
    figures = Figures(
        job="score",
        target=outcome.target,
        rows=stages.count_rows(scored),
        data=DataFigures(
            events,
            non_events,
            strange_outcomes=sum(strange),
            outcomes_misspelt=0 < missing <= len(strange),
            expected_events=float(scores[outcome.known].sum()),
        ),
        columns=profiles(table, model.variables, unused, used),
        cutoff=named[0],
        named_cutoffs=named if rankings else named[:1],
        performance={
            name: stages.allowing_for_repeats(
                performance(ranking, named), key, outcome.known, scores, outcome.event
            )
            for name, ranking in rankings.items()
        },
        judged="new" if rankings else None,
        plan=plan(plan_lookup, stages.list_size(scored), settings),
        segments=stages.segments(table, settings, outcome.known, scores, outcome.event, named[0].value),
        drift=_drift(model, table, scores),
        origin=Origin(model.run_id, model.verdict, model.verdict_reason, model.baseline),
        labels={**model.labels, **_own_labels(model, table, settings)},
    )
    work = stages.Work(
        table=table,
        figures=figures,
        settings=settings,
        id_column=id_column,
        scored=replace(scored, reasons=model.reasons(table, np.arange(table.size), figures.label)),
        rankings=rankings,
        lookup=observed,
        plan_lookup=plan_lookup,
        repairs=stages.repairs(table, used),
        equation=model,
    )
    return stages.conclude(work, model)


def _outcome(model: Model, table: Table, settings: Settings) -> tuple[Outcome, list[int]]:
    column = table.find(model.target.column) if settings.target is None else table.column(settings.target)
    if column is None:
        nothing = np.zeros(table.size, dtype=bool)
        return Outcome(model.target, nothing, nothing), []
    if settings.event is not None:
        require_same_event(model.target, settings.event)
        return read_outcome(column, settings.event, settings.non_event), []
    return match_outcome(
        column, replace(model.target, non_events=settings.non_event or model.target.non_events)
    )


def _named_id(model: Model, table: Table, settings: Settings) -> Column | None:
    if settings.id is not None:
        return table.column(settings.id)
    return table.find(model.id) if model.id else None


def _own_labels(model: Model, table: Table, settings: Settings) -> dict[str, str]:
    """Keyed by the model's spelling. The build's settings file may also label columns that are not here."""
    wanted = {table.find(name): label for name, label in (settings.labels or {}).items()}
    known = (model.target.column, *(variable.name for variable in model.variables))
    return {name: wanted[column] for name in known if (column := table.find(name)) and column in wanted}


def _drift(model: Model, table: Table, scores: Floats) -> list[Drift]:
    then = list(model.score_shares)
    now = drift.shares(cut(scores, model.score_cuts), len(then))
    found = [Drift(SCORE, drift.psi(then, now), band_labels(model.score_cuts, whole=False), then, now)]
    odd = {(name, what): int(rows.sum()) for name, what, rows in model.oddities(table)}
    for variable in model.variables:
        name, groups, then = variable.name, variable.group_labels, list(variable.shares)
        now = drift.shares(variable.groups(table.column(name)), len(groups))
        unreadable = odd.get((name, "unreadable"), 0)
        blanks = round(now[variable.blank_group] * table.size) - unreadable
        unseen, outside = odd.get((name, "rare or new"), 0), odd.get((name, "outside the training range"), 0)
        found.append(
            Drift(name, drift.psi(then, now), groups, then, now, unseen, blanks, unreadable, outside)
        )
    return found
