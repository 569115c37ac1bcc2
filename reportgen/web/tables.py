"""A table's text and column widths. Widths are settled here because WeasyPrint is slow to find them itself.

Lengths are in ems of the table's type.
"""

from dataclasses import dataclass
from typing import NamedTuple

from reportgen.document import Column, Fields, Scalar, Table, Theme
from reportgen.web.measure import BOLD, show, widest_word, width_of

TYPE_SIZE = 0.85  # of the body text; as table in the style sheet
_PADDING, _INDENT = 0.9, 1.0
_LONGEST_WHOLE_WORD, _LONGEST_HEADER_WORD, _NARROWEST_PROSE, _WIDEST_PROSE = 14.0, 8.0, 11.0, 48.0
_ROWS_KEPT_WHOLE, _ROWS_KEPT_AT_ENDS = 12, 3
NOT_SUPPLIED = "not supplied"


class Cell(NamedTuple):
    text: str
    classes: str
    ground: str | None = None


class Line(NamedTuple):
    cells: list[Cell]
    classes: str


@dataclass(frozen=True)
class Grid:
    headers: list[Cell]
    rows: list[Line]
    percents: list[float]
    scale: float  # under 1 where the type must shrink for the table to fit
    least: float  # on a narrower screen it scrolls
    whole: bool  # short enough never to be split between pages


class Need(NamedTuple):
    least: float
    wanted: float


def _texts(column: Column) -> list[str]:
    return [column.format_at(row).show(value) for row, value in enumerate(column.values)]


def _is_text(column: Column) -> bool:
    return all(column.format_at(row).is_text for row in range(column.size)) and column.format.is_text


def _contents(table: Table) -> tuple[list[str], list[list[str]]]:
    """Headers, and each column's cells. A square table with long names refers to its rows by number."""
    headers, texts = [column.header for column in table.columns], list(map(_texts, table.columns))
    if table.heat and headers[1:] == texts[0] and sum(map(widest_word, headers[1:])) > 36:
        headers[1:] = [str(number) for number in range(1, len(headers))]
        texts[0] = [f"{number}. {name}" for number, name in enumerate(texts[0], 1)]
    return headers, texts


def _need(header: str, texts: list[str], column: Column) -> Need:
    distinct = set(texts)
    widest = max(map(width_of, distinct), default=0) * BOLD
    word = min(max(map(widest_word, distinct), default=0) * BOLD, _LONGEST_WHOLE_WORD)
    rows = zip(texts, column.values, strict=True)
    number = max((width_of(text) for text, value in rows if not isinstance(value, str)), default=0) * BOLD
    heading = max(min(widest_word(header), _LONGEST_HEADER_WORD), min(width_of(header) / 2.6, 6)) * BOLD
    least = max(number, word, min(widest * 0.6, _NARROWEST_PROSE), heading)
    return Need(least + _PADDING, max(least, min(widest, _WIDEST_PROSE)) + _PADDING)


def _needs(table: Table, headers: list[str], texts: list[list[str]]) -> list[Need]:
    needs = list(map(_need, headers, texts, table.columns))
    if "member" in table.styles.values():
        needs[0] = Need(needs[0].least + _INDENT, needs[0].wanted + _INDENT)
    return needs


def least_width(table: Table) -> float:
    """In ems of the body text."""
    return sum(need.least for need in _needs(table, *_contents(table))) * TYPE_SIZE


def _share_out(needs: list[Need], room: float) -> list[float]:
    """Each column gets its least; then wrapped text gets what it wants; then all share the rest."""
    spare = max(room - sum(need.least for need in needs), 0)
    widths = [need.least for need in needs]
    claims = sorted((need.wanted - need.least, index) for index, need in enumerate(needs))
    for position, (claim, index) in enumerate(claims):
        # The root favours a column that a little more room would save from wrapping.
        weights = sum(later**0.5 for later, _ in claims[position:])
        granted = min(claim, spare * claim**0.5 / weights) if claim else 0
        widths[index] += granted
        spare -= granted
    return [width + spare / len(widths) for width in widths]


def _line_classes(table: Table, row: int) -> str:
    style, left = table.styles.get(row), table.size - 1 - row
    heads_members = style == "group" and table.styles.get(row + 1) == "member"
    near_an_end = min(row + 1, left) < _ROWS_KEPT_AT_ENDS
    keep = table.size > _ROWS_KEPT_WHOLE and left and (heads_members or near_an_end)
    return " ".join(filter(None, [style, "keep" if keep else ""]))


def grid(table: Table, width: float, theme: Theme) -> Grid:
    headers, texts = _contents(table)
    needs, room = _needs(table, headers, texts), width / TYPE_SIZE
    widths, least = _share_out(needs, room), sum(need.least for need in needs)
    aligns = ["t" if _is_text(column) else "" for column in table.columns]

    def cell(row: int, index: int) -> Cell:
        value, classes = table.columns[index].values[row], aligns[index]
        if index == 0 and row in table.tones:
            classes += f" toned {table.tones[row]}"
        if index == 0 and table.styles.get(row) == "member":
            classes += " indent"
        shaded = table.heat and isinstance(value, int | float)
        return Cell(texts[index][row], classes.strip(), theme.heat(value) if shaded else None)

    return Grid(
        list(map(Cell, headers, aligns)),
        [
            Line([cell(row, i) for i in range(len(texts))], _line_classes(table, row))
            for row in range(table.size)
        ],
        [round(100 * each / sum(widths), 2) for each in widths],
        round(min(room / least, 1), 3),
        round(min(max(least, sum(need.wanted for need in needs) * 0.6), max(room, least))),
        table.size <= _ROWS_KEPT_WHOLE,
    )


class Entry(NamedTuple):
    label: str
    value: str
    note: str


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    prose: bool  # the values are words, and read from the left
    widths: tuple[str, str]  # in CSS; the one that is "auto" gives way on a phone
    whole: bool


def _entry(scalar: Scalar) -> Entry:
    blank = scalar.input is not None and scalar.value is None
    return Entry(scalar.label, NOT_SUPPLIED if blank else show(scalar), show(scalar.note))


def listing(fields: Fields, width: float) -> Listing:
    entries, room = list(map(_entry, fields.scalars)), width / TYPE_SIZE
    widest = max((width_of(entry.value) for entry in entries), default=0) * BOLD + _PADDING
    prose = widest > min(room * 0.45, 16)
    labels = max((width_of(entry.label) for entry in entries), default=0) + 2 * _PADDING
    widths = (f"{min(max(labels / room, 0.2), 0.42):.0%}", "auto") if prose else ("auto", f"{widest:.1f}em")
    return Listing(entries, prose, widths, len(entries) <= _ROWS_KEPT_WHOLE)
