"""A sample's deciles as formulas, which the Deciles, Summary and Audit sheets all read."""

from dataclasses import dataclass

from reportgen.language.numbers import (
    COUNT,
    ONE_PLACE,
    PERCENT,
    TWO_PLACES,
    UNDEFINED,
    WHOLE_PERCENT,
    significant,
)
from reportgen.report.document import ReportTable, Vector
from reportgen.report.formula.functions import IF, SUM, ratio
from reportgen.report.parts.context import Context, shared


@dataclass(frozen=True)
class DecileTable:
    table: ReportTable
    rows: Vector
    events: Vector
    rate: Vector
    gain: Vector
    lift: Vector
    cumulative_lift: Vector


def top_part(context: Context, decile: int) -> tuple[int, str]:
    """The line of the table that ends this decile, and the share of cases down to it, in words.

    On few rows that share is not a round tenth, and the first deciles may even be empty.
    """
    main = context.figures.main
    line = next(at for at in range(decile - 1, 10) if main.deciles[at].rows)
    return line, WHOLE_PERCENT.show(sum(found.rows for found in main.deciles[: line + 1]) / main.rows)


@shared
def decile_table(context: Context, sample: str) -> DecileTable:
    deciles, is_probability = (
        context.figures.performance[sample].deciles,
        context.ranking(sample).is_probability,
    )
    tied = any(abs(decile.events - round(decile.events)) > 1e-9 for decile in deciles)
    means = [UNDEFINED if decile.mean_score is None else decile.mean_score for decile in deciles]
    rows = Vector(context.cases.capitalize(), [decile.rows for decile in deciles], COUNT)
    events = Vector(
        f"With {context.event}", [decile.events for decile in deciles], ONE_PLACE if tied else COUNT
    )
    all_rows, all_events = SUM(rows.whole), SUM(events.whole)
    rate = Vector("Actual rate", ratio(events, rows), PERCENT)
    share = Vector(f"{context.cases.capitalize()} so far", SUM(rows.so_far) / all_rows, PERCENT)
    gain = Vector("Found so far (gain)", SUM(events.so_far) / all_events, PERCENT)
    others = Vector(
        "Others so far", (SUM(rows.so_far) - SUM(events.so_far)) / (all_rows - all_events), PERCENT
    )
    lift = Vector("Lift", IF(rows > 0, rate / (all_events / all_rows), UNDEFINED), TWO_PLACES)
    cumulative = Vector("Lift so far", ratio(gain, share), TWO_PLACES)
    mean = Vector("Average score", means, PERCENT if is_probability else significant(deciles[-1].mean_score))
    columns = [Vector("Decile", list(range(1, 11)), COUNT), rows, events, rate, mean, share, gain]
    if context.scored:
        columns.append(Vector("Gain when built", list(context.scored.origin.baseline.gains), PERCENT))
    columns += [others, Vector("Gap (KS)", gain - others, PERCENT), lift, cumulative]
    why = (
        "The rows are weighted"
        if context.figures.data.is_weighted
        else "Equal scores across an edge are shared"
    )
    note = f"{why}, so counts can be fractions."
    table = ReportTable(f"{context.sample(sample)} by decile", columns, note if tied else "")
    return DecileTable(table, rows, events, rate, gain, lift, cumulative)
