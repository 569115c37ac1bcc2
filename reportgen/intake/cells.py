"""One column's cells before they are typed. Each text is held once, so that it is examined once."""

import datetime
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from python_calamine import CellError

from reportgen.utils.arrays import Floats, Mask
from reportgen.utils.cores import cached_property

Codes = NDArray[np.int32]
Indexes = NDArray[np.int64]

EXACT = 2**53  # whole numbers beyond this lose digits in a float
_PADDING = " \t\r\n\v\f\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


def to_mask(array: pa.Array) -> Mask:
    return np.asarray(array.to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(texts: pa.Array, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(texts, pattern)) if len(texts) else np.zeros(0, np.bool_)


def codes_of(indices: pa.Array) -> Codes:
    return np.asarray(
        indices.cast(pa.int32()).fill_null(-1) if indices.null_count else indices, dtype=np.int32
    )


def look_up(values: NDArray[Any], codes: NDArray[Any], blank: object) -> NDArray[Any]:
    """`values[codes]`, with `blank` wherever the code is -1."""
    return np.append(values, np.array([blank], values.dtype)).take(codes)


def spell_numbers(numbers: Floats) -> pa.Array:
    """The shortest text that reads back exactly, and whole numbers in full."""
    whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**63)
    digits = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
    return digits if whole.all() else pc.if_else(whole, digits, pa.array(numbers).cast(pa.string()))


@dataclass(frozen=True, eq=False)
class Cells:
    """The entries are the distinct `texts`, then the `numbers` that the source stored as numbers."""

    codes: Codes  # each row's entry; -1 for an empty cell
    texts: pa.Array = field(default_factory=lambda: pa.array([], pa.string()))
    numbers: Floats = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def counts(self) -> Indexes:
        """The rows that hold each entry."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + len(self.numbers) + 1)[1:]

    def entries(self, among_texts: Mask) -> Mask:
        return np.append(among_texts, np.zeros(len(self.numbers), np.bool_))

    def where(self, among_texts: Mask) -> Mask:
        """The rows that hold one of the marked texts."""
        if not among_texts.any():
            return np.zeros(len(self), np.bool_)
        return look_up(self.entries(among_texts), self.codes, False)

    def spelled(self, rows: Indexes) -> list[str]:
        """The text of a few rows."""
        codes = self.codes[rows]
        result = np.full(len(codes), "", object)
        is_number = codes >= len(self.texts)
        is_text = (codes >= 0) & ~is_number
        result[is_text] = self.texts.take(codes[is_text]).to_pylist()
        if is_number.any():
            result[is_number] = spell_numbers(self.numbers[codes[is_number] - len(self.texts)]).to_pylist()
        return list(result)

    def take(self, rows: Indexes) -> "Cells":
        """These rows, with -1 for an empty one, and only the entries that they use."""
        taken = Cells(look_up(self.codes, rows, -1), self.texts, self.numbers)
        return taken.keeping(taken.counts > 0)

    def keeping(self, kept: Mask) -> "Cells":
        """Rows with any other entry become empty."""
        if kept.all():
            return self
        renumbered = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
        split = len(self.texts)
        return Cells(
            look_up(renumbered, self.codes, -1), self.texts.filter(kept[:split]), self.numbers[kept[split:]]
        )


def empty(rows: int) -> Cells:
    return Cells(np.full(rows, -1, np.int32))


def concatenate(parts: Sequence[Cells]) -> Cells:
    """One part under another. Texts lose their outer spaces here, and equal ones become one entry."""
    texts = pc.utf8_trim(pa.concat_arrays([part.texts for part in parts]), _PADDING)
    distinct = pc.if_else(pc.equal(texts, ""), None, texts).dictionary_encode()
    text_codes = codes_of(distinct.indices)
    codes = []
    next_text = 0
    next_number = len(distinct.dictionary)
    for part in parts:
        own_texts = text_codes[next_text : next_text + len(part.texts)]
        own_numbers = np.arange(next_number, next_number + len(part.numbers), dtype=np.int32)
        codes.append(look_up(np.append(own_texts, own_numbers), part.codes, -1))
        next_text += len(part.texts)
        next_number += len(part.numbers)
    return Cells(np.concatenate(codes), distinct.dictionary, np.concatenate([part.numbers for part in parts]))


def from_numbers(numbers: Floats) -> Cells:
    filled = ~np.isnan(numbers)
    return Cells(np.where(filled, np.cumsum(filled) - 1, -1).astype(np.int32), numbers=numbers[filled])


def from_texts(texts: pa.Array) -> Cells:
    """A part for `concatenate`."""
    return from_dictionary(texts.dictionary_encode())


def from_dictionary(encoded: pa.DictionaryArray) -> Cells:
    """A part for `concatenate`."""
    return Cells(codes_of(encoded.indices), encoded.dictionary.cast(pa.string()).fill_null(""))


def from_values(values: Sequence[Any]) -> Cells:
    """A part for `concatenate`, from Python values of any mix of types."""
    if len(values) and type(values[0]) is str:
        with suppress(pa.ArrowException):  # trying is quicker than asking each value for its type
            return from_texts(_strings(values))
    types = set(map(type, values)) - {NoneType}
    if not types:
        return empty(len(values))
    if types == {float}:
        return from_numbers(np.array(values, np.float64))
    if types == {str}:
        return from_texts(_strings(values))
    plain = [value if type(value) is float else _plain(value) for value in values]
    texts = from_texts(_strings([value if isinstance(value, str) else None for value in plain]))
    numbers = from_numbers(np.array([math.nan if isinstance(value, str) else value for value in plain]))
    codes = np.where(numbers.codes >= 0, numbers.codes + len(texts.texts), texts.codes)
    return Cells(codes, texts.texts, numbers.numbers)


def _strings(values: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # half of a surrogate pair, left by an earlier misreading
        mended = [value.encode(errors="replace") if isinstance(value, str) else value for value in values]
        return pa.array(mended, pa.string())


def _plain(value: object) -> str | float:
    match value:
        case None:
            return math.nan
        case str():
            return value
        case datetime.datetime():
            local = value.replace(tzinfo=None) if value.tzinfo else value
            return local.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case datetime.date():
            return value.isoformat()
        case bool() | np.bool_():
            return "TRUE" if value else "FALSE"
        case float() | np.floating():
            return float(str(value))  # so that 0.1 in single precision stays 0.1
        case int() | np.integer() if abs(int(value)) <= EXACT:
            return float(value)
        case Decimal() if value != value.to_integral_value() or abs(value) <= EXACT:
            return float(value)
        case bytes():
            return value.decode(errors="replace")
        case CellError():
            return value.value
        case _:
            return str(value)
