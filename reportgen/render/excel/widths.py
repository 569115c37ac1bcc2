"""Sharing a width among columns, or among the blocks of a row."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reportgen.render.excel.canvas import PAGE, UNIT
from reportgen.render.excel.measure import text_width
from reportgen.render.excel.styles import Style

_MOST_LINES = 24  # of one cell, to stay under Excel's tallest row
_WIDEST_NUMBER = 4  # units


class Width(NamedTuple):
    """In units: the least at which it still reads, and that at which nothing wraps."""

    least: int
    wanted: int


def units_for(pixels: int) -> int:
    return max(1, -(-pixels // UNIT))


def number_units(text: str, style: Style) -> int:
    """A longer number shrinks to fit, since Excel allows a column only so much width."""
    return min(units_for(text_width(text, style)), _WIDEST_NUMBER)


def wrapping_width(pixels: int, least: int = 2) -> Width:
    units = units_for(pixels)
    least = max(min(units, least), -(-units // _MOST_LINES))
    return Width(min(least, PAGE // UNIT), min(units, PAGE // UNIT))


def prose_width(texts: Iterable[str], style: Style) -> Width:
    return wrapping_width(max((text_width(text, style) for text in texts), default=0))


def side_by_side(widths: Sequence[Width]) -> Width:
    return Width(sum(width.least for width in widths), sum(width.wanted for width in widths))


def widest_of(widths: Sequence[Width]) -> Width:
    return Width(max(width.least for width in widths), max(width.wanted for width in widths))


def share(widths: Sequence[Width], units: int) -> list[int]:
    """Each gets its least; then, unit by unit, whichever is the most cramped gets more."""
    given = [width.least for width in widths]
    for _ in range(units - sum(given)):
        short = [at for at, width in enumerate(widths) if given[at] < width.wanted]
        if not short:
            break
        # The square spares short texts, which lose more by wrapping than long ones gain.
        given[max(short, key=lambda at: widths[at].wanted / given[at] ** 2)] += 1
    return given
