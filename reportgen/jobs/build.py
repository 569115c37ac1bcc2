"""Fit a model and judge it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.assessment.checks import reason
from reportgen.fitting.banding import even_cuts
from reportgen.fitting.estimates import load_statsmodels
from reportgen.fitting.training import train_model
from reportgen.intake import Column, Input, Table, read
from reportgen.jobs import stages
from reportgen.metrics import cutoffs, drift
from reportgen.metrics.discrimination import auc, auc_interval
from reportgen.metrics.lookup import lookup
from reportgen.metrics.performance import performance
from reportgen.metrics.plan import plan
from reportgen.metrics.ranking import Ranking
from reportgen.model.equation import Equation
from reportgen.model.stored import Baseline, Model
from reportgen.model.terms import Variable, cut
from reportgen.prepare.outcome import read_outcome
from reportgen.prepare.profile import duplicate_rows, profiles
from reportgen.prepare.roles import assign_roles, names
from reportgen.prepare.samples import split_rows
from reportgen.results import Benchmark, DataFigures, Figures, Run
from reportgen.settings import Settings


def run_build(inputs: Sequence[Input], settings: Settings, progress: stages.Progress) -> Run:
    assert settings.target is not None
    cutoffs.wanted_rule(settings)  # a misspelt rule should not wait for the fit
    progress("Reading")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(load_statsmodels)  # while the readers, which release the interpreter, do their work
        table = read(inputs, settings, [settings.target])
    target = table.column(settings.target)
    labels = stages.column_labels(table, settings)
    outcome = read_outcome(target, settings.event, settings.non_event)
    roles = assign_roles(table, target, settings)
    samples = split_rows(table, outcome, roles, settings)

    progress("Fitting the model")
    training = train_model(
        roles, outcome, np.flatnonzero(samples.train), settings, names(table, settings.keep)
    )
    equation = training.equation

    progress("Measuring")
    scores = equation.probabilities(table)
    rows = {"train": samples.train, "test": samples.test, "new": ~outcome.known}
    judged = "test" if samples.test.any() else "train"
    rankings = {name: Ranking.of(scores[rows[name]], outcome.event[rows[name]]) for name in ("train", judged)}
    named = cutoffs.choose(rankings["train"], settings)
    table_of_cutoffs = lookup(rankings[judged], [cutoff.value for cutoff in named])
    used = samples.train | samples.test
    notes = [*samples.exclusions.items(), *stages.oddity_notes(equation, table, used | rows["new"])]
    scored = stages.scored_rows(table, roles.id, outcome, rows, scores, notes)
    score_cuts = even_cuts(rankings["train"], 10, 10)
    shares = {
        name: drift.shares(cut(scores[members], score_cuts), len(score_cuts) + 1)
        for name, members in rows.items()
        if name == "train" or members.sum() >= drift.LEAST_ROWS
    }
    figures = Figures(
        job="build",
        target=outcome.target,
        rows=stages.count_rows(scored),
        data=DataFigures(
            events=int((used & outcome.event).sum()),
            non_events=int((used & ~outcome.event).sum()),
            exclusions={why: int(gone.sum()) for why, gone in samples.exclusions.items()},
            split=samples.method,
            duplicates=duplicate_rows([*roles.candidates, target], table.size) if not roles.exact else None,
            straddling=samples.straddling,
        ),
        columns=profiles(table, equation.variables, training.record.drops, roles.candidates),
        cutoff=named[0],
        named_cutoffs=named,
        performance={
            name: stages.allowing_for_repeats(
                performance(ranking, named, name == "train"),
                roles.group_by,
                rows[name],
                scores,
                outcome.event,
            )
            for name, ranking in rankings.items()
        },
        judged=judged,
        plan=plan(table_of_cutoffs, stages.list_size(scored), settings),
        model=training.record,
        benchmark=_benchmark(training.best_single, table, roles.group_by, rows[judged], outcome.event),
        segments=stages.segments(table, settings, rows[judged], scores, outcome.event, named[0].value),
        score_psi={name: drift.psi(shares["train"], now) for name, now in shares.items() if name != "train"},
        labels=labels,
    )
    work = stages.Work(
        table=table,
        figures=figures,
        settings=settings,
        id_column=roles.id,
        scored=scored,
        rankings=rankings,
        lookup=table_of_cutoffs,
        plan_lookup=table_of_cutoffs,
        repairs=stages.repairs(table, roles.candidates),
        equation=equation,
    )
    run = stages.conclude(work)
    return replace(run, model=_stored_model(run, equation, score_cuts, shares["train"]))


def _benchmark(
    single: Variable | None, table: Table, key: Column | None, rows: Mask, event: Mask
) -> Benchmark | None:
    if single is None:
        return None
    scores: Floats = single.contributions(table.column(single.name))
    ranking = Ranking.of(scores[rows], event[rows])
    found = Benchmark(single.name, auc(ranking), *auc_interval(ranking))
    return stages.allowing_for_repeats(found, key, rows, scores, event)


def _stored_model(run: Run, equation: Equation, score_cuts: tuple[float, ...], shares: list[float]) -> Model:
    figures, main = run.figures, run.figures.main
    assert main.brier is not None and main.calibration is not None
    gains = tuple(decile.gain for decile in main.deciles)
    areas = (main.auc, main.auc_low, main.auc_high)
    return Model(
        intercept=equation.intercept,
        variables=equation.variables,
        target=figures.target,
        id=run.settings.id,
        cutoff=figures.cutoff.value,
        verdict=run.verdict,
        verdict_reason=reason(run.findings),
        baseline=Baseline(
            main.rows, main.events, *areas, main.ks, main.brier, main.calibration.predicted_rate, gains
        ),
        score_cuts=score_cuts,
        score_shares=tuple(shares),
        labels=figures.labels,
        run_id=run.run_id,
    )
