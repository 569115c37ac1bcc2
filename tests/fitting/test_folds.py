import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import coefficients, customers, with_outcome


@pytest.fixture(scope="module")
def small():
    return reportgen.build(customers(400), "Left")


@pytest.mark.slow
def test_coin_tosses_stay_at_chance_however_many_columns_there_are():
    noise = pd.DataFrame(np.random.RandomState(1).normal(size=(200, 60)).round(3)).add_prefix("X")
    results = reportgen.build(with_outcome(noise, np.zeros(200)), "Left").results
    assert results["performance"]["train"]["auc"] > 0.65  # so a leak would show
    assert results["performance"]["test"]["auc"] == pytest.approx(0.5, abs=0.1)


def test_the_model_is_fitted_on_every_row(small):
    whole = reportgen.build(customers(400), "Left", test_size=0)
    assert set(small.scores["sample"]) == {"train"}
    assert coefficients(small) == coefficients(whole)


def test_the_verdict_rests_on_a_held_out_score_for_every_row(small):
    scores, judged = small.scores, small.results["performance"]["test"]
    events, others = (scores.held_out[scores.actual == outcome].to_numpy() for outcome in (1, 0))
    assert judged["rows"] == len(events) + len(others) == 400
    assert judged["auc"] == pytest.approx((np.sign(events[:, None] - others).mean() + 1) / 2)
    assert (scores.held_out != scores.probability).all()
