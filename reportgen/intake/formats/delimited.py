"""CSV and other delimited text -> Grid."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import Cells, Indexes, concatenate, empty, from_dictionary, from_values, matches
from reportgen.intake.grid import Grid, Row
from reportgen.intake.records import Source
from reportgen.settings import Settings

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gb18030"]
_ANY_MESS = 100.0  # codes and symbols are at home in a table, but look like a wrong encoding
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # for a file of one column, whose commas are part of its values
_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 24
_SAVE_AS = "Open it in Excel and save it as .xlsx or CSV."


def read_text(path: Path, source: Source, settings: Settings, names: Sequence[str]) -> Grid:
    lines = _count_lines(path) - 1
    limits.check_size(source.file, lines, 1)
    data, encoding = _as_utf8(path.read_bytes(), source.file, settings.encoding)
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    _refuse_other_formats(head, source.file)
    delimiter = _delimiter(head, names, settings.header_row)
    width = _usual_width(head, delimiter)
    limits.check_size(source.file, lines, width)
    ends_mid_line = not data.endswith((b"\n", b"\r"))
    if ends_mid_line:
        data += b"\n"
    if f'{delimiter} "' in head:
        data = _without_spaces_before_quotes(data, delimiter)
    columns, fields = _parse(data, source.file, delimiter, width)
    source = replace(source, encoding=encoding, delimiter=None if delimiter == _NO_DELIMITER else delimiter)
    return Grid(source, columns, fields=fields, ends_mid_line=ends_mid_line)


def _count_lines(path: Path) -> int:
    """Without holding the file, which may be far past the limits."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK_BYTES), b"")
        return sum(block.count(b"\n") or block.count(b"\r") for block in blocks)


def _encoding(data: bytes, file: str) -> str:
    found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS)
    # Of the encodings that fit, UTF-8 never does so by chance, yet "Łódź" scores better as Cyrillic.
    best = min(found, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise Refusal(
            f"{file} is not a workbook, and not text in a common encoding.\n"
            "If it is text, name its encoding, as in --encoding cp1250."
        )
    return best.encoding


def _as_utf8(data: bytes, file: str, encoding: str | None) -> tuple[bytes, str]:
    try:
        encoding = codecs.lookup(encoding or _encoding(data, file)).name
        if not (encoding == "utf-8" and data.isascii()):  # which saves two copies of a large file
            data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        return data, encoding
    except LookupError:
        raise Refusal(f'--encoding "{encoding}" is unknown. Try utf-8, cp1252 or cp1250.') from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(
            f"{file} is not {encoding} text: line {line:,} cannot be read. Name another --encoding."
        ) from None


def _refuse_other_formats(head: str, file: str) -> None:
    start = head.lstrip()[:2000]
    if not start:
        raise Refusal(f"{file} is empty. Export or save it again.")
    if re.match(r"(?i)<(!doctype|\?xml|html|head|body|meta|table|style|div|!--)|MIME-Version:", start):
        raise Refusal(f"{file} is a web page or XML, whatever its name says. {_SAVE_AS}")
    if re.match(r'(\[\s*)?\{\s*"|\[\s*\[', start):
        raise Refusal(f"{file} is JSON, not a table. Export it as CSV, Parquet or .xlsx.")
    if len(re.findall(r"[\0-\x08\x0e-\x19]", start)) > len(start) / 16:
        raise Refusal(f"{file} is not a workbook or plain text. If it is UTF-16, add --encoding utf-16-le.")


def _delimiter(head: str, names: Sequence[str], header_row: int | None) -> str:
    if declared := re.match(r'(?i)"?sep=([\t -~])"?[,;\t]*[\r\n]', head):
        return declared[1]
    # Titles and decimal commas mislead the sniffer, so it gets the header alone where that is known.
    lines = re.split(r"\r\n?|\n", head)[: max(limits.SEARCHED_ROWS, header_row or 0)]
    any_name = "|".join(map(re.escape, names))
    named = re.compile(rf'(?i)(^|[{_DELIMITERS}"]) *({any_name}) *($|[{_DELIMITERS}"])')
    header = max(filter(named.search, lines), key=len, default="") if names else ""
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t"] if header else ["\t", ";"]
    sample = header or "\n".join(lines[(header_row or 1) - 1 :])
    try:
        return sniffer.sniff(sample[:10_000], _DELIMITERS).delimiter
    except csv.Error:
        return _NO_DELIMITER if header else ","


def _records(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _usual_width(head: str, delimiter: str) -> int:
    widths = Counter(map(len, islice(filter(None, _records(head, delimiter)), 1000)))
    return max(widths, key=lambda width: width * widths[width])


def _without_spaces_before_quotes(data: bytes, delimiter: str) -> bytes:
    """In `1, "a, b"` the quotes are meant, but Arrow sees them only at the very start of a field."""
    mark = re.escape(delimiter.encode())
    quoted = rb'(?:^|(?<=[%b\r\n])) *("(?:[^"]|"")*+")' % mark
    return re.sub(quoted, rb"\1", data)


def _split(data: bytes, delimiter: str, width: int) -> tuple[pa.Table, dict[int, Row]]:
    """The rows that have `width` fields, and the others by their position."""
    names = [str(number) for number in range(width)]
    reading = pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES)
    parsing = pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False)
    types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
    converting = pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types)
    odd: dict[int, Row] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = next(_records(row.text, delimiter), [])
        return "skip"

    with suppress(pa.ArrowInvalid):
        return pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, converting), odd
    # Only a single thread can tell the numbers of the rows that it sets aside.
    reading.use_threads, parsing.invalid_row_handler = False, set_aside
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
    parts = [[from_dictionary(chunk) for chunk in column.chunks] for column in table.columns]
    extra = [from_values(values) for values in zip_longest(*odd.values())]
    del table
    texts = (part.texts for column in (*parts, extra) for part in column)
    if b'"' in data and any(matches(some, "[\r\n]").any() for some in texts):
        _check_quotes(data, file, delimiter, width)
    return _interleaved(parts, extra, list(odd), len(fields)), fields


