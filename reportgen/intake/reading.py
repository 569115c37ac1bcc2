"""From the user's inputs to one Table: open each, choose its sheets, cut out the tables, combine them."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

import pyarrow as pa

from reportgen.config.settings import Settings
from reportgen.errors import Refusal, nearest
from reportgen.intake.columns import blanks
from reportgen.intake.combine import combine
from reportgen.intake.grid import Grid
from reportgen.intake.layout.cut import cut_table
from reportgen.intake.layout.header import Header, find_header, is_a_case, no_header, no_names
from reportgen.intake.names import no_such_column, position
from reportgen.intake.phrases import in_lines, joined
from reportgen.intake.places import DATA_FRAME, at_start, describe
from reportgen.intake.readers import frames, statistical, workbook
from reportgen.intake.readers.delimited import read_text
from reportgen.intake.readers.frames import Frame
from reportgen.intake.records import Source
from reportgen.intake.table import Table, with_notes
from reportgen.intake.unread import unread_sheets
from reportgen.language.messages import listed
from reportgen.language.options import Option
from reportgen.utils.text import clip, fold, printable

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = Union[Path, "pd.DataFrame"]

_OTHER_FORMATS = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"**COMPRESSED**": "a SAS archive made by PROC CPORT",
    bytes(12) + b"\xc2\xea\x81\x63": "a SAS catalogue of formats",
    b"\x1c" + bytes(7) + b"ENCRYPTED": "an encrypted SPSS file",
    b"SQLite format": "a database",
    b"{\\rtf": "a text document",
}


@dataclass(frozen=True)
class _Sheets:
    """The grids of one file. Unless the user named them, one is to be chosen."""

    grids: list[Grid]
    named: bool = False
    all_names: Sequence[str] = ()  # of the workbook's sheets, hidden ones too


def read(
    inputs: Sequence[Input], settings: Settings, wanted: Sequence[str], target: str | None = None
) -> Table:
    """`wanted` are the columns that must be there. They identify the sheet and the header row.

    Without any, the largest sheet is read from its first full row. `target` is a stored model's, which
    counts where the settings name none. It may be absent.
    """
    if not inputs:
        raise Refusal("There is nothing to read. Give a workbook, a CSV file or a Parquet file.")
    target = settings.target or target
    sought = list(dict.fromkeys([*wanted, *([settings.join] if settings.join else [])]))
    opened = [_open(item, settings, sought) for item in inputs]
    _check_sheet_names([item for item in opened if isinstance(item, _Sheets)], settings)
    found = _locate(opened, settings, sought)
    passed_over = _passed_over(opened, found) if wanted else []
    del opened
    sources = [item.source if isinstance(item, Frame) else item.grid.source for item in found]
    _check_distinct(sources)
    tables = [_cut(found.pop(0), settings, _prefix(source, sources)) for source in sources]
    if missing := [name for name in wanted if all(table.find(name) is None for table in tables)]:
        raise with_notes(_missing(tables, missing), unread_sheets(tables[0], passed_over, settings, target))
    table = combine(tables, settings, target)
    unread = unread_sheets(table, passed_over, settings, target)
    del passed_over
    table = _with_blanks(table, settings, wanted)
    pa.default_memory_pool().release_unused()  # Arrow would keep what it read with, and NumPy cannot use that
    # Only the first few repairs are printed, and a reader least expects those about rows that are out of sight.
    repairs = sorted(table.repairs, key=lambda repair: repair.code != "hidden-rows")
    return replace(table, repairs=(*unread, *repairs), unread=unread)


def fingerprint(input: Input) -> str:
    """The SHA-256 of a file's bytes, or of a data frame's content."""
    if not isinstance(input, Path):
        return frames.content_hash(frames.frame_columns(input))
    name = printable(input.name or str(input))
    if input.is_dir():
        raise Refusal(f"{name} is a folder. Name the files in it that you want to use.")
    try:
        if input.exists() and not input.is_file():
            raise Refusal(f"{name} is a pipe or a device. Save its content as a file first.")
        with input.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        raise Refusal(f"{printable(str(input))} does not exist. Check its name and folder.") from None
    except OSError as error:
        raise Refusal(
            f"{name} cannot be opened ({error.strerror}). "
            "Check that you may read it, and close it in any other program."
        ) from None


def _open(item: Input, settings: Settings, sought: Sequence[str]) -> Frame | _Sheets:
    if not isinstance(item, Path):
        columns = frames.frame_columns(item)
        return Frame(Source(DATA_FRAME, frames.content_hash(columns)), columns)
    source = Source(printable(os.fsencode(item.name).decode(errors="replace")), fingerprint(item))
    with item.open("rb") as file:
        start = file.read(64)
    if start.startswith(frames.PARQUET):
        return Frame(source, frames.parquet_columns(item, source.file))
    if format := statistical.format_of(start):
        return statistical.read_statistical(item, source, format, settings.encoding)
    if start.startswith((workbook.ZIP, workbook.COMPOUND_FILE)):
        book = workbook.Workbook(item, source)
        named = book.among(settings.sheet)
        if not (named or book.visible):
            raise Refusal(
                "{file} has no visible worksheet. To read a hidden one, name it with {sheet}.",
                file=source.file,
                sheet=Option("sheet"),
            )
        return _Sheets([book.grid(name) for name in named or book.visible], bool(named), book.sheets)
    for signature, what in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Refusal(f"{source.file} is {what}, not a table. Give a workbook, CSV or Parquet file.")
    return _Sheets([read_text(item, source, settings, sought)])


def _check_sheet_names(files: Sequence[_Sheets], settings: Settings) -> None:
    books = [file for file in files if file.all_names]
    for name in settings.sheet if books else ():
        if all(position(name, book.all_names) is None for book in books):
            where = books[0].grids[0].source.file if len(books) == 1 else "The input"
            known = [sheet for book in books for sheet in book.all_names]
            raise Refusal(f'{where} has no sheet "{clip(name)}". {nearest(name, known)}').about("sheet")


def _locate(
    opened: Sequence[Frame | _Sheets], settings: Settings, sought: Sequence[str]
) -> list[Frame | Header]:
    joins_sheets = settings.join is not None and len(opened) == 1
    found: list[Frame | Header] = []
    for item in opened:
        if isinstance(item, Frame):
            found.append(item)
            continue
        headers = [find_header(grid, sought, settings.header_row) for grid in item.grids]
        for grid, header in zip(item.grids, headers, strict=True):
            if header is None and (item.named or not any(headers)):
                raise no_header(grid, settings.header_row)
        present = [header for header in headers if header]
        is_guess = settings.header_row is None and not any(header.found for header in present)
        if is_guess and is_a_case(largest := max(present, key=_size)):
            raise no_names(largest, sought)
        keyed = [header for header in present if settings.join in header.found]
        if item.named:
            found += present
        elif joins_sheets and len(keyed) > 1:
            found += keyed
        else:
            found.append(_best_sheet(present, item, sought))
    return found


def _size(header: Header) -> int:
    return sum(int(cells.counts.sum()) for cells in header.grid.columns)


def _passed_over(opened: Sequence[Frame | _Sheets], found: Sequence[Frame | Header]) -> list[Grid]:
    used = [header.grid for header in found if isinstance(header, Header)]
    return [grid for item in opened if isinstance(item, _Sheets) for grid in item.grids if grid not in used]


def _best_sheet(headers: Sequence[Header], file: _Sheets, sought: Sequence[str]) -> Header:
    if not sought:
        return max(headers, key=_size)
    top = max(header.rank for header in headers)
    best = [header for header in headers if header.rank == top]
    name = best[0].grid.source.file
    hidden = len(file.all_names) > len(file.grids)
    if not best[0].found and (len(best) > 1 or hidden):
        refusal = no_such_column(name, sought, [name for header in best for name in header.names if name])
        if not hidden:
            raise refusal
        raise in_lines(
            refusal,
            Refusal("It also has hidden sheets. To read one, name it with {sheet}.", sheet=Option("sheet")),
        )
    if len(best) > 1:
        sheets = listed([f'"{clip(header.grid.source.sheet or "")}"' for header in best], most=12)
        raise Refusal(
            "{file} has {n} sheets that could be the table: {sheets}.\n"
            "Choose one with {sheet}, or name several to combine them. "
            "If their columns differ, also name their shared key column with {join}.",
            file=name,
            n=str(len(best)),
            sheets=sheets,
            sheet=Option("sheet"),
            join=Option("join"),
        )
    return best[0]


def _with_blanks(table: Table, settings: Settings, wanted: Sequence[str]) -> Table:
    # Rows to be scored need not have every column that the training file had.
    may_lack = settings.target not in wanted and "blank" not in settings.typed
    declared = blanks.by_column(settings.blank, table.names, table.where, may_lack)
    columns = tuple(
        column.with_blanks(values) for column, values in zip(table.columns, declared, strict=True)
    )
    return replace(table, columns=columns)


def _missing(tables: Sequence[Table], missing: Sequence[str]) -> Refusal:
    known = [name for table in tables for name in table.names]
    where = at_start(tables[0].where) if len(tables) == 1 else "The input"
    if len(known) == 1 and fold(missing[0]) in fold(known[0]):
        return Refusal(
            f'{where} has no column "{clip(missing[0])}": '
            f'everything was read as one column, "{clip(known[0])}".\n'
            "Split it with Text to Columns in Excel. If a text file has an unusual separator, "
            'add a first line that names it, such as "sep=:".'
        )
    return no_such_column(where, missing, known)


def _check_distinct(sources: Sequence[Source]) -> None:
    seen: dict[tuple[str, str | None], Source] = {}
    for source in sources:
        if (twin := seen.get((source.sha256, source.sheet))) is not None:
            raise Refusal(
                f"{at_start(describe(twin))} and {describe(source)} are identical, so every row would count twice. "
                "Leave one of them out."
            )
        seen[source.sha256, source.sheet] = source


def _prefix(source: Source, sources: Sequence[Source]) -> str:
    """What sets this source's addresses apart from the others'."""
    parts: list[str] = []
    if len({other.sha256 for other in sources}) > 1:
        parts += [DATA_FRAME if source.file is DATA_FRAME else clip(source.file, 40), " "]
    if sum(other.sha256 == source.sha256 for other in sources) > 1:
        parts += [clip(source.sheet or "", 40), "!"]
    return joined(parts)


def _cut(found: Frame | Header, settings: Settings, prefix: str) -> Table:
    if isinstance(found, Frame):
        return frames.as_table(found, settings, prefix)
    return cut_table(found, settings, prefix)
