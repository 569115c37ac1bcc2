"""Data: what was read, what was repaired, and what became of each column."""

from reportgen.language.numbers import COUNT, PERCENT, THREE_PLACES, TWO_PLACES
from reportgen.report.document import Block, Fields, Paragraph, ReportTable, Row, Scalar, Section, Vector
from reportgen.report.formula.functions import ratio
from reportgen.report.parts.context import Context, shared
from reportgen.report.parts.long_tables import long_table
from reportgen.results import ColumnProfile
from reportgen.utils.text import clip, count
from reportgen.wording.facts import LEFT_OUT, describe_column, describe_repeats, describe_split

# By whether the rows are counts, and whether they were folded.
_TESTED = {
    (False, False): "Held back to judge it",
    (True, False): "Cases were held back, not whole rows",
    (False, True): "Each row was held out in turn instead",
    (True, True): "Each case was held out in turn instead",
}


@shared
def row_counts(context: Context) -> Fields:
    """The rows read, then the parts that add up to them."""
    rows, job = context.figures.rows, context.figures.job
    parts = {
        "build": [
            ("Training", rows.train, "The model learnt from these"),
            ("Test", rows.test, _TESTED[context.figures.data.is_counted, context.figures.basis == "folds"]),
        ],
        "evaluate": [("Judged", rows.test, "With an outcome and a score")],
        "score": [],
        "follow-up": [],
    }[job]
    parts.append(
        ("Scored", rows.new, "") if context.applied else ("New", rows.new, "No outcome yet; scored only")
    )
    parts.append(("Excluded", rows.excluded, "Neither used nor scored"))
    return Fields(
        "Rows", [Scalar(size, COUNT, name, note) for name, size, note in [("Read", rows.read, ""), *parts]]
    )


def section(context: Context) -> Section:
    figures = context.figures
    balance = [_balance(context)] if figures.data.events + figures.data.non_events else []
    blocks: list[Block] = [Row([row_counts(context), *balance])]
    remarks = [f"{describe_repeats(figures.data.repeats)}."] if figures.data.repeats else []
    if built := context.built:
        remarks.append(f"The rows were split {describe_split(built.split, figures.data.repeats)}.")
    remarks += [
        f"Excluded because {why}: {count(rows, 'row')}." for why, rows in figures.data.exclusions.items()
    ]
    if remarks:
        blocks.append(Paragraph(" ".join(remarks), small=True))
    blocks += long_table(_columns(context))
    blocks += _repairs(context) if context.run.repairs else [Paragraph("Nothing in the input needed repair.")]
    if built and len(built.model.correlations.names) > 2:
        blocks.append(_heat_map(context, built.model.correlations.names, built.model.correlations.values))
    used, in_model = (
        figures.rows.read - figures.rows.excluded,
        sum(column.drop is None for column in figures.columns),
    )
    columns = (
        ""
        if context.evaluated or context.followed
        else f", and the model {in_model:,} of {count(len(figures.columns), 'column')}"
    )
    return Section(
        name="Data",
        about="What was read, repaired and left out",
        finding=f"The report uses {used:,} of {count(figures.rows.read, 'row')} read{columns}.",
        guide="The input file was not changed. Every repair made in reading it is counted here.",
        blocks=blocks,
    )


def _balance(context: Context) -> Fields:
    data = context.figures.data
    events, others = (
        Scalar(data.events, COUNT, context.event),
        Scalar(data.non_events, COUNT, context.non_event),
    )
    scalars = [
        events,
        others,
        Scalar(ratio(events, events + others), PERCENT, "Rate", "Of those with an outcome"),
    ]
    if data.is_weighted:
        scalars.append(Scalar(data.event_rate, PERCENT, "Weighted rate", "What the figures go by"))
    if context.built and context.built.duplicates is not None:
        scalars.append(
            Scalar(context.built.duplicates, COUNT, "Repeated rows", "Alike in every usable value; kept")
        )
    return Fields("Outcomes of those not contacted" if context.followed else "Outcomes", scalars)


def _fate(context: Context, column: ColumnProfile) -> str:
    if column.drop is None:
        return "In the model"
    return LEFT_OUT[column.drop.reason] if context.built else describe_column(column)


def _columns(context: Context) -> ReportTable:
    found = context.figures.columns
    labelled = {name: f" ({clip(label, 40)})" for name, label in context.figures.labels.items()}
    values = [column.information_value for column in found]
    fates = [_fate(context, column) for column in found]
    columns = [
        Vector("Column", [clip(column.name) + labelled.get(column.name, "") for column in found]),
        Vector("Kind", [column.kind.capitalize() for column in found]),
        Vector("Blanks", [column.blanks for column in found], COUNT),
        Vector("Outliers", [column.outliers for column in found], COUNT),
        *([Vector("Information value", values, THREE_PLACES)] if any(values) else []),
        Vector("Fate", fates),
        Vector(
            "Detail",
            [
                "" if detail == fate else detail
                for detail, fate in zip(map(describe_column, found), fates, strict=True)
            ],
        ),
    ]
    note = (
        "An outlier lies more than three times the middle half's width beyond it. Outliers stay in the data."
    )
    return ReportTable(
        "Each column",
        columns,
        note,
        {
            at: "muted"
            for at, column in enumerate(found)
            if column.drop and column.drop.reason not in ("target", "role")
        },
    )


def _repairs(context: Context) -> list[ReportTable]:
    repairs = context.run.repairs
    columns = [
        Vector("Column", [clip(repair.column or "(whole table)") for repair in repairs]),
        Vector("Repair", [repair.what[0].upper() + repair.what[1:] for repair in repairs]),
        Vector("Count", [repair.count for repair in repairs], COUNT),
        Vector("First places", [clip(", ".join(repair.places), 120) for repair in repairs]),
    ]
    _, in_summary = long_table(ReportTable("Repairs", columns))
    if not context.settings.no_rows and any(repair.examples for repair in repairs):
        quoted = [", ".join(f'"{clip(text, 24)}"' for text in repair.examples[:3]) for repair in repairs]
        columns = [*columns, Vector("For example", quoted)]
    return [ReportTable("Repairs", columns, only="workbook"), in_summary]


def _heat_map(context: Context, names: list[str], values: list[list[float]]) -> ReportTable:
    labels = [*(context.label(name) for name in names[:-1]), context.event]
    columns = [Vector("Number", [f"{at}. {clip(label, 40)}" for at, label in enumerate(labels, 1)])]
    columns += [Vector(str(at), line, TWO_PLACES) for at, line in enumerate(values, 1)]
    note = "Near 1, two numbers rise together; near -1, one falls as the other rises; 0 is no link. Training rows."
    return ReportTable("How the numbers move together (correlation)", columns, note, heat=True)
