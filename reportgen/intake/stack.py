"""Puts tables that have the same columns one under another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.config.settings import Settings
from reportgen.intake import limits
from reportgen.intake.cells import concatenate, empty
from reportgen.intake.columns import value_labels
from reportgen.intake.keys import partners_in
from reportgen.intake.names import position
from reportgen.intake.places import Origin
from reportgen.intake.table import Table, make_columns


def only_in(table: Table, other: Table) -> list[str]:
    names = other.names
    return [name for name in table.names if position(name, names) is None]


def stackable(first: Table, second: Table, target: str | None, key: str | None = None) -> bool:
    """Rows that wait for their outcome may come without its column, unless the key makes them partners."""
    differing = only_in(first, second) + only_in(second, first)
    if not differing:
        return True
    if target is None or any(position(name, [target]) is None for name in differing):
        return False
    return key is None or not (partners_in(first, second, key) or partners_in(second, first, key))


def stack_tables(tables: Sequence[Table], settings: Settings) -> Table:
    if len(tables) == 1:
        return tables[0]
    names = tables[0].names
    for table in tables[1:]:
        names += [name for name in table.names if position(name, names) is None]
    limits.check_size("The combined table", sum(table.size for table in tables), len(names))
    parts = []
    labels = []
    stored = []
    for name in names:
        found = [table.find(name) for table in tables]
        shared = value_labels.merged([column.labels for column in found if column])
        pieces = []
        ranges = []
        for table, column in zip(tables, found, strict=True):
            # Where the files number their labels differently, only the labels can be compared.
            held = column and (column.labelled if shared is None else column.raw)
            pieces.append(held.written if held else empty(table.size))
            source_range = (column or table.columns[0]).origin.ranges[0]
            ranges.append(source_range if column else replace(source_range, column=None))
        parts.append((name, concatenate(pieces), Origin(tuple(ranges))))
        labels.append(shared or ())
        numbers = [column.stored if column else None for column in found]
        stored.append(
            concatenate([a or b for a, b in zip(numbers, pieces, strict=True)]) if any(numbers) else None
        )
    sources = tuple(source for table in tables for source in table.sources)
    repairs = tuple(repair for table in tables for repair in table.repairs)
    rows = np.concatenate([table.rows for table in tables])
    columns = make_columns(parts, sources, settings)
    columns = tuple(
        replace(column, labels=labels[at], stored=stored[at]) for at, column in enumerate(columns)
    )
    for table in tables:
        columns = tuple(
            column.with_blanks(own.blanks) if (own := table.find(column.name)) else column
            for column in columns
        )
    return Table(columns, rows, sources, repairs)
