"""One set of variables, fitted on the training rows, and the sets next to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from reportgen.arrays import Floats
from reportgen.fitting.design import Design, Fit, Slot, columns_of, spans
from reportgen.metrics.discrimination import auc
from reportgen.metrics.ranking import Ranking
from reportgen.model.terms import Term


@dataclass(frozen=True, eq=False)
class Trial:
    """One set of variables, fitted when first asked."""

    design: Design
    slots: list[Slot]
    start: Floats

    @classmethod
    def of(cls, design: Design, slots: list[Slot], near: Fit | None = None) -> "Trial":
        return cls(design, slots, design.start(columns_of(slots), near))

    @cached_property
    def fit(self) -> Fit:
        return self.design.fit(columns_of(self.slots), self.start, ridge=1e-4, tolerance=1e-3)

    @cached_property
    def log_odds(self) -> Floats:
        return self.design.log_odds(self.fit.columns, self.fit.beta)

    @cached_property
    def auc(self) -> float:
        return auc(Ranking.of(self.log_odds, self.design.event, self.design.mass))

    @property
    def names(self) -> list[str]:
        return [slot.name for slot in self.slots]

    @property
    def terms(self) -> list[Term]:
        return [slot.term for slot in self.slots]

    def replacing(self, term: Term) -> "Trial":
        """With another form of one of its variables."""
        return self.using([term if other.name == term.name else other for other in self.terms])

    def using(self, terms: list[Term]) -> "Trial":
        self.design.add(terms)
        slots = [slot for slot in self.design.resolve(terms) if not slot.is_redundant]
        return Trial.of(self.design, slots, self.fit)

    def without(self, *names: str) -> "Trial":
        rest = [slot for slot in self.slots if slot.name not in names]
        if any(set(sources) & set(names) for slot in rest for sources in slot.repeats.values()):
            return self.using([slot.term for slot in rest])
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
    return float(fit.beta[span] @ np.linalg.lstsq(fit.covariance[span, span], fit.beta[span], 1e-15)[0])


def spreads(design: Design, slots: list[Slot], beta: Floats) -> dict[str, float]:
    """The standard deviation of each variable's contribution to the log-odds."""
    return {
        slot.name: float(np.sqrt(abs(beta[span] @ design.among(slot.columns) @ beta[span])))
        for slot, span in spans(slots)
    }
