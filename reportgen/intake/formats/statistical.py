"""SPSS, Stata and SAS files, with their value labels and declared missing values."""

import re
from collections.abc import Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen import loading
from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.columns.notation import spell_range
from reportgen.intake.formats.frames import Frame, from_pandas
from reportgen.intake.records import SHOWN, Repair, Source

if TYPE_CHECKING:
    import pandas as pd

# How each format starts, and pyreadstat's function for it.
_SIGNATURES = {
    rb"\$FL[23]@\(#\)": "read_sav",
    rb"(?s).{40}ASCII SPSS PORT FILE": "read_por",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]": "read_dta",
    rb"\x00{12}\xc2\xea\x81\x60": "read_sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "read_xport",
}
_WITH_MISSING_VALUES = ("read_sav", "read_dta", "read_sas7bdat")
_MOSTLY_LABELLED = 2 / 3  # of a column's different values


def reader_for(start: bytes) -> str | None:
    return next((reader for pattern, reader in _SIGNATURES.items() if re.match(pattern, start)), None)


def read_statistical(path: Path, source: Source, reader: str) -> Frame:
    data, about = _load(path, source.file, reader)
    columns, blanks, repairs = [], {}, []
    for index, (name, values) in enumerate(data.items()):
        labels = about.variable_value_labels.get(name, {})
        ranges = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, [])]
        letters = about.missing_user_values.get(name, [])  # Stata's .a to .z, and the like in SAS
        singles = [*(low for low, high in ranges if low == high), *letters]
        ranges = [(low, high) for low, high in ranges if low != high]
        missing = _among(values, singles, ranges)
        if missing.any():
            rows = np.flatnonzero(missing)
            places = tuple(f"row {row + 1}" for row in rows[:SHOWN])
            what = "Values that the file declares missing were read as blank"
            repairs.append(Repair(str(name), what, len(rows), places))
            values = values.mask(missing)
        columns.append((str(name), from_pandas(_labelled(values, labels))))
        ranges = [(low, high) for low, high in ranges if isinstance(low, int | float)]  # not of dates
        singles += [code for code in labels if any(low <= code <= high for low, high in ranges)]
        blanks[index] = (*_spellings(singles, labels, letters), *starmap(spell_range, ranges))
    return Frame(source, columns, blanks, tuple(repairs))


def _load(path: Path, file: str, reader: str) -> tuple["pd.DataFrame", Any]:
    import pyreadstat

    loading.admit_pandas()
    read = getattr(pyreadstat, reader)
    options = {"user_missing": True} if reader in _WITH_MISSING_VALUES else {}
    try:
        with path.open("rb") as stream:
            about = read(stream, metadataonly=True)[1]
            limits.check_size(file, about.number_rows or 0, about.number_columns)
            stream.seek(0)
            data, about = read(stream, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise Refusal(
            f"{file} is damaged, cut short or of a kind that cannot be read ({error}).\n"
            "Save it again from the program that made it, or export it from there as CSV."
        ) from None
    limits.check_size(file, *data.shape)
    return data, about


def _among(values: "pd.Series[Any]", singles: Sequence[Any], ranges: Sequence[tuple[Any, Any]]) -> Any:
    found = values.isin(singles)
    for low, high in ranges:
        found |= values.between(low, high)
    return found.to_numpy()


def _labelled(values: "pd.Series[Any]", labels: Mapping[Any, str]) -> "pd.Series[Any]":
    """A measurement stays a number if it has labels only for its missing codes, or for its two ends."""
    if not labels:
        return values
    present = values.dropna().unique()
    labelled = sum(bool(labels.get(value)) for value in present)
    if labelled < _MOSTLY_LABELLED * len(present):
        return values
    return values.map({value: labels.get(value) or value for value in present})


def _spellings(singles: Sequence[Any], labels: Mapping[Any, str], letters: Sequence[str]) -> tuple[str, ...]:
    """Each missing value as an export of the file would write it: by its code, or by its label."""
    codes = [
        f".{value}" if value in letters else value if isinstance(value, str) else f"{value:.15g}"
        for value in singles
    ]
    in_use = {label for value, label in labels.items() if value not in singles}
    written = [*codes, *(labels.get(value, "") for value in singles)]
    return tuple(dict.fromkeys(text for text in written if text.strip() and text not in in_use))
