"""Surveys xlsb and ods workbooks. An xls sheet is too small to pass the limits."""

import struct
from collections.abc import Callable, Iterable, Iterator
from xml.parsers import expat
from zipfile import ZipFile

from reportgen.intake import package
from reportgen.intake.survey import Survey

XLSB_BOOK = "xl/workbook.bin"
ODS_CONTENT = "content.xml"

# Record types of the xlsb format.
_ROW = 0
_FILLED_CELLS = range(2, 12)
_SHEET = 156


def survey_xlsb(archive: ZipFile, sheet: str, where: str) -> Survey:
    part = _xlsb_parts(archive)[sheet]
    survey, row = Survey(where, package.part_size(archive, part)), 0
    for kind, body in _records(package.blocks(archive, part, b"")):
        if kind == _ROW:
            row = int.from_bytes(body[:4], "little")
        elif kind in _FILLED_CELLS:
            survey.include(row, int.from_bytes(body[:4], "little"))
    return survey


def _xlsb_parts(archive: ZipFile) -> dict[str, str]:
    targets, parts = package.targets(archive, XLSB_BOOK), {}
    for kind, body in _records([package.read_part(archive, XLSB_BOOK)]):
        if kind == _SHEET:
            link, end = _wide_text(body, 8)
            parts[_wide_text(body, end)[0]] = targets.get(link, "")
    return parts


def _wide_text(body: bytes, start: int) -> tuple[str, int]:
    end = start + 4 + 2 * max(0, struct.unpack_from("<i", body, start)[0])
    return body[start + 4 : end].decode("utf-16-le"), end


def _records(blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each is a type, a length and a body."""
    data = b""
    for block in blocks:
        data, start = data + block, 0
        try:
            while True:
                kind, at = _seven_bit_number(data, start)
                size, at = _seven_bit_number(data, at)
                if at + size > len(data):
                    break
                start = at + size
                yield kind, data[at:start]
        except IndexError:  # the record continues in the next block
            pass
        data = data[start:]


def _seven_bit_number(data: bytes, at: int) -> tuple[int, int]:
    if data[at] < 128:
        return data[at], at + 1
    number = 0
    for length in range(4):
        number |= (data[at + length] & 127) << 7 * length
        if data[at + length] < 128:
            break
    return number, at + length + 1


def survey_ods(archive: ZipFile, where: Callable[[str], str]) -> dict[str, Survey]:
    """Every sheet, since calamine loads them all as it opens the file."""
    surveys: dict[str, Survey] = {}
    survey = Survey("")
    row = next_row = column = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal survey, row, next_row, column
        if tag in ("table:table-cell", "table:covered-table-cell"):
            first, column = column, column + int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                survey.include(next_row - 1, column - 1)
            elif "table:formula" in attributes and "calcext:value-type" not in attributes:
                survey.uncalculated.setdefault(first, []).append(row)
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            name, next_row = attributes.get("table:name", ""), 0
            survey = surveys[name] = Survey(
                where(name), package.part_size(archive, ODS_CONTENT), has_merges=False
            )

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    for block in package.blocks(archive, ODS_CONTENT, b">"):
        parser.Parse(block)
    return surveys
