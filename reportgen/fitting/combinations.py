"""Search the chosen variables for pairs of conditions that matter only together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri, expit

from reportgen.arrays import Floats, Mask
from reportgen.fitting.candidates import Candidate
from reportgen.fitting.rows import Rows
from reportgen.fitting.trial import Trial
from reportgen.metrics.cuts import even_cuts
from reportgen.metrics.sample import small_below, tally
from reportgen.model.terms import Bands, Combination, Condition, Levels, Number, Term

_MOST_ROWS, _MOST_LEVELS, _PARTS, _CORNERS_TESTED = 50_000, 8, 8, 30
_FEWEST_IN_CELL = 20
_CHANCE = 0.01  # of adding one where none is real, over all the pairs tried


@dataclass(frozen=True)
class _Question:
    """A yes/no question about one variable, with the condition for each answer."""

    variable: str
    yes: Condition
    no: Condition


def _of_levels(term: Levels, rows: Rows) -> Iterator[tuple[Condition, Condition]]:
    cases = tally(term.groups(rows.reader), len(term.group_labels), rows.sample.mass)
    conditions = [
        Condition(
            field=test.field, asks="label", label=test.label, spellings=test.spellings, aliases=test.aliases
        )
        for test in term.tests()
    ]
    if len(conditions) == 2 and not cases[2:].any():
        yield conditions[0], conditions[1]
        return
    conditions.append(Condition(field=term.field, asks="blank"))
    for at in np.argsort(-cases[:-1], kind="stable")[:_MOST_LEVELS]:
        yield conditions[at], replace(conditions[at], negated=True)


def _of_number(term: Number, candidate: Candidate, rows: Rows) -> Iterator[tuple[Condition, Condition]]:
    assert candidate.scale is not None
    cuts = even_cuts(candidate.scale.ranking, _PARTS, small_below(rows.size))
    for edge in sorted({*cuts, *(term.cuts if isinstance(term, Bands) else ())}):
        under = Condition(field=term.measured, asks="under", value=edge, wording="0" if term.is_flag else "")
        above = Condition(field=term.measured, asks="from", value=edge, wording="1" if term.is_flag else "")
        if not term.apart and term.typical < edge:  # a stray blank counts as typical, as in the term itself
            under = replace(above, negated=True, wording=under.wording)
        elif not term.apart:
            above = replace(under, negated=True, wording=above.wording)
        yield under, above
    apart = [Condition(field=term.field, asks="equal", value=heap) for heap in term.heaps]
    for condition in [Condition(field=term.field, asks="blank"), *apart][not term.blank_listed :]:
        yield condition, replace(condition, negated=True)


def _questions(terms: list[Term], candidates: dict[str, Candidate], rows: Rows) -> Iterator[_Question]:
    for term in sorted(terms, key=lambda term: term.name):  # so that column order cannot matter
        if isinstance(term, Levels):
            yield from (_Question(term.name, *pair) for pair in _of_levels(term, rows))
        elif isinstance(term, Number):
            yield from (_Question(term.name, *pair) for pair in _of_number(term, candidates[term.name], rows))


class _Search:
    """Each pair of questions makes four cells. Their residuals' contrast shortlists it for a score test."""

    def __init__(self, trial: Trial, questions: list[_Question]) -> None:
        design = trial.design
        self.questions, self.some = questions, slice(None, None, -(-len(design.event) // _MOST_ROWS))
        self.reader = design.rows.whole.at(design.rows.sample.rows[self.some])
        self.event = design.event[self.some]
        self.mass = np.ones(len(self.event)) if design.mass is None else design.mass[self.some]
        self.answers = np.array([self.reader.holds(question.yes.test) for question in questions], np.float32)
        self._holds: dict[Condition, Mask] = {}
        variables = np.array([question.variable for question in questions])
        sizes = self._cells(self.mass)
        self.allowed = np.triu(variables[:, None] != variables[None, :])
        self.allowed &= sizes.min(axis=0) >= max(_FEWEST_IN_CELL, 0.005 * self.mass.sum())

    def _cells(self, values: Floats) -> Floats:
        """For every pair, the totals of: both, only the first, only the second, neither."""
        both = ((self.answers * values.astype(np.float32)) @ self.answers.T).astype(float)
        each = np.diag(both)
        first, second = each[:, None] - both, each[None, :] - both
        return np.array([both, first, second, values.sum() - both - first - second])

    def _corner(self, first: Condition, second: Condition) -> Mask:
        for condition in (first, second):
            if condition not in self._holds:
                self._holds[condition] = self.reader.holds(condition.test)
        return self._holds[first] & self._holds[second]

    def best(self, trial: Trial) -> list[tuple[float, Combination]]:
        """The most promising combinations, each with Rao's score statistic, highest first."""
        fitted = expit(trial.log_odds[self.some])
        residuals, weights = (self.event - fitted) * self.mass, fitted * (1 - fitted) * self.mass
        totals, information = self._cells(residuals), self._cells(weights).clip(1e-3)
        means = totals / information
        contrast = (means[0] - means[1] - means[2] + means[3]) ** 2 / (1 / information).sum(axis=0)
        contrast = np.where(self.allowed, contrast, -1)
        shortlist = np.argsort(-contrast.round(4), axis=None, kind="stable")[
            : min(_CORNERS_TESTED, self.allowed.sum())
        ]
        corners = [
            (first, second)
            for row, column in zip(*np.unravel_index(shortlist, contrast.shape), strict=True)
            for first in (self.questions[row].yes, self.questions[row].no)
            for second in (self.questions[column].yes, self.questions[column].no)
        ]
        inside = np.array([self._corner(*corner) for corner in corners], float)
        features = trial.design.matrix[trial.fit.columns, self.some]
        weighted = features * weights
        inverse = np.linalg.pinv(weighted @ features.T, 1e-10, hermitian=True)
        shared = inside @ weighted.T
        own, total = inside @ weights, inside @ residuals
        spread = own - ((shared @ inverse) * shared).sum(axis=1)
        scores = (total - shared @ inverse @ (features @ residuals)) ** 2 / spread.clip(1e-9)
        scores = np.where(spread > 1e-3 * own, scores, 0)
        # Where corners say the same, the one that raises the odds of the fewest rows reads best.
        order = sorted(
            range(len(corners)), key=lambda at: (-float(f"{scores[at]:.4g}"), total[at] < 0, inside[at].sum())
        )
        return [(float(scores[at]), Combination.of(*corners[at])) for at in order[:3]]


def add_combinations(trial: Trial, candidates: dict[str, Candidate], most: int, barred: set[str]) -> Trial:
    """Add the best, while it lowers the deviance by more than the luckiest of all the pairs tried would."""
    terms = [term for term in trial.terms if term.name not in barred]
    if len(questions := list(_questions(terms, candidates, trial.design.rows))) < 2:
        return trial
    search = _Search(trial, questions)
    if not search.allowed.any():
        return trial
    needed = float(chdtri(1, _CHANCE / search.allowed.sum()))
    for _ in range(most):
        options = (
            trial.using([*trial.terms, combination])
            for score, combination in search.best(trial)
            if score > 0.8 * needed and combination.name not in {*candidates, *trial.names}
        )
        larger = next(
            (t for t in options if 2 * (t.fit.log_likelihood - trial.fit.log_likelihood) > needed), None
        )
        if larger is None:
            break
        trial = larger
    return trial
