"""A number's form, judged beside the other variables: they can hide a curve, or be its cause."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from reportgen.fitting.banding import Scale, band_penalty, levels_penalty
from reportgen.fitting.candidates import Candidate
from reportgen.fitting.design import spans
from reportgen.fitting.estimates import equation_of
from reportgen.fitting.trial import Trial, spreads
from reportgen.model.terms import Bands, Grouped, Line, Term


def reshape(trial: Trial, candidates: dict[str, Candidate]) -> Trial:
    """Give each number, strongest first, whichever form has the best BIC."""
    weights = spreads(trial.design, trial.slots, trial.fit.beta)
    for name in sorted(weights, key=lambda name: (-round(weights[name], 9), name)):
        candidate = candidates[name]
        if candidate.line and candidate.scale and not candidate.is_fixed:
            trial = _best_form(trial, candidate.line, candidate.scale)
    return trial


def _best_form(trial: Trial, line: Line, scale: Scale) -> Trial:
    current = next(term for term in trial.terms if term.name == line.name)
    cuts = _new_cuts(trial, line, scale)
    options: dict[Term, Trial] = {current: trial}
    for form in (line, line.in_bands(cuts) if cuts else line):
        # Bands that merely repeat another column are no option.
        if form not in options and (changed := trial.replacing(form)).names == trial.names:
            options[form] = changed

    def charge(form: Term) -> float:
        if isinstance(form, Bands):
            return band_penalty(len(form.cuts) + 1, trial.design.size)
        return 0 if form == line else levels_penalty(len(form.levels) - len(line.apart), trial.design.size)

    return options[max(options, key=lambda form: 2 * options[form].fit.log_likelihood - charge(form))]


def _new_cuts(trial: Trial, line: Line, scale: Scale) -> tuple[float, ...] | None:
    if not scale.can_bend:
        return None
    design, reader = trial.design, trial.design.rows.reader
    slot, span = next(pair for pair in spans(trial.slots) if pair[0].name == line.name)
    own = design.log_odds(np.array(slot.columns), trial.fit.beta[span])
    fitted, mass = expit(trial.log_odds), 1 if design.mass is None else design.mass
    weights = (fitted * (1 - fitted) + 1e-12) * mass
    responses = weights * own + (design.event - fitted) * mass
    there = ~np.isnan(reader.numbers(line.measured))
    return scale.promising_bands(line.filled(reader)[there], weights[there], responses[there])


def made_monotone(trial: Trial, names: set[str]) -> Trial:
    """Join neighbouring bands, the worst offenders first, until each named effect only rises or only falls."""
    while True:
        offences = []
        for term, unfitted in zip(equation_of(trial, trial.fit).variables, trial.terms, strict=True):
            if isinstance(term, Bands) and isinstance(unfitted, Bands) and term.name in names:
                start = trial.design.starts[unfitted]
                sizes, effects = trial.design.means[start : start + len(term.effects)], np.array(term.effects)
                trend = np.cov(np.cumsum(sizes) - sizes / 2, effects, aweights=sizes, ddof=0)[0, 1]
                steps = np.diff(effects) * np.sign(trend)
                if len(steps) > 1 and steps.min() < 0:
                    offences.append((float(steps.min()), int(steps.argmin()), unfitted))
        if not offences:
            return trial
        _, at, bands = min(offences, key=lambda offence: offence[0])
        trial = trial.replacing(replace(bands, cuts=bands.cuts[:at] + bands.cuts[at + 1 :]))


def without_gaining_blanks(trial: Trial) -> Trial:
    """Blanks and unknown values that beat their variable's average are given that, and the rest is refitted."""
    while True:
        gains = []
        for term, unfitted in zip(equation_of(trial, trial.fit).variables, trial.terms, strict=True):
            if isinstance(term, Grouped) and isinstance(unfitted, Grouped):
                average = np.average(term.contributions(trial.design.rows.reader), weights=trial.design.mass)
                gains += [
                    (average - term.group_effects[group], label, unfitted)
                    for group in term.unanswered_groups
                    if (label := term.group_labels[group]) in term.levels and label not in term.neutral
                ]
        gain, label, worst = max(gains, key=lambda each: each[0], default=(0, "", None))
        if worst is None or gain <= 0:
            return trial
        trial = trial.replacing(replace(worst, neutral=(*worst.neutral, label)))
