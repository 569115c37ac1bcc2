"""Choose the variables: correlation, recursive elimination, VIF, then p-values. Each drop is logged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from reportgen.arrays import Floats
from reportgen.document.formats import P_VALUE
from reportgen.metrics.discrimination import auc
from reportgen.metrics.ranking import Ranking
from reportgen.model.banding import band_penalty
from reportgen.model.candidates import Candidate, Encoding, Straight
from reportgen.model.design import Design, Slot, columns_of, spans
from reportgen.model.leaks import Strength
from reportgen.model.newton import Fit, newton, warm_start
from reportgen.model.roles import Drop, Reason
from reportgen.settings import Settings
from reportgen.text import clip, listed

MOST_AUC_LOST = 0.01
_ONE_AT_A_TIME = 40  # variables over the limit; beyond that, the weakest tenth go together


@dataclass(frozen=True, eq=False)
class Trial:
    """One set of variables, fitted when first asked."""

    design: Design
    slots: list[Slot]
    start: Floats

    @classmethod
    def of(cls, design: Design, slots: list[Slot], near: Fit | None = None) -> "Trial":
        return cls(design, slots, warm_start(design, columns_of(slots), near))

    @cached_property
    def fit(self) -> Fit:
        return newton(self.design, columns_of(self.slots), self.start, ridge=1e-4, tolerance=1e-3)

    @cached_property
    def auc(self) -> float:
        return auc(Ranking.of(self.design.log_odds(self.fit.columns, self.fit.beta), self.design.event))

    @property
    def names(self) -> list[str]:
        return [slot.name for slot in self.slots]

    def using(self, encodings: list[Encoding]) -> "Trial":
        slots = [slot for slot in self.design.resolve(encodings) if not slot.is_redundant]
        return Trial.of(self.design, slots, self.fit)

    def without(self, *names: str) -> "Trial":
        rest = [slot for slot in self.slots if slot.name not in names]
        if any(set(sources) & set(names) for slot in rest for sources in slot.repeats.values()):
            return self.using([slot.encoding for slot in rest])
        # The quadratic approximation's best point with the dropped coefficients at zero.
        gone = ~np.isin(self.fit.columns, columns_of(rest))
        beta, covariance = self.fit.beta, self.fit.covariance
        weights = np.linalg.solve(covariance[np.ix_(gone, gone)], beta[gone])
        if beta[gone] @ weights > 50 or self.is_unstable(slice(None)):
            return Trial.of(self.design, rest, None if self.is_unstable(slice(None)) else self.fit)
        return Trial(self.design, rest, (beta - covariance[:, gone] @ weights)[~gone])

    def is_unstable(self, span: slice) -> bool:
        """Whether an effect is uncertain by many units of log-odds, as under separation."""
        errors = np.sqrt(np.abs(np.diag(self.fit.covariance))) * self.design.reach[self.fit.columns]
        return bool(errors[span].max() > 5)

    def p_values(self) -> dict[str, float]:
        """Wald's test of each whole variable; the likelihood ratio where Wald's would drop the strongest."""
        found = {}
        for slot, span in spans(self.slots):
            if self.is_unstable(span):
                statistic = 2 * (self.fit.log_likelihood - self.without(slot.name).fit.log_likelihood)
            else:
                statistic = wald_statistic(self.fit, span)
            found[slot.name] = float(chdtrc(len(slot.estimated), max(0.0, statistic)))
        return found


def wald_statistic(fit: Fit, span: slice) -> float:
    return float(fit.beta[span] @ np.linalg.solve(fit.covariance[span, span], fit.beta[span]))


def spreads(design: Design, slots: list[Slot], beta: Floats) -> dict[str, float]:
    """The standard deviation of each variable's contribution to the log-odds."""
    return {
        slot.name: float(np.sqrt(abs(beta[span] @ design.among(slot.columns) @ beta[span])))
        for slot, span in spans(slots)
    }


