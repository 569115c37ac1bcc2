import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.api import GLM, add_constant, families
from statsmodels.stats.proportion import proportion_confint

from reportgen.metrics.calibration import brier, calibration
from reportgen.metrics.confusion import Confusion, wilson
from reportgen.metrics.deciles import deciles
from reportgen.metrics.discrimination import auc, auc_interval, compare, sample_auc_interval, widest_gap
from reportgen.metrics.drift import psi
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.sample import Sample


def scored(seed, rows=400):
    """Odd seeds have many ties."""
    random = np.random.RandomState(seed)
    scores = random.beta(2, 4, rows)
    scores = scores.round(1).clip(0.05, 0.95) if seed % 2 else scores
    return scores, random.random_sample(rows) < scores


def sample_of(actual, **design):
    return Sample("test", np.arange(len(actual)), actual, **design)


def values(counts):
    return {name: rate.value for name, rate in counts.rates().items()}


def test_known_confusion_matrices():
    assert values(Confusion(0.5, tn=1406, fp=143, fn=263, tp=298))["accuracy"] == pytest.approx(
        0.8076, abs=5e-5
    )
    assert values(Confusion(0.5, tn=400, fp=100, fn=50, tp=150)) == pytest.approx(
        {
            "accuracy": 550 / 700,
            "sensitivity": 0.75,
            "specificity": 0.8,
            "false_positive_rate": 0.2,
            "precision": 0.6,
            "negative_predictive_value": 400 / 450,
            "f1": 2 / 3,
        }
    )


def test_a_rate_of_no_rows_is_undefined():
    assert values(Confusion(1, tn=9, fp=0, fn=3, tp=0))["precision"] is None


@pytest.mark.parametrize("seed", range(8))
def test_against_scikit_learn_and_scipy(seed):
    scores, actual = scored(seed)
    ranking = Ranking.of(scores, actual)
    assert auc(ranking) == pytest.approx(metrics.roc_auc_score(actual, scores), abs=1e-12)
    assert brier(ranking) == pytest.approx(metrics.brier_score_loss(actual, scores), abs=1e-12)
    ks = stats.ks_2samp(scores[~actual], scores[actual], "greater", method="asymp").statistic
    assert widest_gap(ranking)[0] == pytest.approx(ks, abs=1e-12)
    for cutoff in (0, 0.3, scores[0], 0.5):
        counts = ranking.confusion(cutoff)
        expected = metrics.confusion_matrix(actual, scores >= cutoff).ravel().tolist()
        assert [counts.tn, counts.fp, counts.fn, counts.tp] == expected
        assert values(counts)["f1"] == pytest.approx(metrics.f1_score(actual, scores >= cutoff))


def delong_by_every_pair(columns, actual):
    """The paper's definition, with none of the shortcuts."""
    wins = [(np.sign(s[actual][:, None] - s[~actual][None, :]) + 1) / 2 for s in columns]
    of_events, of_others = (np.array([won.mean(axis=axis) for won in wins]) for axis in (1, 0))
    return of_events.mean(axis=1), np.cov(of_events) / actual.sum() + np.cov(of_others) / (~actual).sum()


@pytest.mark.parametrize("seed", range(4))
def test_delong(seed):
    first, actual = scored(seed)
    second = first + np.random.RandomState(seed).normal(0, 0.2, len(first)).round(1)
    areas, covariance = delong_by_every_pair([first, second], actual)
    expected = stats.norm.interval(0.95, areas[0], np.sqrt(covariance[0, 0]))
    assert auc_interval(Ranking.of(first, actual)) == pytest.approx(expected)
    z = (areas[0] - areas[1]) / np.sqrt([1, -1] @ covariance @ [1, -1])
    found = compare(sample_of(actual), {"a": first, "b": second}, "a", "b")
    assert (found.auc_difference, found.p_value) == pytest.approx(
        (areas[0] - areas[1], 2 * stats.norm.sf(abs(z)))
    )


def test_identical_scores_do_not_differ():
    scores, actual = scored(0)
    assert compare(sample_of(actual), {"a": scores, "b": 2 * scores}, "a", "b").p_value == 1


@pytest.mark.parametrize(("hits", "rows"), [(0, 5), (5, 5), (81, 263), (1, 29)])
def test_wilson(hits, rows):
    assert wilson(hits, rows) == pytest.approx(proportion_confint(hits, rows, method="wilson"), abs=1e-12)


