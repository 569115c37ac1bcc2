"""Which columns and rows under a header belong to the table."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import Refusal
from reportgen.intake.cells import Cells, Indexes, look_up, matches, to_mask
from reportgen.intake.columns import placeholders
from reportgen.intake.layout.header import Header
from reportgen.intake.layout.labels import SAMPLE_ROWS, holds_labels
from reportgen.intake.layout.summaries import summary_rows
from reportgen.intake.layout.totals import totals_rows
from reportgen.intake.names import position
from reportgen.intake.places import describe
from reportgen.intake.repairs import RepairCode
from reportgen.utils import cores
from reportgen.utils.arrays import Mask

_PHRASE = r"\pL.*[ :]|[ :].*\pL|^(```|---|===|\*\*\*)"
_MOST_FOOTER_ROWS = 30


def table_columns(header: Header) -> tuple[list[int], list[int]]:
    """The columns of the table, and those of the notes beside it."""
    start = header.row + 1 + header.extra_rows
    filled = [cells.codes[start:] >= 0 for cells in header.grid.columns]
    counts = [int(np.count_nonzero(rows)) for rows in filled]
    used = [index for index, name in enumerate(header.names) if name or counts[index]]
    blocks = [
        [index for _, index in run] for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    ]
    wanted = {position(name, header.names) for name in header.found}
    main = max(
        blocks, key=lambda block: (not wanted.isdisjoint(block), sum(counts[index] for index in block))
    )
    height = max(counts[index] for index in main)
    kept: list[int] = []
    for block in blocks:
        # Past an empty column, the table goes on if the rows do; a note or a key stops early.
        reaches_down = any(filled[index][height // 2 :].any() for index in block)
        if block is main or reaches_down or not wanted.isdisjoint(block):
            kept += [index for index in block if header.names[index] or 2 * counts[index] > height]
    return kept, sorted(set(used) - set(kept))


def table_rows(header: Header, kept: Sequence[int]) -> tuple[Indexes, dict[RepairCode, Indexes]]:
    """The rows of data, and the rows that are left out for each reason."""
    columns = [header.grid.columns[index] for index in kept]
    filled = np.zeros(header.grid.height, np.int64)
    for cells in columns:
        filled += (cells.codes >= 0) & ~cells.where(placeholders.error_mask(cells.texts))
    start = header.row + 1 + header.extra_rows
    rows = start + np.flatnonzero(filled[start:])
    if not len(rows):
        return rows, {}
    skipped: dict[RepairCode, Indexes] = {"empty-rows": start + np.flatnonzero(filled[start : rows[-1]] == 0)}

    def skip(code: RepairCode, found: Mask) -> Indexes:
        skipped[code] = np.union1d(skipped.get(code, rows[:0]), rows[found])
        return rows[~found]

    rows = skip("repeated-headers", _repeated_headers(header, kept, filled)[rows])
    _refuse_reordered_header(header, kept, rows)
    rows = skip("notes", _lone_phrases(columns, rows, filled))
    rows = skip("notes", _footer(header, kept, rows, filled))
    rows = skip("totals", summary_rows(columns, rows))
    rows = skip("totals", totals_rows(columns, rows))
    if len(skipped["totals"]):  # a sum may count the statistics above it, and so hide them
        rows = skip("totals", summary_rows(columns, rows))
    return rows, skipped


def _repeated_headers(header: Header, kept: Sequence[int], filled: Indexes) -> Mask:
    """Files pasted one under another repeat the header, and the units under it."""
    repeats = np.zeros(len(filled), np.bool_)
    for row in range(header.row, header.row + 1 + header.extra_rows):
        agreeing = np.zeros(len(filled), np.int16)
        columns = (header.grid.columns[index] for index in kept)
        for same in cores.each(partial(_same_as, row=row), columns, len(filled), cores.LONG_TEXT):
            agreeing += same
        # Sheets of ticks repeat a column's name as its value, but not in every filled cell of a row.
        repeats |= (agreeing == filled) & (2 * agreeing > filled[row])
    return repeats


def _refuse_reordered_header(header: Header, kept: Sequence[int], rows: Indexes) -> None:
    """An export pasted below with its columns in another order would mix them."""
    names = {header.names[index].lower() for index in kept} - {""}
    for cells in (header.grid.columns[index] for index in kept if header.names[index]):
        if not len(rows):
            return
        rows = rows[cells.where(to_mask(pc.is_in(pc.utf8_lower(cells.texts), pa.array(names))))[rows]]
    for row, cells_there in zip(rows, header.grid.rows_at(rows[:SAMPLE_ROWS]), strict=False):
        if len(names) > 2 and names <= {cells_there[index].lower() for index in kept}:
            raise Refusal(
                f"{describe(header.grid.source)} repeats its column names in row {row + 1:,}, in another order.\n"
                "Move those rows to a sheet or file of their own, and give both. "
                "Their columns are then matched by name."
            )


def _same_as(cells: Cells, row: int) -> Mask:
    """The rows that hold what this one does, whatever its case."""
    code = int(cells.codes[row])
    split = len(cells.texts)
    if code < 0:
        return np.zeros(len(cells), np.bool_)
    if code >= split:
        same = np.append(np.zeros(split, np.bool_), cells.numbers == cells.numbers[code - split])
        return look_up(same, cells.codes, False)
    lowered = pc.utf8_lower(cells.texts)
    same = to_mask(pc.equal(lowered, lowered[code]))
    return cells.where(same) if np.count_nonzero(same) > 1 else np.asarray(cells.codes == code)


def _lone_phrases(columns: Sequence[Cells], rows: Indexes, filled: Indexes) -> Mask:
    """Headings and footnotes: a phrase alone in its row, in a column that holds no such phrases."""
    alone = filled[rows] == 1
    found = np.zeros(len(rows), np.bool_)
    if not alone.any() or alone.all():
        return found
    last_full = rows[~alone][-1]
    gaps = last_full + np.flatnonzero(filled[last_full:] == 0)
    set_apart = rows > (gaps[0] if len(gaps) else len(filled))
    for cells in columns:
        if (cells.codes[rows[alone]] >= 0).any():
            phrases = cells.where(matches(cells.texts, _PHRASE))[rows]
            unseen = ~np.isin(cells.codes[rows], cells.codes[rows[~alone]])
            unusual = 20 * phrases[~alone].sum() < (~alone).sum() and np.median(filled[rows[~alone]]) > 2
            found |= alone & phrases & unseen & (unusual | set_apart)
    return found


def _footer(header: Header, kept: Sequence[int], rows: Indexes, filled: Indexes) -> Mask:
    """What follows an empty row near the end, if it is a few remarks or a small table of its own."""
    for first in _after_gaps(rows, filled):
        rest = rows[first:]
        cells = header.grid.rows_at(np.append(rows[max(0, first - SAMPLE_ROWS) : first], rest[0]))
        *data, opening = ([row[index] for index in kept] for row in cells)
        remarks = filled[rest].max() <= min(2, np.median(filled[rows[:first]]) / 2)
        labels = (
            filled[rest[0]] > 1 and any(map(str.isalpha, "".join(opening))) and holds_labels(opening, data)
        )
        if (labels or remarks) and len(rest) <= min(_MOST_FOOTER_ROWS, first):
            return np.arange(len(rows)) >= first
        if labels:
            raise Refusal(
                f"{describe(header.grid.source)} has a second table from row {rest[0] + 1:,}, with other "
                "column names.\nMove it to a sheet or file of its own."
            )
    return np.zeros(len(rows), np.bool_)


def _after_gaps(rows: Indexes, filled: Indexes) -> list[int]:
    """The last few positions in `rows` that have an empty row between them and the one before."""
    if not len(rows) or filled[rows[0] : rows[-1]].all():
        return []
    empties_above = np.cumsum(filled == 0)[rows]
    return [int(before) + 1 for before in np.flatnonzero(np.diff(empties_above))[-10:]]
