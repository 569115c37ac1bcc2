"""How every job ends: the checks, the list of open cases, and the settings as they were resolved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from reportgen.archive import manifest
from reportgen.archive.run_id import run_id
from reportgen.archive.scores_file import OWN_COLUMNS
from reportgen.assessment.checks import run_checks, verdict
from reportgen.assessment.scored_rows import ids_of
from reportgen.config.settings import TEST_SIZE, Settings
from reportgen.intake import Column, Table
from reportgen.jobs.opening import Opened
from reportgen.model.reasons import Reasons
from reportgen.model.stored import Model
from reportgen.prepare.labelled import Labelled
from reportgen.results import MOST_LISTED, Applied, Assessment, Built, Figures, Scored
from reportgen.run import CallList, Priorities, Run, ScoredRows, Workings
from reportgen.utils.text import fold


@dataclass(frozen=True, eq=False)
class Measured:
    figures: Figures
    workings: Workings
    rows: ScoredRows


def conclude(
    opened: Opened,
    labelled: Labelled,
    measured: Measured,
    *,
    examined: Iterable[Column] = (),
    reasons: Reasons | None = None,
    model: Model | None = None,
) -> Run:
    """The repairs of the `examined` columns are reported."""
    figures = measured.figures
    if figures.plan.is_fresh:
        opened = opened.ignoring(
            {
                "control": "every case in the file has its outcome, and a list comes only when new ones are scored"
            }
        )
    table = opened.table
    findings = run_checks(figures)
    listed = measured.workings.call_list
    repairs = [*table.repairs, *(repair for column in examined for repair in column.repairs())]
    files = list(dict.fromkeys(source.file for source in table.sources))
    return Run(
        figures=figures,
        findings=findings,
        verdict=verdict(findings),
        settings=_resolved(opened.settings, labelled, figures, model),
        ignored=opened.ignored,
        idle=opened.idle,
        model=model,
        workings=measured.workings,
        scored=with_list(measured.rows, figures, listed, opened, is_sound=verdict(findings) != "stop"),
        priorities=_priorities(table, opened.settings, listed, reasons),
        sources=table.sources,
        repairs=repairs,
        run_id=run_id(figures, findings, repairs),
        command=manifest.command_line(figures.job, files, opened.settings),
        created=manifest.now(),
        versions=manifest.versions(),
    )


def with_list(
    rows: ScoredRows, figures: Assessment, listed: CallList, opened: Opened, *, is_sound: bool
) -> ScoredRows:
    """With each open case's place and group, and the shown columns. A report that says stop picks nobody."""
    table = opened.table
    more = dict(rows.more)
    size = len(rows.scores)
    if len(listed.rows) and figures.strategy:
        decisions = np.zeros(size, np.int8)
        decisions[listed.rows] = (1 + (rows.scores[listed.rows] >= figures.cutoff.value)) * is_sound
        more["decision"] = pa.array(["", "approve", "decline"]).take(decisions)
    elif len(listed.rows):
        ranks, groups = np.zeros(size, np.int64), np.zeros(size, np.int8)
        ranks[listed.rows] = np.arange(1, len(listed.rows) + 1)
        groups[listed.rows] = listed.groups * is_sound
        more |= {"rank": pa.array(ranks, mask=ranks == 0), "group": pa.array(CallList.GROUPS).take(groups)}
    for column in map(table.column, opened.settings.show):
        more[f"{column.name} (shown)" if fold(column.name) in OWN_COLUMNS else column.name] = ids_of(
            table, column
        )
    return replace(rows, more=more)


def _priorities(table: Table, settings: Settings, listed: CallList, reasons: Reasons | None) -> Priorities:
    best = listed.rows[:MOST_LISTED]
    shown = {
        column.name: ids_of(table, column).take(best).to_pylist()
        for column in map(table.column, settings.show)
    }
    return Priorities(reasons, listed.top, shown)


def _resolved(settings: Settings, labelled: Labelled, figures: Figures, model: Model | None) -> Settings:
    """With every guess filled in, so that the saved settings repeat the run even if guessing changes."""
    settings = replace(settings, id=labelled.id.name if labelled.id else None)
    if isinstance(figures, Scored) and model:
        settings = replace(settings, sql_dialect=settings.sql_dialect or model.sql_dialect)
    elif not isinstance(figures, Applied):
        target = figures.target
        cutoff = settings.cutoff or figures.cutoff.rule
        event = () if settings.trials else target.events
        settings = replace(settings, target=target.column, event=event, cutoff=cutoff)
    if isinstance(figures, Built):
        share = (
            TEST_SIZE
            if settings.test_size is None and figures.split.method in ("random", "date")
            else settings.test_size
        )
        dialect = settings.sql_dialect or "standard"
        settings = replace(settings, test_size=share, folds=figures.split.folds, sql_dialect=dialect)
    if len(sources := labelled.table.sources) > 1:
        return settings
    sheet = (sources[0].sheet,) if sources[0].sheet and not labelled.table.unread else ()
    return replace(settings, sheet=sheet, header_row=sources[0].header_row, encoding=sources[0].encoding)
