import numpy as np
import pytest
from sklearn import metrics

from reportgen import Refusal
from reportgen.config.settings import Settings
from reportgen.metrics.cutoffs import choose, observed_chances
from reportgen.metrics.lookup import lookup
from reportgen.metrics.plan import Prices, Running, detectable_difference
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.rounding import floors, outward, readable_step, roundest, to_digits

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


def test_running_totals_by_hand():
    chances = np.array([0.6, 0.2, 0.05])
    running = Running.of(np.array([100.0, 300, 600]), chances, chances * [10, 20, 30])
    top = running.at(np.array([0, 50, 200, 1000]))
    assert top.events.tolist() == pytest.approx([0, 30, 80, 150])
    assert top.stakes.tolist() == pytest.approx([0, 300, 1000, 2700])


def test_shortened_totals_are_bounded_and_exact_where_asked():
    chances = np.sort(np.random.RandomState(0).random_sample(80_000))[::-1]
    short = Running.of(np.ones(80_000), chances, chances).shortened([1234], 1)
    assert len(short.cases) <= 1002 and {0, 1234, 80_000} <= set(short.cases)
    assert short.events == pytest.approx([chances[: int(depth)].sum() for depth in short.cases])


def test_a_case_exactly_at_break_even_pays():
    assert 0.1 >= Prices(cost=21, value=300, success_rate=0.7).break_even > 0.0999
    assert Prices(cost=1, value=300, success_rate=0).break_even == np.inf


def test_the_detectable_difference_has_80_percent_power():
    """R: power.prop.test(p1 = 0.45, p2 = 0.55, power = 0.8) asks for 391.3 in each group."""
    assert detectable_difference(0.5, 391.3, 391.3) == pytest.approx(0.1, abs=2e-4)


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
