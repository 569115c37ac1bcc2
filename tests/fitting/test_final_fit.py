"""The fit against outside implementations and published tables."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from firthmodels import FirthLogisticRegression
from scipy.optimize import linprog
from statsmodels.stats.outliers_influence import variance_inflation_factor

import reportgen
from tests.support.samples import coefficients, customers, with_outcome

NAMED = ["Months", "Spend", "Plan"]


def fit(table, *features, **settings):
    return reportgen.build(
        table, "Left", feature=features or list(table.columns[:-1]), test_size=0, **settings
    )


def two_by_two(a, b, c, d):
    return pd.DataFrame(
        {"X": np.repeat([1, 1, 0, 0], [a, b, c, d]), "Left": np.repeat([1, 0, 1, 0], [a, b, c, d])}
    )


def test_original_units_match_a_plain_statsmodels_fit():
    table = customers()
    report = fit(table, *NAMED)
    oracle = smf.logit("y ~ Months + Spend + Plan", table.assign(y=(table.Left == "Yes") * 1)).fit(disp=False)
    names = {
        "Intercept": ("(Intercept)", None),
        "Plan[T.Gold]": ("Plan", "Gold"),
        "Plan[T.Silver]": ("Plan", "Silver"),
    }
    for term in oracle.params.index:
        ours = coefficients(report)[names.get(term, (term, None))]
        expected = [oracle.params[term], oracle.bse[term], oracle.pvalues[term], *oracle.conf_int().loc[term]]
        assert [ours[key] for key in ("estimate", "std_error", "p_value", "low", "high")] == pytest.approx(
            expected
        )
    model = report.results["model"]
    assert (model["aic"], model["null_deviance"]) == pytest.approx((oracle.aic, -2 * oracle.llnull))
    assert report.scores.probability.tolist() == pytest.approx(oracle.predict().tolist())


def test_a_two_by_two_table_gives_the_cross_product_ratio():
    slope = coefficients(fit(two_by_two(30, 70, 10, 90)))["X", None]
    assert slope["odds_ratio"] == pytest.approx(30 * 90 / (70 * 10))
    assert slope["std_error"] == pytest.approx(np.sqrt(1 / 30 + 1 / 70 + 1 / 10 + 1 / 90))


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table():
    report = fit(two_by_two(12, 0, 10, 30))
    assert report.results["model"]["method"] == "firth"
    assert coefficients(report)["X", None]["odds_ratio"] == pytest.approx(
        12.5 * 30.5 / (0.5 * 10.5), rel=1e-4
    )
    assert report.scores.probability.sum() == pytest.approx(22)


@pytest.mark.parametrize("seed", range(3))
def test_firth_against_firthmodels(seed):
    random = np.random.RandomState(seed)
    table = pd.DataFrame({"A": random.normal(50, 9, 70), "B": random.normal(size=70), "C": np.arange(70) < 9})
    table = with_outcome(table.astype(float), table.B + 40 * table.C - 0.5, seed)
    oracle = FirthLogisticRegression().fit(table.iloc[:, :3].to_numpy(), table.Left == "Yes").lrt()
    limits = oracle.conf_int(method="pl")
    for at, ours in enumerate(fit(table).results["model"]["coefficients"][1:]):
        expected = [oracle.coef_[at], *limits[at], oracle.lrt_pvalues_[at]]
        assert [ours[key] for key in ("estimate", "low", "high", "p_value")] == pytest.approx(
            expected, rel=2e-3
        )


def is_separated(table):
    """By the linear programme that defines it."""
    signed = np.c_[np.ones(len(table)), table.iloc[:, :-1]] * np.where(table.Left == "Yes", 1, -1)[:, None]
    return -linprog(-signed.sum(axis=0), -signed, np.zeros(len(table)), bounds=(-1, 1)).fun > 1e-7


@pytest.mark.slow
def test_firth_is_used_exactly_under_separation():
    seen = set()
    for seed in range(40):
        random = np.random.RandomState(seed)
        table = pd.DataFrame(
            {"A": random.normal(size=30), "B": random.normal(size=30), "C": np.arange(30) % 6 == 0}
        )
        table = with_outcome(table.astype(float), 3 * table.A + table.C, seed)
        seen.add(separated := is_separated(table))
        assert (fit(table).results["model"]["method"] == "firth") == separated, seed
    assert seen == {True, False}


def test_vif_is_centred():
    table = customers().assign(Near=lambda t: t.Months + 15 * t.Noise + 1000)
    names = ["Months", "Spend", "Near"]
    design = np.c_[np.ones(len(table)), table[names]]
    vifs = {driver["name"]: driver["vif"] for driver in fit(table, *names).results["model"]["drivers"]}
    assert vifs == pytest.approx(
        {name: variance_inflation_factor(design, at + 1) for at, name in enumerate(names)}
    )


def test_a_chosen_reference_changes_no_score():
    usual, changed = fit(customers(), *NAMED), fit(customers(), *NAMED, reference="plan=GOLD")
    assert coefficients(changed)["Plan", "Bronze"]["estimate"] == pytest.approx(
        -coefficients(usual)["Plan", "Gold"]["estimate"]
    )
    assert changed.scores.probability.tolist() == pytest.approx(usual.scores.probability.tolist())
