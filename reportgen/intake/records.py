"""What a report keeps about its input, as plain data."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Join:
    """What joining another table to the main one gave."""

    other: str  # its files and sheets, as a label
    key: str
    columns: tuple[str, ...]  # those that it added, by their names in the joined table
    unmatched: int  # rows of the main table that found no partner in it
    rows: int  # of the main table


@dataclass(frozen=True)
class Source:
    """A file, or a sheet of one, and how it was read. What does not apply to its format is None."""

    file: str  # its name, or the label `DATA_FRAME`
    sha256: str
    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    rows: int = 0
    # Where a legacy encoding was guessed. They are quoted from cells, so they are for the terminal alone.
    sample_words: tuple[str, ...] = field(default=(), compare=False, repr=False)
