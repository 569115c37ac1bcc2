"""Matches the rows of two tables by a key column."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import concerning
from reportgen.intake.cells import Indexes, codes_of, look_up
from reportgen.intake.columns.column import Column
from reportgen.intake.columns.contents import Contents
from reportgen.intake.table import Table
from reportgen.utils.arrays import Mask
from reportgen.utils.text import fold


def key_column(table: Table, key: str) -> Column:
    with concerning("join"):
        return table.column(key)


def partners_in(main: Table, other: Table, key: str) -> int:
    """How many rows of the other table a join would use; 0 unless it would work, and match most keys of a side."""
    own = main.find(key)
    theirs = other.find(key)
    if own is None or theirs is None or repeated_keys(theirs).any():
        return 0
    shared = count_shared(own, theirs)
    return shared if 2 * shared > min(len(own.spellings), len(theirs.spellings)) else 0


def count_shared(own: Column, other: Column) -> int:
    """How many different keys are in both."""
    partners = match_rows(own, other)[0]
    return len(np.unique(partners[partners >= 0]))


def repeated_keys(key: Column) -> Mask:
    return look_up(np.bincount(key.codes + 1)[1:] > 1, key.codes, False)


def match_rows(own: Column, other: Column) -> tuple[Indexes, Mask]:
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


def in_main_order(column: Column, partners: Indexes) -> Column:
    """The column in the order of the main table's rows."""
    origin = replace(column.origin, order=partners)
    stored = column.stored and column.stored.take(partners)
    return replace(column, raw=Contents(column.raw.written.take(partners)), origin=origin, stored=stored)


def has_same_values(column: Column, existing: Column | None) -> bool:
    """Whether the main table already has this column, value for value."""
    if existing is None or fold(existing.name) != fold(column.name):
        return False
    theirs = codes_of(pc.index_in(column.spellings, existing.spellings))
    filled = column.codes >= 0
    translated = theirs[column.codes[filled]]
    return bool(((translated >= 0) & (translated == existing.codes[filled])).all())
