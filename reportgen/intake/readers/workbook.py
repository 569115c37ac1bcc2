"""xlsx, xlsm, xlsb, xls and ods -> a Grid for each sheet."""

import io
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from reportgen.errors import Refusal
from reportgen.intake.cells import Cells, concatenate, empty, from_values
from reportgen.intake.grid import Grid
from reportgen.intake.names import position
from reportgen.intake.places import describe
from reportgen.intake.readers.scan import ods, package, xls, xlsb, xlsx
from reportgen.intake.readers.scan.result import SheetScan
from reportgen.intake.records import Source
from reportgen.utils.cores import each

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # xls, and any encrypted Excel workbook

_BATCH_CELLS = 100_000
_TOP_ROWS = 50  # go first, since a header over numbers makes a mixed batch, which is slower
_DAMAGE = (
    *(CalamineError, BadZipFile, zlib.error, ParseError, ExpatError, struct.error),
    *(EOFError, KeyError, ValueError, NotImplementedError, OSError),
)


class Workbook:
    def __init__(self, path: Path, source: Source) -> None:
        self._source = source
        data = path.read_bytes()
        with self._refusing_damage():
            if data.startswith(COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
                raise PasswordError
            self._scan = self._scanner(data)
            stream = package.with_one_date(data) if data.startswith(ZIP) else io.BytesIO(data)
            # From a stream calamine goes by the content, whatever the file is called.
            self._book = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def among(self, names: Sequence[str]) -> list[str]:
        """Those of the named sheets that it has, hidden or not."""
        found = (position(name, self.sheets) for name in names)
        return list(dict.fromkeys(self.sheets[index] for index in found if index is not None))

    def grid(self, name: str) -> Grid:
        with self._refusing_damage():
            scan = self._scan(name)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=scan.has_merges)
            merged = sheet.merged_cell_ranges if scan.has_merges else scan.merged
            return Grid(
                replace(self._source, sheet=name),
                _columns(sheet),
                merged=merged,
                uncalculated=scan.uncalculated,
                hidden=scan.hidden,
            )

    def _where(self, sheet: str) -> str:
        return describe(replace(self._source, sheet=sheet))

    def _scanner(self, data: bytes) -> Callable[[str], SheetScan]:
        if not data.startswith(ZIP):
            old = xls.XlsScanner(data)
            return lambda sheet: old.scan(sheet, self._where(sheet))
        archive = ZipFile(io.BytesIO(data))
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise PasswordError
        package.check_unpacked_size(archive, self._source.file)
        if package.find_part(archive, xlsx.BOOK):
            scanner = xlsx.XlsxScanner(archive, self._source.file)
            return lambda sheet: scanner.scan(sheet, self._where(sheet))
        if package.find_part(archive, xlsb.BOOK):
            return lambda sheet: xlsb.scan_xlsb(archive, sheet, self._where(sheet))
        if package.find_part(archive, ods.CONTENT):
            if b"encryption-data" in package.read_part(archive, "META-INF/manifest.xml"):
                raise PasswordError
            return ods.scan_ods(archive, self._where).__getitem__
        if package.find_part(archive, "encrypted-package"):
            raise PasswordError
        raise Refusal(
            f"{self._source.file} is a zip archive, not a workbook. Unzip it, and give the file that holds the table."
        )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        file = self._source.file
        try:
            yield
        except PasswordError:
            raise Refusal(f"{file} is encrypted. Open it and save a copy without the password.") from None
        except BaseException as error:
            # A panic in calamine arrives as a class that cannot be imported.
            if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
                raise
            raise Refusal(
                f"{file} is damaged, cut short, locked or not a workbook ({error}).\n"
                "Download or copy it again, or open it in Excel and save a copy."
            ) from None


def _columns(sheet: CalamineSheet) -> list[Cells]:
    """A few rows at a time, since a whole sheet of Python objects would be several times larger."""
    if sheet.start is None:
        return []
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)  # from row 1, but not from column A
    parts: list[list[Cells]] = [[] for _ in range(sheet.width)]
    size = _TOP_ROWS
    while batch := list(islice(rows, size)):
        for column, values in zip(parts, zip(*batch, strict=True), strict=True):
            column.append(from_values(values))
        size = max(1000, _BATCH_CELLS // sheet.width)
    columns = each(concatenate, parts, sheet.height)
    return [empty(len(columns[0]))] * sheet.start[1] + columns
