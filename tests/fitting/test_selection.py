"""Which variables stay, and which of those could be luck."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import reportgen
from reportgen.fitting import screening
from tests.support.samples import fates, quick, with_outcome


def build(table, **settings):
    return reportgen.build(table, "Left", test_size=0, **settings)


def numbers(rows, columns, seed=0):
    return pd.DataFrame(np.random.RandomState(seed).normal(size=(rows, columns)).round(3)).add_prefix("X")


def drivers(report):
    return {driver["name"]: driver for driver in report.results["model"]["drivers"]}


@pytest.fixture(scope="module")
def wide():
    """X2 says nothing alone, and much beside X1."""
    table = numbers(4000, 60)
    signal = table.X1.copy()
    table["X1"] = (signal + table.X2).round(3)
    return with_outcome(table, table.X0 + signal - 1)


def test_luck_is_holms_test_over_all_the_columns_tried():
    table = numbers(2500, 50)
    found = drivers(build(with_outcome(table, 0.8 * table.X0 + 0.3 * table.X1), max_variables=50))
    p_values = [found[name]["p_value"] if name in found else 1 for name in table]
    real = set(table.columns[multipletests(p_values, 0.05, "holm")[0]])
    assert {name for name in found if not found[name]["could_be_chance"]} == real == {"X0", "X1"}
    assert len(found) > len(real)


def test_elimination_judges_the_variables_together(wide):
    report = build(wide, max_variables=3)
    assert set(drivers(report)) == {"X0", "X1", "X2"}
    assert list(fates(report).values()).count("rfe") == 57


def test_elimination_spares_what_the_analyst_kept(wide):
    assert set(drivers(build(wide, max_variables=2, keep=["X7", "X8", "X9"]))) == {"X7", "X8", "X9"}


def test_a_shortlist_from_part_of_the_rows_gives_the_same_model(wide, monkeypatch):
    from_all = build(wide, max_variables=3)
    monkeypatch.setattr(screening, "_MOST_CELLS", 60 * 800)
    from_part = build(wide, max_variables=3)
    assert from_part.results["model"]["drops"] != from_all.results["model"]["drops"]
    assert from_part.scores.probability.tolist() == pytest.approx(from_all.scores.probability.tolist())


def test_column_order_changes_no_score(wide):
    forward, backward = (build(table).scores.probability for table in (wide, wide.iloc[:, ::-1]))
    assert backward.tolist() == pytest.approx(forward.tolist())


def test_a_rare_outcome_gets_no_more_effects_than_it_has_events():
    table, random = numbers(5000, 1), np.random.RandomState(1)
    for name in "ABCDEFGH":
        table[name] = random.choice([f"kind {letter}" for letter in "abcdefghijklmnopqrst"], 5000)
    report = build(with_outcome(table, table.X0 - 5.3), max_p=1)
    assert "X0" in drivers(report)
    assert 1 < len(report.results["model"]["coefficients"]) - 1 <= report.scores.actual.sum()


def test_a_column_comes_back_once_the_one_that_it_overlapped_has_gone():
    random = np.random.RandomState(4)
    names = random.randint(28, size=4000)
    table = pd.DataFrame({"Given": [f"n{at}" for at in names], "Group": np.where(names < 14, "A", "B")})
    report = quick(with_outcome(table, 0.3 * (names < 14) - 1, 4))
    assert [variable.name for variable in report.model.variables] == ["Group"]
