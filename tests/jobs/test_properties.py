"""Seeded properties of the whole build."""

import json

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import TRUE_EFFECTS, awkward, coefficients, customers, fates, with_outcome


def scores(table, **settings):
    return reportgen.build(table, "Left", **settings).scores.probability.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_units_and_column_order_change_no_score(seed):
    table = awkward(seed=seed)
    expected = pytest.approx(scores(table), abs=1e-7)
    assert scores(table.iloc[:, ::-1]) == expected
    assert scores(table.assign(Spend=table.Spend * 3.7e9 + 1e9, Months=table.Months * 1000)) == expected


@pytest.mark.filterwarnings("ignore::reportgen.GuessedValues")
def test_a_row_scores_the_same_alone():
    table = awkward()
    report = reportgen.build(table, "Left", categorical="Code")
    for row in (0, 1, 3, 5, 10, 99):
        assert report.model.predict(table.iloc[[row]])[0] == report.scores.probability[row]


@pytest.mark.parametrize("seed", range(3))
def test_test_rows_never_reach_the_model(seed):
    table = awkward(seed=seed).assign(Part=np.resize(["train", "Train", "test"], 2500))
    spoilt, test = table.copy(), table.Part == "test"
    spoilt.loc[test, table.columns[1:-1]] = awkward(seed=seed + 50)[test].iloc[:, 1:]
    spoilt.loc[test, "Plan"] = "BRONZE"
    first, second = (reportgen.build(t, "Left", split="Part").model for t in (table, spoilt))
    assert (first.intercept, first.variables, first.cutoff) == (
        second.intercept,
        second.variables,
        second.cutoff,
    )


@pytest.mark.slow
def test_true_variables_are_found_and_intervals_cover():
    covered, false_finds = [], 0
    for seed in range(50):
        report = reportgen.build(customers(seed=seed), "Left", test_size=0)
        found = coefficients(report)
        covered += [found[key]["low"] < effect < found[key]["high"] for key, effect in TRUE_EFFECTS.items()]
        false_finds += [fates(report)[name] for name in ("Noise", "Region")].count(None)
    assert 0.91 <= np.mean(covered) <= 0.99
    assert false_finds <= 11  # 5 in 100 are expected


def noise(rows, columns, seed=0):
    return pd.DataFrame(np.random.RandomState(seed).normal(size=(rows, columns))).add_prefix("x")


HARD = {
    "forty rows": lambda: customers(40),
    "ten rows": lambda: noise(10, 3).assign(Left=["Yes", "No"] * 5),
    "a rare event": lambda: with_outcome(t := noise(4000, 4), t.x0 - 5.8),
    "more columns than rows": lambda: with_outcome(t := noise(40, 120), 3 * t.x117),
    "duplicated columns": lambda: customers(300).assign(
        Again=lambda t: t.Months, Tier=lambda t: t.Plan + "!"
    ),
    "no usable column": lambda: customers(200)[["Customer ID", "Left"]].assign(Same=1, Empty=None),
    "only the outcome": lambda: customers(200)[["Left"]],
    "two columns that separate together": lambda: with_outcome(t := noise(300, 3), 1e6 * (t.x0 + t.x1)),
    "huge and tiny numbers": lambda: customers(400).assign(
        Spend=lambda t: t.Spend * 1e150, Months=lambda t: t.Months * 1e-150
    ),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("settings", [{}, {"firth": True, "test_size": 0}], ids=["default", "firth"])
@pytest.mark.slow
def test_hard_input_still_gets_a_whole_report(tmp_path, name, settings):
    folder = reportgen.build(HARD[name](), "Left", formats="xlsx,html", **settings).save(tmp_path)
    results = json.loads((folder / "results.json").read_text("utf-8"), parse_constant=pytest.fail)
    assert all(c["low"] < c["estimate"] < c["high"] for c in results["model"]["coefficients"])
    assert pd.read_csv(folder / "scores.csv").probability.between(0, 1).all()


def test_a_late_true_column_is_found_among_more_columns_than_rows():
    assert fates(reportgen.build(HARD["more columns than rows"](), "Left", test_size=0))["x117"] is None


def test_nothing_usable_means_stop():
    assert reportgen.build(HARD["no usable column"](), "Left").verdict == "stop"
