"""Which rows are one case: a customer who comes again, or a row that was copied."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from reportgen import cores
from reportgen.arrays import Ints, Mask
from reportgen.intake import Column
from reportgen.metrics.sample import Sample
from reportgen.prepare.identifiers import (
    MANY_VALUES,
    is_code_shaped,
    is_named_like_a_code,
    is_named_like_a_serial,
)

Prints = NDArray[np.unsignedinteger]  # equal where the values are equal; 0 for a blank
Sign = Literal["key", "measurement", "copies"]

_STEADY = 0.9  # agreement beyond chance, as Cohen's kappa
_COMMONEST = 0.1  # the most of the rows that one case may hold
_ROWS_SEARCHED, _PAIRS_COMPARED, _COLUMNS_COMPARED = 20_000, 1000, 30
_CELLS_SEARCHED = 1_500_000
_LEAST_COPIED = 0.05


@dataclass(frozen=True)
class Repeats:
    """What shows that rows repeat, and how far."""

    shown_by: Sign
    column: str | None
    rows: int
    cases: int
    rate_without_copies: float | None = None  # only where one outcome was copied far more than the other


def find_cases(
    key: Column | None,
    columns: list[Column],
    rows: Ints,
    event: Mask,
    protected: set[str],
    excluded: set[str],
) -> tuple[Ints, Repeats] | tuple[None, None]:
    """Each row's case, numbered from 0 in order of first appearance; None where every row is its own.

    `key` is an identifier known to repeat, and `columns` describe the cases. No `protected` one is called a key.
    An `excluded` one may be the key, but need not be alike in a copy.
    """
    prints = dict(zip(columns, cores.each(lambda c: _prints(c, rows), columns, len(rows)), strict=True))
    shown_by: Sign = "key"
    numbers: Ints = np.arange(len(rows))
    first = numbers
    if key is not None:
        numbers = _cases_of(_key_prints(key, rows))
        first = np.unique(numbers, return_index=True)[1]
    # A few repeats of one identifier must not hide another key, or copies, so the search goes on among its cases.
    distinct = prints if key is None else {column: own[first] for column, own in prints.items()}
    if found := _sign_in_data(distinct, rows[first], event[first], protected, excluded):
        shown_by, key, own = found
        numbers = _cases_of(own)[numbers]
    if (cases := int(numbers.max()) + 1) == len(rows):
        return None, None
    are_copies = key is None or _repeats(_row_prints(prints.values())) >= 0.9 * (len(rows) - cases)
    rate = _rate_without_copies(numbers, event) if are_copies else None
    return numbers, Repeats(shown_by, key.name if key else None, len(rows), cases, rate)


def _sign_in_data(
    prints: dict[Column, Prints], rows: Ints, event: Mask, protected: set[str], excluded: set[str]
) -> tuple[Sign, Column | None, Prints] | None:
    """What shows that these rows repeat, and prints that are equal within a case."""
    key = _key_in_data(prints, rows, event)
    if key is not None and key.name not in protected and _is_label(key, rows):
        return "key", key, _key_prints(key, rows)
    copied = _copies(list(prints.values()), event)
    used = [own for column, own in prints.items() if column.name not in excluded]
    if copied is None and len(used) < len(prints):
        copied = _copies(used, event)
    if copied is not None:
        return "copies", None, copied
    return None if key is None else ("measurement", key, prints[key])


def _key_prints(key: Column, rows: Ints) -> Prints:
    """One customer may be typed as K12 here and as k12 there. Random codes that differ only so are rare."""
    if key.kind != "text":
        return _prints(key, rows)
    labels = pc.utf8_lower(pc.utf8_trim_whitespace(key.spellings)).dictionary_encode().indices.to_numpy()
    return np.append(labels + 1, 0).astype(np.uint64)[key.codes[rows]]


def _cases_of(prints: Prints) -> Ints:
    """Each blank is a case of its own."""
    return _numbered(np.where(prints == 0, _mixed(np.arange(len(prints), dtype=np.uint64)), prints))


def duplicate_rows(columns: list[Column], sample: Sample) -> int:
    """Rows that repeat an earlier one in all these columns."""
    rows = sample.rows if sample.counts is None else np.unique(sample.rows)
    return _repeats(_row_prints(_prints(column, rows) for column in columns))


def _prints(column: Column, rows: Ints) -> Prints:
    if (values := column.settled_numbers()) is None:
        return np.asarray(column.codes.take(rows) + 1).view(np.uint32)
    values = values.take(rows)
    prints = (values + 0.0).view(np.uint64)
    prints += np.uint64(1)
    prints[np.isnan(values)] = 0
    return prints


def _mixed(prints: Prints, salt: int = 0) -> Prints:
    """The finishing step of SplitMix64, so that sums and remainders of the results behave as if random."""
    mixed = prints + np.uint64(0x9E3779B97F4A7C15 * (salt + 1) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed


def _row_prints(columns: Iterable[Prints]) -> Prints:
    total = np.zeros(1, np.uint64)
    for salt, prints in enumerate(columns):
        total = total if salt else np.zeros(len(prints), np.uint64)
        for some in cores.stretches(len(prints)):
            total[some] += _mixed(prints[some], salt)
    return total


def _repeats(prints: Prints) -> int:
    ordered = np.sort(prints)
    return int((ordered[1:] == ordered[:-1]).sum())


def _numbered(prints: Prints) -> Ints:
    _, first, inverse = np.unique(prints, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def _copies(columns: list[Prints], event: Mask) -> Prints | None:
    """People who are merely alike also have near twins, and would be as alike with each column shuffled."""
    if len(columns) < 2:
        return None
    whole, random = _row_prints(columns), np.random.RandomState(0)
    for side in (event, ~event):
        if (alike := _repeats(whole.compress(side))) < max(10, _LEAST_COPIED * side.sum()):
            continue
        shuffled = _repeats(_row_prints([random.permutation(prints[side]) for prints in columns]))
        if alike > 3 * shuffled and alike > sum(
            _repeats(whole[side] - _mixed(prints[side], salt)) - alike for salt, prints in enumerate(columns)
        ):
            return whole
    return None


def _rate_without_copies(numbers: Ints, event: Mask) -> float | None:
    """Balancing copies the rarer outcome. Where the commoner one repeats, it is those who stayed, month by month."""
    events, others = (len(np.unique(numbers[side])) for side in (event, ~event))
    times = event.sum() / events, (~event).sum() / others
    rarer, commoner = times if events <= others else times[::-1]
    return events / (events + others) if rarer > 1.3 * commoner and commoner < 1.1 else None


def _is_label(key: Column, rows: Ints) -> bool:
    """Otherwise it is a measurement that is constant for each customer, and stays a predictor."""
    if key.kind == "text" or is_named_like_a_code(key) or is_named_like_a_serial(key):
        return True
    if (key.numbers()[rows[:200]] % 1 > 0).any():  # quick for a measurement
        return False
    values = np.unique(key.numbers()[rows])
    values = values[~np.isnan(values)]
    counts_up = not (values % 1).any() and values[0] <= 1 and len(values) > 0.9 * values[-1]
    return bool(counts_up or (is_code_shaped(values) and np.mean(values % 10 == 0) < 0.3))


def _key_in_data(prints: dict[Column, Prints], rows: Ints, event: Mask) -> Column | None:
    """A column of many repeating values, within which the outcome or most other columns hardly vary.

    Or that of a panel, where nearly everything changes, but no case has the same year or visit twice.
    """
    outcomes, found = event.view(np.uint8), []
    searched = min(_ROWS_SEARCHED, max(5000, _CELLS_SEARCHED // max(1, len(prints))))
    paired = cores.each(lambda column: _pairs(column, prints[column], searched), prints, len(rows))
    for (column, own), pairs in zip(prints.items(), paired, strict=True):
        if not pairs:
            continue
        others = [values for other, values in prints.items() if other is not column][:_COLUMNS_COMPARED]
        outcome, *steady = _steadiness([outcomes, *others], *pairs)
        known = [is_steady for is_steady in steady if is_steady is not None]
        if (
            outcome
            or (sum(known) >= 2 and sum(known) > len(known) / 2)
            or (
                (any(known) or _is_label(column, rows))
                and any(_never_repeats(values, own, pairs[0]) for values in others)
            )
            or _stands_in_blocks(column, own, event, *pairs)
        ):
            found.append(column)
    # Labels before measurements; and of a customer and their town, the customer.
    return max(
        found, key=lambda c: (c.kind == "text", _is_label(c, rows), len(np.unique(prints[c]))), default=None
    )


def _pairs(column: Column, own: Prints, searched: int) -> tuple[Ints, Ints] | None:
    """Pairs of rows with one value, and as a yardstick, pairs with different ones. None if it is no key's shape."""
    start = np.unique(own[:2000], return_counts=True)[1]
    if len(start) <= MANY_VALUES and len(np.unique(own[:: 1 + len(own) // 5000])) <= MANY_VALUES:
        return None
    # Sampled by value, so that a customer's rows stay together.
    below = 2**24 * searched / len(own)
    drawn = [_mixed(own[part]) >> np.uint64(40) < below for part in cores.stretches(len(own))]
    some = np.flatnonzero((own != 0) & np.concatenate(drawn))
    some = np.random.RandomState(0).permutation(some)
    # Among numbers, the yardstick is the next value up: a measurement's neighbours resemble it, a key's do not.
    order = some[np.argsort(_mixed(own[some]) if column.kind == "text" else own[some], kind="stable")]
    same = own[order[1:]] == own[order[:-1]]
    largest = np.diff(np.flatnonzero(np.r_[True, ~same, True])).max()
    if (
        same.sum() < max(20, 0.1 * len(some))
        or (~same).sum() < MANY_VALUES
        or largest > _COMMONEST * len(own)
    ):
        return None
    pairs = np.array([order[:-1], order[1:]])
    inside, across = (
        pairs.take(at[:: 1 + len(at) // _PAIRS_COMPARED], axis=1) for at in map(np.flatnonzero, (same, ~same))
    )
    return inside, across


def _steadiness(columns: list[Prints], inside: Ints, across: Ints) -> Iterator[bool | None]:
    """Whether each column hardly varies within the key. None where it varies too little across keys to tell."""
    pairs, split = np.hstack([inside, across]), inside.shape[1]
    for values in columns:
        differ = np.not_equal(*values.take(pairs))
        within, between = (np.count_nonzero(part) / len(part) for part in (differ[:split], differ[split:]))
        expected = between * min(inside.shape[1], 3 * across.shape[1])
        yield None if expected < 12 else bool(within <= (1 - _STEADY) * between)


def _never_repeats(values: Prints, key: Prints, inside: Ints) -> bool:
    """Whether a column of fewer values than the key never agrees within it, though by chance it often would."""
    first, second = values.take(inside)
    if (first == second).any() or (first == second[::-1]).sum() < 4:  # quick for a measurement
        return False
    shares = np.unique(first, return_counts=True)[1] / len(first)
    return bool(len(first) * shares @ shares >= 15 and len(shares) < len(np.unique(key[inside[0]])))


def _stands_in_blocks(column: Column, own: Prints, event: Mask, inside: Ints, across: Ints) -> bool:
    """Each value's rows stand together, under a key's name, or in blocks of one size with outcomes that go together."""
    starts = np.flatnonzero(np.r_[True, own[1:] != own[:-1]])
    if column.kind == "date" or _repeats(own[starts[:2000]]) or _repeats(own[starts]):
        return False
    if is_named_like_a_serial(column):
        return True
    within, between = (np.mean(event[first] != event[second]) for first, second in (inside, across))
    error = np.sqrt(between * (1 - between) * (1 / inside.shape[1] + 1 / across.shape[1]))
    return bool(np.ptp(np.diff(starts)) == 0 and between - within > 2.5 * error)