def test_deciles_by_hand():
    actual = np.isin(np.arange(25), [0, 1, 4, 9, 24])
    found = deciles(Ranking.of(-np.arange(25.0), actual))
    assert [d.rows for d in found] == [3, 2, 3, 2, 3, 2, 3, 2, 3, 2]
    assert [d.events for d in found] == [2, 1, 0, 1, 0, 0, 0, 0, 0, 1]
    assert (found[1].gain, found[1].lift, found[1].cumulative_lift, found[1].ks) == pytest.approx(
        (0.6, 2.5, 3, 0.5)
    )


def test_tied_rows_are_shared_between_deciles():
    scores, actual = np.repeat([0.9, 0.1], [25, 75]), np.arange(100) < 20
    assert [d.events for d in deciles(Ranking.of(scores, actual))] == pytest.approx([8, 8, 4] + [0] * 7)


@pytest.mark.parametrize("rows", [1, 4, 10, 25, 1003])
def test_each_rows_decile_matches_the_table(rows):
    scores = np.random.RandomState(rows).random_sample(rows)
    ranking = Ranking.expected(scores)
    numbers = ranking.deciles_of(scores)
    assert np.bincount(numbers, minlength=11)[1:].tolist() == np.diff(ranking.edges(10)).tolist()
    assert (np.diff(numbers[np.argsort(-scores)]) >= 0).all()


@pytest.mark.parametrize("seed", range(4))
def test_calibration_against_statsmodels(seed):
    scores, actual = scored(seed)
    scores = scores**2
    ranking, log_odds = Ranking.of(scores, actual), np.log(scores / (1 - scores))
    found = calibration(ranking, deciles(ranking), fitted_here=False)
    slope = GLM(actual, add_constant(log_odds), families.Binomial()).fit().params[1]
    intercept = GLM(actual, np.ones(len(scores)), families.Binomial(), offset=log_odds).fit().params[0]
    assert (found.intercept, found.slope) == pytest.approx((intercept, slope), abs=1e-6)
    assert found.is_off


def test_hosmer_lemeshow_rejects_true_probabilities_at_its_stated_rate():
    rankings = [Ranking.of(*scored(2 * seed, 500)) for seed in range(400)]
    rejected = np.mean([calibration(r, deciles(r), fitted_here=False).p_value < 0.05 for r in rankings])
    assert 0.025 < rejected < 0.08


def test_a_constant_score_has_no_calibration_slope():
    ranking = Ranking.of(np.full(50, 0.3), np.arange(50) < 15)
    found = calibration(ranking, deciles(ranking), fitted_here=False)
    assert (found.slope, found.intercept) == (None, pytest.approx(0, abs=1e-9))


def test_psi_by_hand():
    assert psi([0.5, 0.5], [0.8, 0.2]) == pytest.approx(0.3 * np.log(1.6) - 0.3 * np.log(0.4))
    assert psi([1, 0], [0, 1]) == pytest.approx(2 * 0.9999 * np.log(10_000))


def test_copies_of_a_case_do_not_narrow_the_interval():
    random = np.random.RandomState(3)
    actual = random.random_sample(400) < 0.3
    scores, cases = random.normal(size=400) + actual, np.repeat(np.arange(400), 5)
    once = auc_interval(Ranking.of(scores, actual))
    sample = sample_of(actual[cases], cases=cases)
    assert sample_auc_interval(sample, scores[cases], sample.ranking(scores[cases])) == pytest.approx(
        once, abs=5e-4
    )
    assert sample.effective_size(sample.event) == pytest.approx(400)


@pytest.mark.parametrize("seed", range(4))
def test_weighted_measures_against_scikit_learn(seed):
    scores, actual = scored(seed)
    weights = np.random.RandomState(seed).gamma(2, 30, len(scores))
    ranking = sample_of(actual, weights=weights).ranking(scores)
    assert auc(ranking) == pytest.approx(metrics.roc_auc_score(actual, scores, sample_weight=weights))
    assert brier(ranking) == pytest.approx(metrics.brier_score_loss(actual, scores, sample_weight=weights))
    assert values(ranking.confusion(0.3))["precision"] == pytest.approx(
        metrics.precision_score(actual, scores >= 0.3, sample_weight=weights)
    )


def test_the_weighted_auc_interval_covers():
    covered = []
    for seed in range(200):
        random = np.random.RandomState(seed)
        actual = random.random_sample(500) < 0.4
        scores, sample = random.normal(size=500) + actual, sample_of(actual, weights=random.gamma(1, 1, 500))
        low, high = sample_auc_interval(sample, scores, sample.ranking(scores))
        covered.append(low < stats.norm.cdf(0.5**0.5) < high)
    assert 0.9 < np.mean(covered) < 0.98
