"""Fit a model and judge it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from reportgen.assessment.assess import assess
from reportgen.assessment.checks import reason
from reportgen.assessment.periods import Spread
from reportgen.assessment.profile import profiles
from reportgen.assessment.scored_rows import oddity_notes, scored_rows
from reportgen.assessment.strategy import score_bands
from reportgen.config.settings import Settings
from reportgen.fitting import questions
from reportgen.fitting.held_out import cross_validate, whole_procedure
from reportgen.fitting.new_cases import on_new_cases
from reportgen.fitting.procedure import choose_terms, usual_max_p
from reportgen.fitting.rows import Rows
from reportgen.fitting.training import FitRecord, Training, train_model
from reportgen.intake import Input
from reportgen.jobs.closing import conclude
from reportgen.jobs.opening import Opened, Progress, column_labels, open_inputs, require_target
from reportgen.metrics import cutoffs
from reportgen.metrics.cuts import cut
from reportgen.metrics.drift import Shift, shares, shift
from reportgen.metrics.performance import Performance, Scores
from reportgen.metrics.sample import tally
from reportgen.model.equation import Equation
from reportgen.model.reader import Reader
from reportgen.model.stored import Baseline, Model
from reportgen.prepare.cases import duplicate_rows
from reportgen.prepare.drops import Drop
from reportgen.prepare.labelled import Labelled, gather, require_enough, stated_outcome
from reportgen.prepare.roles import Roles, assign_roles, names
from reportgen.prepare.samples import Pair, Samples, split_cases, unusable_rows
from reportgen.results import Basis, Built, Proviso, Run, ScoreBand, ScoredRows
from reportgen.utils import cores
from reportgen.utils.arrays import Floats
from reportgen.wording.words import Words


def run_build(inputs: Sequence[Input], settings: Settings, progress: Progress) -> Run:
    cutoffs.wanted_rule(settings)  # a misspelt rule should not wait for the fit
    progress("Reading")
    target = require_target(inputs, settings)
    opened = open_inputs(inputs, settings, [target])
    table, settings = opened.table, opened.settings
    labels, (labelled, roles) = column_labels(table, settings), _prepare(opened)
    target = labelled.outcome.target.column
    duplicates = _duplicates(labelled, roles)
    samples = split_cases(labelled, settings)
    if settings.max_p is None and not roles.exact:
        settings = replace(settings, max_p=usual_max_p(labelled.sample, roles))
        opened = replace(opened, settings=settings)

    progress("Fitting the model")
    reader = Reader(table, as_written=True)
    selection = choose_terms(Rows(reader, samples.train), roles, target, settings)
    training = train_model(selection, roles, target, settings, names(table, settings.keep))
    del selection  # its design is the largest thing in memory
    equation = training.equation
    answered = roles.kept | names(table, settings.exclude)
    columns = profiles(table, equation.variables, training.record.drops, roles.candidates, answered)
    learn = whole_procedure(roles, target, settings)
    probabilities = equation.probabilities(reader)
    scores = {"train": Scores(samples.train, probabilities[samples.train.rows])}
    pairs: list[Pair] = [(samples.train, samples.test or samples.train)]
    if samples.repeats:
        progress("Testing on each part in turn")
        scores["test"], pairs = cross_validate(reader, samples, learn)
    elif samples.test:
        scores["test"] = Scores(samples.test, probabilities[samples.test.rows])

    progress("Measuring")
    reliance = questions.reliance(training, reader, labelled.sample, pairs)
    rows = built_rows(labelled, samples, equation, reader, probabilities, scores)
    assessment, workings = assess(labelled, rows, scores, basis_of(samples), settings)
    spread = Spread.of(scores["train"].values, samples.train.amounts)
    dates = [table.column(drop.column) for drop in roles.drops if drop.cause == "date"]
    figures = Built(
        **vars(assessment),
        columns=[
            replace(column, information_value=training.information_values.get(column.name))
            for column in columns
        ],
        scorecard=training.scorecard,
        score_bands=_score_bands(equation, reader, scores[assessment.judged or ""], samples),
        labels=labels,
        model=_with_losses(training, reliance.losses, assessment.main.auc),
        proviso=_proviso(reliance, assessment.main.auc),
        new_cases=None
        if settings.case
        else on_new_cases(labelled, equation, reader, learn, assessment.main.auc),
        split=samples.split,
        duplicates=duplicates,
        benchmark=questions.benchmark(training, reader, labelled.sample, pairs),
        shifts=_shifts(labelled, samples, probabilities, spread),
        over_time=None if settings.date else questions.over_time(equation, reader, labelled.sample, dates),
        dated_drivers=questions.dated_drivers(samples.train, dates),
    )
    label = Words(figures).name
    run = conclude(
        opened,
        labelled,
        figures,
        workings,
        rows,
        roles.candidates,
        lambda at: equation.reasons(reader, at, label),
    )
    return replace(run, model=_stored_model(run, labelled, equation, spread))


def _prepare(opened: Opened) -> tuple[Labelled, Roles]:
    table, settings = opened.table, opened.settings
    target = table.column(settings.target or "")
    cores.each(lambda column: column.kind, table.columns, table.size, cores.LONG_TEXT)  # each is kept
    outcome = stated_outcome(table, target, settings)
    roles = assign_roles(table, target, settings)
    unusable = unusable_rows(table, roles, settings)
    labelled = gather(table, outcome, settings, roles.ids, roles.taken, unusable)
    if labelled.amounts.counts is not None:
        require_enough(labelled, "the cases that the rows stand for")
    if (repeats := labelled.cases.repeats) and repeats.shown_by == "key":
        roles = roles.without(Drop(repeats.column or "", "key"))
    return labelled, roles


def _duplicates(labelled: Labelled, roles: Roles) -> int | None:
    target = labelled.table.column(labelled.outcome.target.column)
    return None if roles.exact else duplicate_rows([*roles.candidates, target], labelled.sample)


def basis_of(samples: Samples) -> Basis:
    return "folds" if samples.split.method == "folds" else "test" if samples.test else "train"


def built_rows(
    labelled: Labelled,
    samples: Samples,
    equation: Equation,
    reader: Reader,
    probabilities: Floats,
    scores: dict[str, Scores],
) -> ScoredRows:
    size, waiting = labelled.table.size, ~labelled.outcome.known
    members = {
        "test": samples.test.rows if samples.test else samples.train.rows[:0],
        "train": samples.train.rows,
    }
    members["new"], is_scored = np.flatnonzero(waiting), waiting.copy()
    is_scored[labelled.sample.rows] = True
    notes = [*labelled.exclusions.items(), *oddity_notes(equation, reader, is_scored)]
    more = {}
    if samples.split.method == "folds":  # of a row of counts, the average over its cases
        test = scores["test"]
        cases = tally(test.sample.rows, size, test.sample.counts)
        totals = tally(
            test.sample.rows, size, test.values * (1 if test.sample.counts is None else test.sample.counts)
        )
        more["held_out"] = pa.array(totals / cases.clip(1), mask=cases == 0)
    elif samples.test and samples.test.counts is not None:
        more["test_cases"] = pa.array(tally(samples.test.rows, size, samples.test.counts).astype(np.int64))
    if equation.points:
        more["points"] = pa.array(equation.total_points(reader), mask=~is_scored)
    return replace(scored_rows(labelled, members, probabilities, notes), more=more)


def _score_bands(equation: Equation, reader: Reader, judged: Scores, samples: Samples) -> list[ScoreBand]:
    """Held-out scores come from other models, so their points are those that their chances stand for."""
    if equation.points is None:
        return []
    points = (
        equation.points.at(judged.values).round()
        if samples.repeats
        else equation.total_points(reader)[judged.sample.rows]
    )
    return score_bands(judged, points.astype(float), equation.points)


def _with_losses(training: Training, losses: dict[str, float], area: float) -> FitRecord:
    drivers = [
        replace(driver, auc_without=max(0.5, area - losses[driver.name])) if driver.name in losses else driver
        for driver in training.record.drivers
    ]
    return replace(training.record, drivers=drivers)


def _proviso(reliance: questions.Reliance, area: float) -> Proviso | None:
    return Proviso(reliance.doubted, max(0.5, area - reliance.loss_together)) if reliance.doubted else None


def _shifts(labelled: Labelled, samples: Samples, probabilities: Floats, spread: Spread) -> dict[str, Shift]:
    groups, train = cut(probabilities, spread.cuts), samples.train
    then, found = spread.shares, {}
    if test := samples.test:
        now = shares(groups[test.rows], len(then), test.amounts)
        found["test"] = shift(then, now, train.headcount(), test.headcount())
    if len(waiting := np.flatnonzero(~labelled.outcome.known)):
        amounts = labelled.amounts.of(waiting)
        found["new"] = shift(
            then, shares(groups[waiting], len(then), amounts), train.headcount(), len(waiting)
        )
    return found


def baseline(main: Performance) -> Baseline:
    assert main.brier is not None and main.calibration is not None
    areas, gains = (main.auc, main.auc_low, main.auc_high), tuple(decile.gain for decile in main.deciles)
    return Baseline(
        main.rows, main.events, *areas, main.ks, main.brier, main.calibration.predicted_rate, gains
    )


def _stored_model(run: Run, labelled: Labelled, equation: Equation, spread: Spread) -> Model:
    figures = run.figures
    return Model(
        **vars(equation),
        target=figures.target,
        id=run.settings.id,
        case=labelled.key.name if labelled.key else run.settings.case,
        cutoff=figures.cutoff.value,
        cutoff_rule=figures.cutoff.rule,
        aim=run.settings.aim,
        confirmed=tuple(sorted(names(labelled.table, run.settings.keep))),
        verdict=run.verdict,
        verdict_reason=reason(run.findings),
        baseline=baseline(figures.main),
        score_cuts=spread.cuts,
        score_shares=spread.shares,
        labels=figures.labels,
        nouns=figures.nouns,
        decision=run.settings.decision or "contact",
        run_id=run.run_id,
        sql_dialect=run.settings.sql_dialect or "standard",
        row_meaning=figures.data.meaning,
        rate_in_doubt=figures.data.rate_in_doubt,
        skip=run.settings.skips,
    )
