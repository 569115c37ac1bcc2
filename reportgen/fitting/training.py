"""From training rows to a equation: encode, remove leaks, select, fit, describe."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from reportgen.arrays import Ints
from reportgen.fitting.banding import MOST_BANDS
from reportgen.fitting.candidates import Candidate, Straight, encode
from reportgen.fitting.design import Design, spans
from reportgen.fitting.drivers import Driver, describe
from reportgen.fitting.estimates import Coefficient, Estimates, estimate
from reportgen.fitting.leaks import Strength, find_leak, one_sided_group, strength
from reportgen.fitting.newton import derivatives, null_start
from reportgen.fitting.selection import Selection
from reportgen.metrics.drift import shares
from reportgen.model.equation import Equation
from reportgen.model.terms import Variable
from reportgen.prepare.outcome import Outcome
from reportgen.prepare.roles import Drop, Roles
from reportgen.settings import Settings

MOST_IN_HEAT_MAP = 11


@dataclass(frozen=True)
class Correlations:
    names: list[str]  # the outcome is last
    values: list[list[float]]


@dataclass(frozen=True)
class Record:
    """What training found. Aggregates only."""

    method: Literal["ml", "firth"]
    log_likelihood: float
    null_deviance: float
    coefficients: list[Coefficient]
    drivers: list[Driver]
    drops: list[Drop]  # in the order in which they happened
    separating: list[str]
    collinear: list[str]  # kept in spite of a high correlation or VIF
    one_sided: dict[str, str]  # by variable, a level whose rows nearly all have one outcome
    confirmed: list[str]  # by --keep
    selected: bool
    correlations: Correlations
    deviance: float = field(init=False)
    aic: float = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "deviance", -2 * self.log_likelihood)
        object.__setattr__(self, "aic", self.deviance + 2 * len(self.coefficients))


@dataclass(frozen=True, eq=False)
class Training:
    equation: Equation
    record: Record
    best_single: Variable | None  # the strongest column on its own, as a benchmark


def train_model(
    roles: Roles, outcome: Outcome, rows: Ints, settings: Settings, confirmed: set[str]
) -> Training:
    candidates, strengths, drops = _screen(roles, outcome, rows, settings)
    encodings = [encoding for c in candidates for encoding in (c.plain, c.banded) if encoding]
    lines = sum(isinstance(candidate.plain, Straight) for candidate in candidates)
    reshaped = min(lines, settings.max_variables + len(roles.kept))
    design = Design(encodings, outcome.event[rows], spare=reshaped * (MOST_BANDS + 1))
    selection = Selection(design, candidates, roles.kept)
    if not roles.exact:
        selection.run(settings, strengths)
    estimates, vifs = estimate(selection.trial, settings.firth), selection.inflation()
    close = {name for pair in selection.correlated if set(pair) <= set(vifs) for name in pair}
    record = Record(
        method=estimates.method,
        log_likelihood=estimates.fit.log_likelihood,
        null_deviance=-2 * derivatives(design, np.array([0]), null_start(design, 1))[0],
        coefficients=estimates.coefficients,
        drivers=describe(selection.trial, estimates, strengths, vifs),
        drops=[*roles.drops, *drops, *selection.drops],
        separating=estimates.separating,
        collinear=[name for name, vif in vifs.items() if vif > settings.max_vif or name in close],
        one_sided={
            name: level
            for name in selection.trial.names
            if (level := one_sided_group(selection.candidates[name], design.event))
        },
        confirmed=sorted(confirmed),
        selected=not roles.exact,
        correlations=_correlations(selection, strengths, outcome.target.column),
    )
    best = max((strengths[c.name] for c in candidates), key=lambda alone: alone.auc, default=None)
    return Training(_equation(selection, estimates, rows), record, best.scorer if best else None)


def _screen(
    roles: Roles, outcome: Outcome, rows: Ints, settings: Settings
) -> tuple[list[Candidate], dict[str, Strength], list[Drop]]:
    """Judge each column alone."""
    event, candidates, strengths, drops = outcome.event[rows], [], {}, []
    for column in roles.candidates:
        found = encode(column, rows, event, roles, allow_bands=settings.shape == "auto")
        if isinstance(found, Candidate):
            strengths[column.name] = alone = strength(found, event)
            if column.name not in roles.kept:
                found = (
                    find_leak(found, alone, outcome.target.column, rows, event, len(roles.candidates))
                    or found
                )
        if isinstance(found, Drop):
            drops.append(found)
        else:
            candidates.append(found)

    # A joint fit means nothing with nearly as many terms as rows, and must fit in memory.
    room = min(1000, max(10, len(rows) // 4), max(100, 10**9 // len(rows)))
    for candidate in sorted(
        candidates, key=lambda c: (c.name not in roles.kept, strengths[c.name].p_value, c.name)
    ):
        if room <= 0 and candidate.name not in roles.kept:
            area = strengths[candidate.name].auc
            detail = f"Too many columns to fit together, and among the weakest alone (AUC {area:.2f})"
            drops.append(Drop(candidate.name, "rfe", detail, area))
            candidates.remove(candidate)
        room -= len(candidate.plain.labels) - (not isinstance(candidate.plain, Straight))
    return candidates, strengths, drops


def _equation(selection: Selection, estimates: Estimates, rows: Ints) -> Equation:
    variables = []
    for slot, span in spans(selection.trial.slots):
        effects = np.zeros(len(slot.encoding.labels))
        effects[slot.estimated] = [coefficient.estimate for coefficient in estimates.coefficients[span]]
        variable = slot.encoding.fitted(effects)
        average = float(effects @ selection.design.means[slot.start : slot.start + len(effects)])
        groups = variable.groups(selection.candidates[slot.name].column)[rows]
        variables.append(
            replace(variable, average=average, shares=tuple(shares(groups, len(variable.group_labels))))
        )
    return Equation(intercept=estimates.coefficients[0].estimate, variables=tuple(variables))


def _correlations(selection: Selection, strengths: dict[str, Strength], target: str) -> Correlations:
    design = selection.design
    lines = [c for c in selection.candidates.values() if isinstance(c.plain, Straight)]
    close = {drop.column for drop in selection.drops if drop.reason in ("correlation", "vif")}
    telling = close | set(selection.trial.names)
    shown = sorted(lines, key=lambda c: (c.name not in telling, -strengths[c.name].auc))[:MOST_IN_HEAT_MAP]
    lines = [candidate for candidate in lines if candidate in shown]
    at = np.array([design.starts[candidate.plain] for candidate in lines], dtype=int)
    outcome = (design.event - design.event.mean()) / design.event.std()
    values = np.ones((len(at) + 1, len(at) + 1))
    values[:-1, :-1] = design.among(at)
    values[-1, :-1] = values[:-1, -1] = [design.matrix[row] @ outcome / design.size for row in at]
    return Correlations([*(candidate.name for candidate in lines), target], values.round(10).tolist())