def _interleaved(parts: list[list[Cells]], extra: list[Cells], odd: list[int], height: int) -> list[Cells]:
    """Puts the rows that had another number of fields back in their places."""
    is_odd = np.zeros(height, np.bool_)
    is_odd[odd] = True
    regular = height - len(odd)
    order = np.where(is_odd, regular + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1

    def column(above: list[Cells] | None, below: Cells | None) -> Cells:
        cells = concatenate([*(above or [empty(regular)]), below or empty(len(odd))])
        if above:
            above.clear()  # the memory is needed for the next column
        return replace(cells, codes=cells.codes[order]) if odd else cells

    with ThreadPoolExecutor(2) as pool:  # more would mostly add memory
        return list(pool.map(lambda pair: column(*pair), zip_longest(parts, extra)))


def _check_quotes(data: bytes, file: str, delimiter: str, width: int) -> None:
    """A value may span lines, but so does a stray quote that swallows the rows after it."""
    mark = delimiter.encode()
    ends = re.escape(mark) + rb"\r\n"
    quoted = re.compile(rb'"(?<![^%b]")(?:[^"]++|"")*+("?)( *(?=[%b]))?' % (ends, ends))
    line_end = b"\n" if b"\n" in data else b"\r"
    for value in quoted.finditer(data):
        if line_end not in value[0]:
            continue
        start, stop = data.rfind(line_end, 0, value.start()) + 1, data.find(line_end, value.end())
        is_prose = mark + b" " in value[0]
        if not value[1] or value[2] is None or (not is_prose and _are_rows(data[start:stop], mark, width)):
            raise Refusal(
                f'{file}: the quote (") opened on line {len(data[:start].splitlines()) + 1:,} is not closed '
                "where its value ends, so what follows would be lost.\n"
                "Close or remove the quote. If the file was cut off, export it again."
            )


def _are_rows(record: bytes, mark: bytes, width: int) -> bool:
    """Two stray quotes make valid CSV, but every line between them is still a whole row."""
    return width > 2 and all(line.count(mark) == width - 1 for line in record.splitlines())
