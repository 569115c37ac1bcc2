"""Scans an xls workbook, record by record. See [MS-XLS]. Its sheets are too small to pass the limits."""

import io
import struct
from collections.abc import Iterator

from reportgen.intake.readers.scan.result import Formulas, SheetScan

# Record types.
_FORMULA = 0x06
_END = 0x0A
_PASSWORD = 0x2F
_SHEET = 0x85
_CALCULATED_BY = 0x1C1
_ROW = 0x208
_BEGIN = 0x809

_ZERO_HEIGHT = 1 << 5  # among the flags of a row
_LIBREOFFICE = 101_716  # the version that it gives, whether it calculated or not; Excel's are later


class XlsScanner:
    def __init__(self, data: bytes) -> None:
        import olefile  # type: ignore[import-untyped, unused-ignore]

        with olefile.OleFileIO(io.BytesIO(data)) as file:
            # Excel 95 and earlier call it Book, and lay their records out differently.
            self._stream: bytes = file.openstream("Workbook").read() if file.exists("Workbook") else b""
        self._starts: dict[str, int] = {}
        self._is_calculated = False
        for kind, body in _records(self._stream, 0):
            if kind == _PASSWORD:
                break  # what follows is encrypted, and calamine says so
            if kind == _SHEET:
                name = body[8:].decode("utf-16-le" if body[7:8] == b"\x01" else "latin-1")
                self._starts[name] = int.from_bytes(body[:4], "little")
            elif kind == _CALCULATED_BY:
                self._is_calculated = int.from_bytes(body[4:8], "little") > _LIBREOFFICE

    def scan(self, sheet: str, where: str) -> SheetScan:
        scan = SheetScan(where)
        formulas = Formulas()
        for kind, body in _records(self._stream, self._starts.get(sheet, len(self._stream))):
            if kind == _ROW:
                row, flags = struct.unpack_from("<H10xB", body)
                if flags & _ZERO_HEIGHT:
                    scan.hidden.append(row)
            elif kind == _FORMULA:
                row, column, result = struct.unpack_from("<HH2x8s", body)
                # The format has no way to store no result, so programs write 0 or an empty text.
                if result == bytes(8) or (result[0] == 3 and result.endswith(b"\xff\xff")):
                    formulas.doubtful[column].append(row)
                else:
                    formulas.calculated.add(column)
        scan.uncalculated = formulas.uncalculated(doubtful_too=not self._is_calculated)
        return scan


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """The type and body of each, to the end of the part that begins at `start`. Charts nest in it."""
    depth = 0
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        depth += (kind == _BEGIN) - (kind == _END)
        if depth == 0:
            return
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size
