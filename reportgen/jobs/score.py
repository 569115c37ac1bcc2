"""Apply a stored model to new rows, with no refit."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.archive.manifest import read_manifest, sha256
from reportgen.archive.scores_file import read_scores
from reportgen.assessment.assess import assess
from reportgen.assessment.drift import drifts, rows_to_compare
from reportgen.assessment.profile import profiles
from reportgen.assessment.scored_rows import ids_of, oddity_notes, outcomes_of, scored_rows
from reportgen.assessment.seen import Outcomes, Recognised, recognised
from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import Column, Input, Table
from reportgen.jobs.closing import conclude
from reportgen.jobs.opening import Progress, open_inputs
from reportgen.jobs.standing import with_the_models_choices, with_the_models_skips
from reportgen.metrics.performance import Scores
from reportgen.model.reader import Reader
from reportgen.model.stored import Model, load_model
from reportgen.prepare.amounts import read_amounts
from reportgen.prepare.identifiers import guessed_ids
from reportgen.prepare.labelled import gather, refuse_face_value, sample_of
from reportgen.prepare.outcome import (
    LEAST_OF_EACH,
    Outcome,
    later_outcome,
    read_successes,
)
from reportgen.prepare.replay import Replay
from reportgen.prepare.roles import amount_columns, unused_columns
from reportgen.results import SAMPLES, Provenance, Run, Scored, ScoredRows
from reportgen.wording.words import Words

# Given the rows with an outcome, those that were in the build; None if that cannot be told.
Recogniser = Callable[[Outcomes], Recognised | None]
_SEEN = "the model learnt from it"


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


def recognising(built: ScoredRows, results: dict[str, Any]) -> Recogniser:
    """By the rows and the results of the build."""
    known = np.flatnonzero(~np.isnan(built.actual) & ~np.isnan(built.scores))
    totals = results["data"]["events"], results["data"]["non_events"]
    then = Outcomes(
        known,
        built.ids.take(known),
        built.scores[known],
        built.actual[known],
        totals,
        sum(totals) != len(known),
    )
    return lambda now: recognised(then, built.samples[known] == SAMPLES.index("train"), now)


def _by_its_folder(model: Model) -> Recogniser:
    def recognise(now: Outcomes) -> Recognised | None:
        if model.file is None:
            return None
        try:
            record = read_manifest(model.file.parent)
            if (record.job, record.run_id) != ("build", model.run_id):
                return None
            results = json.loads(model.file.with_name("results.json").read_bytes())
            return recognising(read_scores(model.file.with_name("scores.csv")), results)(now)
        except (OSError, ValueError, KeyError, Refusal):
            return None

    return recognise


def run_score(
    model: Model,
    inputs: Sequence[Input],
    settings: Settings,
    progress: Progress,
    recognise: Recogniser | None = None,
    replay: Replay | None = None,
) -> Run:
    progress("Reading")
    if settings.decision is None and model.decision != "contact":
        settings = replace(settings, decision=model.decision)
    opened = open_inputs(inputs, settings, [field.name for field in model.fields], model.target.column)
    opened = with_the_models_choices(opened, model)
    outcome, strange = _outcome(model, opened.table, opened.settings)
    if not opened.settings.lifts_skips:
        opened = with_the_models_skips(opened, model, has_list=not outcome.known.all())
    table, settings, reader = opened.table, opened.settings, Reader(opened.table)
    used = [reader.column(field) for field in model.fields]
    if replay is None and outcome.known.any():
        variables = tuple(column.name for column in used)
        refuse_face_value(table, _target(model, table, settings), outcome, replace(settings, keep=variables))
    taken = {column.name for column in used} | set(amount_columns(table, settings))
    ids = guessed_ids(table, taken, _named_id(model, table, settings))

    progress("Scoring")
    probabilities, everyone = model.probabilities(reader), np.arange(table.size)
    amounts = read_amounts(table, settings, outcome.known)
    is_seen, in_test = np.zeros((2, table.size), dtype=bool)
    with_outcome = np.flatnonzero(has_cases := outcome.known & ~amounts.none_of(table.size))
    can_tell = True
    if len(with_outcome):
        id_texts = ids_of(table, ids[0] if ids else None).take(with_outcome)
        every = sample_of(outcome, amounts, has_cases)
        totals = every.events, every.size - every.events
        scores_now, outcomes = probabilities[with_outcome], outcomes_of(outcome)[with_outcome]
        listing = Outcomes(with_outcome, id_texts, scores_now, outcomes, totals, amounts.counts is not None)
        found = (recognise or _by_its_folder(model))(listing)
        can_tell = found is not None
        if found:
            is_seen[with_outcome], in_test[with_outcome] = found.learnt, found.tested
    in_build = is_seen | in_test
    # Beside new rows, the build's test rows would vouch for a model that no longer works.
    has_new = (~in_build & ~amounts.none_of(table.size)).any()
    known = gather(table, outcome, settings, ids, taken, {_SEEN: in_build if has_new else is_seen}, replay)
    known = replace(known, exclusions={})  # every row is scored
    notes = oddity_notes(model, reader, everyone >= 0)
    rows = scored_rows(known, {"new": everyone}, probabilities, notes)
    sample = known.sample.take(slice(None), "new")
    enough = min(sample.events, sample.size - sample.events) >= LEAST_OF_EACH
    scores = {"new": Scores(sample, probabilities[sample.rows])} if enough else {}
    if not scores and settings.decision != "approve":
        opened = opened.ignoring({"segment": "the file has too few new outcomes to give results by"})
    compared, drift_rows = rows_to_compare(known, in_build if can_tell else None)
    assessment, workings = assess(known, rows, scores, "new", opened.settings, model, compared)
    missing = 2 - len(np.unique(outcome.event[with_outcome]))
    figures = Scored(
        **vars(assessment),
        columns=profiles(
            table,
            model.variables,
            unused_columns(table, settings, "not-in-model"),
            used,
            set(model.confirmed),
        ),
        labels={**model.labels, **_own_labels(model, table, settings)},
        origin=Provenance.of(model),
        drift=drifts(model, reader, probabilities, known, compared),
        drift_rows=drift_rows,
        seen=int(is_seen.sum()) if can_tell else None,
        model_cutoff=model.cutoff,
        lifted_skips=[text for text in model.skip if settings.lifts_skips and text not in settings.skip],
        strange_outcomes=sum(strange),
        outcomes_misspelt=0 < missing <= len(strange),
        expected_events=float(probabilities[sample.rows] @ sample.each),
    )
    reasons = model.reasons(reader, everyone, Words(figures).name)
    more = {f"reason_{place}": column for place, column in enumerate(reasons, 1)}
    if model.points:
        more["points"] = pa.array(model.total_points(reader))
    for name, marked in (("seen", is_seen), ("in_test", in_test)):
        if marked.any():
            more[name] = pa.array(marked.astype(np.int8))
    rows = replace(rows, more=more)
    return conclude(
        opened, known, figures, workings, rows, used, lambda at: [each.take(at) for each in reasons], model
    )


def _target(model: Model, table: Table, settings: Settings) -> Column:
    return table.column(settings.target or model.target.column)


def _outcome(model: Model, table: Table, settings: Settings) -> tuple[Outcome, list[int]]:
    """Also the rows of each value that is neither outcome."""
    if settings.target is None and not table.find(model.target.column):
        nothing = np.zeros(table.size, dtype=bool)
        return Outcome(model.target, nothing, nothing), []
    column = _target(model, table, settings)
    if settings.trials is not None:
        return read_successes(column, table.column(settings.trials)), []
    return later_outcome(column, model.target, settings.event, settings.non_event)


def _named_id(model: Model, table: Table, settings: Settings) -> Column | None:
    if settings.id is not None:
        return table.column(settings.id)
    return table.find(model.id) if model.id else None


def _own_labels(model: Model, table: Table, settings: Settings) -> dict[str, str]:
    """Keyed by the model's spelling. The build's settings file may also label columns that are not here."""
    wanted = {table.find(name): label for name, label in (settings.labels or {}).items()}
    known = (model.target.column, *(field.name for field in model.fields))
    return {name: wanted[column] for name in known if (column := table.find(name)) and column in wanted}
