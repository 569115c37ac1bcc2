"""Counts, trials, sampling weights and a stated rate, against R 4.2 with survey 4.1 and the table written out."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import reportgen
from tests.support.samples import customers, fates, leaves, quick, statuses, with_outcome
from tests.support.weighted import counted, panel, survey, trays, written_out

# Each is (estimate, standard error), from the intercept on.
# glm(cbind(Sprouted, Sown - Sprouted) ~ Hours + Soil, binomial, trays)
TRIALS = [(-1.9584316, 0.1233509), (0.1892942, 0.0134653), (0.8641880, 0.1057611), (0.0824368, 0.1080444)]
# With f = Left == "Yes" ~ Years + Trade: glm(f, binomial, survey)
PLAIN = [(0.3839842, 0.1871276), (-0.0722775, 0.0108465), (0.7275620, 0.1833607)]
# svyglm(f, svydesign(~1, weights = ~Factor, data = survey), family = quasibinomial)
WEIGHTED = [(-0.2449373, 0.2168633), (-0.0757684, 0.0138219), (0.7199843, 0.1956600)]
# The same with svydesign(~Firm.ID, weights = ~1, data = panel), and then with weights = ~Factor
CLUSTERED = [(0.5936283, 0.1988639), (-0.0696290, 0.0111351), (-0.1333321, 0.2590700)]
BOTH = [(0.4926957, 0.2556120), (-0.0643673, 0.0143329), (-0.1892823, 0.2808563)]

SEEDS = {"feature": ["Hours", "Soil"], "reference": "Soil=Clay", "test_size": 0}
FIRMS = {"feature": ["Years", "Trade"], "reference": "Trade=Shop", "test_size": 0}
MONEY = {"contact_cost": 4, "event_value": 50, "success_rate": 0.2}


def fit(report):
    return report.coefficients[["estimate", "std_error"]].to_numpy()


@pytest.mark.parametrize(
    ("make", "settings", "expected"),
    [
        (trays, {"target": "Sprouted", "trials": "Sown", **SEEDS}, TRIALS),
        (counted, {"count": "Freq", **SEEDS}, TRIALS),
        (written_out, SEEDS, TRIALS),
        (survey, FIRMS, PLAIN),
        (survey, {"weight": "Factor", **FIRMS}, WEIGHTED),
        (panel, FIRMS, CLUSTERED),
        (panel, {"weight": "Factor", **FIRMS}, BOTH),
    ],
)
def test_coefficients_and_errors_match_r(make, settings, expected):
    assert fit(quick(make(), **settings)) == pytest.approx(np.array(expected), abs=2e-6)


def figures(report):
    keys = ("performance", "named_cutoffs", "plan", "segments", "present_rule", "drift")
    return leaves({key: report.results[key] for key in keys})


def rated(table):
    return table.assign(Rating=table.Hours / 20 + (table.Soil == "Loam") / 7)


JOBS = {
    "build": lambda table, target, **more: quick(table, target, **SEEDS, **more),
    "evaluate": lambda table, target, **more: reportgen.evaluate(rated(table), target, "Rating", **more),
    "score": lambda table, target, **more: reportgen.score(
        quick(written_out().iloc[::3], **SEEDS).model, table, target=target, **more
    ),
}


@pytest.mark.parametrize("rate", [None, 0.1])
@pytest.mark.parametrize("job", JOBS)
def test_counts_and_trials_give_the_figures_of_the_table_written_out(job, rate):
    asked = {**MONEY, "segment": "Soil", "rule": "Hours >= 10", "population_rate": rate}
    expected = pytest.approx(figures(JOBS[job](written_out(), "Left", **asked)), abs=1e-5)
    assert figures(JOBS[job](counted(), "Left", count="Freq", **asked)) == expected
    assert figures(JOBS[job](trays(), "Sprouted", trials="Sown", **asked)) == expected


def test_cases_are_held_out_of_a_table_of_counts_not_rows():
    report = quick(table := counted(), count="Freq")
    held, measured = report.scores.test_cases, report.results["performance"]
    assert held.sum() == measured["test"]["rows"] == table.Freq.sum() - measured["train"]["rows"]
    assert held.sum() / table.Freq.sum() == pytest.approx(0.3, abs=0.03)
    assert ((held > 0) & (held < table.Freq)).mean() > 0.9


def test_a_model_of_counts_counts_its_later_files_too():
    later = counted().assign(Freq=lambda table: table.Freq + 7)
    results = reportgen.score(quick(counted(), count="Freq").model, later).results
    assert results["performance"]["new"]["rows"] == later.Freq.sum()


@pytest.mark.parametrize("job", ["build", "evaluate", "score"])
def test_weights_hold_in_every_rate_whatever_their_scale(job):
    model = quick(survey(), **FIRMS).model
    run = {
        "build": lambda table: quick(table, weight="Factor", **FIRMS),
        "evaluate": lambda table: reportgen.evaluate(
            table.assign(P=model.predict(table)), "Left", "P", weight="Factor"
        ),
        "score": lambda table: reportgen.score(model, table, weight="Factor"),
    }[job]
    report = run(table := survey())
    main, left, scores = report.run.figures.main, table.Left == "Yes", report.scores.probability
    assert (main.rows, main.events) == (600, left.sum())
    assert [main.event_rate, main.auc, main.brier] == pytest.approx(
        [
            np.average(left, weights=table.Factor),
            roc_auc_score(left, scores, sample_weight=table.Factor),
            brier_score_loss(left, scores, sample_weight=table.Factor),
        ]
    )
    assert figures(run(table.assign(Factor=table.Factor / 7000))) == pytest.approx(figures(report), abs=1e-7)


def test_a_population_rate_moves_only_the_intercept():
    report, found = quick(survey(), population_rate=0.04, **FIRMS), (survey().Left == "Yes").mean()
    expected = np.array(PLAIN)
    expected[0, 0] -= np.log(0.96 / 0.04 * found / (1 - found))
    assert fit(report) == pytest.approx(expected, abs=2e-6)
    assert report.run.figures.main.event_rate == pytest.approx(0.04)
    assert report.results["plan"]["event_rate"] == pytest.approx(0.04, abs=0.002)


def halves(extra=0):
    table = customers(1200)
    return pd.concat([table[table.Left == "Yes"][:300], table[table.Left == "No"][: 300 + extra]])


@pytest.mark.parametrize(
    ("extra", "settings", "status"),
    [(0, {}, "warn"), (0, {"population_rate": 0.5}, "note"), (25, {}, "pass")],
)
def test_an_even_file_promises_no_money_until_its_rate_is_stated(extra, settings, status):
    built = quick(halves(extra), **MONEY, **settings)
    later = reportgen.score(built, customers(50, seed=1).drop(columns="Left"), **MONEY)
    assert statuses(built)["balanced-file"] == status
    assert [report.results["plan"]["profit"] is None for report in (built, later)] == [status == "warn"] * 2


@pytest.mark.parametrize(
    ("table", "target", "advice"),
    [
        (counted(), "Left", "--count Freq"),
        (counted().rename(columns={"Freq": "Körner"}), "Left", "--count Körner"),
        (trays(), "Sprouted", "--trials Sown"),
        (survey().assign(Poids=lambda t: np.where(t.Left == "Yes", 1, 12.5)), "Left", "--weight Poids"),
    ],
)
def test_such_a_file_is_refused_without_its_flag(table, target, advice):
    with pytest.raises(reportgen.Refusal, match=advice):
        quick(table, target)
    with pytest.raises(reportgen.Refusal, match=advice):
        reportgen.evaluate(table, target, table.columns[0])


def test_a_sampling_weight_is_questioned_and_a_body_weight_is_a_driver():
    report = quick(survey().rename(columns={"Factor": "Survey weight"}))
    assert statuses(report)["weights"] == "warn"
    for answer in ("keep", "exclude", "weight"):
        answered = quick(survey().rename(columns={"Factor": "Survey weight"}), **{answer: "Survey weight"})
        assert statuses(answered)["weights"] == "pass"
    table = customers(600).assign(Weight=lambda table: (75 + 12 * table.Noise).round(1)).drop(columns="Noise")
    report = quick(with_outcome(table, (table.Weight - 80) / 12))
    assert (statuses(report)["weights"], fates(report)["Weight"]) == ("pass", None)


def test_a_count_of_something_in_a_file_of_cases_is_a_driver():
    table = customers(500)[["Plan", "Region"]].assign(Count=np.random.RandomState(0).poisson(3, 500))
    assert fates(quick(with_outcome(table, table.Count / 2 - 2)))["Count"] is None


def test_a_small_study_with_a_measurement_is_no_table_of_counts():
    table = customers(60)[["Spend", "Left"]].assign(N=np.random.RandomState(0).poisson(3, 60))
    assert quick(table).results["data"]["events"] == (table.Left == "Yes").sum()


@pytest.mark.parametrize(("flag", "value"), [("count", 2.5), ("count", -1), ("count", None), ("weight", -3)])
def test_an_impossible_amount_is_refused_with_its_place(tmp_path, flag, value):
    table = counted().astype({"Freq": object})
    table.loc[4, "Freq"] = value
    table.to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(reportgen.Refusal, match=rf"--{flag} needs.*6"):
        quick(tmp_path / "in.csv", **{flag: "Freq"})


def test_more_events_than_trials_are_refused():
    with pytest.raises(reportgen.Refusal, match='at most "Sown"'):
        quick(trays().assign(Sown=50), "Sprouted", trials="Sown")


def test_a_weighted_model_scores_a_file_with_weights_and_no_outcomes():
    built, later = quick(survey(), weight="Factor", **FIRMS), survey().drop(columns="Left")
    report = reportgen.score(built, later)
    assert report.scores.probability.tolist() == built.scores.probability.tolist()
    assert report.results["plan"]["list_size"] == 600


@pytest.mark.parametrize(
    "added",
    [{"Line": range(1, 37)}, {"Percent": lambda table: (100 * table.Freq / table.Freq.sum()).round(1)}],
)
def test_a_row_number_or_a_percentage_does_not_hide_a_table_of_counts(added):
    with pytest.raises(reportgen.Refusal, match="--count Freq"):
        quick(table := counted().assign(**added))
    assert {name for name, why in fates(quick(table, count="Freq")).items() if why is None} == {
        "Hours",
        "Soil",
    }


def test_a_rate_worked_out_from_the_events_is_no_driver_but_another_share_is():
    table = trays().assign(Rate=lambda t: (t.Sprouted / t.Sown).round(2), Dead=lambda t: t.Sown - t.Sprouted)
    found = fates(
        quick(table.assign(Light=table.Hours / 24).drop(columns="Hours"), "Sprouted", trials="Sown")
    )
    assert [found[name] for name in ("Rate", "Dead", "Light")] == ["duplicate", "duplicate", None]


def test_weights_that_leave_an_outcome_next_to_nothing_are_refused():
    table = survey().assign(Factor=lambda table: np.where(table.Left == "Yes", 1e-12, 1) * table.Factor)
    with pytest.raises(reportgen.Refusal, match="millionth"):
        quick(table, weight="Factor")
