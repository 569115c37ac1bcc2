import math

import pytest

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, TWO_PLACES, Format
from reportgen.render.html.scales import fit
from reportgen.report.document import Axis


@pytest.mark.parametrize(
    ("axis", "values", "labels"),
    [
        (Axis("", PERCENT, 0, 1), [0.3], "0% 20% 40% 60% 80% 100%"),
        (Axis("", PERCENT, 0), [0.0023], "0.00% 0.05% 0.10% 0.15% 0.20% 0.25%"),
        (Axis("", COUNT), [0, 2], "0 1 2"),
        (Axis("", Format(0, prefix="$")), [-900, 2600], "-$1,000 $0 $1,000 $2,000 $3,000"),
        (Axis("", TWO_PLACES, log=True), [0.3, 4], "0.2 0.5 1 2 5"),
        (Axis("", TWO_PLACES, log=True), [0.03, 40], "0.01 0.1 1 10 100"),
        (Axis("", TWO_PLACES), [0, 3e-9], "0E+00 1E-09 2E-09 3E-09"),
        (Axis("", COUNT), [], "0 1"),
    ],
)
def test_ticks_are_round_and_show_only_the_digits_they_need(axis, values, labels):
    assert " ".join(fit(axis, values, 5).ticks.values()) == labels


@pytest.mark.parametrize("steps", [2, 6])
@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("format", [GENERAL, COUNT, PERCENT])
@pytest.mark.parametrize(
    "values",
    [[], [0], [7], [-7, -7], [1e-9, 2e-9], [1e12, 1e12 + 1], [1e-300, 1e300], [-1e12, 3], [0.99, 1.01]],
)
def test_any_data_fits_between_distinct_ticks(values, format, log, steps):
    scale = fit(Axis("", format, log=log), [*values, None, "–", math.nan, math.inf], steps)
    assert 2 <= len(set(scale.ticks.values())) == len(scale.ticks) <= steps + 1
    assert all(-1e-6 <= scale.share(value) <= 1 + 1e-6 for value in values if value > 0 or not log)


@pytest.mark.parametrize(("low", "high"), [(0, None), (None, 0), (0, 0)])
def test_a_fixed_end_stays_put_when_the_data_sits_on_it(low, high):
    scale = fit(Axis("", GENERAL, low, high), [0, 0], 5)
    assert scale.low < scale.high and 0 in (scale.low, scale.high)
