"""Prints a long report with WeasyPrint on two cores.

Each process lays out half of the chapters, on bare pages, so the second half starts a new page. The first page
is then printed with a blank page for each of those. That gives the footers, contents, bookmarks and attachments
of the whole, and the chapters' pages are laid onto the blanks.
"""

import io
import multiprocessing
import os
import re
from collections.abc import Sequence
from multiprocessing.connection import Connection
from string import ascii_uppercase
from typing import Any, NamedTuple

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, NameObject

from reportgen.web.printing.engine import BUILT_IN, LEAST_LAST_PAGE, Filing, Printed, contents_css, fitted
from reportgen.web.printing.pdf_objects import add_stream, identified, set_entries
from reportgen.web.printing.weasy import Marks, WeasyPrint

_SECTION = re.compile(r'(?=<section class="(?:first|chapter))|(?=<div id="end-of-report">)')
_FEWEST_TAGS = 2_000  # a shorter report is printed whole, in under a second
_LEAST_PAGE_BEFORE_THE_CUT = 0.2  # a chapter may end on a short page, so long as it is more than a few lines
# No footer; and a half that runs over ends on a whole table, with its caption, rather than on a few rows.
_BARE = """<style>
@page { @bottom-left { content: none } @bottom-right { content: none } }
.chapter:first-child { margin-top: 0 }
.chapter:last-of-type > .table.short:last-child { break-inside: avoid }
</style>"""


class _Half(NamedTuple):
    html: str
    least_last_page: float


class _Division(NamedTuple):
    opening: str  # up to the end of the first page
    front: _Half
    back: _Half


def _divide(html: str) -> _Division | None:
    """Where the two processes get the most equal work."""
    if BUILT_IN not in html or html.count("<") < _FEWEST_TAGS:
        return None
    head, first, *chapters, tail = _SECTION.split(html)
    if len(chapters) < 2:
        return None
    tags = [chapter.count("<") for chapter in chapters]

    def wait(count: int) -> int:
        shorter, longer = sorted((sum(tags[:count]), sum(tags[count:])))
        return max(longer, shorter + 2 * first.count("<"))  # the first page and footers go with the shorter

    count = min(range(1, len(chapters)), key=wait)
    front, back = (head + "".join(part) + tail + _BARE for part in (chapters[:count], chapters[count:]))
    return _Division(head + first, _Half(front, _LEAST_PAGE_BEFORE_THE_CUT), _Half(back, LEAST_LAST_PAGE))


class InHalves(WeasyPrint):
    def __init__(self) -> None:
        self._line, theirs = multiprocessing.Pipe()
        self._other = os.fork()  # before the first use of Pango, which starts threads
        if self._other == 0:
            try:
                self._line.close()  # so that the other end sees it when the parent has gone
                _print_the_other_half(theirs)
            finally:
                os._exit(0)
        theirs.close()
        super().__init__()

    def print(self, html: str, filing: Filing) -> Printed:
        division = _divide(html)
        try:
            return self._print_halves(division, filing) if division else super().print(html, filing)
        finally:
            self._line.close()
            os.waitpid(self._other, 0)

    def _print_halves(self, division: _Division, filing: Filing) -> Printed:
        shorter, longer = sorted((division.front, division.back), key=lambda half: half.html.count("<"))
        in_order = 1 if shorter is division.front else -1
        self._line.send(longer)
        pages = fitted(self, *shorter)
        own = pages.draw()
        marks = [page for half in [pages.marks, self._receive()][::in_order] for page in half]
        frame = fitted(self, _frame(division.opening, marks, 1))
        if (before := len(frame.marks) - len(marks)) > 1:  # the first page ran over, however it was shrunk
            frame = fitted(self, _frame(division.opening, marks, before))
        frame.mark_last_pages(marks)
        framed, halves = frame.write(filing), [own, self._receive()][::in_order]
        if missing := sorted({each for part in (framed, *halves) for each in part.missing}):
            framed = frame.draw(filing)
        return Printed(_laid_onto(framed.content, [half.content for half in halves]), missing)

    def _receive(self) -> Any:
        if isinstance(reply := self._line.recv(), Exception):
            raise reply
        return reply


def _print_the_other_half(line: Connection) -> None:
    try:
        pages = fitted(WeasyPrint(), *line.recv())
        line.send(pages.marks)
        line.send(pages.draw())
    except Exception as error:
        line.send(error)


def _frame(opening: str, marks: Sequence[Marks], before: int) -> str:
    pages = {name: number for number, page in enumerate(marks, before) for name in page.anchors}
    blank = '<section class="chapter" style="break-before: page; height: 1px"></section>'
    return f"{opening}{blank * len(marks)}<style>{contents_css(opening, pages)}</style>"


def _laid_onto(frame: bytes, halves: Sequence[bytes]) -> bytes:
    """pypdf's merge_page would parse every drawing order. Here the footer becomes a form that the page calls."""
    writer = PdfWriter(clone_from=io.BytesIO(frame), keep_initial_header=True)
    files = [PdfReader(io.BytesIO(half)) for half in halves]
    for step, file in enumerate(files, 1):
        _retag_fonts(file.pages[0]["/Resources"], step)
    drawn = [page for file in files for page in file.pages]
    save = add_stream(writer, b"q\n")
    for number, (blank, page) in enumerate(zip(writer.pages[-len(drawn) :], drawn, strict=True)):
        footer, name = blank.raw_get("/Contents"), f"Footer{number}"
        set_entries(
            footer.get_object(),
            Subtype=NameObject("/Form"),
            BBox=blank.mediabox,
            Resources=blank.raw_get("/Resources"),
        )
        resources, body = (page.raw_get(key).clone(writer) for key in ("/Resources", "/Contents"))
        set_entries(resources.get_object()["/XObject"], **{name: footer})
        call = add_stream(writer, f"\nQ /{name} Do".encode())
        set_entries(blank, Resources=resources, Contents=ArrayObject([save, body, call]))
    return identified(writer)


def _retag_fonts(resources: Any, step: int) -> None:
    """Different subsets of one font need different tags (ISO 32000-1, 9.6.4), or a printer may mix them up."""
    for font in (reference.get_object() for reference in resources["/Font"].values()):
        for glyphs in (reference.get_object() for reference in font.get("/DescendantFonts", ())):
            old = font["/BaseFont"]
            name = NameObject(f"/{ascii_uppercase[(ord(old[1]) - ord('A') + step) % 26]}{old[2:]}")
            set_entries(font, BaseFont=name)
            set_entries(glyphs, BaseFont=name)
            set_entries(glyphs["/FontDescriptor"], FontName=name)
