"""Finds totals rows. A word is never enough: "Total" can be a customer, or a level of cover."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from reportgen.intake.cells import Cells, Indexes, matches, to_mask
from reportgen.intake.columns.contents import Contents
from reportgen.utils import cores
from reportgen.utils.arrays import Floats, Mask

_TOTAL = (
    r"(grand |sub[- ]?|sous-)?tota(ls?|le|al|ux|les)( g[ée]n[ée]ral| geral)?|(zwischen|gesamt)?summe|gesamt"
    r"(ergebnis)?|sum|summa|suma|somme|razem|итого|всего|合计|总计|合計|総計|小計|小计|합계"
    r"|average|avg\.?|mean|median|count|overall|mittelwert|durchschnitt|moyenne|promedio"
)
_LABEL = rf"(?i)^[-*= ]*({_TOTAL})[-*=:.： ]*$"
_WITHIN_LABEL = (
    rf"(?i)(^|[^a-zà-ÿа-я])({_TOTAL})([^a-zà-ÿа-я]|$)"
    r"|^(min|max|minimum|maximum|all|std|(st|std|standard)\.? ?dev(iation)?|variance|mode|range)\W*$"
)
_TAIL = 8  # rows at the end in which a block of summary figures may stand
_SMALL_SUM = 20  # a whole number under this is too often a sum by chance
_FEWEST_ROWS = 5  # before a row without such a word can be told by its sums alone


def totals_rows(columns: Sequence[Cells], rows: Indexes) -> Mask:
    """Which of `rows` sum up the others."""
    marks = cores.each(with_a_label, columns, len(rows), cores.LONG_TEXT)
    labelled = {index: columns[index].where(mark)[rows] for index, mark in enumerate(marks) if mark.any()}
    labelled = {index: found for index, found in labelled.items() if found.any()}
    totals = np.zeros(len(rows), np.bool_)
    if len(rows) < 3 or not (labelled or _last_row_stands_out(columns, rows)):
        return totals
    contents = [Contents(cells.take(rows)) for cells in columns]
    for index, found in labelled.items():
        totals[_labelled_totals(contents, index, np.flatnonzero(found))] = True
    last = np.array([len(rows) - 1])
    if len(rows) > _FEWEST_ROWS and not totals.any() and _words(contents, last)[0] <= 1:
        totals[last] = _adds_up(contents, last)
    return totals


def numbers_of(column: Contents) -> Floats:
    """By the decimal mark that the column itself shows, or else a point."""
    return column.numbers(decimal_point=column.as_numbers.readings.shown_first() is not False)


def with_a_label(cells: Cells) -> Mask:
    """The texts with a word like "total". Figures, and codes with one letter, are quicker to rule out first."""
    found = to_mask(pc.greater(pc.binary_length(pc.ascii_trim(cells.texts, "0123456789.,:- ")), 1))
    found[found] = matches(cells.texts.filter(found), _WITHIN_LABEL)
    return found


def _last_row_stands_out(columns: Sequence[Cells], rows: Indexes) -> bool:
    """A quick look that spares most tables the full one: is a figure far beyond those above it?"""
    filled = [cells for cells in columns if cells.codes[rows[-1]] >= 0]
    if sum(bool(re.search(r"[^\W\d]{4}", cells.spelled(rows[-1:])[0])) for cells in filled) > 1:
        return False
    samples = (Contents(cells.take(rows[-200:])) for cells in filled[:12])
    sizes = (np.abs(np.nan_to_num(sample.numbers(decimal_point=True))) for sample in samples)
    return any(size[-1] / 1.5 > size[:-1].max() for size in sizes)


def _words(columns: Sequence[Contents], rows: Indexes) -> Indexes:
    """How many cells of each row hold text that is not a number."""
    count = np.zeros(len(rows), np.int64)
    for column in columns:
        count += column.written.where(column.is_value & ~column.as_numbers.readings.readable)[rows]
    return count


def _labelled_totals(columns: Sequence[Contents], index: int, rows: Indexes) -> Indexes:
    """Those of `rows`, which have a word like "total" in one column, whose other cells bear it out."""
    cells = columns[index].written
    others = [*columns[:index], *columns[index + 1 :]]
    bare = _words(others, rows) == 0
    exact = cells.where(matches(cells.texts, _LABEL))[rows]
    in_tail = (rows >= len(cells) - _TAIL) & (rows >= _FEWEST_ROWS)
    likely = (bare | exact) & _adds_up(others, rows)
    if len(cells) > 2 * _FEWEST_ROWS:
        likely |= bare & exact & (_unlike_the_rest(others, rows) | (columns[index].kind == "number"))
    closing = rows == len(cells) - len(rows) + np.arange(len(rows))  # only labelled rows follow
    if (totals := likely & exact & closing).any():  # more figures beside a total
        likely |= bare & closing & ((np.cumsum(totals) > 0) | _unlike_the_rest(others, rows))
    # A spelling that mostly stands in ordinary rows is a level, whatever one row happens to add up to.
    codes = cells.codes[rows]
    is_level = 2 * np.bincount(codes, likely)[codes] <= np.bincount(codes)[codes]
    return np.extract((likely & ~is_level) | (in_tail & _adds_up(others, rows, grand_only=True)), rows)


def _unlike_the_rest(columns: Sequence[Contents], rows: Indexes) -> Mask:
    """Whether a row lacks a value that most rows have, or has a third one in a column of two."""
    unlike = np.zeros(len(rows), np.bool_)
    for column in columns:
        if column.kind != "number":
            unlike |= 2 * column.filled > len(column.written)  # only rows without words are asked about
            continue
        values = column.numbers(decimal_point=True)
        own = values[rows]
        usual = np.delete(values, rows)
        filled = usual[~np.isnan(usual)]
        unlike |= np.isnan(own) & (len(filled) == len(usual))
        if len(pair := np.unique(filled)) == 2:
            unlike |= ~np.isnan(own) & ~np.isin(own, pair)
    return unlike


def _adds_up(columns: Sequence[Contents], rows: Indexes, *, grand_only: bool = False) -> Mask:
    """Whether at least half of a row's figures are the sum of all other rows, or of its own group."""
    figures, agreeing = np.zeros((2, len(rows)))
    beyond_chance = np.zeros(len(rows), np.bool_)
    for column in columns:
        if column.kind == "number":
            values = np.nan_to_num(numbers_of(column))
            figures += values[rows] != 0
            agrees = _is_sum(values, rows, grand_only=grand_only)
            agreeing += agrees
            beyond_chance |= agrees & ((np.abs(values[rows]) >= _SMALL_SUM) | (values[rows] % 1 != 0))
    return np.asarray(beyond_chance & (2 * agreeing >= figures))


def _is_sum(values: Floats, rows: Indexes, *, grand_only: bool) -> Mask:
    """A sum has two terms at least, and may have been rounded."""
    stated = values[rows]
    terms = np.clip(values, -1e290, 1e290)
    terms[rows] = 0
    running = np.cumsum(terms)
    counted = np.cumsum(terms != 0)
    options = [(running[-1], counted[-1])]
    if not grand_only:
        options.append((np.diff(running[rows], prepend=0), np.diff(counted[rows], prepend=0)))
    agrees = np.zeros(len(rows), np.bool_)
    for total, count in options:
        agrees |= (count >= 2) & (stated != 0) & np.isclose(stated, total, rtol=1e-4, atol=0.005)
    return agrees
