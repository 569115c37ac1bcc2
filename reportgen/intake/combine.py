"""Several tables -> one: stacked where their columns agree, and joined on a key."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import Indexes, Mask, codes_of, concatenate, empty, look_up
from reportgen.intake.columns import value_labels
from reportgen.intake.columns.column import Column
from reportgen.intake.columns.contents import Contents
from reportgen.intake.names import position, unique
from reportgen.intake.phrases import in_lines, list_label
from reportgen.intake.places import Origin, at_start
from reportgen.intake.records import Join
from reportgen.intake.repairs import Repair
from reportgen.intake.table import Table, make_columns
from reportgen.language.messages import listed
from reportgen.language.numbers import COUNT
from reportgen.language.options import Option
from reportgen.utils.text import clip, fold


def combine(tables: Sequence[Table], settings: Settings, target: str | None) -> Table:
    """The main table keeps its rows. It is the one with the target, or else that with the most keys."""
    key = settings.join
    groups: list[list[Table]] = []
    for table in tables:
        if alike := [group for group in groups if stackable(group[0], table, target, key)]:
            alike[0].append(table)
        else:
            groups.append([table])
    stacks = [_stack(group, settings) for group in groups]
    main = _main(stacks, target, key)
    if key is not None:
        for group, stack in zip(groups, stacks, strict=True):
            for first, second in combinations(group, 2):
                _check_stacked(first, second, key, target, may_repeat=stack is main and len(stacks) > 1)
    result = main
    for other in stacks:
        if other is not main:
            if key is None:
                raise _columns_differ(main, other)
            result = _join(result, other, key)
    return result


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


def partners_in(main: Table, other: Table, key: str) -> int:
    """How many rows of the other table a join would use; 0 unless it would work, and match most keys of a side."""
    own, theirs = main.find(key), other.find(key)
    if own is None or theirs is None or _repeated(theirs).any():
        return 0
    shared = _shared(own, theirs)
    return shared if 2 * shared > min(len(own.spellings), len(theirs.spellings)) else 0


def _shared(own: Column, other: Column) -> int:
    """How many different keys are in both."""
    partners = _matched(own, other)[0]
    return len(np.unique(partners[partners >= 0]))


def _main(tables: Sequence[Table], target: str | None, key: str | None) -> Table:
    if with_target := [table for table in tables if target and table.find(target)]:
        return with_target[0]
    if key is None or len(tables) == 1:
        return tables[0]
    return max(tables, key=lambda table: np.count_nonzero(_key_column(table, key).codes >= 0))


def _check_stacked(first: Table, second: Table, key: str, target: str | None, may_repeat: bool) -> None:
    """Under --join, the same keys in two tables mean the same cases.

    Only the parts of a main table may be two periods, if another table is left to join and their outcomes differ.
    """
    own, theirs = first.find(key), second.find(key)
    if own is None or theirs is None or not (shared := _shared(own, theirs)):
        return
    if may_repeat and not (partners_in(first, second, key) and _same_outcomes(first, second, key, target)):
        return
    raise Refusal(
        '{first} and {second} have the same columns and share {n} of the values of "{key}", so they '
        "could be either joined or stacked.\n"
        "To join them, rename the columns that hold different things in one of them. "
        "To stack them, put their rows in one table, or leave out {join}.",
        first=at_start(first.where),
        second=second.where,
        n=COUNT.show(shared),
        key=clip(own.name),
        join=Option("join"),
    )


def _same_outcomes(first: Table, second: Table, key: str, target: str | None) -> bool:
    if target is None or (own := first.find(target)) is None or (theirs := second.find(target)) is None:
        return False
    aligned = _aligned(theirs, _matched(first.column(key), second.column(key))[0])
    return len(aligned.spellings) > 1 and _repeats(aligned, own)


def _columns_differ(first: Table, second: Table) -> Refusal:
    lines = ["The tables cannot be stacked, because their columns differ."]
    for table, other in ((first, second), (second, first)):
        if names := [f'"{clip(name)}"' for name in only_in(table, other)]:
            lines.append(f"Only {table.where} has {listed(names)}.")
    fix = Refusal(
        "Give them the same columns, or join them by naming their shared key column with {join}.",
        join=Option("join"),
    )
    return in_lines(*lines, fix)


def _stack(tables: Sequence[Table], settings: Settings) -> Table:
    if len(tables) == 1:
        return tables[0]
    names = tables[0].names
    for table in tables[1:]:
        names += [name for name in table.names if position(name, names) is None]
    limits.check_size("The combined table", sum(table.size for table in tables), len(names))
    parts, labels, stored = [], [], []
    for name in names:
        found = [table.find(name) for table in tables]
        shared = value_labels.merged([column.labels for column in found if column])
        pieces, stretches = [], []
        for table, column in zip(tables, found, strict=True):
            # Where the files number their labels differently, only the labels can be compared.
            held = column and (column.labelled if shared is None else column.raw)
            pieces.append(held.written if held else empty(table.size))
            stretch = (column or table.columns[0]).origin.stretches[0]
            stretches.append(stretch if column else replace(stretch, column=None))
        parts.append((name, concatenate(pieces), Origin(tuple(stretches))))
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


def _join(main: Table, other: Table, key: str) -> Table:
    own_key = _key_column(main, key)
    other_key = _key_column(other, key)
    limits.check_size("The joined table", main.size, len(main.columns) + len(other.columns) - 1)
    _check_unique(other, other_key)
    partners, is_loose = _matched(own_key, other_key)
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
    added = [_aligned(column, partners) for column in other.columns if column is not other_key]
    added = [column for column in added if not _repeats(column, main.find(column.name))]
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
    join = Join(other.where, own_key.name, tuple(names), int((partners < 0).sum()), main.size)
    return Table(
        (*main.columns, *added),
        main.rows,
        main.sources + other.sources,
        (*main.repairs, *other.repairs, *repairs),
        (*main.joins, join),
    )


def _key_column(table: Table, key: str) -> Column:
    try:
        return table.column(key)
    except Refusal as refusal:
        raise refusal.about("join") from None


def _repeated(key: Column) -> Mask:
    return look_up(np.bincount(key.codes + 1)[1:] > 1, key.codes, False)


def _check_unique(table: Table, key: Column) -> None:
    if (repeated := _repeated(key)).any():
        code = key.codes[repeated.argmax()]
        places = [key.origin.place(row) for row in np.flatnonzero(key.codes == code)[:2]]
        raise Refusal(
            f'{at_start(table.where)} repeats the key "{clip(key.spellings[code].as_py())}" in column '
            f'"{clip(key.name)}", at {listed(places)}.\n'
            "Joining on it would duplicate rows. Keep one row for each key in that table."
        ).about("join")


def _matched(own: Column, other: Column) -> tuple[Indexes, Mask]:
    """Each row's partner in the other table, or -1; and the rows whose keys are not written alike."""
    exact = _partners(own, other, own.spellings, other.spellings)
    partners = exact if exact.min() >= 0 else _with_loose_partners(exact, own, other)
    return partners, partners != exact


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
    stored = column.stored and column.stored.take(partners)
    return replace(column, raw=Contents(column.raw.written.take(partners)), origin=origin, stored=stored)


def _repeats(column: Column, namesake: Column | None) -> bool:
    """Whether the main table already has this column, value for value."""
    if namesake is None or fold(namesake.name) != fold(column.name):
        return False
    theirs = codes_of(pc.index_in(column.spellings, namesake.spellings))
    filled = column.codes >= 0
    translated = theirs[column.codes[filled]]
    return bool(((translated >= 0) & (translated == namesake.codes[filled])).all())
