"""Cuts the table out of a Grid, and accounts for everything around it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import Cells, Indexes
from reportgen.intake.grid import Grid
from reportgen.intake.layout import body
from reportgen.intake.layout.header import Header
from reportgen.intake.names import position, unique
from reportgen.intake.places import Origin, Stretch, address, describe, letters
from reportgen.intake.readers.delimited import ends_mid_value
from reportgen.intake.records import SHOWN, Repair
from reportgen.intake.table import Table, make_columns
from reportgen.language.messages import listed
from reportgen.utils import cores
from reportgen.utils.text import clip, count, fold

HIDDEN = "Rows hidden in the sheet, by a filter or by hand, were read like the others"


def cut_table(header: Header, settings: Settings, prefix: str) -> Table:
    grid = header.grid
    kept, beside = body.table_columns(header)
    rows, skipped = body.table_rows(header, kept)
    names = dict(zip(kept, unique([header.names[i] or f"Column {letters(i)}" for i in kept]), strict=True))
    _check_formulas(header, names, rows, skipped, settings)
    if not len(rows):
        raise Refusal(
            f"{describe(grid.source)} has column names in row {header.row + 1:,}, but no rows under them.\n"
            "Export it again with its rows, or give the right --header-row."
        )
    limits.check_size(describe(grid.source), len(rows), len(kept))
    _check_target(header, rows, settings.target)
    noted = {
        HIDDEN: np.intersect1d(np.array(grid.hidden, np.int64), rows) if grid.hidden else rows[:0],
        "Rows above the header were skipped": _filled_rows(grid, header.row),
        "Units or further headings under the header were not read as data": (
            header.row + 1 + np.arange(header.extra_rows)
        ),
        **skipped,
        "Rows with fewer fields than the header were filled up with blanks": _short_rows(header, rows),
        "The file may be cut off: it stops without a line end, on a value that looks unfinished": (
            rows[-1:] if ends_mid_value(grid, rows) else rows[:0]
        ),
    }
    repairs = [
        *(_row_repair(grid, what, found, prefix) for what, found in noted.items() if len(found)),
        *_column_repairs(header, names, beside, prefix),
    ]
    numbers, parts = rows + 1, []
    taken = cores.each(lambda index: _unmerged(grid, index, rows), names, len(rows), cores.LONG_TEXT)
    for (index, name), (cells, merged) in zip(names.items(), taken, strict=True):
        parts.append((name, cells, Origin((Stretch(prefix, index, numbers),))))
        if len(merged):
            places = tuple(prefix + address(row, index) for row in merged[:SHOWN])
            repairs.append(
                Repair(name, "Merged cells were given the value that they show", len(merged), places)
            )
    source = replace(grid.source, header_row=header.row + 1, rows=len(rows))
    return Table(make_columns(parts, [source], settings), numbers, (source,), tuple(repairs))


def _filled_rows(grid: Grid, stop: int) -> Indexes:
    return np.flatnonzero(np.any([cells.codes[:stop] >= 0 for cells in grid.columns], axis=0))


def _row_repair(grid: Grid, what: str, rows: Indexes, prefix: str) -> Repair:
    places = tuple(f"{prefix}row {row + 1}" for row in rows[:SHOWN])
    openings = (next(filter(None, row), "") for row in grid.rows_at(rows[:SHOWN]))
    return Repair(None, what, len(rows), places, tuple(dict.fromkeys(map(clip, filter(None, openings)))))


def _column_repairs(
    header: Header, names: dict[int, str], beside: list[int], prefix: str
) -> Iterator[Repair]:
    written = header.grid.rows(header.row, header.row + 1)[0]
    blank = [index for index in names if not header.names[index]]
    repeated = [index for index, name in names.items() if header.names[index] not in ("", name)]
    row_names = [0] if header.grid.has_row_names else []
    composed = [index for index in names if fold(header.names[index]) != fold(written[index])]
    for what, columns in (
        ("The header was one name short, so the first column was taken for row names", row_names),
        ("Columns without a name were named by their letter", blank),
        ("Columns with a repeated name were numbered", repeated),
        ("Column names were taken from two rows", composed),
    ):
        if columns:
            places = tuple(prefix + address(header.row, index) for index in columns[:SHOWN])
            yield Repair(None, what, len(columns), places)
    if beside:
        places = tuple(f"{prefix}column {letters(index)}" for index in beside[:SHOWN])
        yield Repair(None, "Columns of notes beside the table were skipped", len(beside), places)


def _unmerged(grid: Grid, column: int, rows: Indexes) -> tuple[Cells, Indexes]:
    """A column's cells in these rows, and those rows that had to be given a merged cell's value."""
    cells = grid.columns[column]
    spans = [
        (top, bottom)
        for (top, left), (bottom, _) in grid.merged
        if left == column and rows[0] <= top < min(bottom, grid.height)
    ]
    if not spans:
        return cells.take(rows), rows[:0]
    codes = cells.codes.copy()
    for top, bottom in spans:
        codes[top : bottom + 1] = codes[top]
    return replace(cells, codes=codes).take(rows), rows[codes[rows] != cells.codes[rows]]


def _short_rows(header: Header, rows: Indexes) -> Indexes:
    """Refuses the rows of a text file whose values cannot be matched to columns."""
    grid, file = header.grid, header.grid.source.file
    if grid.fields is None:
        return rows[:0]
    named = max(index for index, name in enumerate(header.names) if name) + 1
    expected, fields = int(grid.fields[header.row]), grid.fields[rows]
    long = rows[fields > expected]
    spilling = (
        long[np.any([cells.codes[long] >= 0 for cells in grid.columns[named:]], axis=0)]
        if len(long)
        else long
    )
    if len(spilling):
        raise Refusal(
            f"{file}: row {spilling[0] + 1:,} has {grid.fields[spilling[0]]} fields, but the header has "
            f"{expected} ({count(len(spilling), 'such row')} in all).\n"
            "Put quotes around any value that holds the separator, or give every column a name, "
            "that of any row names too."
        )
    short = rows[fields < named]
    if len(short) and grid.source.delimiter == " ":
        raise Refusal(
            f"{file}: row {short[0] + 1:,} has {grid.fields[short[0]]} fields, but the header has {expected}, and "
            "spaces do not show which is missing.\nWrite NA for each blank, or export the table as CSV."
        )
    if grid.ends_mid_line and short.tolist() == [grid.height - 1]:
        raise Refusal(
            f"{file} seems to be cut off: its last row, {grid.height:,}, stops after {fields[-1]} of "
            f"{expected} fields.\nExport it again, or complete or delete that row."
        )
    return short


def _check_formulas(
    header: Header, names: dict[int, str], rows: Indexes, skipped: dict[str, Indexes], settings: Settings
) -> None:
    not_data = np.concatenate([rows[:0], *(found for what, found in skipped.items() if what != body.EMPTY)])
    first_cells = {}
    for index, name in names.items():
        found = np.setdiff1d(np.array(header.grid.uncalculated.get(index, []), np.int64), not_data)
        found = found[found > header.row + header.extra_rows]
        is_a_total = len(found) == 1 and len(rows) > 1 and found[0] > rows[-1]
        if len(found) and not is_a_total and position(name, settings.exclude) is None:
            first_cells[name] = address(int(found[0]), index)
    if first_cells:
        columns = listed([f'"{clip(name)}" (from {cell})' for name, cell in first_cells.items()])
        raise Refusal(
            f"{describe(header.grid.source)} has formulas that were never calculated, in {columns}.\n"
            "Open the workbook in Excel, let it calculate, and save it. Or leave such a column out with --exclude."
        )


def _check_target(header: Header, rows: Indexes, target: str | None) -> None:
    twins = [index for index, name in enumerate(header.names) if target and fold(name) == fold(target)]
    if len(twins) > 1 and len({tuple(header.grid.columns[index].spelled(rows)) for index in twins}) > 1:
        raise Refusal(
            f"{describe(header.grid.source)} has {len(twins)} different columns named "
            f'"{clip(target or "")}", at '
            f"{listed([address(header.row, index) for index in twins])}. Rename all but the outcome."
        )
