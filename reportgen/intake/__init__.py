"""Files and data frames in; a Table of typed columns out, with its addresses and repairs.

A file becomes a Grid of Cells (`delimited`, `workbook`), in which `header` and `body` find the
table. `frames` come with theirs. `combine` stacks and joins tables, and each Column types itself.
"""

from reportgen.intake.column import Column
from reportgen.intake.notation import Notation
from reportgen.intake.placeholders import is_placeholder
from reportgen.intake.reading import Input, fingerprint, read
from reportgen.intake.records import Repair, Source
from reportgen.intake.table import Table

__all__ = [
    "Column",
    "Input",
    "Notation",
    "Repair",
    "Source",
    "Table",
    "fingerprint",
    "is_placeholder",
    "read",
]
