"""Where a number's straight effect levels off: the tenth complaint may add nothing to the ninth."""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats
from reportgen.fitting.banding import Scale
from reportgen.metrics.cuts import cut
from reportgen.model.terms import Line

LIMIT_CHARGE = 8.0  # of deviance, since its place is searched for
_LEAST_SLOPING = 0.25  # of the rows; a shorter slope is a step, which bands say better


def promising_limits(
    line: Line, scale: Scale, values: Floats, weights: Floats, responses: Floats
) -> Line | None:
    """With the best floor, ceiling or both, if that comes near enough to the plain line to deserve a refit.

    `responses` are a fit's working responses times their `weights`, and are fitted by least squares.
    """
    bins, size = cut(values, scale.cuts), scale.ranking.size
    ends = np.array([values.min(), *scale.cuts, values.max()])
    values, ends = ((part - line.typical) / (ends[-1] - ends[0]) for part in (values, ends))

    def total(amounts: Floats, power: int) -> Floats:
        """Of amount times a power of the held value, for each floor and each ceiling."""
        below, within = (
            np.append(0, np.bincount(bins, part, len(ends) - 1).cumsum())
            for part in (amounts, amounts * values**power)
        )
        start, end = ends**power * below - within, ends**power * (below[-1] - below) + within
        return np.asarray(start[:, None] + end[None, :])

    mean = total(weights, 1) / weights.sum()
    spread = total(weights, 2) - mean**2 * weights.sum()
    fits = (total(responses, 1) - mean * responses.sum()) ** 2 / spread.clip(1e-12)
    places, above = np.arange(len(ends)), scale.ranking.flagged(np.array([-np.inf, *scale.cuts, np.inf]))[0]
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
