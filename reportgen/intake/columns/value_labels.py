"""Value labels: the words that an SPSS or Stata file gives to a column's codes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import Cells, Codes, codes_of, concatenate, look_up
from reportgen.intake.columns.contents import Contents
from reportgen.intake.columns.notation import ValueLabels, bare_codes
from reportgen.intake.columns.numbers import read_numbers

_MOSTLY = 2 / 3  # of a column's different values


def labelled(coded: Contents, labels: ValueLabels) -> Contents:
    """With each code that has a label replaced by it."""
    cells = coded.written
    found = _label_of_entries(coded, labels)
    if not (found >= 0).any():
        return coded
    split = len(cells.texts)
    entries = np.arange(len(found), dtype=np.int32)
    entries = np.where(found >= 0, split + found, np.where(entries < split, entries, entries + len(labels)))
    texts = pa.concat_arrays([cells.texts, pa.array([label for _, label in labels], pa.string())])
    cells = concatenate([Cells(look_up(entries, cells.codes, -1), texts, cells.numbers)])
    return Contents(cells.keeping(cells.counts > 0))


def worth_using(coded: Contents, labels: ValueLabels) -> ValueLabels:
    """A measurement stays a number if it has labels only for its missing codes, or for its two ends."""
    cells = coded.written
    found = _label_of_entries(coded, labels)
    spelt = np.isin(cells.texts.to_pylist(), [label for _, label in labels])  # in a text file stacked with it
    unlabelled = cells.keeping((found < 0) & ~cells.entries(spelt))
    bare = [*unlabelled.texts.to_pylist(), *np.unique(unlabelled.numbers).tolist()]
    named = len(np.unique(found[found >= 0]))
    if not named or named < _MOSTLY * (named + len(bare)):
        return ()
    if labelled(coded, labels).kind == "number" and not _are_numbers(labels):
        return ()  # so few rows have a label that theirs would be lost as stray words
    codes = (code if isinstance(code, str) else f"{code:.15g}" for code in bare)
    return (*labels, *((code, code) for code in codes))


def as_learnt(coded: Contents, own: ValueLabels, learnt: ValueLabels | None, *, as_text: bool) -> ValueLabels:
    """The labels by which to read a later file that has its `own`, as a model read its training file.

    A label outranks its code, since Stata and pandas number the labels afresh in each file.
    """
    if learnt is None:  # the model's file had none, so it wrote out whatever the model knows
        if as_text:
            return own if coded.kind == "number" else worth_using(coded, own)
        return own if _are_numbers(own) else ()
    if not own:
        return tuple(bare_codes(learnt).items())
    if not learnt:
        return ()
    meant = dict(learnt)
    known = {label for _, label in learnt}
    taken = {label for _, label in own}
    kept = {code: label for code, label in own if label in known or meant.get(code) != code}
    return tuple(({code: label for code, label in learnt if label not in taken} | kept).items())


def merged(parts: list[ValueLabels]) -> ValueLabels | None:
    """Those of several files as one list, or None if they give a code different labels."""
    pairs = tuple(dict.fromkeys(pair for labels in parts for pair in labels))
    return pairs if len(dict(pairs)) == len(pairs) else None


def _label_of_entries(coded: Contents, labels: ValueLabels) -> Codes:
    """For each entry, the index of its code among the labels, or -1. A number matches by value."""
    codes = pa.array([code for code, _ in labels], pa.string())
    sought = pa.array(read_numbers(codes).readings.values(first=True), from_pandas=True)
    held = pa.array(coded.entry_numbers(decimal_point=True) + 0.0, from_pandas=True)
    found = codes_of(pc.index_in(held, sought, skip_nulls=True)).copy()
    as_written = codes_of(pc.index_in(coded.written.texts, codes))
    found[: len(as_written)] = np.where(as_written >= 0, as_written, found[: len(as_written)])
    return found


def _are_numbers(labels: ValueLabels) -> bool:
    texts = pa.array([label for code, label in labels if label != code], pa.string())
    return bool(2 * read_numbers(texts).readings.readable.sum() > len(texts))
