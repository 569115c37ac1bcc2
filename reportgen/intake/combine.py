"""Several tables -> one: stacked where their columns agree, and joined on a key."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import Indexes, codes_of, concatenate, empty, look_up
from reportgen.intake.columns.column import Column
from reportgen.intake.columns.contents import Contents
from reportgen.intake.names import position, unique
from reportgen.intake.places import Origin
from reportgen.intake.records import Repair
from reportgen.intake.table import Table, make_columns
from reportgen.settings import Settings
from reportgen.text import clip, fold, listed


def combine(tables: Sequence[Table], settings: Settings, lead: str | None) -> Table:
    """The table that has the column `lead` keeps its rows."""
    groups: list[list[Table]] = []
    for table in tables:
        if alike := [group for group in groups if _stackable(group[0], table, settings)]:
            alike[0].append(table)
        else:
            groups.append([table])
    stacks = [_stack(group, settings) for group in groups]
    main = next((table for table in stacks if lead and table.find(lead)), stacks[0])
    result = main
    for other in stacks:
        if other is not main:
            if settings.join is None:
                raise _columns_differ(main, other)
            result = _join(result, other, settings.join)
    return result


def _only_in(table: Table, other: Table) -> list[str]:
    names = other.names
    return [name for name in table.names if position(name, names) is None]


def _stackable(first: Table, second: Table, settings: Settings) -> bool:
    """Rows that wait for their outcome may come without its column."""
    differing = _only_in(first, second) + _only_in(second, first)
    optional = [settings.target] if settings.target and settings.join is None else []
    return all(position(name, optional) is not None for name in differing)


def _columns_differ(first: Table, second: Table) -> Refusal:
    lines = ["The tables cannot be stacked, because their columns differ."]
    for table, other in ((first, second), (second, first)):
        if names := [f'"{clip(name)}"' for name in _only_in(table, other)]:
            lines.append(f"Only {table.where} has {listed(names)}.")
    return Refusal("\n".join([*lines, "Make the columns agree, or name the key they share with --join."]))


def _stack(tables: Sequence[Table], settings: Settings) -> Table:
    if len(tables) == 1:
        return tables[0]
    names = tables[0].names
    for table in tables[1:]:
        names += [name for name in table.names if position(name, names) is None]
    limits.check_size("The combined table", sum(table.size for table in tables), len(names))
    parts = []
    for name in names:
        pieces, stretches = [], []
        for table in tables:
            column = table.find(name)
            pieces.append(column.raw.written if column else empty(table.size))
            stretch = (column or table.columns[0]).origin.stretches[0]
            stretches.append(stretch if column else replace(stretch, column=None))
        parts.append((name, concatenate(pieces), Origin(tuple(stretches))))
    sources = tuple(source for table in tables for source in table.sources)
    repairs = tuple(repair for table in tables for repair in table.repairs)
    rows = np.concatenate([table.rows for table in tables])
    columns = make_columns(parts, sources, settings)
    for table in tables:
        columns = tuple(
            column.with_blanks(own.blanks) if (own := table.find(column.name)) else column
            for column in columns
        )
    return Table(columns, rows, sources, repairs)


def _join(main: Table, other: Table, key: str) -> Table:
    own_key, other_key = main.column(key), other.column(key)
    limits.check_size("The joined table", main.size, len(main.columns) + len(other.columns) - 1)
    _check_unique(other, other_key)
    exact = _partners(own_key, other_key, own_key.spellings, other_key.spellings)
    partners = exact if exact.min() >= 0 else _with_loose_partners(exact, own_key, other_key)
    if partners.max() < 0:
        raise Refusal(
            f'No value of "{clip(own_key.name)}" in {main.where} is in {other.where}.\n'
            "Name a key that they share with --join, and write it alike in both."
        )
    unused = np.ones(other.size, np.bool_)
    unused[partners[partners >= 0]] = False
    notes = (
        (own_key, "Keys were matched in spite of their case or leading zeros", partners != exact),
        (own_key, f"Rows without a match in {other.where} have blanks in its columns", partners < 0),
        (other_key, f"Rows of {other.where} that match no row were left out", unused),
    )
    repairs = tuple(column.repair(what, rows) for column, what, rows in notes if rows.any())
    added = [_aligned(column, partners) for column in other.columns if column is not other_key]
    added = [column for column in added if not _repeats(column, main.find(column.name))]
    names = unique([*main.names, *(column.name for column in added)])[len(main.columns) :]
    for column, name in zip(added, names, strict=True):
        if name != column.name:
            repairs += (Repair(name, f"A column of {other.where} was numbered, as its name was taken", 1),)
    added = [replace(column, name=name) for column, name in zip(added, names, strict=True)]
    return Table(
        (*main.columns, *added),
        main.rows,
        main.sources + other.sources,
        main.repairs + other.repairs + repairs,
    )


def _check_unique(table: Table, key: Column) -> None:
    repeated = look_up(np.bincount(key.codes + 1)[1:] > 1, key.codes, False)
    if repeated.any():
        code = key.codes[repeated.argmax()]
        places = [key.origin.place(row) for row in np.flatnonzero(key.codes == code)[:2]]
        raise Refusal(
            f'{table.where} repeats the key "{clip(key.spellings[code].as_py())}" in column '
            f'"{clip(key.name)}", at {listed(places)}.\n'
            "Joining would multiply rows. Keep one row for each key in that table."
        )


def _partners(own: Column, other: Column, own_keys: pa.Array, other_keys: pa.Array) -> Indexes:
    """For each row, the other table's row with the same key, or -1. The keys go with the spellings."""
    row_of = np.full(len(other_keys), -1)
    filled = np.flatnonzero(other.codes >= 0)
    row_of[other.codes[filled]] = filled
    found = codes_of(pc.index_in(own_keys, other_keys, skip_nulls=True))
    return look_up(look_up(row_of, found, -1), own.codes, -1)


def _with_loose_partners(exact: Indexes, own: Column, other: Column) -> Indexes:
    """Excel turns 007 into 7 and pandas 7 into 7.0. Those match where no other key could be meant."""

    def loose(keys: pa.Array) -> pa.Array:
        bare = pc.replace_substring_regex(keys, r"^0*(\d+)(\.0+)?$", r"\1")
        encoded = pc.utf8_lower(pc.utf8_normalize(bare, "NFKC")).dictionary_encode()
        codes = codes_of(encoded.indices)
        return pc.if_else(np.bincount(codes)[codes] == 1, encoded.dictionary_decode(), None)

    return np.where(exact >= 0, exact, _partners(own, other, loose(own.spellings), loose(other.spellings)))


def _aligned(column: Column, partners: Indexes) -> Column:
    """The column in the order of the main table's rows."""
    origin = replace(column.origin, order=partners)
    return replace(column, raw=Contents(column.raw.written.take(partners)), origin=origin)


def _repeats(column: Column, namesake: Column | None) -> bool:
    """Whether the main table already has this column, value for value."""
    if namesake is None or fold(namesake.name) != fold(column.name):
        return False
    theirs = codes_of(pc.index_in(column.spellings, namesake.spellings))
    filled = column.codes >= 0
    translated = theirs[column.codes[filled]]
    return bool(((translated >= 0) & (translated == namesake.codes[filled])).all())
