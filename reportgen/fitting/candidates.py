"""Turn a column into something that a regression can take, learning only from the training rows."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.errors import Refusal, nearest
from reportgen.fitting.banding import best_bands, even_cuts
from reportgen.intake import Column
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import outward
from reportgen.model.terms import BLANK, OTHER, Bands, Levels, Line, cut, small_below, spelt
from reportgen.prepare.roles import Drop, Roles
from reportgen.text import clip, fold, tidy

MOST_LEVELS = 30
MOST_EXACT_LEVELS = 200
_MOST_SPELLINGS = 20


@dataclass(frozen=True, eq=False)
class Straight:
    """A number as a line: a slope, and an indicator if blanks are listed."""

    variable: Line
    values: Floats  # of the training rows, blanks as NaN
    ranking: Ranking  # of the values that are there

    @property
    def labels(self) -> list[str | None]:
        return [None, BLANK] if self.variable.blank_listed else [None]

    def features(self) -> list[Floats | Mask]:
        filled = self.variable.filled(self.values)
        return [filled, np.isnan(self.values)] if self.variable.blank_listed else [filled]

    def fitted(self, effects: Floats) -> Line:
        return replace(self.variable, slope=float(effects[0]), blank_effect=float(effects[1:].sum()))


@dataclass(frozen=True, eq=False)
class Grouped:
    """Levels or bands: an indicator for each group that is large enough to have its own effect."""

    variable: Bands | Levels
    term_of_group: Ints  # -1 for a group that takes the average effect
    terms: Ints  # of the training rows
    labels: list[str | None]
    preferred: int | None = None  # the reference that the analyst asked for

    @property
    def rows(self) -> Ints:
        return np.bincount(self.terms, minlength=len(self.labels))

    def features(self) -> list[Floats | Mask]:
        return [self.terms == term for term in range(len(self.labels))]

    def fitted(self, effects: Floats) -> Bands | Levels:
        by_group = np.append(effects, np.average(effects, weights=self.rows))[self.term_of_group].tolist()
        if isinstance(self.variable, Bands):
            return replace(self.variable, effects=tuple(by_group[:-1]), blank_effect=by_group[-1])
        *listed, blank, other = by_group
        return replace(self.variable, effects=tuple(listed), blank_effect=blank, other_effect=other)


Encoding = Straight | Grouped


@dataclass(frozen=True, eq=False)
class Candidate:
    column: Column
    plain: Encoding  # a number's line, or a category's levels
    banded: Grouped | None = None

    @property
    def name(self) -> str:
        return self.column.name


def encode(column: Column, train: Ints, event: Mask, roles: Roles, allow_bands: bool) -> Candidate | Drop:
    if column.kind == "number" and column.name not in roles.categorical:
        return _number(column, train, event, roles.exact, allow_bands)
    return _category(column, train, roles)


def _number(column: Column, train: Ints, event: Mask, exact: bool, allow_bands: bool) -> Candidate | Drop:
    values = column.numbers()[train]
    there = ~np.isnan(values)
    present, small = values[there], small_below(len(values))
    blank_listed = len(values) - len(present) >= small
    if len(present) == 0 or present.min() == present.max():
        if len(present) and blank_listed:  # a tick box: 1 or blank
            return _levels(column, train, numeric=True, pool=False, reference=None)
        return Drop(column.name, "constant", "The same in every training row")
    floor, ceiling = (None, None) if exact else _stray_limits(present)
    if floor is not None or ceiling is not None:
        present = np.clip(present, floor, ceiling)
    ranking = Ranking.of(present, event[there])
    low, high = outward(ranking.scores[-1], ranking.scores[0])
    line = Line(
        name=column.name,
        blank_listed=bool(blank_listed),
        cuts=even_cuts(ranking, 10, small),
        low=low,
        high=high,
        whole=not (ranking.scores % 1).any(),
        typical=float(np.median(present)),
        floor=floor,
        ceiling=ceiling,
    )
    cuts = best_bands(ranking, small) if allow_bands and not exact else None
    return Candidate(column, Straight(line, values, ranking), in_bands(line, cuts, values) if cuts else None)


def _stray_limits(values: Floats) -> tuple[float | None, float | None]:
    """Limits for a line, on a side where a few values lie five times the usual range beyond it."""
    few = max(1, len(values) // 100)
    ordered = np.sort(values)
    start, end = ordered[few], ordered[-1 - few]
    if start >= end:
        return None, None
    usual = ordered[(ordered >= start - 5 * (end - start)) & (ordered <= end + 5 * (end - start))]
    low, high = outward(usual[0], usual[-1])
    return (low if ordered[0] < low else None), (high if ordered[-1] > high else None)


def in_bands(line: Line, cuts: tuple[float, ...], values: Floats) -> Grouped:
    shared = {
        key: value for key, value in asdict(line).items() if key not in ("form", "slope", "floor", "ceiling")
    }
    bands = Bands(**{**shared, "cuts": cuts})
    term_of_group = np.arange(len(cuts) + 2, dtype=np.int16)
    if not line.blank_listed:
        term_of_group[-1] = np.searchsorted(cuts, line.typical, side="right")
    labels: list[str | None] = [*bands.group_labels[: len(cuts) + 1 + line.blank_listed]]
    return Grouped(bands, term_of_group, term_of_group[cut(values, cuts)], labels)


def _category(column: Column, train: Ints, roles: Roles) -> Candidate | Drop:
    numeric = column.kind == "number" and not column.unreadable().any()
    return _levels(column, train, numeric, not roles.exact, roles.references.get(column.name))


def tally_levels(column: Column, rows: Ints, numeric: bool) -> dict[str, tuple[int, list[str]]]:
    """By key, commonest first: a level's rows, and its spellings, commonest first. Blank has the key ""."""
    codes, spellings = spelt(column, numeric)
    counts = np.bincount(codes[rows] + 1, minlength=len(spellings) + 1)
    seen = sorted((-int(n), text) for n, text in zip(counts, ["", *spellings], strict=True) if n)
    levels: dict[str, tuple[int, list[str]]] = {}
    for minus_rows, text in seen:
        total, written = levels.get(key := fold(text), (0, []))
        levels[key] = total - minus_rows, [*written, text][:_MOST_SPELLINGS]
    return dict(sorted(levels.items(), key=lambda item: (-item[1][0], item[0])))


