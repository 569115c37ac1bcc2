"""Judge scores that were made elsewhere."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats
from reportgen.assessment.assess import assess
from reportgen.assessment.profile import profiles
from reportgen.assessment.scored_rows import scored_rows
from reportgen.errors import Refusal
from reportgen.intake import Column, Input
from reportgen.jobs.closing import conclude
from reportgen.jobs.opening import Progress, column_labels, open_inputs, require_target
from reportgen.metrics.discrimination import compare
from reportgen.metrics.performance import Scores
from reportgen.prepare.drops import Drop
from reportgen.prepare.identifiers import guessed_ids
from reportgen.prepare.known import gather, require_enough, stated_outcome
from reportgen.prepare.replay import Replay
from reportgen.prepare.roles import amount_columns, unused_columns
from reportgen.results import Evaluated, Run
from reportgen.settings import Settings
from reportgen.text import clip, listed


def run_evaluate(
    inputs: Sequence[Input], settings: Settings, progress: Progress, replay: Replay | None = None
) -> Run:
    progress("Reading")
    opened = open_inputs(inputs, settings, [name := require_target(inputs, settings), *settings.score])
    table, settings = opened.table, opened.settings
    target, columns = table.column(name), [table.column(name) for name in settings.score]
    outcome = stated_outcome(table, target, settings, replay)
    values = {column.name: _scores(column, target) for column in columns}
    first, taken = columns[0].name, {target.name, *values, *amount_columns(table, settings)}
    ids = guessed_ids(table, taken, None if settings.id is None else table.column(settings.id))

    progress("Measuring")
    # Scores are compared on the same rows, so a row with an outcome needs them all.
    unscored = np.isnan(values[first]) | (outcome.known & np.isnan(list(values.values())).any(axis=0))
    missing = {"a score is missing": unscored}
    known = gather(table, outcome, settings, ids, taken, missing, replay)
    require_enough(known, f"the rows with a value in {listed([clip(name) for name in values])}")
    sample = known.sample.take(slice(None), "test")
    scores = {name: Scores(sample, column[sample.rows]) for name, column in values.items()}
    members = {"test": sample.rows, "new": np.flatnonzero(~outcome.known & ~unscored)}
    rows = scored_rows(known, members, values[first], (known.exclusions | missing).items())
    assessment, workings = assess(known, rows, scores, "outside", settings)
    best = max(scores, key=lambda name: assessment.performance[name].auc)
    uses = [
        *unused_columns(table, settings, "unused"),
        Drop(target.name, "outcome"),
        *(Drop(n, "score") for n in values),
    ]
    figures = Evaluated(
        **vars(assessment),
        columns=profiles(table, (), uses, columns),
        labels=column_labels(table, settings),
        comparisons=[
            compare(sample, {name: own.values for name, own in scores.items()}, best, other)
            for other in scores
            if other != best
        ],
        label_like=[name for name, own in scores.items() if _is_labels(own.ranking.scores)],
        unjudged=int((outcome.known & unscored).sum()),
        unjudged_events=int((outcome.event & unscored).sum()),
    )
    return conclude(opened, known, figures, workings, rows, columns)


def _is_labels(distinct: Floats) -> bool:
    return len(distinct) == 2 and not (distinct % 1).any()


def _scores(column: Column, target: Column) -> Floats:
    if column is target:
        raise Refusal(f'"{clip(column.name)}" is the outcome itself. Name the column of scores with --score.')
    if column.mixture:
        raise Refusal(
            f'--score "{clip(column.name)}" {column.mixture}, so it cannot rank. Put it on one scale.'
        )
    if column.kind != "number":
        examples = listed([f'"{clip(text, 30)}"' for text in column.spellings[:3].to_pylist()]) or "nothing"
        raise Refusal(
            f'--score "{clip(column.name)}" holds {examples}, not numbers. Predicted labels cannot rank cases: '
            "export the probabilities or scores behind them."
        )
    return column.numbers()
