"""Lays out a Table: a sheet row for each of its rows, so that its columns can serve as ranges."""

from functools import cache, cached_property

from reportgen.document import Column, RowStyle, Scalar, Table, Theme, Tone
from reportgen.document.formats import Format
from reportgen.document.theme import MUTED_COLOUR, PANEL_COLOUR, TONES
from reportgen.excel.canvas import ROW_HEIGHT, ROW_PADDING, UNIT, Canvas, Edge, Item, Span, Strip
from reportgen.excel.guards import Unwritable, storable
from reportgen.excel.measure import line_count, longest_number, longest_text, text_height, text_width
from reportgen.excel.styles import BODY, HAIRLINE, SMALL, THIN, WHITE, Style, title_style
from reportgen.excel.widths import Width, prose_width, share, side_by_side, units_for, widest_of

_HEADER = Style(size=9, bold=True, colour=WHITE, left=(THIN, WHITE))
_CELL = BODY.but(bottom=HAIRLINE)
_HEADER_LINES = 3


class _ColumnLayout:
    def __init__(self, table: Table, position: int, theme: Theme) -> None:
        self.table, self.position, self.theme = table, position, theme
        self.column: Column = table.columns[position]
        if self.column.size != table.size:
            raise Unwritable(f"The column {self.column.header!r} is not as long as the rest of its table")
        self.is_text = self.column.format.is_text
        # Words would otherwise run into the number, or the shading, on their left.
        self.indent = int(self.is_text and (position > 0 or bool(table.tones)))
        self.header = _HEADER.but(
            ground=theme.strong, align="left" if self.is_text else "right", indent=self.indent
        )

    @cached_property
    def texts(self) -> dict[int, str]:
        """By row, the longest words of the cells that may hold any."""
        terms = ((row, self.column.term(row)) for row in range(self.column.size))
        texts = ((row, longest_text(term, row)) for row, term in terms if type(term) not in (int, float))
        return {row: text for row, text in texts if text}

    @cached_property
    def styles(self) -> list[Style]:
        column, table = self.column, self.table
        style_of = cache(self._style)
        styles = [style_of(column.format, None, None)] * column.size
        scalars = placed_scalars(column)
        varied = range(column.size) if column.formats or table.heat else {*table.styles, *table.tones}
        for row in {*varied, *scalars}:
            styles[row] = style_of(column.format_at(row), table.styles.get(row), table.tones.get(row))
            if row in scalars:
                styles[row] = styles[row].holding(scalars[row])
            if table.heat and isinstance(value := column.values[row], int | float):
                styles[row] = styles[row].but(ground=self.theme.heat(value))
        return styles

    def _style(self, format: Format, kind: RowStyle | None, tone: Tone | None) -> Style:
        style = _CELL.showing(format).but(align=self.header.align, indent=self.indent)
        if kind == "group":
            style = style.but(bold=True, ground=PANEL_COLOUR, top=(THIN, self.theme.inks["context"]))
        elif kind == "strong":
            style = style.but(bold=True, ground=TONES["info"][1])
        elif kind == "muted":
            style = style.but(colour=MUTED_COLOUR)
        elif kind == "member" and self.position == 0:
            style = style.but(indent=self.indent + 1)
        if tone and self.position == 0:
            style = style.but(bold=True, colour=TONES[tone][0], ground=TONES[tone][1])
        return style

    def _number_pixels(self) -> int:
        """Measured at the extremes, and wherever a row has a format of its own."""
        column, values = self.column, self.column.values
        rows = [row for row, value in enumerate(values) if isinstance(value, int | float)]
        if rows and not column.formats:
            rows = [min(rows, key=values.__getitem__), max(rows, key=values.__getitem__)]
        shown = {row: column.format_at(row).show(storable(values[row])) for row in rows}
        shown |= {row: longest_number(s, s.format) for row, s in placed_scalars(column).items()}
        return max((text_width(text, self.styles[row]) for row, text in shown.items()), default=0)

    @cached_property
    def width(self) -> Width:
        words = self.column.header.split(" ")
        header = min(units_for(max(text_width(word, self.header) for word in words)), 2)
        if line_count(self.column.header, self.header, header * UNIT) > _HEADER_LINES:
            header += 1
        fixed = max(header, units_for(self._number_pixels()))
        widths = [Width(1 if self.table.heat else fixed, fixed)]
        if self.texts:
            distinct = {(text, self.styles[row]) for row, text in self.texts.items()}
            text, style = max(distinct, key=lambda pair: (text_width(*pair), pair[0], pair[1].bold))
            widths.append(prose_width([text], style))
        return widest_of(widths)

    def fit(self, span: Span, heights: list[int]) -> list[Style]:
        """The styles at this width. Rows whose words wrap are made taller."""
        styles = self.styles.copy()
        for row, text in self.texts.items():
            if text_width(text, styles[row]) > span.width:
                styles[row] = styles[row] if styles[row].wrap else styles[row].but(wrap=True)
                heights[row] = max(heights[row], text_height(text, styles[row], span.width) + ROW_PADDING)
        return styles


def placed_scalars(column: Column) -> dict[int, Scalar]:
    if not isinstance(column.content, list | tuple):
        return {}
    return {row: term for row, term in enumerate(column.content) if isinstance(term, Scalar)}


class TableLayout:
    def __init__(self, table: Table, theme: Theme) -> None:
        self.table, self.title = table, title_style(theme)
        self.columns = [_ColumnLayout(table, position, theme) for position in range(len(table.columns))]

    @cached_property
    def width(self) -> Width:
        columns = side_by_side([column.width for column in self.columns])
        title = prose_width([self.table.title], self.title).wanted
        note = prose_width([self.table.note], SMALL).wanted
        return Width(columns.least, max(columns.wanted, min(max(title, note), 4)))

    def draw(self, canvas: Canvas, span: Span, top: Edge, beside: list[Table]) -> Edge:
        """Tables side by side keep a row for each other's title and note, so that their headers line up."""
        table = self.table
        spans = span.split(share([column.width for column in self.columns], span.units))
        above = Span(span.left, max(span.right, spans[-1].right))
        if any(other.title for other in beside):
            top = canvas.line(top, Item(above, table.title, self.title), whole=True)
        if any(other.note for other in beside):
            top = canvas.line(top, Item(above, table.note, SMALL.but(valign="top")), whole=True)
        canvas.headers.append((table, top))
        pairs = list(zip(self.columns, spans, strict=True))
        headers = [Item(place, layout.column.header, layout.header) for layout, place in pairs]
        top = canvas.line(top, *headers, padding=10, whole=True)
        heights = [ROW_HEIGHT] * table.size
        canvas.strips += [
            Strip(layout.column, place, top, layout.fit(place, heights)) for layout, place in pairs
        ]
        for height in heights:
            top = top.one_row(height)
        return top
