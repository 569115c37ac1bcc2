"""Each row's score, sample, decile and notes."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from reportgen.intake import Column, Table
from reportgen.metrics.ranking import Ranking
from reportgen.model.equation import Equation
from reportgen.model.reader import Reader
from reportgen.prepare.labelled import Labelled
from reportgen.prepare.outcome import Outcome
from reportgen.results import SAMPLES, ScoredRows
from reportgen.utils.arrays import Floats, Ints, Mask
from reportgen.utils.text import clip

Notes = Iterable[tuple[str, Mask]]


def oddity_notes(equation: Equation, reader: Reader, scored: Mask) -> Notes:
    return [(f"{clip(name)} is {what}", rows & scored) for name, what, rows in equation.oddities(reader)]


def scored_rows(labelled: Labelled, samples: dict[str, Ints], scores: Floats, notes: Notes) -> ScoredRows:
    """Rows in none of the `samples` are the excluded ones. A row of counts that is in two goes by the last."""
    table, outcome, amounts = labelled.table, labelled.outcome, labelled.amounts
    codes, deciles = np.full(table.size, SAMPLES.index("excluded"), np.int8), np.zeros(table.size, np.int8)
    weights = labelled.row_amounts()
    for name, rows in samples.items():
        if len(rows):
            codes[rows] = SAMPLES.index(name)
            own = None if weights is None or not weights[rows].any() else weights[rows]
            if own is not None and amounts.counts is None:
                own = own / own.mean()
            deciles[rows] = Ranking.expected(scores[rows], own).deciles_of(scores[rows]).clip(1, 10)
    kept, ids = np.where(deciles > 0, scores, np.nan), ids_of(table, labelled.id)
    return ScoredRows(table.rows, ids, codes, outcomes_of(outcome), kept, deciles, _joined(notes, table.size))


def ids_of(table: Table, id: Column | None) -> pa.Array:
    if id is None:
        return pa.nulls(table.size, pa.string())
    return id.spellings.take(pa.array(id.codes, mask=id.codes < 0))


def outcomes_of(outcome: Outcome) -> Floats:
    return np.where(outcome.known, outcome.event, np.nan) if outcome.successes is None else outcome.successes


def _joined(notes: Notes, size: int) -> pa.Array:
    """Each distinct combination of notes is spelt once."""
    codes, texts = np.zeros(size, np.int64), [""]
    for note, rows in notes:
        before, position = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(texts) + position
        texts += [f"{texts[code]}; {note}".removeprefix("; ") for code in before]
    return pa.array(texts).take(codes)
