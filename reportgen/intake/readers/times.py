"""Dates and lengths of time in SPSS, Stata and SAS, which store a count and a format that says of what."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import Indexes
from reportgen.utils.arrays import Floats

Spelling = Callable[[Floats], pa.Array]  # to text, with null for a count that is no date or time

_DAY = 86_400
_SPSS_EPOCH = np.datetime64("1582-10-14", "s")
_EPOCH = np.datetime64("1960-01-01", "s")
_FIRST = np.datetime64("1600-01-01", "s")
_LAST = np.datetime64("9999-12-31T23:59:59", "s")
_MOST_MONTHS = 100_000
_LONGEST = 1_000_000 * 3600  # seconds; `columns.durations` reads up to six digits of hours
_LONGEST_ON_A_CLOCK = 366 * _DAY


def _moments(counts: Floats, epoch: np.datetime64 = _EPOCH, seconds: float = 1) -> pa.Array:
    """Counts of so many seconds."""
    passed = np.floor(counts * seconds)
    first, last = ((end - epoch).astype(np.int64) for end in (_FIRST, _LAST))
    possible = (passed >= first) & (passed <= last)
    moments = epoch + np.where(possible, passed, 0).astype("timedelta64[s]")
    return pc.replace_substring(pa.array(moments, mask=~possible).cast(pa.string()), " 00:00:00", "")


def _days(counts: Floats, epoch: np.datetime64 = _EPOCH, per_day: int = 1) -> pa.Array:
    return _moments(np.floor(counts / per_day), epoch, _DAY)


def _months(counts: Floats, months: int, days: Floats | int = 0) -> pa.Array:
    """Counts of so many months, each as its first day or so many `days` after it."""
    passed = np.nan_to_num(np.floor(counts) * months, nan=_MOST_MONTHS).clip(-_MOST_MONTHS, _MOST_MONTHS)
    starts = _EPOCH.astype("datetime64[M]") + passed.astype("timedelta64[M]")
    return _days((starts - _EPOCH) / np.timedelta64(1, "D") + days)


def _weeks(counts: Floats) -> pa.Array:
    """Stata gives each year 52, from 1 January."""
    years, weeks = np.divmod(np.floor(counts), 52)
    return _months(years, 12, 7 * weeks)


def _durations(counts: Floats, seconds: float = 1) -> pa.Array:
    """As h:mm:ss, with as many hours as it takes."""
    possible = np.abs(counts * seconds) < _LONGEST
    micros = np.round(np.where(possible, np.abs(counts * seconds), 0) * 1e6).astype(np.int64)

    def digits(part: Indexes, width: int) -> pa.Array:
        return pc.utf8_lpad(pa.array(part).cast(pa.string()), width, "0")

    whole, fraction = np.divmod(micros, 10**6)
    clock = pc.binary_join_element_wise(
        *(digits(n, 2) for n in (whole // 3600, whole // 60 % 60, whole % 60)), ":"
    )
    texts = pc.binary_join_element_wise(pc.if_else(counts < 0, "-", ""), clock, ".", digits(fraction, 6), "")
    return pc.if_else(possible, pc.utf8_rtrim(pc.utf8_rtrim(texts, "0"), "."), None)


def _clock_times(counts: Floats, seconds: float = 1) -> pa.Array:
    """These formats also serve to show only the time of day of a date and time."""
    passed = counts * seconds
    return _durations(np.where(np.abs(passed) > _LONGEST_ON_A_CLOCK, passed % _DAY, passed))


def _named(names: str) -> str:
    """Any of these, with a width and decimals or without."""
    return rf"(?i)({'|'.join(names.split())})\d*(\.\d*)?"


# WKDAY and MONTH hold plain numbers, from 1 to 7 and to 12.
SPSS: dict[str, Spelling] = {
    _named("[AEJS]?DATE QYR MOYR WKYR"): partial(_days, epoch=_SPSS_EPOCH, per_day=_DAY),
    _named("DATETIME YMDHMS"): partial(_moments, epoch=_SPSS_EPOCH),
    _named("[DM]?TIME"): _durations,
}
# %ty holds the year itself, %tg any count, and %tb the days of a calendar that is not in the file.
STATA: dict[str, Spelling] = {
    r"%-?t[cC](HH|Hh|hH|hh|MM|mm|SS|ss|\.s+|[aA]\.?[mM]\.?|[:._+ -]|!.)+": partial(
        _clock_times, seconds=0.001
    ),
    r"%-?t[cC].*": partial(_moments, seconds=0.001),
    r"%-?t?d.*": _days,
    r"%-?tw.*": _weeks,
    r"%-?tm.*": partial(_months, months=1),
    r"%-?tq.*": partial(_months, months=3),
    r"%-?th.*": partial(_months, months=6),
}
# A format that shows part of a date, such as YEAR, holds a whole one. Names in full, since users define their own.
SAS: dict[str, Spelling] = {
    _named(
        "DATE DAY DOWNAME (DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]? YYQZ JULDAY JULIAN PDJUL[GI] MONNAME "
        "MONTH MONYY QTRR? WEEKDAT[EX] WEEKDAY (YY)?WEEK[UVW] WORDDAT[EX] YEAR YYMON (IS|[BE])8601DA "
        "NLDATE[A-Z]* [A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX) HDATE HEBDATE MINGUO NENGO"
    ): _days,
    _named("DT(DATE|MONYY|WKDATX|YEAR|YYQC) (IS|[BE])8601DN"): partial(_days, per_day=_DAY),
    _named("DATETIME DATEAMPM MDYAMPM (IS|[BE])8601(D[TXZ]|LX) NLDATM[A-Z]* [A-Z]{3}DFDT"): _moments,
    _named("TIME HHMM HOUR MMSS"): _durations,
    _named("TOD TIMEAMPM (IS|[BE])8601(T[MXZ]|LZ) NLTIME NLTIMAP"): _clock_times,
}


def spelling_for(format: str | None, formats: dict[str, Spelling]) -> Spelling | None:
    """None if the format is not one of time."""
    return next((spell for pattern, spell in formats.items() if re.fullmatch(pattern, format or "")), None)
