"""Opens an input with the reader that its first bytes call for."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake.grid import Grid
from reportgen.intake.places import DATA_FRAME
from reportgen.intake.readers import frames, statistical, workbook
from reportgen.intake.readers.delimited import read_text
from reportgen.intake.readers.frames import Frame
from reportgen.intake.records import Source
from reportgen.language.options import Option
from reportgen.utils.text import printable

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
class Sheets:
    """The grids of one file. Unless the user named them, one is to be chosen."""

    grids: list[Grid]
    named: bool = False
    all_names: Sequence[str] = ()  # of the workbook's sheets, hidden ones too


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


def open_input(item: Input, settings: Settings, sought: Sequence[str]) -> Frame | Sheets:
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
        return Sheets(
            [book.grid(name) for name in named or book.visible], named=bool(named), all_names=book.sheets
        )
    for signature, what in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Refusal(f"{source.file} is {what}, not a table. Give a workbook, CSV or Parquet file.")
    return Sheets([read_text(item, source, settings, sought)])
