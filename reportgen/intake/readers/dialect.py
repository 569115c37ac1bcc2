"""What the first lines of a text file say: its separator, its width, and whether R wrote its header."""

import csv
import io
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from reportgen.intake import limits
from reportgen.intake.grid import Row
from reportgen.intake.names import loose_key, position

NO_DELIMITER = "\x1f"  # for a file of one column, whose commas are part of its values
LINE_END = re.compile(r"\r\n?|\n")

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'(?i)"?sep=([\t -~])"?[,;\t]*[\r\n]')
_SAMPLE_ROWS = 1000
_FIELD_LIMIT_LOCK = threading.Lock()


def records(text: str, delimiter: str) -> Iterator[Row]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=delimiter != " ")
    while (row := _next_record(reader, longest=len(text))) is not None:
        yield row


def _next_record(reader: Iterator[Row], *, longest: int) -> Row | None:
    """The csv module has one limit on a field's length for the whole process, so it is put back at once."""
    with _FIELD_LIMIT_LOCK:
        limit = csv.field_size_limit()
        csv.field_size_limit(max(limit, longest))
        try:
            return next(reader, None)
        finally:
            csv.field_size_limit(limit)


def find_delimiter(head: str, names: Sequence[str], header_row: int | None) -> str:
    if declared := _DECLARED.match(head):
        return declared[1]
    # Titles and decimal commas mislead the sniffer, so it gets the header alone where that is known.
    lines = _searched(head, header_row)
    header = _delimited_header(lines, names)
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t"] if header else ["\t", ";"]
    sample = header or "\n".join(lines[(header_row or 1) - 1 :])
    try:
        return sniffer.sniff(sample[:10_000], _DELIMITERS).delimiter
    except csv.Error:
        return NO_DELIMITER if header else ","


def spaced_header(head: str, names: Sequence[str], header_row: int | None) -> int | None:
    """The line, from 0, that would be the header if spaces part the columns. None if they cannot."""
    lines = _searched(head, header_row)
    if _DECLARED.match(head) or _delimited_header(lines, names):
        return None
    # A comma between digits is as likely to be part of a number.
    parted = [bool(re.search(r"[;\t|]|\D,|,\D", re.sub(r'"[^"]*"', "0", line))) for line in lines]
    words = {index: len(line.split()) for index, line in enumerate(lines) if not parted[index]}
    spaced = [index for index, count in words.items() if count > 1 and header_row in (None, index + 1)]
    naming = [index for index in spaced if any(loose_key(name) in loose_key(lines[index]) for name in names)]
    if 2 * sum(parted) > len(lines) and not any("  " in lines[index] for index in naming):
        return None
    # A title is shorter than the rows, and has fewer words than they do.
    usual = float(sorted(len(line) for line in lines)[len(lines) // 2])
    full = [index for index in naming or spaced if 2 * len(lines[index]) > usual]
    padded = [index for index in full if "  " in lines[index]]
    if naming and not padded:
        return max(naming, key=words.__getitem__)
    return next(iter(padded[:1] if naming else full or spaced), None)


def usual_width(head: str, delimiter: str) -> int:
    widths = _widths(head, delimiter)
    return max(widths, key=lambda width: width * widths[width])


def is_evenly_spaced(text: str) -> bool:
    """Whether single spaces part nearly every line into as many fields as the header, or one more."""
    widths = _widths(text, " ")
    (width, rows), *_ = widths.most_common()
    named = len(next(records(text, " ")))
    return width > 1 and width - named in (0, 1) and rows + 2 >= 0.95 * widths.total()


def short_header(head: str, delimiter: str, width: int, names: Sequence[str]) -> int | None:
    """The line, from 0, of a header that lacks a name for the row names, as R's write.table leaves it."""
    rows = list(islice(records(head, delimiter), _SAMPLE_ROWS))
    if len(rows) == _SAMPLE_ROWS or not head.endswith(("\n", "\r")):
        rows.pop()  # it may be cut short
    first = next((index for index, row in enumerate(rows) if len(row) == width), 0)
    header = rows[first - 1] if first else []
    data = [row for row in rows[first:] if row]
    if width < 3 or len(header) != width - 1 or not all(header) or any(len(row) != width for row in data):
        return None
    if any(position(name, data[0]) is not None for name in names):
        return None  # that was a title, and this is the header
    columns = list(zip(*data, strict=True))
    if len(data) < 3 or not all(columns[0]) or len(set(columns[0])) < len(data) or not any(columns[-1]):
        return None
    is_quoted = LINE_END.split(head)[first].startswith('"')
    return None if delimiter == "," and not is_quoted and _may_be_split(head, columns[1:]) else first - 1


def _may_be_split(head: str, columns: Sequence[Sequence[str]]) -> bool:
    """An unquoted 12,5 or "Smith, J" in every row would make one field too many as well."""
    digits = [all(re.fullmatch(r"\W?[\d.]*\d\W*", cell) for cell in column) for column in columns]
    points = [any("." in cell for cell in column) for column in columns]
    thousands = [all(re.match(r"\d{3}\b", cell) for cell in column) for column in columns]
    return ", " in head or any(
        digits[left] and digits[right] and (not points[right] or (thousands[right] and not points[left]))
        for left, right in pairwise(range(len(columns)))
    )


def _widths(text: str, delimiter: str) -> Counter[int]:
    return Counter(map(len, islice(filter(None, records(text, delimiter)), _SAMPLE_ROWS)))


def _searched(head: str, header_row: int | None) -> list[str]:
    return LINE_END.split(head)[: max(limits.SEARCHED_ROWS, header_row or 0)]


def _delimited_header(lines: Sequence[str], names: Sequence[str]) -> str:
    """The longest line that has one of the names as a whole field."""
    any_name = "|".join(map(re.escape, names))
    named = re.compile(rf'(?i)(^|[{_DELIMITERS}]) *"? *({any_name}) *"? *($|[{_DELIMITERS}])')
    return max(filter(named.search, lines), key=len, default="") if names else ""
