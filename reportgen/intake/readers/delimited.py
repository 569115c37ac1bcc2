"""CSV and other text -> Grid."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import Cells, Indexes, concatenate, empty, from_dictionary, from_values, matches
from reportgen.intake.grid import Grid, Row
from reportgen.intake.readers import dialect, encoding
from reportgen.intake.readers.aligned import aligned_columns
from reportgen.intake.records import Source
from reportgen.language.options import Option
from reportgen.utils import cores

_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 24
_FIRST_CELLS = 2000
_LAST_ROWS = 2000
_SAVE_AS = "Open it in Excel and save it as .xlsx or CSV."


def read_text(path: Path, source: Source, settings: Settings, names: Sequence[str]) -> Grid:
    lines = _count_lines(path) - 1
    limits.check_size(source.file, lines, 1)
    data, name = encoding.as_utf8(path.read_bytes(), source.file, settings.encoding)
    is_doubtful = settings.encoding is None and not name.startswith("utf")
    source = replace(source, encoding=name, sample_words=encoding.sample_words(data) if is_doubtful else ())
    _refuse_other_formats(_head(data), source.file)
    header = dialect.spaced_header(_head(data), names, settings.header_row)
    if header is not None and (grid := _spaced(data, header, source, names, lines)):
        return grid
    delimiter = dialect.find_delimiter(_head(data), names, settings.header_row)
    return _delimited(data, delimiter, source, names, lines)


def ends_mid_value(grid: Grid, rows: Indexes) -> bool:
    """Many whole files lack the last line end, so the value must be new, and begin another or be shorter than all."""
    if not grid.ends_mid_line or rows[-1] != grid.height - 1:
        return False
    cells = grid.columns[-1 if grid.fields is None else grid.fields[-1] - 1]
    (last,) = cells.spelled(rows[-1:])
    above = cells.codes[rows[-_LAST_ROWS:-1]]
    others = cells.texts.take(above[above >= 0]).to_pylist()
    if last in others or (not last and len(others) < len(above)):
        return False
    longer = [text for text in others if len(text) > len(last)]
    return any(text.startswith(last) for text in longer) or 0 < len(longer) == len(others)


def _head(data: bytes) -> str:
    return data[:_HEAD_BYTES].decode(errors="ignore")


def _spaced(data: bytes, header: int, source: Source, names: Sequence[str], lines: int) -> Grid | None:
    """Columns that are lined up, or else parted by one space, or by any number of them."""
    first = dialect.LINE_END.split(_head(data))
    may_be_aligned = aligned_columns(first[:-1], header)  # the head is quicker to rule out
    if may_be_aligned and (
        columns := aligned_columns(dialect.LINE_END.split(data.decode().rstrip()), header)
    ):
        return Grid(replace(source, delimiter=" "), columns, ends_mid_line=not data.endswith((b"\n", b"\r")))
    table = "\n".join(first[header:])
    if dialect.is_evenly_spaced(table) and not re.search(r"(?m)   |^ ", table):
        return _delimited(data, " ", source, names, lines)
    if dialect.is_evenly_spaced(_single_spaced(table.encode()).decode()):
        return _delimited(_single_spaced(data), " ", source, names, lines)
    return None


def _single_spaced(data: bytes) -> bytes:
    return re.sub(rb'(?m)("[^"\r\n]*")|^ +| +(?=[\r\n]|\Z)|( ) +', rb"\1\2", data)


def _delimited(data: bytes, delimiter: str, source: Source, names: Sequence[str], lines: int) -> Grid:
    head = _head(data)
    width = dialect.usual_width(head, delimiter)
    limits.check_size(source.file, lines, width)
    ends_mid_line = not data.endswith((b"\n", b"\r"))
    if ends_mid_line:
        data += b"\n"
    if delimiter != " " and f'{delimiter} "' in head:
        data = _without_spaces_before_quotes(data, delimiter)
    if (short := dialect.short_header(head, delimiter, width, names)) is not None:
        start = sum(map(len, data[:_HEAD_BYTES].splitlines(keepends=True)[:short]))
        data = data[:start] + delimiter.encode() + data[start:]
    columns, fields = _parse(data, source.file, delimiter, width)
    source = replace(source, delimiter=None if delimiter == dialect.NO_DELIMITER else delimiter)
    return Grid(source, columns, fields=fields, ends_mid_line=ends_mid_line, has_row_names=short is not None)


def _count_lines(path: Path) -> int:
    """Without holding the file, which may be far past the limits."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_HEAD_BYTES), b"")
        return sum(block.count(b"\n") or block.count(b"\r") for block in blocks)


def _refuse_other_formats(head: str, file: str) -> None:
    start = head.lstrip()[:2000]
    if not start:
        raise Refusal(f"{file} is empty. Export or save it again.")
    if re.match(r"(?i)<(!doctype|\?xml|html|head|body|meta|table|style|div|!--)|MIME-Version:", start):
        raise Refusal(f"{file} is a web page or XML, whatever its name says. {_SAVE_AS}")
    if re.match(r'(\[\s*)?\{\s*"|\[\s*\[', start):
        raise Refusal(f"{file} is JSON, not a table. Export it as CSV, Parquet or .xlsx.")
    if len(re.findall(r"[\0-\x08\x0e-\x19]", start)) > len(start) / 16:
        raise Refusal(
            "{file} is not a workbook or plain text. If it is UTF-16 text, read it with {encoding}.",
            file=file,
            encoding=Option("encoding", "utf-16-le"),
        )


