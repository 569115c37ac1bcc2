"""Where a stored report differs from a rerun."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

# Far above what another processor or library version changes, and far below what a reader could see.
RELATIVE, ABSOLUTE = 1e-6, 1e-9


def _same(stored: Any, fresh: Any) -> bool:
    if {type(stored), type(fresh)} <= {int, float} and float in (type(stored), type(fresh)):
        return math.isclose(stored, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(stored == fresh)


def json_differences(stored: Any, fresh: Any, path: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in dict.fromkeys([*stored, *fresh]):
            if key != "run_id":  # a hash, which a difference within the tolerance would change
                yield from json_differences(stored.get(key), fresh.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for at, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from json_differences(pair[0], pair[1], f"{path}[{at}]")
    elif not _same(stored, fresh):
        yield f"{path} is {str(stored)[:60]}, and the rerun gives {str(fresh)[:60]}"


def _read_scores(content: bytes) -> pa.Table:
    names = content.partition(b"\n")[0].decode("utf-8-sig").split(",")
    types = {name: pa.float64() if name == "probability" else pa.string() for name in names}
    return pyarrow.csv.read_csv(
        io.BytesIO(content),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(column_types=types),
    )


def score_differences(stored_csv: bytes, fresh_csv: bytes) -> Iterator[str]:
    stored, fresh = _read_scores(stored_csv), _read_scores(fresh_csv)
    if (stored.num_rows, stored.column_names) != (fresh.num_rows, fresh.column_names):
        yield f"it has {stored.num_rows:,} rows of {stored.num_columns} columns, unlike the rerun"
        return
    for name in fresh.column_names:
        old, new = stored[name].to_numpy(), fresh[name].to_numpy()
        same = (
            np.isclose(old, new, RELATIVE, ABSOLUTE, equal_nan=True) if name == "probability" else old == new
        )
        if len(wrong := np.flatnonzero(~same)):
            yield f"{name} differs in {len(wrong):,} of its rows, first in row {fresh['row'][int(wrong[0])]}"


def workbook_differences(stored: Path, fresh: bytes) -> Iterator[str]:
    """Cells that were typed over. Formulas are passed over: a spreadsheet respells them as it saves."""
    import openpyxl

    books = [openpyxl.load_workbook(source, read_only=True) for source in (stored, io.BytesIO(fresh))]
    try:
        for sheet in books[1]:
            if sheet.title not in books[0].sheetnames:
                yield f"the sheet {sheet.title} is gone"
                continue
            kept = {
                c.coordinate: c.value
                for row in books[0][sheet.title].rows
                for c in row
                if c.value is not None
            }
            for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, int | float)):
                if not _same(kept.get(cell.coordinate), cell.value):
                    yield f"{sheet.title}!{cell.coordinate} is {kept.get(cell.coordinate)}, not {cell.value}"
    finally:
        for book in books:
            book.close()
