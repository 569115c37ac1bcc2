"""Adds the columns of another table to the main one, by a key."""

from dataclasses import replace

import numpy as np

from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.columns.column import Column
from reportgen.intake.keys import has_same_values, in_main_order, key_column, match_rows, repeated_keys
from reportgen.intake.names import unique
from reportgen.intake.phrases import list_label
from reportgen.intake.places import at_start
from reportgen.intake.records import Join
from reportgen.intake.repairs import Repair
from reportgen.intake.table import Table
from reportgen.language.messages import listed
from reportgen.language.options import Option
from reportgen.utils.text import clip


def join_tables(main: Table, other: Table, key: str) -> Table:
    own_key = key_column(main, key)
    other_key = key_column(other, key)
    limits.check_size("The joined table", main.size, len(main.columns) + len(other.columns) - 1)
    _check_unique(other, other_key)
    partners, is_loose = match_rows(own_key, other_key)
    if partners.max() < 0:
        raise Refusal(
            'No value of "{key}" in {main} appears in {other}.\n'
            "Check that it is written the same way in both, or name another key column with {join}.",
            key=clip(own_key.name),
            main=main.where,
            other=other.where,
            join=Option("join"),
        )
    unused = np.ones(other.size, np.bool_)
    unused[partners[partners >= 0]] = False
    added = [in_main_order(column, partners) for column in other.columns if column is not other_key]
    added = [column for column in added if not has_same_values(column, main.find(column.name))]
    names = unique([*main.names, *(column.name for column in added)])[len(main.columns) :]
    repairs = []
    if is_loose.any():
        repairs.append(own_key.repair_at("loose-keys", is_loose))
    if names and (partners < 0).any():
        columns = list_label([clip(name, 30) for name in names], most=4)
        repairs.append(own_key.repair_at("unmatched-rows", partners < 0, columns=columns))
    if unused.any():
        repairs.append(other_key.repair_at("unused-rows", unused))
    for column, name in zip(added, names, strict=True):
        if name != column.name:
            repairs.append(Repair("name-taken", name, 1, (other.where,)))
    added = [replace(column, name=name) for column, name in zip(added, names, strict=True)]
    join = Join(
        other=other.where,
        key=own_key.name,
        columns=tuple(names),
        unmatched=int((partners < 0).sum()),
        rows=main.size,
    )
    return Table(
        columns=(*main.columns, *added),
        rows=main.rows,
        sources=main.sources + other.sources,
        repairs=(*main.repairs, *other.repairs, *repairs),
        joins=(*main.joins, join),
    )


def _check_unique(table: Table, key: Column) -> None:
    if (repeated := repeated_keys(key)).any():
        code = key.codes[repeated.argmax()]
        places = [key.origin.place(row) for row in np.flatnonzero(key.codes == code)[:2]]
        raise Refusal(
            f'{at_start(table.where)} repeats the key "{clip(key.spellings[code].as_py())}" in column '
            f'"{clip(key.name)}", at {listed(places)}.\n'
            "Joining on it would duplicate rows. Keep one row for each key in that table."
        ).about("join")
