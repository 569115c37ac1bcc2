"""What each column achieves alone, and whether that is too good to be true."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, chdtrc

from reportgen.arrays import Ints, Mask
from reportgen.fitting.banding import even_cuts
from reportgen.fitting.candidates import Candidate, Grouped, Straight, in_bands
from reportgen.formats import percent
from reportgen.intake import Column, is_placeholder
from reportgen.metrics.discrimination import auc, two_sided_p
from reportgen.metrics.ranking import Ranking
from reportgen.model.terms import BLANK, Variable, small_below
from reportgen.prepare.identifiers import name_words
from reportgen.prepare.roles import Drop
from reportgen.prepare.samples import blanks

CERTAIN_AUC, LEAK_AUC, SUSPECT_AUC = 0.995, 0.97, 0.90
_NEARLY_NEVER = 50  # times rarer than usual
_FILLERS = {"has", "had", "was", "did", "the", "flag", "value", "label", "status", "next", "month", "year"}


@dataclass(frozen=True)
class Strength:
    auc: float
    p_value: float  # of so strong a link arising by chance
    scorer: Variable  # ranks rows by this column alone


def strength(candidate: Candidate, event: Mask) -> Strength:
    plain = candidate.plain
    if isinstance(plain, Grouped):
        return _of_groups(plain, event)
    options = [_of_line(plain, event)]
    if candidate.banded:
        options.append(_of_groups(candidate.banded, event))
    elif plain.variable.blank_listed:
        cuts = even_cuts(plain.ranking, 4, small_below(len(event)))
        options.append(_of_groups(in_bands(plain.variable, cuts, plain.values), event))
    return max(options, key=lambda option: option.auc)


def _of_line(line: Straight, event: Mask) -> Strength:
    complete = line.ranking.size == len(event)
    area = auc(line.ranking if complete else Ranking.of(line.variable.filled(line.values), event))
    events = int(event.sum())
    by_chance = math.sqrt((len(event) + 1) / (12 * events * (len(event) - events)))
    scorer = line.fitted(np.array([1.0 if area >= 0.5 else -1.0]))
    return Strength(max(area, 1 - area), two_sided_p((area - 0.5) / by_chance), scorer)


def _of_groups(grouped: Grouped, event: Mask) -> Strength:
    rows = grouped.rows.astype(float)
    events = np.bincount(grouped.terms[event], minlength=len(rows)).astype(float)
    rates, overall = events / rows, event.mean()
    order = np.argsort(-rates)
    statistic = rows @ (rates - overall) ** 2 / (overall * (1 - overall))
    area = auc(Ranking(rates[order], rows[order], events[order]))
    return Strength(area, float(chdtrc(len(rows) - 1, statistic)), grouped.fitted(rates))


def find_leak(
    candidate: Candidate, alone: Strength, target: str, train: Ints, event: Mask, tried: int
) -> Drop | None:
    """`tried` is the number of columns: among many, one will look good by luck."""
    if alone.p_value * tried < 0.01:
        if alone.auc >= LEAK_AUC:
            return Drop(
                candidate.name, "leak", f"Gives the outcome away: AUC {alone.auc:.2f} alone", alone.auc
            )
        if alone.auc >= SUSPECT_AUC and _shares_a_word(candidate.name, target):
            detail = f"Named after the outcome, and has AUC {alone.auc:.2f} alone"
            return Drop(candidate.name, "leak", detail, alone.auc)
    for word, empty, rarity in _kinds_of_empty(candidate.column, train):
        if empty.mean() > 0.5 and (share := _one_outcome(event[~empty], event, rarity, 1e-4 / tried)):
            detail = f"Mostly {word}, and {percent(share)} of its other rows have one outcome"
            return Drop(candidate.name, "leak", detail, share)
    return None


def _kinds_of_empty(column: Column, train: Ints) -> Iterator[tuple[str, Mask, float]]:
    """Exports write 0 or n/a for "nothing yet". Those can also be real values, so they need a clearer case."""
    blank = blanks(column)[train]
    yield "blank", blank, 10
    if column.kind != "number":
        stand_ins = [is_placeholder(text) for text in column.spellings.to_pylist()]
        yield "blank", np.array([*stand_ins, True])[column.codes[train]], _NEARLY_NEVER
        return
    values = column.numbers()[train]
    zero = blank | (values == 0)
    if zero.mean() > 0.5 and len(np.unique(values[~zero])) >= 10:  # an amount, not a flag or a count
        yield "zero", zero, _NEARLY_NEVER


def _one_outcome(part: Mask, event: Mask, rarity: float, chance: float) -> float | None:
    """The share of `part` with one outcome, if the other is `rarity` times rarer than usual, beyond `chance`."""
    for side in (True, False):
        others, usual = int((part != side).sum()), float((event != side).mean())
        if others <= min(0.05, usual / rarity) * len(part) > 0 and bdtr(others, len(part), usual) < chance:
            return 1 - others / len(part)
    return None


def one_sided_group(candidate: Candidate, event: Mask) -> str | None:
    """The largest level that all but settles the outcome. A number has only its blanks, or a flag's 0 and 1."""
    plain = candidate.plain
    if isinstance(plain, Grouped):
        groups = {str(label): plain.terms == term for term, label in enumerate(plain.labels)}
    else:
        flags = (0, 1) if plain.variable.is_flag else ()
        groups = {BLANK: np.isnan(plain.values)} | {str(value): plain.values == value for value in flags}
    found = [label for label, rows in groups.items() if _one_outcome(event[rows], event, _NEARLY_NEVER, 1e-8)]
    return max(found, key=lambda label: groups[label].sum(), default=None)


def _shares_a_word(name: str, target: str) -> bool:
    ours, theirs = (
        {word for word in name_words(text) if len(word) > 2} - _FILLERS for text in (name, target)
    )
    return any(a.startswith(b) or b.startswith(a) for a in ours for b in theirs)
