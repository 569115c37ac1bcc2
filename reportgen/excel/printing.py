"""How a sheet scrolls and prints: one page wide, with breaks that keep charts whole."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from reportgen.document import Document
from reportgen.document.theme import FONT
from reportgen.excel.canvas import PAGE, Canvas, Edge
from reportgen.excel.guards import length, shortened

# Excel's number for the paper, then its short and long sides in inches.
_PAPERS = {"A4": (9, 8.27, 11.69), "Letter": (1, 8.5, 11.0)}
_MARGIN, _BOTTOM_MARGIN = 0.4, 0.7
_LONG_TABLE = 20
_MOST_FROZEN = 300  # pixels; more would leave little of a screen to scroll


def set_up_pages(sheet: Any, canvas: Canvas, document: Document, width: int) -> None:
    paper, short, long = _PAPERS[document.theme.paper]
    sheet.set_paper(paper)
    sheet.set_margins(_MARGIN, _MARGIN, _MARGIN, _BOTTOM_MARGIN)
    sheet.fit_to_pages(1, 0)
    sheet.set_footer(_footer(document), {"scale_with_doc": False})
    if header := _lasting_header(canvas):
        sheet.freeze_panes(header.row + 1, 0)
        sheet.repeat_rows(header.row)
        if width > 1.5 * PAGE:
            sheet.set_landscape()
    else:
        sheet.set_landscape()
        # Printers differ a little in how much they fit on a page.
        page = 0.93 * width * (short - _MARGIN - _BOTTOM_MARGIN) / (long - 2 * _MARGIN)
        sheet.set_h_pagebreaks(page_breaks(canvas, page))


def _footer(document: Document, room: int = 80) -> str:
    # The size comes before the font's name, or it would swallow the digits that a title begins with.
    font = f'&8&"{FONT},Regular"'
    # XlsxWriter takes the G of P&&G for a picture, unless a code stands between.
    title = shortened(document.title, room).replace("&", "&&").replace("&G", f"&{font}G")
    footer = f"&L{font}{title}&C{font}Run {document.run_id}&R{font}Page &P of &N"
    return footer if length(footer) <= 255 else _footer(document, room - 1)


def _lasting_header(canvas: Canvas) -> Edge | None:
    """The header row of the longest table, if it is near the top and no other table comes under it."""
    if canvas.frames or not canvas.headers:
        return None
    table, header = max(canvas.headers, key=lambda entry: entry[0].size)
    is_last = all(other.row <= header.row + table.size for _, other in canvas.headers)
    is_high = canvas.top.distance(header) + header.height <= _MOST_FROZEN
    return header if table.size >= _LONG_TABLE and is_last and is_high else None


def page_breaks(canvas: Canvas, page: float) -> list[int]:
    """The rows that begin a page: the start of a block where one is near, and never within a chart."""
    tops = [0, *accumulate(edge.height for edge in canvas.top.down_to())]
    kept_whole = [(box.top.row, box.bottom.row) for box in canvas.boxes]
    kept_whole += [(header.row - 1, header.row + 2) for _, header in canvas.headers]
    kept_whole += [(f.top.row, bisect_right(tops, tops[f.top.row] + f.height - 1)) for f in canvas.frames]
    barred = {row for first, last in kept_whole for row in range(first + 1, last)}
    starts = [edge.row for edge in canvas.page_starts]
    breaks = [0]
    while tops[-1] - tops[breaks[-1]] > page:
        last = bisect_right(tops, tops[breaks[-1]] + page) - 1
        near = [row for row in starts if row <= last and tops[row] - tops[breaks[-1]] > page / 3]
        allowed = (row for row in range(last, breaks[-1], -1) if row not in barred)
        breaks.append(near[-1] if near else next(allowed, max(last, breaks[-1] + 1)))
    return breaks[1:]
