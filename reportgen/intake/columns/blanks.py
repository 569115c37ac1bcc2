"""Values that were declared blank: which columns they are for, and which cells hold them."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import Refusal, nearest
from reportgen.intake.cells import matches
from reportgen.intake.columns.contents import Contents
from reportgen.intake.columns.notation import ranges_among
from reportgen.intake.columns.numbers import read_numbers
from reportgen.intake.names import position
from reportgen.intake.places import at_start
from reportgen.language.options import Option
from reportgen.utils.arrays import Mask
from reportgen.utils.text import clip, tidy


def by_column(entries: Sequence[str], names: Sequence[str], where: str, *, may_lack: bool) -> list[list[str]]:
    """Each column's values, from entries of the form [COLUMN=]VALUE."""
    values: list[list[str]] = [[] for _ in names]
    for entry in entries:
        columns, value = _parsed(entry, names)
        if not columns and not may_lack:
            name = entry.partition("=")[0]
            raise Refusal(
                '{where} has no column "{name}", which is named in {blank}. {nearest}\n'
                'If the whole of "{entry}" is the value, put "=" in front of it.',
                where=at_start(where),
                name=clip(name),
                blank=Option("blank"),
                nearest=nearest(name, names),
                entry=clip(entry),
            )
        if columns and not tidy(value):
            raise Refusal(
                '"{entry}" in {blank} gives no value. '
                "Add the value, or remove this entry: empty cells are already read as blank.",
                entry=clip(entry),
                blank=Option("blank"),
            )
        for index in columns:
            values[index].append(tidy(value))
    return values


def _parsed(entry: str, names: Sequence[str]) -> tuple[Sequence[int], str]:
    """Both a name and a value may hold "=". The longest name wins, and no name means every column."""
    if entry.startswith("="):
        return range(len(names)), entry[1:]
    for sign in reversed(list(re.finditer("=", entry))):
        if (index := position(entry[: sign.start()], names)) is not None:
            return [index], entry[sign.end() :]
    names_a_column = "=" in entry and any(map(str.isalnum, entry.partition("=")[0]))
    return range(0 if names_a_column else len(names)), entry


def entries_among(contents: Contents, values: Sequence[str], decimal_point: bool | None) -> Mask:
    """The entries that are one of the values: in any case and spacing, or as a number."""
    cells = contents.written
    declared = pa.array(values, pa.string())
    spelt = (
        r"[\s\pZ]+".join(map(re.escape, value.split()))
        for value in pc.utf8_normalize(declared, "NFKD").to_pylist()
    )
    found = cells.entries(matches(pc.utf8_normalize(cells.texts, "NFKD"), f"(?i)^({'|'.join(spelt)})$"))
    sought = read_numbers(declared).readings
    ranges = ranges_among(values)
    if sought.readable.any() or ranges:
        readings = contents.as_numbers.readings
        point = decimal_point is not False
        unsettled = readings.ambiguous & (decimal_point is None)
        held = np.append(np.where(unsettled, np.nan, readings.values(first=point)), cells.numbers)
        found |= np.isin(held, sought.values(first=point))
        for low, high in ranges:
            found |= (held >= low) & (held <= high)
    return found
