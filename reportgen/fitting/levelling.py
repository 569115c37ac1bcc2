"""Where a number's straight effect levels off: the tenth complaint may add nothing to the ninth."""

from dataclasses import replace

import numpy as np

from reportgen.fitting.banding import Scale, Working
from reportgen.model.terms import Line
from reportgen.utils.arrays import Floats

LIMIT_CHARGE = 8.0  # of deviance, since its place is searched for
_LEAST_SLOPING = 0.25  # of the rows; a shorter slope is a step, which bands say better


def promising_limits(line: Line, scale: Scale, working: Working) -> Line | None:
    """With the best floor, ceiling or both, if that comes near enough to the plain line to deserve a refit."""
    ends = working.ends
    weights = working.weights
    responses = working.responses
    size = scale.ranking.size

    def total(amounts: list[Floats], power: int) -> Floats:
        """Of amount times a power of the held value, for each floor and each ceiling."""
        below, within = (np.append(0, amounts[at].cumsum()) for at in (0, power))
        start, end = ends**power * below - within, ends**power * (below[-1] - below) + within
        return np.asarray(start[:, None] + end[None, :])

    mean = total(weights, 1) / weights[0].sum()
    spread = total(weights, 2) - mean**2 * weights[0].sum()
    fits = (total(responses, 1) - mean * responses[0].sum()) ** 2 / spread.clip(1e-12)
    places = np.arange(len(ends))
    above = scale.ranking.flagged(np.array([-np.inf, *scale.cuts, np.inf]))[0]
    limits = (places > 0)[:, None] * 1 + (places < places[-1])[None, :]
    allowed = (above[:, None] - above[None, :] >= _LEAST_SLOPING * size) & (limits > 0)
    allowed &= places[None, :] - places[:, None] >= 2
    scores = np.where(allowed, fits - limits * LIMIT_CHARGE, -np.inf)
    start, end = np.unravel_index(scores.argmax(), scores.shape)
    # The others are held still here, and would give way in a refit, so allow half the charge.
    if scores[start, end] + LIMIT_CHARGE / 2 <= fits[0, -1]:
        return None
    return replace(
        line,
        floor=(line.floor, *scale.cuts)[start],
        ceiling=(*scale.cuts, line.ceiling)[end - 1],
    )
