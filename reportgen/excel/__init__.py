"""Document in, report.xlsx out. Two passes: give everything a place, then write it."""

from reportgen.excel.book import workbook_bytes
from reportgen.excel.guards import Unwritable

__all__ = ["Unwritable", "workbook_bytes"]
