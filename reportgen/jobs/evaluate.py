"""Judge scores that were made elsewhere."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.errors import Refusal
from reportgen.intake import Column, Input, read
from reportgen.jobs import stages
from reportgen.metrics import cutoffs
from reportgen.metrics.discrimination import compare
from reportgen.metrics.lookup import lookup
from reportgen.metrics.performance import performance
from reportgen.metrics.plan import plan
from reportgen.metrics.ranking import Ranking
from reportgen.prepare.identifiers import case_keys, case_numbers, repeating_key
from reportgen.prepare.outcome import LEAST_OF_EACH, read_outcome
from reportgen.prepare.profile import profiles
from reportgen.prepare.roles import Drop
from reportgen.results import DataFigures, Figures, Run
from reportgen.settings import Settings
from reportgen.text import clip, listed


def run_evaluate(inputs: Sequence[Input], settings: Settings, progress: stages.Progress) -> Run:
    assert settings.target is not None
    progress("Reading")
    table = read(inputs, settings, [settings.target, *settings.score])
    target, columns = table.column(settings.target), [table.column(name) for name in settings.score]
    outcome = read_outcome(target, settings.event, settings.non_event)
    scores = {column.name: _scores(column, target) for column in columns}
    first = columns[0].name
    taken = {target.name, *scores}
    keys = case_keys(table, taken, None if settings.id is None else table.column(settings.id))
    id_column = keys[0] if keys else None

    progress("Measuring")
    # Scores are compared on the same rows, so a row with an outcome needs them all.
    unscored = np.isnan(scores[first]) | (outcome.known & np.isnan(list(scores.values())).any(axis=0))
    judged = outcome.known & ~unscored
    actual = _enough(outcome.event[judged], list(scores))
    rankings = {name: Ranking.of(values[judged], actual) for name, values in scores.items()}
    chances = cutoffs.observed_chances(rankings[first])
    named = cutoffs.choose(rankings[first], settings, chances)
    table_of_cutoffs = lookup(
        rankings[first], [cutoff.value for cutoff in named], chances, not settings.no_rows
    )
    key, measured = repeating_key(table, keys, taken), {}
    for name, ranking in rankings.items():
        found = performance(ranking, named if name == first else cutoffs.choose(ranking, Settings()))
        measured[name] = stages.allowing_for_repeats(found, key, judged, scores[name], outcome.event)
    cases = case_numbers(key, judged) if key else None
    best = max(measured, key=lambda name: measured[name].auc)
    on_judged = {name: values[judged] for name, values in scores.items()}
    samples, exclusions = (
        {"test": judged, "new": ~outcome.known & ~unscored},
        {"a score is missing": unscored},
    )
    scored = stages.scored_rows(table, id_column, outcome, samples, scores[first], exclusions.items())
    uses = [Drop(column.name, "excluded", "Not used") for column in table.columns]
    uses += [Drop(target.name, "target", "The outcome"), *(Drop(name, "role", "A score") for name in scores)]
    figures = Figures(
        job="evaluate",
        target=outcome.target,
        rows=stages.count_rows(scored),
        data=DataFigures(
            events=int(actual.sum()),
            non_events=int((~actual).sum()),
            exclusions={why: int(rows.sum()) for why, rows in exclusions.items() if rows.any()},
            unjudged=int((outcome.known & unscored).sum()),
            unjudged_events=int((outcome.event & unscored).sum()),
        ),
        columns=profiles(table, (), uses, columns),
        cutoff=named[0],
        named_cutoffs=named,
        performance=measured,
        judged=first,
        plan=plan(table_of_cutoffs, stages.list_size(scored), settings),
        segments=stages.segments(table, settings, judged, scores[first], outcome.event, named[0].value),
        comparisons=[compare(on_judged, best, other, actual, cases) for other in scores if other != best],
        label_like=[name for name, r in rankings.items() if len(r.scores) == 2 and not (r.scores % 1).any()],
        labels=stages.column_labels(table, settings),
    )
    work = stages.Work(
        table=table,
        figures=figures,
        settings=settings,
        id_column=id_column,
        scored=scored,
        rankings=rankings,
        lookup=table_of_cutoffs,
        plan_lookup=table_of_cutoffs,
        repairs=stages.repairs(table, columns),
    )
    return stages.conclude(work)


def _scores(column: Column, target: Column) -> Floats:
    if column is target:
        raise Refusal(f'"{clip(column.name)}" is the outcome itself. Name the column of scores with --score.')
    if column.kind != "number":
        examples = listed([f'"{clip(text, 30)}"' for text in column.spellings[:3].to_pylist()]) or "nothing"
        raise Refusal(
            f'--score "{clip(column.name)}" holds {examples}, not numbers. Predicted labels cannot rank cases: '
            "export the probabilities or scores behind them."
        )
    return column.numbers()


def _enough(actual: Mask, names: list[str]) -> Mask:
    if min(actual.sum(), (~actual).sum()) < LEAST_OF_EACH:
        raise Refusal(
            f"Of the rows with a value in {listed([clip(name) for name in names])}, {actual.sum():,} had the event "
            f"and {(~actual).sum():,} did not. At least {LEAST_OF_EACH} of each are needed."
        )
    return actual
