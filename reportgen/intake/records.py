"""What a report keeps about its input, as plain data."""

from dataclasses import dataclass

SHOWN = 5  # addresses and examples kept for each repair


@dataclass(frozen=True)
class Repair:
    column: str | None
    what: str  # never quotes a cell, since it goes into files that get passed around
    count: int
    places: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    file: str
    sha256: str
    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    rows: int = 0
