import numpy as np
import pytest
from sklearn import metrics

from reportgen import Refusal
from reportgen.metrics.cutoffs import choose, observed_chances
from reportgen.metrics.lookup import lookup
from reportgen.metrics.plan import plan
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import floors, outward, readable_step, roundest, to_digits
from reportgen.settings import Settings

MONEY = {"contact_cost": 20, "event_value": 500, "success_rate": 0.3}


@pytest.fixture(scope="module")
def rows():
    random = np.random.RandomState(3)
    scores = random.beta(2, 4, 2000).round(3).clip(0.1, None)
    return scores, random.random_sample(2000) < scores


def chosen(ranking, **settings):
    return choose(ranking, Settings(**settings))[0]


def test_each_rule_finds_its_optimum(rows):
    scores, actual = rows
    false_rate, sensitivity, cutoffs = metrics.roc_curve(actual, scores, drop_intermediate=False)
    precision, recall, rising = metrics.precision_recall_curve(actual, scores)
    expected = {
        "balanced": cutoffs[np.argmin(np.abs(sensitivity - 1 + false_rate))],
        "ks": cutoffs[np.argmax(sensitivity - false_rate)],
        "f1": rising[np.argmax(2 * precision * recall / (precision + recall + 1e-30))],
        "precision-recall": rising[np.argmin(np.abs(precision - recall)[:-1])],
        "sensitivity=0.9": cutoffs[sensitivity >= 0.9][0],
        "precision=0.6": rising[precision[:-1] >= 0.6][0],
    }
    assert {rule: chosen(Ranking.of(*rows), cutoff=rule).value for rule in expected} == expected


def test_rounding_never_passes_the_score_it_stands_for():
    scores = np.repeat([0.5996, 0.2], [30, 70])
    ranking = Ranking.of(scores, np.arange(100) < 25)
    assert chosen(ranking).value == 0.599


def test_costs_set_the_default(rows):
    ranking = Ranking.of(*rows)
    assert (chosen(ranking, **MONEY).rule, chosen(ranking, **MONEY).value) == ("profit", 0.133)
    assert chosen(ranking, false_alarm_cost=1, miss_cost=5).value == 0.167
    assert chosen(ranking, **MONEY, cutoff="0.4").value == 0.4


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("ballanced", "balanced"),
        ("profit", "--contact-cost"),
        ("35", "0 to 1"),
        ("sensitivity=90", "sensitivity=0.9"),
    ],
)
def test_an_unusable_rule_is_refused(rows, rule, words):
    with pytest.raises(Refusal, match=words):
        chosen(Ranking.of(*rows), cutoff=rule)


def test_costs_on_a_plain_score_go_by_observed_rates():
    scores, actual = np.repeat([900.0, 700, 500], 100), np.arange(300) % 100 < np.repeat([60, 30, 5], 100)
    ranking = Ranking.of(scores, actual)
    assert choose(ranking, Settings(**MONEY), observed_chances(ranking))[0].value == 600


def test_the_lookup_is_bounded_and_exact():
    random = np.random.RandomState(0)
    scores = random.random_sample(50_000)
    actual = random.random_sample(50_000) < scores
    table = lookup(Ranking.of(scores, actual), [0.0123])
    assert len(table.cutoffs) <= 1102 and {0.137, 0.0123} <= set(table.cutoffs)
    assert set(range(0, 50_001, 500)) <= set(table.rows)
    for at in range(0, len(table.cutoffs), 37):
        assert table.events[at] == actual[scores >= table.cutoffs[at]].sum()


def test_the_plan_by_hand():
    scores = np.repeat([0.6, 0.2, 0.05], [10, 30, 60])
    ranking = Ranking.of(scores, np.isin(np.arange(100), [*range(6), *range(10, 16), 40, 41, 42]))
    found = plan(lookup(ranking, []), 1000, Settings(contacts=200, **MONEY))
    assert (found.events_reached, found.events_at_random) == pytest.approx((80, 30))
    assert (found.profit, found.best_contacts, found.best_profit) == pytest.approx((8000, 400, 10_000))
    assert plan(lookup(ranking, []), 1000, Settings(**{**MONEY, "contact_cost": 100})).best_contacts == 0
    assert plan(lookup(ranking, []), 1000, Settings()).profit is None


def test_round_numbers():
    assert [roundest(*span) for span in [(17, 24), (0.61, 0.68), (-3, 2), (5, 6), (-24, -17)]] == [
        20,
        0.65,
        0,
        6,
        -20,
    ]
    assert outward(18.25, 118.75) == (0, 150)
    assert [readable_step(spread) for spread in (24.5, 0.07, 13_000)] == [20, 0.05, 10_000]
    assert (to_digits(1 / 6), to_digits(0.1235)) == (0.167, 0.124)
    assert floors(np.array([0.6, 0.6009, 0.01239, 0]), 3).tolist() == [0.6, 0.0123, 0]
