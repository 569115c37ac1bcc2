"""Bands, limits, --cuts and --monotone."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import reportgen
from tests.support.samples import coefficients, with_outcome


def build(table, **settings):
    return reportgen.build(table, "Left", test_size=0, **settings)


def ages(effect, rows=6000, seed=0):
    table = pd.DataFrame({"Age": np.random.RandomState(seed).randint(18, 80, rows)})
    return with_outcome(table, effect(table.Age), seed)


def by_age(report, table):
    return report.scores.probability.groupby(table.Age).mean().round(12)


def only_driver(report):
    (driver,) = report.results["model"]["drivers"]
    return driver


def test_a_straight_effect_stays_a_plain_line():
    drivers = [only_driver(build(ages(lambda age: 0.04 * age - 2.5, 500, seed))) for seed in range(12)]
    assert sum((d["form"], d["floor"], d["ceiling"]) != ("line", None, None) for d in drivers) <= 1


def test_a_step_is_cut_where_it_is():
    driver = only_driver(build(ages(lambda age: 1.5 * (age >= 50) - 1.5)))
    assert [group["label"] for group in driver["groups"]] == ["under 50", "50 or more"]


@pytest.mark.parametrize(("side", "limit"), [("ceiling", 45), ("floor", 55)])
def test_an_effect_that_levels_off_is_held_flat_and_statsmodels_repeats_it(side, limit):
    hold = np.minimum if side == "ceiling" else np.maximum
    table = ages(lambda age: 0.07 * (hold(age, limit) - limit), 3000).astype({"Age": float})
    table.loc[:4, "Age"] = np.nan  # they count as the median, which lies beyond the limit
    report = build(table)
    found = only_driver(report)[side]
    assert found == pytest.approx(limit, abs=5)
    held = hold(table.Age.fillna(table.Age.median()), found)
    oracle = sm.Logit(table.Left == "Yes", sm.add_constant(held)).fit(disp=False)
    assert coefficients(report)["Age", None]["estimate"] == pytest.approx(oracle.params["Age"])
    assert report.scores.probability.tolist() == pytest.approx(oracle.predict().tolist())


def test_shape_line_allows_no_limit():
    driver = only_driver(build(ages(lambda age: 0.07 * np.minimum(age - 45, 0), 3000), shape="line"))
    assert (driver["form"], driver["ceiling"]) == ("line", None)


def test_chosen_cuts_give_each_band_its_own_rate():
    table = ages(lambda age: 0.03 * age - 2)
    rates = (table.Left == "Yes").groupby(np.digitize(table.Age, [25, 40, 67])).transform("mean")
    assert build(table, cuts="Age=25,40,67").scores.probability.tolist() == pytest.approx(rates.tolist())


def test_cuts_that_leave_a_band_empty_are_refused():
    with pytest.raises(reportgen.Refusal, match='no training row of "Age" in the band "90 or more"'):
        build(ages(lambda age: 0.03 * age - 2, 500), cuts="Age=40,90")


@pytest.mark.parametrize("direction", [1, -1])
def test_monotone_irons_out_a_dip(direction):
    table = ages(lambda age: direction * (1.2 * (age > 35) - 0.8 * (age > 50) + 1.5 * (age > 65) - 1))
    free, held = (direction * by_age(build(table, **flags), table) for flags in ({}, {"monotone": "Age"}))
    assert not free.is_monotonic_increasing
    assert held.is_monotonic_increasing and held.nunique() > 2
