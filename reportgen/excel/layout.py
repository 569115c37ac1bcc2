"""The first pass: a Section becomes a Canvas."""

from collections.abc import Sequence
from itertools import pairwise

from reportgen.document import (
    BarChart,
    Block,
    Callout,
    Chart,
    Contents,
    Document,
    Fields,
    Heading,
    KeyFigures,
    Matrix,
    Paragraph,
    Row,
    Section,
    SignOff,
    Stack,
    Table,
    leaves,
)
from reportgen.excel import panels
from reportgen.excel.canvas import PAGE, UNIT, Canvas, Edge, Frame, Item, Span
from reportgen.excel.charts import chart_height
from reportgen.excel.guards import Unwritable
from reportgen.excel.styles import BODY, MUTED, SMALL, title_style
from reportgen.excel.tables import TableLayout
from reportgen.excel.widths import Width, share, side_by_side, widest_of

_BLOCK_GAP, _CLOSE_GAP, _NEIGHBOUR_GAP = 16, 8, 24
_TALLEST_STRETCH = 440  # of a chart that grows to match its neighbour
_CHART_WIDTH, _BAR_CHART_WIDTH, _TEXT_WIDTH = Width(5, 8), Width(7, 10), Width(3, 6)


def lay_out(document: Document, section: Section, sections: Sequence[Section]) -> Canvas:
    others = [(other.name, other.about) for other in sections if other is not section]
    canvas = Canvas(section.name, document.theme, others)
    body = Edge()
    _Layout(canvas).stack(section.blocks, Span(0, PAGE), body, canvas.page_starts)
    # The heading comes last, to end at an edge that the blocks have made rather than cut through a column.
    cuts = canvas.cuts()
    right = PAGE if cuts[-1] <= PAGE else max(cut for cut in cuts if cut <= PAGE) or PAGE
    last = _draw_heading(canvas, Span(0, right), document, section, section is sections[0])
    last.height, last.below = _CLOSE_GAP, body
    for row, edge in enumerate(canvas.top.down_to()):
        assert edge.below is not None
        edge.below.row = row + 1
    return canvas


def _draw_heading(canvas: Canvas, span: Span, document: Document, section: Section, is_first: bool) -> Edge:
    if is_first and document.theme.logo:
        canvas.logo = Span(span.right - 2 * UNIT, span.right)
        span = Span(span.left, canvas.logo.left)
    names = [document.title, section.name, document.subtitle if is_first else ""]
    kicker = Item(span, "  ·  ".join(filter(None, names)), SMALL.but(valign="bottom"))
    top = canvas.line(canvas.top, kicker, padding=10)
    top = canvas.line(top, Item(span, section.finding, title_style(document.theme, 14)), padding=8)
    guide = f"{section.guide} {section.tip}".strip()
    return canvas.line(top, Item(span, guide, MUTED.but(valign="top")), padding=3)


def _holds(block: Block, kind: type[Block]) -> bool:
    return any(isinstance(leaf, kind) for leaf in leaves([block]))


