"""Surveys an xlsb sheet, record by record. See [MS-XLSB]."""

import struct
from collections.abc import Iterable, Iterator
from zipfile import ZipFile

from reportgen.intake.readers.survey import package
from reportgen.intake.readers.survey.findings import Survey

BOOK = "xl/workbook.bin"

# Record types of the xlsb format.
_ROW = 0
_FILLED_CELLS = range(2, 12)
_SHEET = 156

_ZERO_HEIGHT = 1 << 12  # among the flags of a row


def survey_xlsb(archive: ZipFile, sheet: str, where: str) -> Survey:
    part = _xlsb_parts(archive)[sheet]
    survey, row = Survey(where, package.part_size(archive, part)), 0
    for kind, body in _records(package.blocks(archive, part, b"")):
        if kind == _ROW:
            row = int.from_bytes(body[:4], "little")
            if int.from_bytes(body[10:12], "little") & _ZERO_HEIGHT:
                survey.hidden.append(row)
        elif kind in _FILLED_CELLS:
            survey.include(row, int.from_bytes(body[:4], "little"))
    return survey


def _xlsb_parts(archive: ZipFile) -> dict[str, str]:
    targets, parts = package.targets(archive, BOOK), {}
    for kind, body in _records([package.read_part(archive, BOOK)]):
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
