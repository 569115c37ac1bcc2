"""Document in, report.xlsx out. Two passes: give everything a place, then write it."""

from reportgen.render.excel.book import workbook_bytes
from reportgen.render.excel.guards import Unwritable

__all__ = ["Unwritable", "workbook_bytes"]
