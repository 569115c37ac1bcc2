"""Scans an xlsx sheet by searching its XML, which is many times quicker than parsing it.

The sheet's own <dimension> can be wrong, so only the cells count.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import Refusal
from reportgen.intake.cells import Indexes
from reportgen.intake.places import column_index, letters
from reportgen.intake.readers.scan import package
from reportgen.intake.readers.scan.result import Formulas, SheetScan

BOOK = "xl/workbook.xml"
_STRINGS = "xl/sharedStrings.xml"
_MOST_TEXT_BYTES = 1 << 30

_TAG = r"<(?:\w+:)?"
_REFERENCE = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)""")
_ROW_NUMBER = re.compile(rb"""[^>]*\sr=["'](\d+)""")
_UNADDRESSED_CELL = rf"""{_TAG}c(?:\s+[^r\s/>][\w:]*=["'][^"']*["'])*\s*>"""
_FORMULA = rf"{_TAG}f[\s/>]"
_FORMULA_CELL = re.compile(
    rf"{_TAG}c\s([^>]*)>\s*{_TAG}f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*(?:{_TAG}(v|is)\b[^>]*>([^<]*))?".encode()
)
_HIDDEN = r"""\shidden=["'][1t]"""
_SHARED_TEXT = re.compile(rf"""t=["']s["'][^>]*>\s*{_TAG}v>(\d+)""".encode())


class XlsxScanner:
    def __init__(self, archive: ZipFile, file: str) -> None:
        self._archive = archive
        book = ElementTree.fromstring(package.read_part(archive, BOOK))
        targets = package.targets(archive, BOOK)
        self._parts = {
            sheet.attrib["name"]: targets.get(value, "")
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id")
        }
        # Programs that write formulas without calculating them ask Excel to do so on opening.
        self._zeros_are_suspect = any(
            setting.get("fullCalcOnLoad") in ("1", "true") for setting in book.iterfind("{*}calcPr")
        )
        self._text_sizes = _shared_text_sizes(archive, file)

    def scan(self, sheet: str, where: str) -> SheetScan:
        scan = SheetScan(where, package.part_size(self._archive, self._parts[sheet]), has_merges=False)
        formulas = Formulas()
        last_row = -1
        text_bytes = 0
        longest_text = int(self._text_sizes.max(initial=0))
        for block in package.blocks(self._archive, self._parts[sheet], b"row>"):
            row_before = last_row
            _include_last_value(block, scan)
            # Most blocks hold none of these, and one search for them all is as quick as one for any.
            if _find(block, "|".join((_beyond(scan), _UNADDRESSED_CELL, _FORMULA, _HIDDEN))) >= 0:
                _measure(block, scan)
                if _find(block, _UNADDRESSED_CELL) >= 0:
                    last_row = _measure_by_counting(block, scan, last_row)
                if _find(block, _FORMULA) >= 0:
                    _scan_formulas(block, formulas)
                if _find(block, _HIDDEN) >= 0:
                    scan.hidden += _hidden_rows(block, row_before)
            scan.has_merges |= _find(block, "mergeCell") >= 0
            if longest_text > 500:
                used = np.array(_SHARED_TEXT.findall(block), np.int64)
                text_bytes += int(self._text_sizes.take(used, mode="clip").sum())
            if text_bytes > _MOST_TEXT_BYTES:
                raise _too_much_text(where)
        scan.uncalculated = formulas.uncalculated(doubtful_too=self._zeros_are_suspect)
        return scan


def _too_much_text(where: str) -> Refusal:
    return Refusal(f"{where} unpacks to more text than the limit of 1 GB. Remove its columns of long text.")


