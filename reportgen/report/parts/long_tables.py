"""Tables that grow with the input's width are whole in the workbook, and cut short in the summary."""

from dataclasses import replace

from reportgen.language.messages import tr_plural
from reportgen.report.document import ReportTable, Vector

_MOST_IN_SUMMARY = 45


def long_table(table: ReportTable) -> tuple[ReportTable, ReportTable]:
    columns = [Vector(c.header, c.values[:_MOST_IN_SUMMARY], c.format) for c in table.columns]
    rest = table.size - _MOST_IN_SUMMARY
    elsewhere = tr_plural(
        "The workbook and results.json have {n} more line.",
        "The workbook and results.json have {n} more lines.",
        rest,
    )
    note = f"{table.note} {elsewhere}".strip()
    short = replace(table, columns=columns, note=note if rest > 0 else table.note, only="summary")
    return replace(table, only="workbook"), short
