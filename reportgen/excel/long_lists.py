"""Fills in a long list of numbers from the pattern of one row, several times quicker than cell by cell.

XlsxWriter writes the list's first and last rows, and so sets the styles and the sheet's extent.
"""

import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from reportgen.excel.canvas import Canvas
from reportgen.excel.guards import Unwritable, storable
from reportgen.excel.tables import plain_numbers

_LEAST_ROWS = 500  # with fewer, packing the file again costs more than it saves
_ZIP_LEVEL = 2  # under half the time of the usual 6, for an eighth more bytes


class LongList(NamedTuple):
    top: int  # its first row, counted from zero
    columns: Sequence[Sequence[float]]  # from left to right

    @property
    def ends(self) -> tuple[int, int]:
        """Its own rows that are left to XlsxWriter."""
        return 0, len(self.columns[0]) - 1

    def filled_into(self, sheet: bytes) -> bytes:
        first, last = (self.top + end + 1 for end in self.ends)
        found = re.search(rb'<row r="%d"(?:(?!<row).)*(<row r="%d".*?</row>)' % (first, last), sheet)
        if not found or found[1].count(b"<v>") != len(self.columns):
            raise Unwritable("Something else stands in the rows of a long list")
        around = re.split(r"(?<=<v>)[^<]*", re.sub(r'( r="[A-Z]*)\d+', r"\1{0}", found[1].decode()))
        pattern = around[0] + "".join(f"{{{at}:.16G}}{text}" for at, text in enumerate(around[1:], 1))
        values = (map(storable, column[1:-1]) for column in self.columns)
        rows = "".join(map(pattern.format, map(str, range(first + 1, last)), *values))
        return b"".join((sheet[: found.start(1)], rows.encode(), sheet[found.start(1) :]))


def long_list(canvas: Canvas) -> LongList | None:
    """The sheet's only table, if its rows differ in nothing but their numbers."""
    if len(canvas.headers) != 1 or canvas.headers[0][0].size < _LEAST_ROWS:
        return None
    top, cuts, columns = canvas.strips[0].top.row, canvas.cuts(), []
    if any(box.bottom.row > top for box in canvas.boxes):
        return None
    for column, span, _, styles in canvas.strips:
        is_merged = any(span.left < cut < span.right for cut in cuts)
        if is_merged or styles.count(styles[0]) < len(styles) or not (numbers := plain_numbers(column)):
            return None
        columns.append(numbers)
    return LongList(top, columns)


def filled_in(workbook: bytes, lists: Mapping[int, LongList]) -> bytes:
    """The workbook with the rest of each list, given by the number of its sheet."""
    if not lists:
        return workbook
    file = BytesIO()
    with ZipFile(BytesIO(workbook)) as draft, ZipFile(file, "w") as archive:
        parts = {part: draft.read(part) for part in draft.infolist()}
        for number, rows in lists.items():
            part = draft.getinfo(f"xl/worksheets/sheet{number}.xml")
            parts[part] = rows.filled_into(parts[part])
        for part, content in parts.items():
            archive.writestr(part, content, ZIP_DEFLATED, _ZIP_LEVEL)
    return file.getvalue()
