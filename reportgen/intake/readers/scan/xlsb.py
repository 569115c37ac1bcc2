"""Scans an xlsb sheet, record by record. See [MS-XLSB]."""

import struct
from collections.abc import Iterable, Iterator
from zipfile import ZipFile

from reportgen.intake.readers.scan import package
from reportgen.intake.readers.scan.result import SheetScan

BOOK = "xl/workbook.bin"

# Record types of the xlsb format.
_ROW = 0
_FILLED_CELLS = range(2, 12)
_SHEET = 156

_ZERO_HEIGHT = 1 << 12  # among the flags of a row


def scan_xlsb(archive: ZipFile, sheet: str, where: str) -> SheetScan:
    part = _xlsb_parts(archive)[sheet]
    scan = SheetScan(where, package.part_size(archive, part))
    row = 0
    for kind, body in _records(package.blocks(archive, part, b"")):
        if kind == _ROW:
            row = int.from_bytes(body[:4], "little")
            if int.from_bytes(body[10:12], "little") & _ZERO_HEIGHT:
                scan.hidden.append(row)
        elif kind in _FILLED_CELLS:
            scan.include(row, int.from_bytes(body[:4], "little"))
    return scan


def _xlsb_parts(archive: ZipFile) -> dict[str, str]:
    targets = package.targets(archive, BOOK)
    parts = {}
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
        data = data + block
        start = 0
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
