import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import reportgen
from tests.support.samples import customers, with_outcome


def build(table, **settings):
    return reportgen.build(table, "Left", test_size=0, **settings)


def pairs(report):
    return [set(found["variables"]) for found in report.results["model"]["combinations"]]


@pytest.fixture(scope="module")
def newcomers():
    """New customers leave, but only on one plan."""
    table = customers(5000).drop(columns=["Noise", "Region"])
    together = (table.Plan == "Bronze") & (table.Months < 20)
    return with_outcome(table, -2.2 + 0.002 * table.Spend - 0.01 * table.Months + 2 * together)


@pytest.fixture(scope="module")
def refit(newcomers):
    """The report, and its terms rebuilt from the labels of its coefficients."""
    report, columns = build(newcomers, shape="line", max_combinations=8), {}
    for row in report.results["model"]["coefficients"][1:]:
        name, level = row["variable"], row["level"]
        if name == "Months is under 20 and Plan is Bronze":
            columns[name] = (newcomers.Months < 20) & (newcomers.Plan == "Bronze")
        else:
            columns[level or name] = newcomers[name] == level if level else newcomers[name]
    return report, pd.DataFrame(columns).astype(float)


def figures(report):
    return np.array([(row["estimate"], row["std_error"]) for row in report.results["model"]["coefficients"]])


def test_a_real_one_is_found(newcomers):
    assert pairs(build(newcomers)) == [{"Months", "Plan"}]


@pytest.mark.parametrize("setting", [{"max_combinations": 0}, {"monotone": "Months"}, {"cuts": "Months=30"}])
def test_settings_that_rule_it_out(newcomers, setting):
    assert pairs(build(newcomers, **setting)) == []


def test_statsmodels_repeats_the_fit(newcomers, refit):
    report, terms = refit
    oracle = sm.Logit(newcomers.Left == "Yes", sm.add_constant(terms)).fit(disp=False)
    assert pairs(report) == [{"Months", "Plan"}]
    assert figures(report) == pytest.approx(np.c_[oracle.params, oracle.bse])
    assert report.scores.probability.tolist() == pytest.approx(oracle.predict().tolist())


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_repeats_the_fit(newcomers, refit, tmp_path):
    report, terms = refit
    terms.assign(y=(newcomers.Left == "Yes") * 1).to_csv(tmp_path / "terms.csv", index=False)
    script = "cat(t(coef(summary(glm(y ~ ., binomial, read.csv('terms.csv'), epsilon = 1e-12)))[, 1:2]))"
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, check=True).stdout
    assert figures(report).ravel() == pytest.approx(list(map(float, printed.split())), rel=1e-5)


@pytest.mark.parametrize(("rows", "runs", "allowed"), [(400, 15, 1), (4000, 4, 0), (30_000, 1, 0)])
def test_hardly_any_stands_in_for_a_curve(rows, runs, allowed):
    found = []
    for seed in range(runs):
        random = np.random.RandomState(seed)
        a, b, c = (random.normal(size=rows) + random.normal(size=(3, rows))).round(2) / 1.4
        table = pd.DataFrame({"A": a, "B": np.exp(b), "C": c})
        log_odds = -1.2 + 0.4 * a**2 + 0.7 * b + 0.9 * np.minimum(c, 0.3)
        found += pairs(build(with_outcome(table, log_odds, seed)))
    assert len(found) <= allowed
