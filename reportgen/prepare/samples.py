"""Which cases train the model and which test it. This comes before anything is learnt."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from reportgen.config.settings import TEST_SIZE, Settings
from reportgen.errors import Refusal
from reportgen.intake import Column, Table
from reportgen.metrics.sample import Sample
from reportgen.prepare.labelled import Labelled
from reportgen.prepare.roles import Roles
from reportgen.utils.arrays import Floats, Ints, Mask
from reportgen.utils.text import clip, count, fold

MOST_CASES_TO_FOLD, FOLDS, REPEATS = 2000, 5, 5
_MOST_ROWS_TO_REPEAT = 20_000
LEAST_TO_TRAIN = 3

Pair = tuple[Sample, Sample]  # to learn from, and to be judged on


@dataclass(frozen=True)
class Split:
    method: Literal["random", "folds", "date", "column", "none"]
    seed: int | None = None
    column: str | None = None
    start: str | None = None  # the first test date
    folds: int | None = None
    repeats: int | None = None
    straddling: int = 0  # cases with rows on both sides, which only a column or a date can bring about


@dataclass(frozen=True, eq=False)
class Samples:
    split: Split
    train: Sample
    test: Sample | None = None
    repeats: list[list[Pair]] = field(
        default_factory=list
    )  # of cross-validation: each has a pair for each fold


def blanks(column: Column) -> Mask:
    return np.isnan(column.numbers()) if column.kind == "number" else column.codes < 0


def unusable_rows(table: Table, roles: Roles, settings: Settings) -> dict[str, Mask]:
    """By reason, the rows that the settings keep out of both samples."""
    found = {}
    if settings.missing == "drop":
        found = {f"{clip(column.name)} is blank": blanks(column) for column in roles.candidates}
    if settings.split is not None:
        column = table.column(settings.split)
        sides = _marked(column, {"test", "testing", "train", "training"})
        found[f"{clip(column.name)} is neither train nor test"] = ~sides
    elif settings.date is not None and settings.test_size != 0:
        column = table.column(settings.date)
        found[f"{clip(column.name)} holds no date"] = np.isnat(column.dates())
    return found


def split_cases(labelled: Labelled, settings: Settings) -> Samples:
    samples = _split(labelled.table, labelled.sample, settings)
    pairs = [pair for repeat in samples.repeats for pair in repeat]
    for train in (samples.train, *(train for train, _ in pairs)):
        _require_both_outcomes(labelled, train, "training", LEAST_TO_TRAIN)
    if samples.test:
        _require_both_outcomes(labelled, samples.test, "test", 1)
    return samples


def _split(table: Table, sample: Sample, settings: Settings) -> Samples:
    share = TEST_SIZE if settings.test_size is None else settings.test_size
    if settings.split is not None:
        column = table.column(settings.split)
        return divided(
            sample, _marked(column, {"test", "testing"})[sample.rows], Split("column", column=column.name)
        )
    if share == 0 or not sample.has_both_outcomes:
        return Samples(Split("none"), sample)
    if settings.date is not None:
        column = table.column(settings.date)
        days = column.dates().astype("datetime64[D]")[sample.rows]
        if (start := latest_start(days, sample, share)) is None:
            raise Refusal(
                f'--date needs at least two dates, and "{clip(column.name)}" has one. Name another column.'
            )
        return divided(sample, days >= start, Split("date", column=column.name, start=str(start)))
    # RandomState's stream is frozen, so a seed means the same split under any later numpy.
    random = np.random.RandomState(settings.seed)
    if settings.folds or (settings.test_size is None and sample.headcount() <= MOST_CASES_TO_FOLD + 0.5):
        return _folded(sample, settings, random)
    split = Split("random", settings.seed)
    if sample.counts is not None:
        return Samples(split, *_parted(sample, random.binomial(sample.counts.astype(np.int64), share)))
    return divided(sample, _at_random(sample, share, random), split)


def divided(sample: Sample, is_test: Mask, split: Split) -> Samples:
    if sample.cases is not None:
        split = replace(split, straddling=len(np.intersect1d(sample.cases[is_test], sample.cases[~is_test])))
    return Samples(split, sample.take(~is_test), sample.take(is_test, "test") if is_test.any() else None)


def _parted(sample: Sample, held_out: Ints) -> Pair:
    """Of a table of counts, cases are held out, not rows."""
    assert sample.counts is not None
    left = sample.counts - held_out
    return replace(sample, counts=left).take(left > 0), replace(sample, counts=held_out.astype(float)).take(
        held_out > 0, "test"
    )


def _marked(column: Column, words: set[str]) -> Mask:
    return np.array([*(fold(text) in words for text in column.spellings.to_pylist()), False])[column.codes]


def latest_start(
    days: "np.typing.NDArray[np.datetime64]", sample: Sample, share: float
) -> np.datetime64 | None:
    """The change of day that comes nearest to leaving that share of the cases after it."""
    distinct, at = np.unique(days, return_inverse=True)
    if len(distinct) < 2:
        return None
    cases = np.bincount(at, sample.counts)
    later = 1 - np.cumsum(cases)[:-1] / cases.sum()
    return np.datetime64(distinct[1 + np.argmin(np.abs(later - share))])


def _strata(sample: Sample, random: np.random.RandomState) -> tuple[Ints, list[tuple[Ints, Floats]]]:
    """Each entry's case; and for each outcome, its cases in random order, with their rows.

    A case counts as an event if any of its rows is one.
    """
    cases = np.arange(len(sample.rows)) if sample.cases is None else sample.cases
    sizes, has_event = np.bincount(cases).astype(float), np.bincount(cases, sample.event) > 0
    order = random.permutation(len(sizes))
    return cases, [
        (stratum, sizes[stratum]) for stratum in (order[has_event[order]], order[~has_event[order]])
    ]


def _at_random(sample: Sample, share: float, random: np.random.RandomState) -> Mask:
    cases, strata = _strata(sample, random)
    held_back = np.zeros(cases.max() + 1, dtype=bool)
    for stratum, rows in strata:
        wanted = np.cumsum(rows) - rows / 2 <= share * rows.sum()
        held_back[stratum[: max(1, int(wanted.sum()))]] = True
    return held_back[cases]


def _folded(sample: Sample, settings: Settings, random: np.random.RandomState) -> Samples:
    folds, cases = settings.folds or FOLDS, round(sample.headcount())
    if folds > cases:
        raise Refusal(
            f"--folds {folds} is more than the {count(cases, 'case')} with an outcome. Ask for fewer."
        )
    repeats = REPEATS if len(sample.rows) <= _MOST_ROWS_TO_REPEAT else 1
    dealt = [_dealt(sample, folds, random) for _ in range(repeats)]
    return Samples(Split("folds", settings.seed, folds=folds, repeats=repeats), sample, repeats=dealt)


def _dealt(sample: Sample, folds: int, random: np.random.RandomState) -> list[Pair]:
    """The cases of each outcome are dealt out in turn, like cards."""
    if sample.counts is not None:
        left, pairs = sample.counts.astype(np.int64), []
        for remaining in range(folds, 0, -1):
            left -= (held_out := random.binomial(left, 1 / remaining))
            pairs.append(_parted(sample, held_out))
        return [pair for pair in pairs if pair[1].size]
    return _folds(sample, _hands(sample, folds, random))


def folds_apart(sample: Sample, groups: Ints, folds: int) -> list[Pair]:
    """Folds that never part a group. Within each, the rows count as they do in the sample."""
    return _folds(sample, _hands(replace(sample, cases=groups), folds, np.random.RandomState(0)))


def _hands(sample: Sample, folds: int, random: np.random.RandomState) -> Ints:
    cases, strata = _strata(sample, random)
    order = np.concatenate([stratum for stratum, _ in strata])
    return (np.argsort(order) % folds)[cases]


def _folds(sample: Sample, hands: Ints) -> list[Pair]:
    return [(sample.take(hands != hand), sample.take(hands == hand, "test")) for hand in np.unique(hands)]


def _require_both_outcomes(labelled: Labelled, sample: Sample, name: str, least: int) -> None:
    events, others, target = sample.events, sample.size - sample.events, labelled.outcome.target
    if min(events, others) < least:
        worst = sorted(labelled.exclusions.items(), key=lambda item: -item[1].sum())[:2]
        lost = "".join(f" {count(int(gone.sum()), 'row')} left out because {why}." for why, gone in worst)
        raise Refusal(
            f"Once split, the {name} rows hold {events:,} with {clip(target.column)} = "
            f"{clip(target.event)} and {others:,} without; each needs at least {least}.{lost} "
            "Change --test-size, --split, --date or --missing, or add rows."
        )
