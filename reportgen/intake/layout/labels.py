"""Tells a row of labels, such as units or a second header, from a row of data."""

import re
from collections.abc import Sequence

from reportgen.intake.columns.placeholders import is_placeholder
from reportgen.intake.grid import Row

SAMPLE_ROWS = 50  # of data, to compare a row with

_FIGURE = re.compile(r"[^\w<>]*\d[\d\W]*(?:[eET][\d\W]+Z?)?")
_RULE = re.compile(r"[-–—=_+: ]+")
_UNIT = re.compile(r"\(.*\)|\[.*\]|.*/.*")


def is_figure(text: str) -> bool:
    """A number or a date, roughly."""
    return bool(_FIGURE.fullmatch(text[:60]))


def filled(row: Row) -> int:
    return sum(map(bool, row))


def holds_labels(row: Row, data: Sequence[Row]) -> bool:
    """It has words where the data has figures, and none of the data's own values."""
    if filled(row) > 1 and all(_RULE.fullmatch(cell) for cell in row if cell):
        return True
    data = [other for other in data if other != row]
    over_figures: Row = []
    over_words: Row = []
    for index, cell in enumerate(row):
        values = [other[index] for other in data if other[index] and not is_placeholder(other[index])]
        if cell in values:
            return False
        mostly_figures = len(values) >= 2 and sum(map(is_figure, values)) >= 0.8 * len(values)
        (over_figures if mostly_figures else over_words).append(cell)
    figures = sum(is_figure(cell) and cell != "0/1" for cell in over_figures)
    words = sum(bool(cell) and not is_figure(cell) and not is_placeholder(cell) for cell in over_figures)
    if not words or 4 * figures > words:
        return False
    nothing_else = all(not cell or is_placeholder(cell) or _UNIT.fullmatch(cell) for cell in over_words)
    return (nothing_else and len(row) > 1) or (words >= 2 and len(data) >= 10)