def _shared_text_sizes(archive: ZipFile, file: str) -> Indexes:
    """A workbook stores a text once, but calamine copies it into every cell that shows it."""
    sizes: list[int] = []
    if package.find_part(archive, _STRINGS):
        if package.part_size(archive, _STRINGS) > _MOST_TEXT_BYTES:
            raise _too_much_text(file)
        for block in package.blocks(archive, _STRINGS, b"si>"):
            sizes += map(len, re.split(rb"</(?:\w+:)?si>", block)[:-1])
    return np.array(sizes, np.int64)


def _find(block: bytes, pattern: str, start: int = 0) -> int:
    """Arrow's search takes linear time and lets other threads run."""
    offsets = pa.py_buffer(np.array([start, len(block)], np.int64))
    text = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(block)])
    found = int(pc.find_substring_regex(text, pattern)[0].as_py())
    return found + start if found >= 0 else -1


def _above(value: str, first: str, last: str) -> str:
    """A pattern for the row numbers, or the column letters, that come after `value`."""
    any_one = f"[{first}-{last}]"
    same_length = [
        f"{value[:at]}[{chr(ord(character) + 1)}-{last}]{any_one}{{{len(value) - at - 1}}}"
        for at, character in enumerate(value)
        if character != last
    ]
    return "(?i:" + "|".join([*same_length, f"{any_one}{{{len(value) + 1},}}"]) + ")"


def _cell(reference: re.Match[bytes]) -> tuple[int, int]:
    return int(reference[2]) - 1, column_index(reference[1].decode().upper())


def _include_last_value(block: bytes, scan: SheetScan) -> None:
    """In a plain table, no other cell of the block lies beyond it."""
    last_value = max(block.rfind(b"v>"), block.rfind(b"is>"), 0)
    if known := list(_REFERENCE.finditer(block, max(0, last_value - 2000), last_value)):
        scan.include(*_cell(known[-1]))


def _beyond(scan: SheetScan) -> str:
    """A pattern for a filled cell below or to the right of all that are known."""
    right = _above(letters(scan.rightmost[1]), "A", "Z")
    down = _above(str(scan.lowest[0] + 1), "0", "9")
    return rf"""{_TAG}c\s(?:[^>]*\s)?r=["'](?:{right}\d+|[A-Za-z]+{down})["'](?:[^>]*[^/>])?>\s*<[^/]"""


def _measure(block: bytes, scan: SheetScan) -> None:
    start = 0
    while True:
        start = _find(block, _beyond(scan), start)
        if start < 0 or not (reference := _REFERENCE.search(block, start)):
            return
        scan.include(*_cell(reference))
        start = reference.end()


def _measure_by_counting(block: bytes, scan: SheetScan, row: int) -> int:
    """A cell without an address follows the one before it. Returns the last row."""
    for cells in re.split(rf"{_TAG}row\b".encode(), block)[1:]:
        numbered = _ROW_NUMBER.match(cells)
        row = int(numbered[1]) - 1 if numbered else row + 1
        last_value = max(cells.rfind(b"v>"), cells.rfind(b"is>"), 0)
        if width := len(re.findall(rf"{_TAG}c[\s/>]".encode(), cells[:last_value])):
            scan.include(row, width - 1)
    return row


def _hidden_rows(block: bytes, row: int) -> Iterator[int]:
    """A row without a number follows `row`, or the one before it."""
    for attributes in re.findall(rf"{_TAG}row\b([^>]*)".encode(), block):
        numbered = _ROW_NUMBER.match(attributes)
        row = int(numbered[1]) - 1 if numbered else row + 1
        if re.search(_HIDDEN.encode(), attributes):
            yield row


def _scan_formulas(block: bytes, formulas: Formulas) -> None:
    for attributes, holder, result in _FORMULA_CELL.findall(block):
        if not (reference := _REFERENCE.search(b" " + attributes)):
            continue
        row, column = _cell(reference)
        is_text = holder == b"is" or (holder and b"str" in attributes)
        if is_text or result not in (b"", b"0"):
            formulas.calculated.add(column)
        else:
            (formulas.doubtful if result else formulas.empty)[column].append(row)
