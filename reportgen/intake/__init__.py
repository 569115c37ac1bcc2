"""Files and data frames in; a Table of typed columns out, with its addresses and repairs.

`readers` turn a file into cells, `layout` finds the table among them, `combine` stacks and joins
tables, and `columns` reads each column as numbers, dates or text. `reading` calls them in that order.
"""

from reportgen.intake.columns.column import Column
from reportgen.intake.columns.notation import Notation
from reportgen.intake.columns.placeholders import is_placeholder
from reportgen.intake.files import Input, fingerprint
from reportgen.intake.reading import read
from reportgen.intake.records import Join, Source
from reportgen.intake.repairs import Repair
from reportgen.intake.table import Table

__all__ = [
    "Column",
    "Input",
    "Join",
    "Notation",
    "Repair",
    "Source",
    "Table",
    "fingerprint",
    "is_placeholder",
    "read",
]
