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
from reportgen.intake.places import (
    Origin,
    SourceRange,
    address,
    column_place,
    describe,
    letters,
    prefixed,
    row_place,
)
from reportgen.intake.readers.delimited import ends_mid_value
from reportgen.intake.repairs import SHOWN, Repair, RepairCode
from reportgen.intake.table import Table, make_columns
from reportgen.language.messages import listed
from reportgen.language.numbers import COUNT
from reportgen.language.options import Option
from reportgen.utils import cores
from reportgen.utils.text import clip, fold


def cut_table(header: Header, settings: Settings, prefix: str) -> Table:
    grid = header.grid
    kept, beside = body.table_columns(header)
    rows, skipped = body.table_rows(header, kept)
    names = dict(zip(kept, unique([header.names[i] or f"Column {letters(i)}" for i in kept]), strict=True))
    _check_formulas(header, names, rows, skipped, settings)
    if not len(rows):
        raise Refusal(
            "{where} has column names in row {row}, but no rows under them.\n"
            "Export it again with its rows. If the names are in another row, give its number with {header_row}.",
            where=describe(grid.source),
            row=COUNT.show(header.row + 1),
            header_row=Option("header_row"),
        )
    limits.check_size(describe(grid.source), len(rows), len(kept))
    _check_target(header, rows, settings.target)
    noted: dict[RepairCode, Indexes] = {
        "hidden-rows": np.intersect1d(np.array(grid.hidden, np.int64), rows) if grid.hidden else rows[:0],
        "rows-above-header": _filled_rows(grid, header.row),
        "rows-of-units": header.row + 1 + np.arange(header.extra_rows),
        **skipped,
        "short-rows": _short_rows(header, rows),
        "cut-off": rows[-1:] if ends_mid_value(grid, rows) else rows[:0],
    }
    repairs = [
        *(_row_repair(grid, code, found, prefix) for code, found in noted.items() if len(found)),
        *_column_repairs(header, names, beside, prefix),
    ]
    numbers = rows + 1
    parts = []
    taken = cores.each(lambda index: _unmerged(grid, index, rows), names, len(rows), cores.LONG_TEXT)
    for (index, name), (cells, merged) in zip(names.items(), taken, strict=True):
        parts.append((name, cells, Origin((SourceRange(prefix, index, numbers),))))
        if len(merged):
            places = tuple(prefixed(prefix, address(row, index)) for row in merged[:SHOWN])
            repairs.append(Repair("merged-cells", name, len(merged), places))
    source = replace(grid.source, header_row=header.row + 1, rows=len(rows))
    return Table(make_columns(parts, [source], settings), numbers, (source,), tuple(repairs))


def _filled_rows(grid: Grid, stop: int) -> Indexes:
    return np.flatnonzero(np.any([cells.codes[:stop] >= 0 for cells in grid.columns], axis=0))


def _row_repair(grid: Grid, code: RepairCode, rows: Indexes, prefix: str) -> Repair:
    places = tuple(prefixed(prefix, row_place(row + 1)) for row in rows[:SHOWN])
    openings = (next(filter(None, row), "") for row in grid.rows_at(rows[:SHOWN]))
    return Repair(code, None, len(rows), places, tuple(dict.fromkeys(map(clip, filter(None, openings)))))


def _column_repairs(
    header: Header, names: dict[int, str], beside: list[int], prefix: str
) -> Iterator[Repair]:
    written = header.grid.rows(header.row, header.row + 1)[0]
    blank = [index for index in names if not header.names[index]]
    repeated = [index for index, name in names.items() if header.names[index] not in ("", name)]
    row_names = [0] if header.grid.has_row_names else []
    composed = [index for index in names if fold(header.names[index]) != fold(written[index])]
    noted: dict[RepairCode, list[int]] = {
        "row-names": row_names,
        "unnamed-columns": blank,
        "repeated-names": repeated,
        "two-row-names": composed,
    }
    for code, columns in noted.items():
        if columns:
            places = tuple(prefixed(prefix, address(header.row, index)) for index in columns[:SHOWN])
            yield Repair(code, None, len(columns), places)
    if beside:
        places = tuple(prefixed(prefix, column_place(letters(index))) for index in beside[:SHOWN])
        yield Repair("notes-beside", None, len(beside), places)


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
    grid = header.grid
    file = header.grid.source.file
    if grid.fields is None:
        return rows[:0]
    named = max(index for index, name in enumerate(header.names) if name) + 1
    expected = int(grid.fields[header.row])
    fields = grid.fields[rows]
    long = rows[fields > expected]
    spilling = (
        long[np.any([cells.codes[long] >= 0 for cells in grid.columns[named:]], axis=0)]
        if len(long)
        else long
    )
    if len(spilling):
        others = f" In all, {len(spilling):,} rows have too many." if len(spilling) > 1 else ""
        raise Refusal(
            f"{file}: row {spilling[0] + 1:,} has {grid.fields[spilling[0]]} fields, but the header has "
            f"{expected}.{others}\n"
            "Put quotes around any value that contains the separator, "
            "and give every column a name, including any column of row names."
        )
    short = rows[fields < named]
    if len(short) and grid.source.delimiter == " ":
        raise Refusal(
            f"{file}: row {short[0] + 1:,} has {grid.fields[short[0]]} fields, but the header has {expected}. "
            "With only spaces between them, there is no telling which is missing.\n"
            "Write NA for each blank, or export the table as CSV."
        )
    if grid.ends_mid_line and short.tolist() == [grid.height - 1]:
        raise Refusal(
            f"{file} seems to be cut off: its last row, {grid.height:,}, stops after {fields[-1]} of "
            f"{expected} fields.\nExport it again, or complete or delete that row."
        )
    return short


def _check_formulas(
    header: Header,
    names: dict[int, str],
    rows: Indexes,
    skipped: dict[RepairCode, Indexes],
    settings: Settings,
) -> None:
    not_data = np.concatenate([rows[:0], *(found for code, found in skipped.items() if code != "empty-rows")])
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
            "{where} has formulas that were never calculated, in {columns}.\n"
            "Open the workbook in Excel, let it calculate and save it, or leave those columns out with {exclude}.",
            where=describe(header.grid.source),
            columns=columns,
            exclude=Option("exclude"),
        )


def _check_target(header: Header, rows: Indexes, target: str | None) -> None:
    duplicates = [index for index, name in enumerate(header.names) if target and fold(name) == fold(target)]
    if (
        len(duplicates) > 1
        and len({tuple(header.grid.columns[index].spelled(rows)) for index in duplicates}) > 1
    ):
        raise Refusal(
            f"{describe(header.grid.source)} has {len(duplicates)} different columns named "
            f'"{clip(target or "")}", at '
            f"{listed([address(header.row, index) for index in duplicates])}. "
            "Rename the ones that are not the outcome."
        ).about("target")
