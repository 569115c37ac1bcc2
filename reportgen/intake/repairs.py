"""What reading changed or passed over. Code goes by a repair's code, and readers get its message."""

from dataclasses import dataclass, field
from typing import Literal

from reportgen.language.messages import Label, Slot, tr_noop

SHOWN = 5  # addresses and examples kept for each repair

# A run id depends on these, so they are never renamed.
RepairCode = Literal[
    "sheet-to-stack",
    "sheet-to-join",
    "hidden-rows",
    "rows-above-header",
    "rows-of-units",
    "empty-rows",
    "repeated-headers",
    "notes",
    "totals",
    "short-rows",
    "cut-off",
    "row-names",
    "unnamed-columns",
    "repeated-names",
    "renamed-columns",
    "two-row-names",
    "notes-beside",
    "merged-cells",
    "loose-keys",
    "unmatched-rows",
    "unused-rows",
    "name-taken",
    "missing-in-file",
    "impossible-dates",
    "declared-blanks",
    "error-cells",
    "placeholders",
    "not-numbers",
    "not-dates",
    "numbers-as-text",
    "currency-signs",
    "percentages",
    "negatives",
    "thousands",
    "decimal-commas",
    "limits",
    "units",
    "minutes",
    "hours-or-minutes",
    "booleans",
]

# None quotes a cell or names a file: results.json gets passed around, and is the same whatever the input is called.
MESSAGES: dict[RepairCode, str] = {
    "sheet-to-stack": tr_noop(
        'The sheet "{sheet}" has the same columns, but was not read. To add its rows, use {options}'
    ),
    "sheet-to-join": tr_noop(
        'The sheet "{sheet}" also has the column "{key}", but was not read. To join it, use {options}'
    ),
    "hidden-rows": tr_noop("Rows hidden in the sheet, by a filter or by hand, were read like the others"),
    "rows-above-header": tr_noop("Rows above the header were skipped"),
    "rows-of-units": tr_noop("Units or further headings under the header were skipped"),
    "empty-rows": tr_noop("Empty rows were skipped"),
    "repeated-headers": tr_noop("Repeats of the header were skipped"),
    "notes": tr_noop("Notes among or under the rows were skipped"),
    "totals": tr_noop("Totals rows were skipped"),
    "short-rows": tr_noop("Rows with fewer fields than the header were padded with blanks"),
    "cut-off": tr_noop("The file may have been cut off: its last value looks unfinished"),
    "row-names": tr_noop("The header was one name short, so the first column was read as row names"),
    "unnamed-columns": tr_noop("Columns without a name were named after their column letter"),
    "repeated-names": tr_noop("Columns with a repeated name were numbered"),
    "renamed-columns": tr_noop("Columns with a blank or repeated name were renamed"),
    "two-row-names": tr_noop("Column names were taken from two rows"),
    "notes-beside": tr_noop("Columns of notes beside the table were skipped"),
    "merged-cells": tr_noop("Merged cells were read as the same value in each of their rows"),
    "loose-keys": tr_noop("Keys that differ only in capitals or leading zeros were matched"),
    "unmatched-rows": tr_noop("Rows without a match in a joined table were left blank in {columns}"),
    "unused-rows": tr_noop("Rows of a joined table that match no row of the main table were left out"),
    "name-taken": tr_noop("A column of a joined table was numbered, because its name was already in use"),
    "missing-in-file": tr_noop("Values that the file declares missing were read as blank"),
    "impossible-dates": tr_noop("Impossible dates and times were read as blank"),
    "declared-blanks": tr_noop("Values declared as missing were read as blank"),
    "error-cells": tr_noop("Error cells were read as blank"),
    "placeholders": tr_noop("Placeholders for a missing value were read as blank"),
    "not-numbers": tr_noop("Cells that hold no usable number were read as blank"),
    "not-dates": tr_noop("Cells that hold no usable date were read as blank"),
    "numbers-as-text": tr_noop("Numbers stored as text were read as numbers"),
    "currency-signs": tr_noop("Currency signs were removed"),
    "percentages": tr_noop("Percentages were read as fractions"),
    "negatives": tr_noop("Numbers in brackets or with a trailing minus were read as negative"),
    "thousands": tr_noop("Thousands separators were removed"),
    "decimal-commas": tr_noop("Commas were read as decimal marks"),
    "limits": tr_noop("Values written as below or above a limit were read as that limit"),
    "units": tr_noop("The unit was removed from numbers"),
    "minutes": tr_noop("Times were read as a number of minutes"),
    "hours-or-minutes": tr_noop("Times in two parts were read as a number of hours or minutes"),
    "booleans": tr_noop("True and false were read as 1 and 0"),
}


@dataclass(frozen=True)
class Repair:
    """One kind of change that reading made, or of thing that it passed over."""

    code: RepairCode
    column: str | None
    count: int
    places: tuple[str, ...] = ()  # each is to be passed through `worded`
    examples: tuple[str, ...] = ()
    slots: dict[str, Slot] = field(default_factory=dict, hash=False)  # of its message

    @property
    def what(self) -> Label:
        return Label(MESSAGES[self.code], **self.slots)
