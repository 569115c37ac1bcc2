"""Lengths of time written with colons: 1:02:03, "2 days, 1:02:03" and 12:30."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import matches
from reportgen.utils.arrays import Floats

# Models store these two.
MINUTES = "minutes"
HOURS_OR_MINUTES = "hours or minutes"  # nothing in 12:30 says which, and the model is the same either way

# Python and pandas put days in front. Excel, in a format for times of day, makes them days of January 1900.
_DAYS = r"(?:(?P<days>-?\d+) days?,? \+?|1900-01-(?P<date>\d\d) )?"
_SIXTIETHS = r"[0-5]\d(?:[.,]\d+)?"
_LONG = rf"^{_DAYS}(?P<sign>-?)(?P<whole>\d{{1,6}}):(?P<minutes>[0-5]\d):(?P<sixtieths>{_SIXTIETHS})$"
_SHORT = rf"^(?P<sign>-?)(?P<whole>\d{{1,4}}):(?P<sixtieths>{_SIXTIETHS})$"
_WHOLE_DAYS = r"^1900-01-\d\d$"
ANY = re.sub(r"\?P<\w+>", "?:", f"{_LONG}|{_SHORT}")


@dataclass(frozen=True)
class Durations:
    """What a list of texts says; NaN for those of another form."""

    long: Floats  # of h:mm:ss, in minutes
    short: Floats  # of h:mm or mm:ss, in the unit of the first part


def read_durations(texts: pa.Array) -> Durations:
    long, short = np.full((2, len(texts)), np.nan)
    if (fits := matches(texts, _LONG)).any():
        parts = pc.extract_regex(texts.filter(fits), _LONG)
        clock = 60 * _part(parts, "whole") + _part(parts, "minutes") + _part(parts, "sixtieths") / 60
        long[fits] = 1440 * (_part(parts, "days") + _part(parts, "date")) + _sign(parts) * clock
    if (fits := matches(texts, _WHOLE_DAYS)).any():
        long[fits] = [1440 * int(text[-2:]) for text in texts.filter(fits).to_pylist()]
    if (fits := matches(texts, _SHORT)).any():
        parts = pc.extract_regex(texts.filter(fits), _SHORT)
        short[fits] = _sign(parts) * (_part(parts, "whole") + _part(parts, "sixtieths") / 60)
    return Durations(long, short)


def _part(parts: pa.StructArray, name: str) -> Floats:
    digits = pc.replace_substring(parts.field(name), ",", ".")
    return np.asarray(pc.if_else(pc.equal(digits, ""), "0", digits).cast(pa.float64()))


def _sign(parts: pa.StructArray) -> Floats:
    return np.where(matches(parts.field("sign"), "-"), -1.0, 1.0)
