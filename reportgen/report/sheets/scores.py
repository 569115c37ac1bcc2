"""Scores: the rows behind the figures."""

from dataclasses import dataclass

from reportgen.language.numbers import COUNT, GENERAL, ROW_NUMBER, THREE_PLACES, Format
from reportgen.report.document import Expr, ReportTable, Section, Vector
from reportgen.report.formula.functions import SUMPRODUCT
from reportgen.report.parts.context import Context, shared

_MOST_ROWS = 50_000


@dataclass(frozen=True)
class ScoreTable:
    table: ReportTable
    actual: Vector
    scores: Vector
    amounts: Vector | None
    is_complete: bool

    def total(self, values: Expr) -> Expr:
        """Each line counts for its cases or its weight."""
        return SUMPRODUCT(values if self.amounts is None else values * self.amounts.whole)


@shared
def score_table(context: Context) -> ScoreTable | None:
    if context.settings.no_rows or context.figures.judged is None:
        return None
    judged, some = context.run.workings.scores[context.judged], slice(_MOST_ROWS)
    sample, amounts = judged.sample, None
    numbers = Vector("Row in the file", context.run.scored.numbers[sample.rows[some]].tolist(), ROW_NUMBER)
    actual = Vector(f"{context.event} (1 if so)", sample.event[some].astype(int).tolist(), COUNT)
    header, format = ("Probability", Format(6)) if context.is_probability else ("Score", GENERAL)
    held_out = context.figures.basis == "folds"
    scores = Vector("Held-out probability" if held_out else header, judged.values[some].tolist(), format)
    if sample.amounts is not None:
        header, format = (
            ("Weight", THREE_PLACES) if sample.is_weighted else (context.cases.capitalize(), COUNT)
        )
        amounts = Vector(header, sample.amounts[some].tolist(), format)
    table = ReportTable("", [numbers, actual, scores, *([amounts] if amounts else [])], listing=True)
    return ScoreTable(table, actual, scores, amounts, len(sample.rows) <= _MOST_ROWS)


def section(context: Context) -> Section | None:
    if (found := score_table(context)) is None:
        return None
    which = "the" if found.is_complete else f"the first {_MOST_ROWS:,} lines of the"
    return Section(
        name="Scores",
        about="The rows behind the figures",
        finding=f"These are {which} {context.judged_cases}.",
        guide="The deciles, cutoffs and quality figures can be recounted from them. scores.csv has every row.",
        blocks=[found.table],
        only="workbook",
    )
