"""Text whose columns are lined up with spaces, as R, pandas and database consoles print it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import Cells, concatenate, from_texts, matches
from reportgen.utils.arrays import Mask

_BATCH_CHARACTERS = 1 << 22
_MOST_FOOTER_LINES = 5
_TWO_VALUES = r"\S  +\S|^[-+]?[\d.,]+ [-+]?(\d\d?|\d{4,})([.,]\d+)?( |$)"  # but 1 234 is one number


@dataclass(frozen=True)
class _Strip:
    """A run of character positions between two gutters, which are blank in every line."""

    start: int
    stop: int
    is_whole: bool  # it has both a name and values


def aligned_columns(lines: Sequence[str], header: int) -> list[Cells] | None:
    """None unless every line from the header down keeps to the same columns."""
    stop = _footer_start(lines, header)
    table = lines[header:stop]
    if len(table) < 2 or not any("  " in line for line in table[:100]):
        return None
    width = max(map(len, table))
    named = _occupied(table[:1], width)
    filled = _occupied(table[1:], width)
    edges = np.flatnonzero(np.diff(named | filled, prepend=False, append=False)).reshape(-1, 2).tolist()
    strips = [_Strip(a, b, bool(named[a:b].any() and filled[a:b].any())) for a, b in edges]
    texts = pa.array(table, pa.string())
    pieces = [_slice(texts, strip) for strip in _rejoined(strips, texts)]
    if len(pieces) < 2 or any(matches(pc.utf8_trim_whitespace(piece), _TWO_VALUES).any() for piece in pieces):
        return None

    def around(notes: Sequence[str], column: int) -> Cells:
        return from_texts(pa.array([None if column else note for note in notes], pa.string()))

    return [
        concatenate([around(lines[:header], column), from_texts(piece), around(lines[stop:], column)])
        for column, piece in enumerate(pieces)
    ]


def _footer_start(lines: Sequence[str], header: int) -> int:
    """A remark such as "(600 rows)" stands after an empty line, and keeps to no columns."""
    tail = range(max(header + 2, len(lines) - _MOST_FOOTER_LINES), len(lines))
    for index in tail:
        if not lines[index].strip() and not any("  " in line.strip() for line in lines[index:]):
            return index
    return len(lines)


def _occupied(lines: Sequence[str], width: int) -> Mask:
    """The positions at which any line has something other than a space."""
    found = np.zeros(width, np.bool_)
    step = max(1, _BATCH_CHARACTERS // width)
    for start in range(0, len(lines), step):
        characters = np.array(lines[start : start + step], f"U{width}").view(np.uint32)
        found |= (characters.reshape(-1, width) > ord(" ")).any(axis=0)
    return found


def _slice(texts: pa.Array, strip: _Strip) -> pa.Array:
    return pc.utf8_slice_codeunits(texts, strip.start, strip.stop)


def _rejoined(strips: list[_Strip], texts: pa.Array) -> list[_Strip]:
    """The space in "Monthly charge", or in a column of "Plan A" and "Plan B", can look like a gutter.

    It leaves a strip without values or without a name, one space from the rest of its column.
    """
    result: list[_Strip] = []
    waiting: _Strip | None = None
    for index, strip in enumerate(strips):
        if waiting:
            strip = _Strip(waiting.start, strip.stop, strip.is_whole)
            waiting = None
        following = strips[index + 1] if index + 1 < len(strips) else None
        touches_left = bool(result) and strip.start - result[-1].stop == 1
        touches_right = following is not None and following.start - strip.stop == 1
        if (
            strip.is_whole
            or not (touches_left or touches_right)
            or (not result and _numbers_rows(texts, strip))
        ):
            result.append(strip)
        elif touches_right and (not touches_left or _is_flush_right(texts, strips)):
            waiting = strip
        else:
            result[-1] = _Strip(result[-1].start, strip.stop, result[-1].is_whole)
    return result


def _numbers_rows(texts: pa.Array, strip: _Strip) -> bool:
    """Row names differ from each other."""
    return bool(pc.count_distinct(_slice(texts, strip)).as_py() == len(texts))


def _is_flush_right(texts: pa.Array, strips: Sequence[_Strip]) -> bool:
    """Whether every column's name and values end at its right edge."""
    return all(
        matches(pc.utf8_rpad(_slice(texts, strip), strip.stop - strip.start), r"\S$|^ *$").all()
        for strip in strips
        if strip.is_whole
    )
