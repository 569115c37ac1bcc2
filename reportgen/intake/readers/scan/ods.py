"""Scans an OpenDocument spreadsheet."""

from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

from reportgen.intake.readers.scan import package
from reportgen.intake.readers.scan.result import SheetScan

CONTENT = "content.xml"


def scan_ods(archive: ZipFile, where: Callable[[str], str]) -> dict[str, SheetScan]:
    """Every sheet, since calamine loads them all as it opens the file."""
    scans: dict[str, SheetScan] = {}
    scan = SheetScan("")
    row = next_row = column = 0
    is_hidden = False

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal scan, row, next_row, column, is_hidden
        if tag in ("table:table-cell", "table:covered-table-cell"):
            first = column
            column = column + int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                scan.include(next_row - 1, column - 1)
                if "table:number-rows-spanned" in attributes:
                    bottom = row + int(attributes["table:number-rows-spanned"]) - 1
                    more = int(attributes.get("table:number-columns-spanned", 1)) - 1
                    scan.merged += (((row, left), (bottom, left + more)) for left in range(first, column))
                if is_hidden:  # only now, since a million empty rows are often hidden too
                    scan.hidden += range(row, next_row)
                    is_hidden = False
            elif "table:formula" in attributes and "calcext:value-type" not in attributes:
                scan.uncalculated.setdefault(first, []).append(row)
        elif tag == "table:table-row":
            row = next_row
            column = 0
            is_hidden = attributes.get("table:visibility") in ("collapse", "filter")
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            name = attributes.get("table:name", "")
            next_row = 0
            scan = scans[name] = SheetScan(where(name), package.part_size(archive, CONTENT), has_merges=False)

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    for block in package.blocks(archive, CONTENT, b">"):
        parser.Parse(block)
    return scans
