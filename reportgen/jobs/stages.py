"""The stages that the jobs share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from reportgen.archive import data_files, manifest
from reportgen.arrays import Floats, Ints, Mask
from reportgen.assessment.checks import run_checks, verdict
from reportgen.intake import Column, Repair, Table
from reportgen.metrics.discrimination import auc_interval_by_case
from reportgen.metrics.lookup import Lookup
from reportgen.metrics.performance import Performance, Segment, segment
from reportgen.metrics.ranking import Ranking
from reportgen.model.equation import Equation
from reportgen.model.stored import Model
from reportgen.prepare.identifiers import case_numbers
from reportgen.prepare.outcome import Outcome
from reportgen.prepare.profile import segments_of
from reportgen.results import MOST_LISTED, SAMPLES, Benchmark, Figures, Priorities, RowCounts, Run, ScoredRows
from reportgen.settings import Settings
from reportgen.text import clip

Progress = Callable[[str], object]
Ranked = TypeVar("Ranked", Performance, Benchmark)


def column_labels(table: Table, settings: Settings) -> dict[str, str]:
    return {table.column(name).name: label for name, label in (settings.labels or {}).items()}


def segments(
    table: Table, settings: Settings, rows: Mask, scores: Floats, event: Mask, cutoff: float
) -> list[Segment]:
    return [
        segment(column.name, level, scores[members], event[members], cutoff)
        for column in map(table.column, settings.segment)
        for level, members in segments_of(column, np.flatnonzero(rows)).items()
    ]


def allowing_for_repeats(
    found: Ranked, key: Column | None, rows: Mask, scores: Floats, event: Mask
) -> Ranked:
    """With the AUC's interval widened where `key` says that several rows are one case."""
    if key is None:
        return found
    low, high = auc_interval_by_case(scores[rows], event[rows], case_numbers(key, rows))
    return replace(found, auc_low=min(low, found.auc_low), auc_high=max(high, found.auc_high))


def oddity_notes(equation: Equation, table: Table, scored: Mask) -> list[tuple[str, Mask]]:
    return [(f"{clip(name)} is {what}", rows & scored) for name, what, rows in equation.oddities(table)]


def scored_rows(
    table: Table,
    id_column: Column | None,
    outcome: Outcome,
    samples: dict[str, Mask],
    scores: Floats,
    notes: Iterable[tuple[str, Mask]],
) -> ScoredRows:
    """Rows in none of the `samples` are the excluded ones."""
    codes, deciles = np.full(table.size, SAMPLES.index("excluded"), np.int8), np.zeros(table.size, np.int8)
    for name, rows in samples.items():
        if rows.any():
            codes[rows] = SAMPLES.index(name)
            deciles[rows] = Ranking.expected(scores[rows]).deciles_of(scores[rows])
    ids = pa.nulls(table.size, pa.string())
    if id_column is not None:
        ids = id_column.spellings.take(pa.array(id_column.codes, mask=id_column.codes < 0))
    actual = np.where(outcome.known, outcome.event, np.nan)
    kept = np.where(deciles > 0, scores, np.nan)
    return ScoredRows(table.rows, ids, codes, actual, kept, deciles, _joined(notes, table.size))


def _joined(notes: Iterable[tuple[str, Mask]], size: int) -> pa.Array:
    """Each distinct combination of notes is spelt once."""
    codes, texts = np.zeros(size, np.int64), [""]
    for note, rows in notes:
        before, position = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(texts) + position
        texts += [f"{texts[code]}; {note}".removeprefix("; ") for code in before]
    return pa.array(texts).take(codes)


def count_rows(scored: ScoredRows) -> RowCounts:
    return RowCounts(len(scored.samples), *np.bincount(scored.samples, minlength=len(SAMPLES)).tolist())


def open_rows(scored: ScoredRows) -> Ints:
    """The rows with a score and no outcome."""
    return np.flatnonzero(np.isnan(scored.actual) & ~np.isnan(scored.scores))


def list_size(scored: ScoredRows) -> int:
    return len(open_rows(scored)) or len(scored.samples)


def repairs(table: Table, examined: Iterable[Column]) -> list[Repair]:
    return [*table.repairs, *(repair for column in examined for repair in column.repairs())]


@dataclass(frozen=True, eq=False, kw_only=True)
class Work:
    """What a job has in hand before the checks."""

    table: Table
    figures: Figures
    settings: Settings
    id_column: Column | None
    scored: ScoredRows
    rankings: dict[str, Ranking]
    lookup: Lookup | None
    plan_lookup: Lookup
    repairs: list[Repair]
    equation: Equation | None = None


def conclude(work: Work, model: Model | None = None) -> Run:
    findings = run_checks(work.figures)
    results = data_files.results(work.figures, findings, verdict(findings), work.repairs)
    files = list(dict.fromkeys(source.file for source in work.table.sources))
    return Run(
        figures=work.figures,
        findings=findings,
        verdict=verdict(findings),
        settings=_resolved(work),
        model=model,
        rankings=work.rankings,
        lookup=work.lookup,
        plan_lookup=work.plan_lookup,
        scored=work.scored,
        priorities=_priorities(work),
        sources=work.table.sources,
        repairs=work.repairs,
        run_id=data_files.run_id(data_files.as_json(results)),
        command=manifest.command_line(work.figures.job, files, work.settings),
        created=manifest.now(),
        versions=manifest.versions(),
    )


def _priorities(work: Work) -> Priorities:
    rows = open_rows(work.scored)
    best = rows[np.argsort(-work.scored.scores[rows], kind="stable")[:MOST_LISTED]]
    reasons = (
        work.equation.reasons(work.table, best, work.figures.label) if work.equation and len(best) else []
    )
    return Priorities(best, [reason.to_pylist() for reason in reasons], len(rows))


def _resolved(work: Work) -> Settings:
    """With every guess filled in, so that the saved settings repeat the run even if guessing changes."""
    target, settings = work.figures.target, work.settings
    settings = replace(settings, id=work.id_column.name if work.id_column else None)
    if work.figures.job != "score":
        cutoff = settings.cutoff or work.figures.cutoff.rule
        settings = replace(settings, target=target.column, event=target.event, cutoff=cutoff)
    if len(work.table.sources) > 1:
        return settings
    source = work.table.sources[0]
    sheet = (source.sheet,) if source.sheet else ()
    return replace(settings, sheet=sheet, header_row=source.header_row, encoding=source.encoding)
