"""Scores: the rows behind the figures."""

from dataclasses import dataclass

import numpy as np

from reportgen.document import Column, Section, Table
from reportgen.formats import COUNT, GENERAL, ROW_NUMBER, Format
from reportgen.results import SAMPLES
from reportgen.sections.parts.context import Context, shared

_MOST_ROWS = 50_000


@dataclass(frozen=True)
class ScoreTable:
    table: Table
    actual: Column
    scores: Column
    is_complete: bool


@shared
def score_table(context: Context) -> ScoreTable | None:
    if context.settings.no_rows or context.figures.judged is None:
        return None
    scored = context.run.scored
    sample = SAMPLES.index("test" if context.figures.job == "evaluate" else context.judged)
    rows = np.flatnonzero((scored.samples == sample) & ~np.isnan(scored.actual))[:_MOST_ROWS]
    numbers = Column("Row in the file", scored.numbers[rows].tolist(), ROW_NUMBER)
    actual = Column(f"{context.event} (1 if so)", scored.actual[rows].tolist(), COUNT)
    header, format = ("Probability", Format(6)) if context.is_probability else ("Score", GENERAL)
    scores = Column(header, scored.scores[rows].tolist(), format)
    return ScoreTable(
        Table("", [numbers, actual, scores]), actual, scores, len(rows) == context.figures.main.rows
    )


def section(context: Context) -> Section | None:
    if (found := score_table(context)) is None:
        return None
    which = "the" if found.is_complete else f"the first {_MOST_ROWS:,} of the"
    return Section(
        name="Scores",
        about="The rows behind the figures",
        finding=f"These are {which} {context.cases}.",
        guide="The deciles, cutoffs and quality figures can be recounted from them. scores.csv has every row.",
        blocks=[found.table],
        only="workbook",
    )
