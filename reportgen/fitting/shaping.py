"""Line or bands, judged beside the other variables: they can hide a curve, or be its cause."""

import numpy as np
from scipy.special import expit

from reportgen.fitting.banding import band_penalty, promising_bands
from reportgen.fitting.candidates import Candidate, Encoding, Grouped, Straight, in_bands
from reportgen.fitting.design import spans
from reportgen.fitting.trial import Trial, spreads
from reportgen.model.terms import Bands, small_below


def reshape(trial: Trial, candidates: dict[str, Candidate]) -> Trial:
    """Give each number, strongest first, whichever form has the best BIC."""
    weights = spreads(trial.design, trial.slots, trial.fit.beta)
    for name in sorted(weights, key=lambda name: (-round(weights[name], 9), name)):
        if isinstance(line := candidates[name].plain, Straight):
            trial = _best_form(trial, name, line)
    return trial


def _best_form(trial: Trial, name: str, line: Straight) -> Trial:
    current = next(slot.encoding for slot in trial.slots if slot.name == name)
    others: list[Encoding] = [] if current is line else [line]
    if (cuts := _new_cuts(trial, name, line)) and (current is line or cuts != _cuts(current)):
        others.append(banded := in_bands(line.variable, cuts, line.values))
        trial.design.add([banded])
    options = [(current, trial)]
    for form in others:
        changed = trial.using([form if slot.name == name else slot.encoding for slot in trial.slots])
        if changed.names == trial.names:  # bands that merely repeat another column are no option
            options.append((form, changed))

    def merit(form: Encoding, fitted: Trial) -> float:
        charge = band_penalty(len(_cuts(form)) + 1, trial.design.size) if isinstance(form, Grouped) else 0
        return 2 * fitted.fit.log_likelihood - charge

    return max(options, key=lambda option: merit(*option))[1]


def _cuts(form: Encoding) -> tuple[float, ...]:
    return form.variable.cuts if isinstance(form.variable, Bands) else ()


def _new_cuts(trial: Trial, name: str, line: Straight) -> tuple[float, ...] | None:
    if len(line.ranking.scores) < 3:
        return None
    design = trial.design
    slot, span = next(pair for pair in spans(trial.slots) if pair[0].name == name)
    own = design.log_odds(np.array(slot.columns), trial.fit.beta[span])
    fitted = expit(trial.log_odds)
    weights = fitted * (1 - fitted) + 1e-12
    pulls = weights * own + design.event - fitted
    there = ~np.isnan(line.values)
    values = line.variable.filled(line.values)[there]
    return promising_bands(line.ranking, small_below(design.size), values, weights[there], pulls[there])
