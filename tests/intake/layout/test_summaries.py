"""Statistics under a table, and cases that look like them."""

import numpy as np
import pandas as pd
import pytest

from tests.intake.samples import load, save


@pytest.fixture(params=["in.csv", "in.xlsx"])
def path(request, tmp_path):
    return tmp_path / request.param


def cases(size=200):
    rng = np.random.default_rng(4)
    return pd.DataFrame(
        {
            "Customer": [f"K{number}" for number in range(size)],
            "Plan": rng.choice(["Basic", "Plus"], size),
            "Age": rng.integers(18, 80, size),
            "Charge": rng.gamma(3, 200, size).round(2),
            "Calls": rng.poisson(0.5, size),
            "Texts": rng.poisson(1, size),
            "Churn": rng.integers(0, 2, size),
        }
    )


def rows_read(path, *parts):
    table = pd.concat([part.astype(object) for part in parts])
    return load(
        save(path, [list(table), *table.where(table.notna(), None).to_numpy().tolist()]), wanted=[]
    ).size


@pytest.mark.parametrize("without", [[], ["Plan"], ["Customer", "Plan"], ["Customer", "Plan", "Churn"]])
@pytest.mark.parametrize(
    "statistics",
    [["min", "max"], ["max"], ["mean"], ["mean", "std"], ["sum", "count", "median", "max", "min"]],
    ids=" ".join,
)
def test_statistics_without_a_label_are_no_cases(path, without, statistics):
    data = cases().drop(columns=without)
    assert rows_read(path, data, data.select_dtypes("number").agg(statistics).round(2)) == 200


@pytest.mark.parametrize("labels", [["Minimum", "Maximum"], ["Najmniej", "Najwięcej"]])
def test_a_label_may_be_in_any_language(path, labels):
    data = cases().drop(columns="Plan")
    block = data.select_dtypes("number").agg(["min", "max"]).assign(Customer=labels)
    assert rows_read(path, data, block) == 200


def test_statistics_above_a_total_that_counts_them(path):
    data = cases().drop(columns="Plan")
    data = pd.concat([data, data.select_dtypes("number").agg(["min", "max"])])
    assert rows_read(path, data, data.select_dtypes("number").agg(["sum"]).assign(Customer="Total")) == 200


def test_the_whole_description_of_a_frame(path):
    data = cases()
    assert rows_read(path, data, data.describe().reset_index(names="Customer")) == 200


def test_a_minimum_that_looks_like_a_case_goes_with_its_maximum(path):
    data = cases().assign(
        Charge=lambda rows: rows.Charge * rows.Calls, Age=lambda rows: rows.Age * rows.Texts
    )
    data = data.select_dtypes("number")
    assert rows_read(path, data, data.agg(["min", "max"])) == 200


@pytest.mark.parametrize("outcome", [0, None])
@pytest.mark.parametrize("columns", [["Calls", "Texts", "Churn"], ["Customer", "Calls", "Texts", "Churn"]])
def test_last_cases_of_nothing_but_zeros_stay(path, columns, outcome):
    last = pd.DataFrame({"Customer": ["K998", "K999"], "Calls": 0, "Texts": 0, "Churn": outcome})
    assert rows_read(path, cases()[columns], last[columns]) == 202


def test_a_named_case_of_zeros_stays_above_a_maximum(path):
    data = cases()[["Customer", "Calls", "Texts", "Churn"]]
    block = data.select_dtypes("number").agg(["min", "max"]).assign(Customer=["K999", "Max"])
    assert rows_read(path, data, block) >= 201


def test_the_largest_case_stays_last_in_a_sorted_table(path):
    data = cases().select_dtypes("number").apply(np.sort)
    assert rows_read(path, data) == 200
    assert rows_read(path, data, data[-1:]) == 201


def test_the_last_cell_of_a_grid_stays(path):
    grid = pd.MultiIndex.from_product([range(30), range(30)], names=["Dose", "Week"]).to_frame()
    assert rows_read(path, grid) == 900


def test_someone_who_gave_the_top_answer_throughout_stays(path):
    answers = pd.DataFrame(np.random.default_rng(1).integers(1, 6, (300, 12))).add_prefix("Q")
    assert rows_read(path, answers, answers.agg(["max"])) == 301
