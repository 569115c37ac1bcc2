"""Where a stored report differs from a rerun."""

import io
import math
from collections.abc import Iterator, Set
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen.text import clip

# Far above what another processor or library version changes, and far below what a reader could see.
RELATIVE, ABSOLUTE = 1e-6, 1e-9
# Sentences, which another release may word differently.
WORDING = frozenset(
    {
        "message",
        "title",
        "detail",
        "what",
        "split",
        "verdict_reason",
        "note",
        "reason_1",
        "reason_2",
        "reason_3",
    }
)


def _same(stored: Any, fresh: Any) -> bool:
    if {type(stored), type(fresh)} <= {int, float} and float in (type(stored), type(fresh)):
        return math.isclose(stored, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(stored == fresh)


def json_differences(stored: Any, fresh: Any, skip: Set[str], path: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in dict.fromkeys([*stored, *fresh]):
            if key not in skip and key != "run_id":  # a hash, which the least difference would change
                yield from json_differences(
                    stored.get(key), fresh.get(key), skip, f"{path}.{key}".lstrip(".")
                )
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for at, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from json_differences(pair[0], pair[1], skip, f"{path}[{at}]")
    elif not _same(stored, fresh):
        yield f"{path} is {_shown(stored)}, and the rerun gives {_shown(fresh)}"


def _shown(value: Any) -> str:
    return f"a list of {len(value):,}" if isinstance(value, list | dict) else clip(str(value), 120)


def _read_scores(content: bytes) -> pa.Table:
    names = content.partition(b"\n")[0].decode("utf-8-sig").split(",")
    types = {name: pa.float64() if name == "probability" else pa.string() for name in names}
    return pyarrow.csv.read_csv(
        io.BytesIO(content),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(column_types=types),
    )


def score_differences(stored_csv: bytes, fresh_csv: bytes, skip: Set[str]) -> Iterator[str]:
    stored, fresh = _read_scores(stored_csv), _read_scores(fresh_csv)
    if (stored.num_rows, stored.column_names) != (fresh.num_rows, fresh.column_names):
        yield f"it has {stored.num_rows:,} rows of {stored.num_columns} columns, unlike the rerun"
        return
    for name in (name for name in fresh.column_names if name not in skip):
        old, new = stored[name].to_numpy(), fresh[name].to_numpy()
        same = (
            np.isclose(old, new, RELATIVE, ABSOLUTE, equal_nan=True) if name == "probability" else old == new
        )
        if len(wrong := np.flatnonzero(~same)):
            yield f"{name} differs in {len(wrong):,} of its rows, first in row {fresh['row'][int(wrong[0])]}"


def _numbers_and_formulas(sheet: Any) -> dict[str, Any]:
    cells = (cell for row in sheet.rows for cell in row if cell.value is not None and cell.data_type in "nf")
    return {cell.coordinate: "a formula" if cell.data_type == "f" else cell.value for cell in cells}


def workbook_differences(stored: Path, fresh: bytes) -> Iterator[str]:
    """Cells that were typed over. A formula need only still be one: a spreadsheet respells it as it saves."""
    import openpyxl

    books = [openpyxl.load_workbook(source, read_only=True) for source in (stored, io.BytesIO(fresh))]
    try:
        for sheet in books[1]:
            if sheet.title not in books[0].sheetnames:
                yield f"the sheet {sheet.title} is gone"
                continue
            kept = _numbers_and_formulas(books[0][sheet.title])
            for place, value in _numbers_and_formulas(sheet).items():
                if not _same(kept.get(place), value):
                    yield f"{sheet.title}!{place} is {kept.get(place, 'text or blank')}, not {value}"
    finally:
        for book in books:
            book.close()
