"""Firth's method always ends, with finite figures."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import coefficients, with_outcome


def assert_finite(report):
    model = report.results["model"]
    assert model["method"] == "firth"
    for row in model["coefficients"]:
        assert -np.inf < row["low"] < row["estimate"] < row["high"] < np.inf
        assert 0 <= row["p_value"] <= 1
    assert report.scores.probability.sum() == pytest.approx(report.scores.actual.sum())


@pytest.mark.parametrize("rows", [40, 3000])
def test_one_column_that_separates_at_its_lowest_value(rows):
    table = pd.DataFrame({"Visits": np.arange(rows) % 4})
    table["Left"] = np.where(table.Visits == 0, "Yes", "No")
    report = reportgen.build(table, "Left", feature="Visits", test_size=0)
    assert_finite(report)
    assert coefficients(report)["Visits", None]["high"] < 0


@pytest.mark.parametrize("seed", range(6))
def test_a_small_file_with_copied_rows(seed):
    table = pd.DataFrame(np.random.RandomState(seed).normal(size=(24, 4)).round(2), columns=list("ABCD"))
    table = with_outcome(table, 40 * (table.A - table.A.median()), seed)
    assert_finite(reportgen.build(pd.concat([table] * 3), "Left", feature=list("ABCD"), test_size=0))


def test_levels_with_no_event_do_not_cost_a_category_its_place():
    shop = np.arange(3000) % 12
    table = with_outcome(pd.DataFrame({"Shop": [f"Shop {n:x}" for n in shop]}), np.where(shop < 3, -2.5, -30))
    report = reportgen.build(table, "Left", test_size=0)
    assert_finite(report)
    assert report.results["model"]["separating"] == ["Shop"]
