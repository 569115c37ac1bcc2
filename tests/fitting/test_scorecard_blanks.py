"""On a scorecard, an applicant gains nothing by leaving a field empty."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import with_outcome


@pytest.fixture(scope="module")
def applicants():
    """Those who name no job default least, and those who state no income most."""
    random = np.random.RandomState(0)
    job, income = (
        random.choice(["Office", "Sales", "Trade", None], 6000),
        random.uniform(10, 90, 6000).round(),
    )
    table = pd.DataFrame({"Job": job, "Income": np.where(random.random_sample(6000) < 0.1, np.nan, income)})
    by_job = table.Job.map({"Office": -0.5, "Sales": 0.6, "Trade": 0.0}).fillna(-1.5)
    return with_outcome(table, by_job + (0.5 - 0.03 * table.Income).fillna(0.8))


@pytest.fixture(scope="module")
def report(applicants):
    return reportgen.build(applicants, "Left", scorecard=True, test_size=0)


def blank_and_average(report, variable):
    card = pd.DataFrame(report.results["scorecard"]).set_index(["variable", "level"]).loc[variable]
    return card.loc["(blank)"], np.average(card.points, weights=card.rows)


def test_a_blank_that_would_gain_is_held_to_the_average(report):
    blank, average = blank_and_average(report, "Job")
    assert blank.held and average - 2 < blank.points <= average


def test_a_blank_that_loses_keeps_its_own_points(report):
    blank, average = blank_and_average(report, "Income")
    assert not blank.held and blank.points < average - 20


def test_the_probabilities_stay_true(report, applicants):
    scores = report.scores
    assert scores.probability.mean() == pytest.approx(scores.actual.mean(), abs=0.003)
    by_income = scores.groupby(applicants.Income.isna())[["probability", "actual"]].mean()
    assert by_income.probability.tolist() == pytest.approx(by_income.actual.tolist(), abs=0.01)
