"""Values and rows as whole numbers that are equal where they are, so that repeats are found by sorting."""

from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from reportgen.intake import Column
from reportgen.utils import cores
from reportgen.utils.arrays import Ints

Hashes = NDArray[np.unsignedinteger]  # 0 for a blank


def hashes_of(column: Column, rows: Ints) -> Hashes:
    if (values := column.settled_numbers()) is None:
        return np.asarray(column.codes.take(rows) + 1).view(np.uint32)
    values = values.take(rows)
    hashes = (values + 0.0).view(np.uint64)
    hashes += np.uint64(1)
    hashes[np.isnan(values)] = 0
    return hashes


def key_hashes(key: Column, rows: Ints) -> Hashes:
    """One customer may be typed as K12 here and as k12 there. Random codes that differ only so are rare."""
    if key.kind != "text":
        return hashes_of(key, rows)
    labels = pc.utf8_lower(pc.utf8_trim_whitespace(key.spellings)).dictionary_encode().indices.to_numpy()
    return np.append(labels + 1, 0).astype(np.uint64)[key.codes[rows]]


def mixed(hashes: Hashes, salt: int = 0) -> Hashes:
    """The finishing step of SplitMix64, so that sums and remainders of the results behave as if random."""
    result = hashes + np.uint64(0x9E3779B97F4A7C15 * (salt + 1) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        result ^= result >> np.uint64(shift)
        result *= np.uint64(factor)
    return result


def row_hashes(columns: Iterable[Hashes], size: int) -> Hashes:
    total = np.zeros(size, np.uint64)
    for salt, hashes in enumerate(columns):
        for some in cores.stretches(size):
            total[some] += mixed(hashes[some], salt)
    return total


def count_repeats(hashes: Hashes) -> int:
    """The items that equal an earlier one."""
    ordered = np.sort(hashes)
    return int((ordered[1:] == ordered[:-1]).sum())


def numbered(hashes: Hashes) -> Ints:
    """From 0, in order of first appearance. Each blank gets a number of its own."""
    apart = np.where(hashes == 0, mixed(np.arange(len(hashes), dtype=np.uint64)), hashes)
    _, first, inverse = np.unique(apart, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
