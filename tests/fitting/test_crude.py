"""Crude odds ratios, against statsmodels with one variable at a time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tests.support.samples import coefficients, customers, quick

pytestmark = pytest.mark.filterwarnings("ignore:cov_type not fully supported")
NAMED = {"test_size": 0, "feature": ["Months", "Plan"], "reference": {"Plan": "Silver"}}


def assert_agrees(report, table, variable, features, *, weights=None, cases=None):
    model = sm.GLM(
        table.Left.eq("Yes") * 1.0,
        sm.add_constant(features * 1.0),
        sm.families.Binomial(),
        var_weights=weights,
    )
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": cases, "use_correction": False}}
    fit = model.fit(tol=1e-12, **({} if cases is None else robust))
    correction = 1 if cases is None else np.sqrt(len(set(cases)) / (len(set(cases)) - 1))
    for name in features:
        crude = coefficients(report)[variable, None if name == variable else name]["crude"]
        expected = np.exp(fit.params[name] + np.array([0, -1, 1]) * 1.959964 * fit.bse[name] * correction)
        assert [crude["odds_ratio"], crude["low"], crude["high"]] == pytest.approx(expected, rel=1e-5)


def assert_both_agree(report, table, **design):
    assert_agrees(report, table, "Months", table[["Months"]], **design)
    assert_agrees(report, table, "Plan", pd.get_dummies(table.Plan).drop(columns="Silver"), **design)


def test_each_variable_is_fitted_alone_against_the_models_reference():
    report = quick(table := customers(), **NAMED)
    assert_both_agree(report, table)
    assert coefficients(report)["(Intercept)", None]["crude"] is None


def test_counts_are_the_table_written_out():
    table = customers(600).drop(columns="Customer ID").assign(Times=np.arange(600) % 4 + 1)
    assert_both_agree(quick(table, count="Times", **NAMED), table.loc[table.index.repeat(table.Times)])


def test_weights_give_robust_intervals():
    table = customers().assign(Weight=np.arange(1500) % 5 + 0.5)
    report = quick(table, weight="Weight", **NAMED)
    assert_both_agree(report, table, weights=table.Weight, cases=np.arange(1500))


def test_repeated_cases_give_clustered_intervals():
    table = pd.concat([customers(500), customers(500)[:300]], ignore_index=True)
    report = quick(table, case="Customer ID", **NAMED)
    assert_both_agree(report, table, cases=pd.factorize(table["Customer ID"])[0])


def test_a_blank_keeps_its_own_effect_beside_the_slope():
    table = customers()
    table.loc[::6, "Months"] = np.nan
    features = pd.DataFrame(
        {"Months": table.Months.fillna(table.Months.median()), "(blank)": table.Months.isna()}
    )
    assert_agrees(quick(table, **NAMED), table, "Months", features)


def test_a_level_that_repeats_another_variables_does_not_join_the_reference():
    table = customers()
    table["Extra"] = table.Region.where(table.Plan != "Gold", "Not offered")
    report = quick(table, test_size=0, feature=["Plan", "Extra"], reference={"Extra": "East"})
    assert len(coefficients(report)) == 5
    rates = table.Left.eq("Yes").groupby(table.Extra).mean()
    odds = rates / (1 - rates)
    crude = coefficients(report)["Extra", "North"]["crude"]
    assert crude["odds_ratio"] == pytest.approx(odds["North"] / odds["East"])


def test_only_a_level_with_one_outcome_has_no_ratio():
    table = customers()
    table.loc[table.Plan == "Gold", "Left"] = "No"
    report = quick(table, **NAMED)
    assert coefficients(report)["Plan", "Gold"]["crude"] is None
    rest = table[table.Plan != "Gold"]
    assert_agrees(report, rest, "Plan", pd.get_dummies(rest.Plan)[["Bronze"]])
