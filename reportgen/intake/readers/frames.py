"""Data frames and Parquet files, whose names and rows need no finding."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import limits
from reportgen.intake.cells import (
    EXACT,
    Cells,
    codes_of,
    concatenate,
    empty,
    from_numbers,
    from_texts,
    from_values,
    look_up,
)
from reportgen.intake.columns.notation import ValueLabels
from reportgen.intake.names import unique
from reportgen.intake.places import (
    THE_DATA_FRAME,
    Origin,
    SourceRange,
    at_start,
    column_place,
    describe,
    prefixed,
)
from reportgen.intake.records import Source
from reportgen.intake.repairs import SHOWN, Repair
from reportgen.intake.table import Table, make_columns
from reportgen.utils.text import tidy

if TYPE_CHECKING:
    import pandas as pd

PARQUET = b"PAR1\x15"  # with the byte that follows, since a CSV header could start with PAR1

NamedColumns = list[tuple[str, Cells]]


@dataclass(frozen=True)
class Frame:
    """A source that comes with its names and rows."""

    source: Source
    columns: NamedColumns
    blanks: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by column, what the file declares
    repairs: tuple[Repair, ...] = ()
    labels: dict[int, ValueLabels] = field(default_factory=dict)  # by column
    stored: dict[int, Cells] = field(default_factory=dict)  # by column, the numbers that were decoded


def frame_columns(frame: "pd.DataFrame") -> NamedColumns:
    limits.check_size(THE_DATA_FRAME, *frame.shape)
    named = [
        (_label(name), from_pandas(frame.index.get_level_values(level)))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    return named + [(_label(name), from_pandas(values)) for name, values in frame.items()]


def content_hash(columns: NamedColumns) -> str:
    digest = hashlib.sha256()
    for name, cells in columns:
        lengths = pc.binary_length(cells.texts).to_numpy()
        digest.update(repr((name, len(cells), len(lengths), len(cells.numbers))).encode())
        for array in (cells.codes, cells.numbers, lengths):
            digest.update(np.ascontiguousarray(array).data)
        if len(lengths):
            digest.update(cells.texts.buffers()[2][: int(lengths.sum())])
    return digest.hexdigest()


def parquet_columns(path: Path, file: str) -> NamedColumns:
    import pyarrow.parquet

    try:
        with path.open("rb") as stream:
            schema = pyarrow.parquet.read_schema(stream)
            flat = [entry.name for entry in schema if not pa.types.is_nested(entry.type)]
            parquet = pyarrow.parquet.ParquetFile(stream, read_dictionary=flat)
            limits.check_size(file, parquet.metadata.num_rows, len(schema))
            table = parquet.read()
    except (pa.ArrowException, OSError) as error:
        raise Refusal(f"{file} is damaged or cut short ({error}). Export it again.") from None
    # pandas keeps an index that counts the rows in the file's metadata alone.
    counters = [
        (index["name"], from_numbers(np.arange(index["start"], index["stop"], index["step"], dtype=float)))
        for index in (schema.pandas_metadata or {}).get("index_columns", [])
        if isinstance(index, dict)
        and index["name"] not in (None, *schema.names)
        and len(range(index["start"], index["stop"], index["step"])) == table.num_rows
    ]
    return counters + [
        (name, _joined(column.chunks))
        for name, column in zip(table.column_names, table.columns, strict=True)
        if not name.startswith("__index_level_")
    ]


def as_table(frame: Frame, settings: Settings, prefix: str) -> Table:
    columns = frame.columns
    source = frame.source
    size = len(columns[0][1]) if columns else 0
    if not size:
        raise Refusal(f"{at_start(describe(source))} has no rows. Give a table with a row for each case.")
    source = replace(source, rows=size)
    rows = np.arange(1, size + 1)
    written = [tidy(str(name)) for name, _ in columns]
    names = unique([name or f"Column {number}" for number, name in enumerate(written, 1)])
    renamed = [index for index, name in enumerate(names) if name != written[index]]
    places = tuple(prefixed(prefix, column_place(str(index + 1))) for index in renamed[:SHOWN])
    repairs = [Repair("renamed-columns", None, len(renamed), places)] if renamed else []
    origin = Origin((SourceRange(prefix, None, rows),))
    parts = [(name, cells, origin) for name, (_, cells) in zip(names, columns, strict=True)]
    made = make_columns(parts, [source], settings)
    made = tuple(
        replace(
            column,
            blanks=frame.blanks.get(index, ()),
            labels=frame.labels.get(index, ()),
            stored=frame.stored.get(index),
        )
        for index, column in enumerate(made)
    )
    repairs += tuple(
        replace(repair, places=tuple(prefixed(prefix, place) for place in repair.places))
        for repair in frame.repairs
    )
    return Table(made, rows, (source,), tuple(repairs))


def _label(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else "" if name is None else str(name)


def from_pandas(values: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    if values.dtype != object:
        try:
            array = pa.array(values, from_pandas=True)
        except (pa.ArrowException, TypeError):
            pass  # such as categories of mixed types
        else:
            chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
            if not any(
                isinstance(getattr(chunk, "dictionary", chunk), pa.ExtensionArray) for chunk in chunks
            ):
                return _joined(chunks)
    objects = np.array(values.astype(object), dtype=object)
    objects[np.asarray(values.isna())] = None
    return concatenate([from_values(objects.tolist())])


def _joined(chunks: list[pa.Array]) -> Cells:
    cells = concatenate([empty(0), *map(_from_arrow, chunks)])
    return cells.keeping(cells.counts > 0)


def _from_arrow(array: pa.Array) -> Cells:
    kind = array.type
    if pa.types.is_dictionary(kind):
        entries = _from_arrow(array.dictionary)
        return replace(entries, codes=look_up(entries.codes, codes_of(array.indices), -1))
    if pa.types.is_float16(kind):
        return from_values(list(array.to_numpy(zero_copy_only=False)))
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        array = array.cast(pa.string())  # so that 0.1 stays 0.1
        if pa.types.is_decimal(kind) and kind.scale <= 0:
            return from_texts(array)
    elif pa.types.is_integer(kind):
        if any(abs(end or 0) > EXACT for end in pc.min_max(array).as_py().values()):
            return from_texts(array.cast(pa.string()))
    elif not pa.types.is_floating(kind):
        return _from_other_than_numbers(array)
    return from_numbers(array.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _from_other_than_numbers(array: pa.Array) -> Cells:
    kind = array.type
    if pa.types.is_boolean(kind):
        return from_texts(pc.if_else(array, "TRUE", "FALSE"))
    if pa.types.is_timestamp(kind):
        clock = pc.floor_temporal(pc.local_timestamp(array), unit="second").cast(pa.timestamp("s"))
        return from_texts(pc.replace_substring(clock.cast(pa.string()), " 00:00:00", ""))
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_date(kind):
        return from_texts(array.cast(pa.string()))
    return from_values(array.to_pylist())
