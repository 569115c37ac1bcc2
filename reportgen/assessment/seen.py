"""Which rows of a later file a model learnt from, going by its folder's scores. The model holds nothing of them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from reportgen.utils.arrays import Floats, Ints, Mask

_WINDOW, _FEWEST_CHANGES = 64, 24  # so long and so varied a run of scores never repeats by chance
_BY_CHANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Rows with an outcome, in their file's order."""

    rows: Ints  # indexes into that file
    ids: pa.Array
    scores: Floats
    actual: Floats
    totals: tuple[int, int]  # the cases with the event and without it, which tell two tables of counts apart
    is_counted: bool  # a row stands for several cases

    def take(self, chosen: Mask) -> "Outcomes":
        ids = self.ids.filter(pa.array(chosen))
        return Outcomes(
            self.rows[chosen], ids, self.scores[chosen], self.actual[chosen], self.totals, self.is_counted
        )


@dataclass(frozen=True, eq=False)
class Recognised:
    """The rows of a listing that were in the build."""

    learnt: Mask
    tested: Mask


def recognised(then: Outcomes, learnt: Mask, now: Outcomes) -> Recognised | None:
    """None where old rows cannot be told from new."""
    if (found := seen_rows(then, learnt, now)) is None:
        return None
    tested = np.zeros(len(found), dtype=bool)
    if not found.all() and not learnt.all():
        among_the_rest = seen_rows(then.take(~learnt), ~learnt[~learnt], now.take(~found))
        if among_the_rest is not None:
            tested[~found] = among_the_rest
        elif found.any():
            return None
    return Recognised(found, tested)


def seen_rows(then: Outcomes, learnt: Mask, now: Outcomes) -> Mask | None:
    """A training row shows as its score again, which stands for all its values, under the same identifier if any."""
    size = len(then.scores)
    scores = np.unique(np.append(then.scores, now.scores).round(11), return_inverse=True)[1]
    outcomes = np.unique(np.append(then.actual, now.actual), return_inverse=True)[1]

    def matched(keys: Ints) -> Mask:
        return _matched(keys[:size][learnt], outcomes[:size][learnt], keys[size:], outcomes[size:])

    if then.totals == now.totals and not _are_named(then, now) and _is_same(size, scores, outcomes):
        return learnt
    if _are_named(then, now):
        ids = pa.concat_arrays([then.ids, now.ids]).dictionary_encode().indices.to_numpy().astype(np.int64)
        if np.isin(ids[size:], ids[:size]).any():
            return matched(ids * (scores.max() + 1) + scores)
    if _scores_tell_rows_apart(scores[:size][learnt], scores[size:]):
        return matched(scores)
    rows = scores * (outcomes.max() + 1) + outcomes
    whole, alone = (
        _in_runs(rows[:size], learnt, rows[size:]),
        _in_runs(rows[:size][learnt], learnt[learnt], rows[size:]),
    )
    if (whole | alone).any():
        return whole | alone
    if not then.is_counted and _holds_them_all(rows[:size], rows[size:]):
        # Rows with one score and one outcome count alike in every figure, so it does not matter which are taken.
        return _pair_off(rows[:size][learnt], rows[size:])[1]
    could_be_old = not _are_named(then, now) and np.isin(rows[size:], rows[:size][learnt]).any()
    return None if could_be_old else np.zeros(len(now.scores), dtype=bool)


def _holds_them_all(then: Ints, now: Ints) -> bool:
    """Whether each kind of row is there at least as often as it was, which a fresh file would not bring about."""
    kinds = max(then.max(), now.max()) + 1
    before, after = np.bincount(then, minlength=kinds), np.bincount(now, minlength=kinds)
    if (after < before).any():
        return False
    there = before > 0
    # A fresh file has its share of each kind's rows, and needs half of them to hold as many.
    together = (before + after)[there]
    chances = scipy.special.bdtrc((together - 1) // 2, together, len(now) / (len(then) + len(now)))
    return bool(np.log(chances.clip(1e-300)).sum() < np.log(_BY_CHANCE))


def _are_named(then: Outcomes, now: Outcomes) -> bool:
    return not then.ids.null_count and not now.ids.null_count


def _is_same(size: int, scores: Ints, outcomes: Ints) -> bool:
    """The very same file, which may be too short and too full of ties to be known in any other way."""
    return all(np.array_equal(values[:size], values[size:]) for values in (scores, outcomes))


def _pair_off(then: Ints, now: Ints) -> tuple[Mask, Mask]:
    """The items on each side that have an equal on the other, each used once."""

    def within(own: Ints, other: Ints) -> Mask:
        order, others = np.argsort(own, kind="stable"), np.sort(other)
        ordered = own[order]
        equals = np.searchsorted(others, ordered, "right") - np.searchsorted(others, ordered)
        found = np.zeros(len(own), dtype=bool)
        found[order] = np.arange(len(own)) - np.searchsorted(ordered, ordered) < equals
        return found

    return within(then, now), within(now, then)


def _matched(then: Ints, then_outcomes: Ints, now: Ints, now_outcomes: Ints) -> Mask:
    """If many of the same cases come with another outcome, this is a later period, and every row of it is new."""
    kinds = max(then_outcomes.max(initial=0), now_outcomes.max(initial=0)) + 1
    used, same = _pair_off(then * kinds + then_outcomes, now * kinds + now_outcomes)
    changed = _pair_off(then[~used], now[~same])[1]
    if changed.sum() > max(2, 0.02 * same.sum()):
        return np.zeros(len(now), dtype=bool)
    same[np.flatnonzero(~same)[changed]] = True
    return same


def _scores_tell_rows_apart(then: Ints, now: Ints) -> bool:
    """By the chance that a fresh row has a training row's score (Good 1953), or by how many unique ones recur."""
    values, rows = np.unique(then, return_counts=True)
    unique = values[rows == 1]
    if len(unique) >= 0.98 * len(then):
        return True
    by_chance = 1 - np.exp(-(2 * (rows == 2).sum() + 1) / max(1, len(unique)) * len(now) / len(then))
    return bool(len(unique) >= 20 and by_chance < 0.75 and np.isin(unique, now).mean() > 0.95)


def _in_runs(then: Ints, learnt: Mask, now: Ints) -> Mask:
    """Where many rows share a score, long runs in the same order still show the same file."""
    found = np.zeros(len(now), dtype=bool)
    if min(len(then), len(now)) < _WINDOW:
        return found
    factors = np.random.RandomState(0).randint(1, 2**62, _WINDOW, dtype=np.int64)
    old, new = (sliding_window_view(rows.astype(np.int64), _WINDOW) @ factors for rows in (then, now))
    order = np.argsort(old)
    partners = order[np.searchsorted(old[order], new).clip(None, len(old) - 1)]
    changes = sliding_window_view(now[1:] != now[:-1], _WINDOW - 1).sum(axis=1)
    starts = np.flatnonzero((old[partners] == new) & (changes >= _FEWEST_CHANGES))
    for offset in range(_WINDOW):
        found[starts + offset] = learnt[partners[starts] + offset]
    return found