class Selection:
    def __init__(self, design: Design, candidates: list[Candidate], kept: set[str]) -> None:
        self.design, self.kept = design, kept
        self.candidates = {candidate.name: candidate for candidate in candidates}
        self.drops: list[Drop] = []
        self.correlated: list[tuple[str, str]] = []  # pairs whose difference carries the signal
        # Of two columns that say the same, the first stays, unless the analyst kept the second.
        by_claim = sorted(candidates, key=lambda candidate: candidate.name not in kept)
        distinct = {slot.name for slot in self._distinct([candidate.plain for candidate in by_claim])}
        encodings = [c.banded or c.plain for c in candidates if c.name in distinct]
        self.trial = Trial.of(design, self._distinct(encodings))

    def _distinct(self, encodings: list[Encoding]) -> list[Slot]:
        slots = self.design.resolve(encodings)
        for slot in slots:
            if slot.is_redundant:
                sources = list(dict.fromkeys(clip(name) for names in slot.repeats.values() for name in names))
                self.drops.append(Drop(slot.name, "duplicate", f"Follows exactly from {listed(sources, 3)}"))
        return [slot for slot in slots if not slot.is_redundant]

    def run(self, settings: Settings, strengths: dict[str, Strength]) -> None:
        self._drop_correlated(settings.max_correlation, strengths)
        self._eliminate(settings.max_variables)
        self._drop_inflated(settings.max_vif)
        self._confirm_bands()
        self._drop_insignificant(settings.max_p)

    def inflation(self) -> dict[str, float]:
        """With each number as a line, even if banded: bands of close numbers would hide or invent overlap."""
        slots = self.design.resolve([self.candidates[name].plain for name in self.trial.names])
        return self.design.inflation([slot for slot in slots if not slot.is_redundant])

    def _droppable(self, figures: dict[str, float]) -> list[tuple[str, float]]:
        """Highest figure first. Rounding and names settle ties, so that column order cannot."""
        allowed = [(name, figure) for name, figure in figures.items() if name not in self.kept]
        return sorted(allowed, key=lambda item: (-float(f"{item[1]:.9g}"), item[0]))

    def _drop_if_cheap(self, name: str, reason: Reason, detail: str, figure: float) -> bool:
        smaller = self.trial.without(name)
        if self.trial.auc - smaller.auc > MOST_AUC_LOST:
            return False
        self.trial = smaller
        self.drops.append(Drop(name, reason, detail, figure))
        return True

    def _drop_correlated(self, limit: float, strengths: dict[str, Strength]) -> None:
        lines = [
            c.plain for name in self.trial.names if isinstance((c := self.candidates[name]).plain, Straight)
        ]
        matrix = (
            self.design.among([self.design.starts[line] for line in lines]) if lines else np.empty((0, 0))
        )
        pairs = sorted(
            np.argwhere(np.triu(np.abs(matrix) > limit, 1)), key=lambda at: -abs(matrix[tuple(at)])
        )
        for first, second in pairs:
            names = [lines[at].variable.name for at in (first, second)]
            weaker, stronger = sorted(names, key=lambda name: (name in self.kept, strengths[name].auc, name))
            if weaker in self.kept or not set(names) <= set(self.trial.names):
                continue
            figure = float(matrix[first, second])
            detail = f"Moves with {clip(stronger)}, which is stronger (correlation {figure:.2f})"
            if not self._drop_if_cheap(weaker, "correlation", detail, figure):
                self.correlated.append((weaker, stronger))

    def _eliminate(self, limit: int) -> None:
        slots, fit = self.trial.slots, None
        while (excess := len(slots) - limit) > 0:
            # A light ridge, or a tiny level of one outcome would pass for the strongest variable.
            columns = columns_of(slots)
            fit = newton(
                self.design, columns, warm_start(self.design, columns, fit), ridge=1.0, tolerance=1e-3
            )
            weakest = self._droppable(spreads(self.design, slots, fit.beta))[::-1]
            batch = dict(weakest[: max(1, (excess - _ONE_AT_A_TIME) // 10)])
            if not batch:
                break
            for name, spread in batch.items():
                detail = f"Not among the {limit} strongest (moves the log-odds by {spread:.3f})"
                self.drops.append(Drop(name, "rfe", detail, spread))
            slots = [slot for slot in slots if slot.name not in batch]
            if any(slot.repeats for slot in slots):
                slots = self.design.resolve([slot.encoding for slot in slots])
            self.trial = Trial.of(self.design, slots, fit)

    def _drop_inflated(self, limit: float) -> None:
        while any(
            self._drop_if_cheap(name, "vif", f"Largely follows from the others (VIF {vif:,.1f})", vif)
            for name, vif in self._droppable(self.inflation())
            if vif > limit
        ):
            pass

    def _confirm_bands(self) -> None:
        """A curve seen alone may be the other variables' doing, so bands must also win beside them."""
        for name in sorted(self.trial.names):
            candidate = self.candidates[name]
            if banded := candidate.banded:
                encodings = [candidate.plain if s.name == name else s.encoding for s in self.trial.slots]
                straight = self.trial.using(encodings)
                gain = 2 * (self.trial.fit.log_likelihood - straight.fit.log_likelihood)
                bands = len(banded.labels) - banded.variable.blank_listed
                if gain < band_penalty(bands, self.design.size) and straight.names == self.trial.names:
                    self.trial = straight

    def _drop_insignificant(self, limit: float) -> None:
        while (ranked := self._droppable(self.trial.p_values())) and ranked[0][1] > limit:
            name, p_value = ranked[0]
            detail = f"Adds no more than chance could (p-value {P_VALUE.show(p_value)})"
            self.drops.append(Drop(name, "p-value", detail, p_value))
            self.trial = self.trial.without(name)
