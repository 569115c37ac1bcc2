"""The scores against the rule by which cases are chosen today, at the same number of cases."""

import math

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.metrics.discrimination import two_sided_p
from reportgen.metrics.performance import Scores
from reportgen.metrics.rounding import whole_if_near
from reportgen.prepare.conditions import Condition
from reportgen.results import PresentRule, Swap


def _among_the_top(scores: Floats, amounts: Floats, size: float) -> Floats:
    """For each entry, 1 if it is among the top so many. Ties across the edge share what is left."""
    distinct, at = np.unique(-scores, return_inverse=True)
    tied = np.bincount(at, amounts, len(distinct))
    return np.asarray(((size - np.cumsum(tied) + tied) / tied).clip(0, 1)[at])


def compare_with_rule(
    conditions: list[Condition], chosen: Mask, judged: Scores, expected: Floats | None = None
) -> PresentRule:
    """`chosen` has an item for each entry. Without outcomes, the `expected` chances stand in for them."""
    sample, amounts = judged.sample, judged.sample.each
    outcome = sample.event * 1.0 if expected is None else expected

    def total(share: Floats | Mask, events: bool = False) -> float:
        return whole_if_near(float(amounts @ (share * outcome if events else share)))

    top = _among_the_top(judged.values, amounts, total(chosen))
    # The two agree on most cases, so only those that one takes and the other does not can tell them apart.
    differ, p_value = top - chosen, None
    if expected is None and (apart := float(amounts @ np.abs(differ))) > 0:
        rate = float(amounts @ (np.abs(differ) * outcome)) / apart
        error = math.sqrt(sample.variance_of_total(differ * (outcome - rate)))
        p_value = two_sided_p(float(amounts @ (differ * outcome)) / error) if error else 1.0
    elif expected is None:
        p_value = 1.0
    # For approvals, the rule may describe either side. It declines whichever is the riskier.
    declines = total(chosen, True) * total(~chosen) >= total(~chosen, True) * total(chosen)
    declined = chosen if declines else ~chosen
    riskiest = top if declines else _among_the_top(judged.values, amounts, total(declined))
    swaps = {
        "approved by both": (1 - riskiest) * ~declined,
        "swapped in": (1 - riskiest) * declined,
        "swapped out": riskiest * ~declined,
        "declined by both": riskiest * declined,
    }
    return PresentRule(
        conditions=conditions,
        flagged=total(chosen),
        events=total(chosen, True),
        model_events=total(top, True),
        p_value=p_value,
        is_expected=expected is not None,
        declines=declines,
        swaps=[Swap(name, total(share), total(share, True)) for name, share in swaps.items()],
    )
