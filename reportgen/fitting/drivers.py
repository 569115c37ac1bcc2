"""Each variable of a fitted model as a reader meets it: its groups, their rates, and its weight."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from reportgen.arrays import Floats, Ints, Mask
from reportgen.fitting.banding import even_cuts
from reportgen.fitting.candidates import Grouped, Straight, in_bands
from reportgen.fitting.design import Slot, spans
from reportgen.fitting.estimates import Coefficient, Estimates
from reportgen.fitting.leaks import SUSPECT_AUC, Strength
from reportgen.fitting.trial import Trial, spreads
from reportgen.metrics.discrimination import auc
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import readable_step
from reportgen.model.terms import BLANK, small_below

DOMINANT_AUC_LOSS = 0.10
_ROWS_FOR_AVERAGES = 100_000


@dataclass(frozen=True)
class Effect:
    """Log-odds against the reference, and the average probability before and after the change."""

    estimate: float
    low: float
    high: float
    before: float
    after: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Group:
    label: str
    rows: int
    events: int
    effect: Effect | None = None
    is_reference: bool = False
    counted_under: list[str] = field(default_factory=list)
    against_raw_rates: bool = False

    @property
    def rate(self) -> float:
        return self.events / self.rows

    @property
    def is_blank(self) -> bool:
        return self.label == BLANK


@dataclass(frozen=True)
class Driver:
    name: str
    form: str
    importance: float  # its share of the spread of all contributions
    p_value: float
    vif: float | None
    auc_alone: float
    auc_without: float | None  # refitted only for a variable that might dominate
    against_raw_rates: bool
    groups: list[Group]
    step: float | None = None  # a line's readable step, and that step's effect
    effect: Effect | None = None


def describe(
    trial: Trial, estimates: Estimates, strengths: dict[str, Strength], vifs: dict[str, float]
) -> list[Driver]:
    """Most important first."""
    design, fit = trial.design, estimates.fit
    some = slice(None, None, math.ceil(design.size / _ROWS_FOR_AVERAGES))
    log_odds = design.log_odds(fit.columns, fit.beta)
    weights = spreads(design, trial.slots, fit.beta)
    drivers = []
    for slot, span in spans(trial.slots):
        found = dict(zip(slot.estimated, estimates.coefficients[span], strict=True))
        encoding, step, effect = slot.encoding, None, None
        if isinstance(encoding, Straight):
            step = _step(encoding, float(design.scales[slot.start]))
            effect, groups = _line(encoding, slot, found, step, log_odds, design.event)
            raw = (
                auc(encoding.ranking) - 0.5
                if 0 < encoding.ranking.total_events < encoding.ranking.size
                else 0
            )
            flipped = abs(raw) > 0.02 and raw * effect.estimate < 0 and effect.is_clear
        else:
            groups = _groups(encoding, slot, found, log_odds, design.event)
            flipped = any(group.against_raw_rates for group in groups)
        # Leaving it out with no refit loses at least as much, so this finds the few worth a refit.
        rest = log_odds[some] - fit.beta[span] @ design.matrix[slot.columns, some]
        alone = strengths[slot.name].auc
        refit = alone >= SUSPECT_AUC or trial.auc - _auc(rest, design.event[some]) > DOMINANT_AUC_LOSS - 0.02
        drivers.append(
            Driver(
                name=slot.name,
                form=encoding.variable.form,
                importance=weights[slot.name] / (sum(weights.values()) or 1),
                p_value=estimates.p_values[slot.name],
                vif=vifs.get(slot.name),
                auc_alone=alone,
                auc_without=trial.without(slot.name).auc if refit else None,
                against_raw_rates=bool(flipped),
                groups=groups,
                step=step,
                effect=effect,
            )
        )
    return sorted(drivers, key=lambda driver: -driver.importance)


def _auc(scores: Floats, event: Mask) -> float:
    return auc(Ranking.of(scores, event)) if 0 < event.sum() < len(event) else 0.5


def _step(line: Straight, spread: float) -> float:
    if len(line.ranking.scores) == 2:
        return float(f"{np.ptp(line.ranking.scores):.12g}")
    return max(readable_step(spread), 1.0 * line.variable.whole)


def _effect(coefficient: Coefficient, log_odds: Floats, step: float = 1.0) -> Effect:
    some = log_odds[:: math.ceil(len(log_odds) / _ROWS_FOR_AVERAGES)]
    change = coefficient.estimate * step
    before, after = (float(expit(some + shift).mean()) for shift in (0, change))
    return Effect(change, coefficient.low * step, coefficient.high * step, before, after)


def _tally(grouped: Grouped, event: Mask) -> list[tuple[str, int, int]]:
    events: Ints = np.bincount(grouped.terms[event], minlength=len(grouped.labels))
    return list(zip(map(str, grouped.labels), grouped.rows.tolist(), events.tolist(), strict=True))


def _line(
    line: Straight, slot: Slot, found: dict[int, Coefficient], step: float, log_odds: Floats, event: Mask
) -> tuple[Effect, list[Group]]:
    cuts = even_cuts(line.ranking, 4, small_below(len(event)))
    groups = [Group(*counts) for counts in _tally(in_bands(line.variable, cuts, line.values), event)]
    there = ~np.isnan(line.values)
    if line.variable.blank_listed:
        blank, effect = groups.pop(), _effect(found[1], log_odds[there]) if 1 in found else None
        groups.append(Group(blank.label, blank.rows, blank.events, effect, False, slot.repeats.get(1, [])))
    starting = line.values == line.ranking.scores[-1] if len(line.ranking.scores) == 2 else there
    return _effect(found[0], log_odds[starting if starting.any() else there], step), groups


def _groups(
    grouped: Grouped, slot: Slot, found: dict[int, Coefficient], log_odds: Floats, event: Mask
) -> list[Group]:
    of_reference = log_odds[grouped.terms == slot.reference]
    groups = [
        Group(
            *counts,
            effect=_effect(found[term], of_reference) if term in found else None,
            is_reference=term == slot.reference,
            counted_under=slot.repeats.get(term, []),
        )
        for term, counts in enumerate(_tally(grouped, event))
    ]
    base = next(group.rate for group in groups if group.is_reference)
    return [replace(group, against_raw_rates=_flips(group, base)) for group in groups]


def _flips(group: Group, base: float) -> bool:
    """Whether a clear effect points one way and the plain rates clearly the other."""
    gap, effect = group.rate - base, group.effect
    return bool(effect and effect.is_clear and abs(gap) > 0.1 * base and gap * effect.estimate < 0)
