"""The most that is read. Each reader checks before it allocates."""

from reportgen.errors import Refusal
from reportgen.intake.places import at_start

ROWS = 10_000_000
COLUMNS = 2_000
CELLS = 200_000_000
WORKBOOK_CELLS = 50_000_000
SEARCHED_ROWS = 200  # how far down the header is looked for

_SAMPLE = "Build on a sample of the rows, and score the rest with model.sql."


def check_size(where: str, rows: int, columns: int) -> None:
    where = at_start(where)
    if columns > COLUMNS:
        raise Refusal(
            f"{where} has {columns:,} columns; the limit is {COLUMNS:,}. Remove those that you do not need."
        )
    if rows > ROWS:
        raise Refusal(f"{where} has more rows than the limit of {ROWS:,}. {_SAMPLE}")
    if rows * columns > CELLS:
        raise Refusal(f"{where} has more cells than the limit of {CELLS:,}. {_SAMPLE}")
