"""Figures that a workbook could not hold as they come."""

import pytest

import reportgen
from reportgen.errors import Refusal
from reportgen.language.numbers import digits_of
from reportgen.report.document import XYChart, leaves
from reportgen.report.parts.effect_charts import _rounded_ends
from reportgen.report.sheets.model import _odds_format
from tests.support.samples import customers, quick, section


@pytest.mark.parametrize(("value", "text"), [(0.35, "0.350"), (2e-9, "0.000000002"), (1.25e-61, "1.25E-61")])
def test_a_cutoff_of_any_size_shows_all_its_digits(value, text):
    assert digits_of(value, 3).show(value) == text


def test_the_far_end_of_an_interval_is_not_written_out():
    assert [_odds_format(2.5, end).show(end) for end in (9.0, 3e200)] == ["9.00", "3.00E+200"]


def test_a_chart_draws_only_the_first_dozen_scores():
    table = customers(300)
    scores = {f"Score {number}": table.Spend - number * table.Months for number in range(14)}
    report = reportgen.evaluate(table.assign(**scores), "Left", list(scores))
    chart = next(block for block in leaves(section(report, "Deciles").blocks) if isinstance(block, XYChart))
    assert sum(series.name in scores for series in chart.series) == 12


def test_a_population_rate_that_would_leave_no_event_is_refused():
    with pytest.raises(Refusal, match="at least 1e-06"):
        quick(customers(), population_rate=1e-9)


def test_the_ends_of_a_numbers_chart_are_rounded_by_their_distance():
    assert _rounded_ends(0.9819, 71.4) == (1, 71)
    assert _rounded_ends(2015.04, 2019.96) == (2015, 2020)
    assert _rounded_ends(0.01234, 0.0456) == (0.012, 0.046)
