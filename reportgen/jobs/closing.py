"""How every job ends: the checks, the list of open cases, and the settings as they were resolved."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from reportgen.archive import manifest, results_file
from reportgen.arrays import Ints
from reportgen.assessment.assess import open_rows
from reportgen.assessment.checks import run_checks, verdict
from reportgen.intake import Column
from reportgen.jobs.opening import Opened
from reportgen.model.stored import Model
from reportgen.prepare.known import Known
from reportgen.results import MOST_LISTED, Built, Figures, Priorities, Run, Scored, ScoredRows, Workings
from reportgen.settings import TEST_SIZE, Settings

Reasons = Callable[[Ints], list[pa.Array]]


def conclude(
    opened: Opened,
    known: Known,
    figures: Figures,
    workings: Workings,
    rows: ScoredRows,
    examined: Iterable[Column],
    reasons: Reasons | None = None,
    model: Model | None = None,
) -> Run:
    """The repairs of the `examined` columns are reported."""
    table, findings = opened.table, run_checks(figures)
    repairs = [*table.repairs, *(repair for column in examined for repair in column.repairs())]
    files = list(dict.fromkeys(source.file for source in table.sources))
    return Run(
        figures=figures,
        findings=findings,
        verdict=verdict(findings),
        settings=_resolved(opened.settings, known, figures, model),
        ignored=opened.ignored,
        model=model,
        workings=workings,
        scored=rows,
        priorities=_priorities(rows, reasons),
        sources=table.sources,
        repairs=repairs,
        run_id=results_file.run_id(results_file.results(figures, findings, repairs)),
        command=manifest.command_line(figures.job, files, opened.settings),
        created=manifest.now(),
        versions=manifest.versions(),
    )


def _priorities(scored: ScoredRows, reasons: Reasons | None) -> Priorities:
    rows = open_rows(scored)
    best = rows[np.argsort(-scored.scores[rows], kind="stable")[:MOST_LISTED]]
    return Priorities(
        best, [each.to_pylist() for each in reasons(best)] if reasons and len(best) else [], len(rows)
    )


def _resolved(settings: Settings, known: Known, figures: Figures, model: Model | None) -> Settings:
    """With every guess filled in, so that the saved settings repeat the run even if guessing changes."""
    settings = replace(settings, id=known.id.name if known.id else None)
    if isinstance(figures, Scored):
        assert model is not None
        settings = replace(settings, sql_dialect=settings.sql_dialect or model.sql_dialect)
    else:
        target, cutoff = figures.target, settings.cutoff or figures.cutoff.rule
        event = None if settings.trials else target.event
        settings = replace(settings, target=target.column, event=event, cutoff=cutoff)
    if isinstance(figures, Built):
        share = (
            TEST_SIZE
            if settings.test_size is None and figures.split.method in ("random", "date")
            else settings.test_size
        )
        dialect = settings.sql_dialect or "standard"
        settings = replace(settings, test_size=share, folds=figures.split.folds, sql_dialect=dialect)
    if len(sources := known.table.sources) > 1:
        return settings
    sheet = (sources[0].sheet,) if sources[0].sheet else ()
    return replace(settings, sheet=sheet, header_row=sources[0].header_row, encoding=sources[0].encoding)