def _without_spaces_before_quotes(data: bytes, delimiter: str) -> bytes:
    """In `1, "a, b"` the quotes are meant, but Arrow sees them only at the very start of a field."""
    mark = re.escape(delimiter.encode())
    quoted = rb'(?:^|(?<=[%b\r\n])) *("(?:[^"]|"")*+")' % mark
    return re.sub(quoted, rb"\1", data)


def _split(data: bytes, delimiter: str, width: int) -> tuple[pa.Table, dict[int, Row]]:
    """The rows that have `width` fields, and the others by their position."""
    names = [str(number) for number in range(width)]
    reading = pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter, newlines_in_values=b'"' in data, ignore_empty_lines=False
    )
    types = dict.fromkeys(names, pa.string())
    converting = pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types)
    odd: dict[int, Row] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = next(dialect.records(row.text, delimiter), [])
        return "skip"

    with suppress(pa.ArrowInvalid):
        return pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, converting), odd
    # Only a single thread can tell the numbers of the rows that it sets aside.
    reading.use_threads = False
    parsing.invalid_row_handler = set_aside
    return pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, converting), odd


def _parse(data: bytes, file: str, delimiter: str, width: int) -> tuple[list[Cells], Indexes]:
    """The columns, and the number of fields in each row."""
    try:
        table, odd = _split(data, delimiter, width)
    except pa.ArrowInvalid as error:
        _check_quotes(data, file, delimiter, width)
        raise Refusal(f"{file} cannot be read as a table ({error}). {_SAVE_AS}") from None
    fields = np.full(table.num_rows + len(odd), width)
    fields[list(odd)] = [len(row) for row in odd.values()]
    limits.check_size(file, len(fields) - 1, int(fields.max()))
    columns = dict(enumerate(table.columns))
    del table  # so that each column's memory can serve the next
    parts = cores.each(lambda index: _part(columns.pop(index)), range(width), len(fields), cores.LONG_TEXT)
    extra = [from_values(values) for values in zip_longest(*odd.values())]
    if b'"' in data and any(matches(part.texts, "[\r\n]").any() for part in (*parts, *extra)):
        _check_quotes(data, file, delimiter, width)
    return _interleaved(parts, extra, list(odd), len(fields)), fields


def _part(texts: pa.ChunkedArray) -> Cells:
    """Equal texts become one entry in the end. Doing so first saves nothing where all differ."""
    if len(texts[:_FIRST_CELLS].unique()) == _FIRST_CELLS:
        return Cells(np.arange(len(texts), dtype=np.int32), texts.combine_chunks())
    return from_dictionary(texts.dictionary_encode().combine_chunks())


def _interleaved(parts: list[Cells], extra: list[Cells], odd: list[int], height: int) -> list[Cells]:
    """Puts the rows that had another number of fields back in their places."""
    regular = height - len(odd)
    pairs = dict(enumerate(zip_longest(parts, extra)))
    parts.clear()  # the memory is needed for the next column
    places = np.array(odd, np.int64) - np.arange(len(odd))

    def column(above: Cells | None, below: Cells | None) -> Cells:
        cells = concatenate([above or empty(regular), below or empty(len(odd))])
        if not odd:
            return cells
        return replace(cells, codes=np.insert(cells.codes[:regular], places, cells.codes[regular:]))

    return cores.each(lambda index: column(*pairs.pop(index)), range(len(pairs)), height, cores.LONG_TEXT)


def _check_quotes(data: bytes, file: str, delimiter: str, width: int) -> None:
    """A value may span lines, but so does a stray quote that swallows the rows after it."""
    mark = delimiter.encode()
    ends = re.escape(mark) + rb"\r\n"
    quoted = re.compile(rb'"(?<![^%b]")(?:[^"]++|"")*+("?)( *(?=[%b]))?' % (ends, ends))
    line_end = b"\n" if b"\n" in data else b"\r"
    for value in quoted.finditer(data):
        if line_end not in value[0]:
            continue
        start = data.rfind(line_end, 0, value.start()) + 1
        stop = data.find(line_end, value.end())
        is_prose = mark + b" " in value[0]
        if not value[1] or value[2] is None or (not is_prose and _are_rows(data[start:stop], mark, width)):
            raise Refusal(
                f'{file}: the quote (") opened on line {len(data[:start].splitlines()) + 1:,} is not closed '
                "properly, so the rows after it would be lost.\n"
                "Close or remove the quote. If the file was cut off, export it again."
            )


def _are_rows(record: bytes, mark: bytes, width: int) -> bool:
    """Two stray quotes make valid CSV, but every line between them is still a whole row."""
    return width > 2 and all(line.count(mark) == width - 1 for line in record.splitlines())