class _Layout:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._tables: dict[Table, TableLayout] = {}

    def _table(self, table: Table) -> TableLayout:
        if table not in self._tables:
            self._tables[table] = TableLayout(table, self.canvas.theme)
        return self._tables[table]

    def _width(self, block: Block, siblings: Sequence[Block] = ()) -> Width:
        match block:
            case Table():
                return self._table(block).width
            case Fields():
                return side_by_side(panels.field_widths(_aligned(block, siblings)))
            case Matrix():
                return panels.MATRIX_WIDTH
            case Chart():
                return _BAR_CHART_WIDTH if isinstance(block, BarChart) else _CHART_WIDTH
            case KeyFigures():
                return Width(2 * len(block.figures), 4 * len(block.figures))
            case Row():
                return side_by_side([self._width(member) for member in block.blocks])
            case Stack():
                return widest_of([self._width(member, block.blocks) for member in block.blocks])
        return _TEXT_WIDTH

    def stack(self, blocks: Sequence[Block], span: Span, top: Edge, starts: list[Edge] | None = None) -> Edge:
        """One under another. `starts` collects the tops of those that need not stay with the one above."""
        for above, block in zip([None, *blocks], blocks, strict=False):
            if above is not None:
                is_close = isinstance(above, Heading) or isinstance(block, Paragraph | Callout)
                top = top.after(_CLOSE_GAP if is_close else _BLOCK_GAP)
            if starts is not None and not isinstance(above, Heading | None):
                starts.append(top)
            top = self._draw(block, span, top, blocks)
        return top

    def _draw(self, block: Block, span: Span, top: Edge, siblings: Sequence[Block] = ()) -> Edge:
        canvas = self.canvas
        match block:
            case Heading():
                return canvas.line(top, Item(span, block.text, title_style(canvas.theme, 12)))
            case Paragraph():
                return canvas.line(
                    top, Item(span, block.text, (SMALL if block.small else BODY).but(valign="top"))
                )
            case Callout():
                return panels.draw_callout(canvas, span, top, block)
            case KeyFigures():
                return panels.draw_key_figures(canvas, span, top, block)
            case Fields():
                return panels.draw_fields(canvas, span, top, block, _aligned(block, siblings))
            case Matrix():
                return panels.draw_matrix(canvas, span, top, block)
            case Contents():
                return panels.draw_contents(canvas, span, top)
            case SignOff():
                return panels.draw_sign_off(canvas, span, top, block)
            case Table():
                return self._table(block).draw(canvas, span, top, [block])
            case Chart():
                place = Span(0, self._width(block).wanted * UNIT) if span.width == PAGE else span
                return self._frame(block, place, top, chart_height(block, place.width))
            case Row():
                return self._row(block.blocks, span, top)
            case Stack():
                return self.stack(block.blocks, span, top)
        raise Unwritable(f"A {type(block).__name__} has no layout")

    def _frame(self, chart: Chart, span: Span, top: Edge, height: int) -> Edge:
        self.canvas.frames.append(Frame(chart, span, top, height))
        return top.after(height, split=False)

    def _row(self, blocks: Sequence[Block], span: Span, top: Edge) -> Edge:
        members = list(zip(blocks, self._places(blocks, span), strict=True))
        tables = [block for block in blocks if isinstance(block, Table)]
        bottoms = [top]
        # Tables set the heights of the rows; the rest can span or split those, and charts float over them.
        for block, place in sorted(
            members, key=lambda m: (not isinstance(m[0], Table), not _holds(m[0], Table))
        ):
            if isinstance(block, Table):
                bottoms.append(self._table(block).draw(self.canvas, place, top, tables))
            elif not isinstance(block, Chart):
                bottoms.append(self._draw(block, place, top))
        charts = [(block, place) for block, place in members if isinstance(block, Chart)]
        beside = min(max(map(top.distance, bottoms)), _TALLEST_STRETCH)
        height = max([beside, *(chart_height(chart, place.width) for chart, place in charts)])
        bottoms += [self._frame(chart, place, top, height) for chart, place in charts]
        return max(bottoms, key=top.distance)

    def _places(self, blocks: Sequence[Block], span: Span) -> list[Span]:
        if all(isinstance(block, Chart) for block in blocks):
            step = (span.width + _BLOCK_GAP) // max(len(blocks), 2)
            lefts = [span.left + at * step for at in range(len(blocks))]
            return [Span(left, left + step - _BLOCK_GAP) for left in lefts]
        widths = [self._width(block) for block in blocks]
        # Charts make their own gap, and a matrix has one in its row headers.
        gaps = [not isinstance(a, Chart) and not isinstance(b, Chart | Matrix) for a, b in pairwise(blocks)]
        total = side_by_side(widths)
        is_wide = total.least > 1.25 * span.units  # no squeezing would bring it onto a screen
        has_room = (
            is_wide or total.wanted + sum(gaps) <= span.units or not any(_holds(b, Chart) for b in blocks)
        )
        available = total.wanted if is_wide else span.units - has_room * sum(gaps)
        units = share(widths, available)
        growing = [at for at, block in enumerate(blocks) if _holds(block, Chart)]
        for turn in range(available - sum(units) if growing else 0):
            units[growing[turn % len(growing)]] += 1
        places, left = [], span.left
        for at, (block, count, gap) in enumerate(zip(blocks, units, [*gaps, False], strict=True)):
            right = left + count * UNIT
            if isinstance(block, Chart):
                places.append(
                    Span(left + _NEIGHBOUR_GAP * (at > 0), right - _NEIGHBOUR_GAP * (at < len(gaps)))
                )
            else:
                places.append(Span(left, right - _NEIGHBOUR_GAP * (gap and not has_room)))
            left = right + UNIT * (gap and has_room)
        return places


def _aligned(fields: Fields, siblings: Sequence[Block]) -> list[Fields]:
    """Fields that stand one under another share their columns."""
    return [block for block in siblings if isinstance(block, Fields)] or [fields]