def _levels(
    column: Column, train: Ints, numeric: bool, pool: bool, reference: str | None
) -> Candidate | Drop:
    found, small = tally_levels(column, train, numeric), small_below(len(train))
    wanted = None if reference is None else _reference_key(column, reference, found)
    keys = list(found)
    if pool and len(keys) > 2:
        keys = [
            key
            for at, key in enumerate(keys)
            if key == wanted or (at < MOST_LEVELS and found[key][0] >= small)
        ]
    elif len(keys) > min(MOST_EXACT_LEVELS, max(2, len(train) / 2)):
        raise Refusal(
            f'--feature "{clip(column.name)}" has {len(keys):,} different values, too many to give each an effect. '
            "Leave it out, turn it into a number, or use --keep, which pools the rare ones."
        )
    pooled_rows = len(train) - sum(found[key][0] for key in keys)
    if len(keys) + (pooled_rows >= small) < 2:
        why = "The same in every training row" if len(found) < 2 else "Too few rows share a second value"
        return Drop(column.name, "constant", why)

    named = sorted(filter(None, keys), key=float if numeric else str)
    variable = Levels(
        name=column.name,
        blank_listed="" in keys,
        labels=tuple(tidy(found[key][1][0]) for key in named),
        numeric=numeric,
        spellings=tuple(tuple(found[key][1]) for key in named),
    )
    terms = [*named, *([""] * variable.blank_listed)]
    labels: list[str | None] = [*variable.group_labels[: len(terms)]]
    if pooled_rows >= small:
        other = len(labels)
        labels.append(OTHER)
    else:
        other = terms.index(keys[0] if wanted is None else wanted) if pooled_rows else -1
    term_of_group = np.array(
        [*range(len(named)), len(named) if variable.blank_listed else other, other], np.int16
    )
    preferred = None if wanted is None else terms.index(wanted)
    rows = term_of_group[variable.groups(column)[train]]
    return Candidate(column, Grouped(variable, term_of_group, rows, labels, preferred))


def _reference_key(column: Column, reference: str, found: dict[str, tuple[int, list[str]]]) -> str:
    key = "" if fold(reference) == BLANK else fold(reference)
    if key not in found:
        options = nearest(reference, (written[0] or BLANK for _, written in found.values()))
        raise Refusal(
            f'--reference: no training row of "{clip(column.name)}" is "{clip(reference)}". {options}'
        )
    return key
