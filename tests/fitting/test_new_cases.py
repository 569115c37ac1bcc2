"""Where the evidence for repeated cases is not clear, the harm is measured and the user is asked."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import customers, fates, message, quick, statuses, with_outcome


def farms(luck):
    """Each farm has one size and 25 rows. Only its own hidden luck, and the rain, bear on the outcome."""
    random = np.random.RandomState(0)
    farm = random.permutation(np.repeat(range(120), 25))
    table = pd.DataFrame(
        {
            "Tila": (random.choice(80_000, 120, replace=False) + 10_001)[farm],
            "Acres": random.lognormal(4, 0.6, 120).round(1)[farm],
            "Rain": random.normal(size=3000).round(2),
        }
    )
    return with_outcome(
        table, luck * random.normal(size=120)[farm] + 0.3 * table.Rain + (not luck) * np.log(table.Acres / 55)
    )


def test_a_model_that_only_remembers_its_cases_is_asked_about_with_both_figures():
    report = quick(farms(luck=1.8))
    found, tested = report.results["new_cases"], report.results["performance"]["test"]["auc"]
    assert (report.results["data"]["repeats"], found["column"], report.verdict) == (None, "Tila", "care")
    assert all(
        text in message(report, "new-cases")
        for text in (f"{tested:.2f}", f"{found['auc']:.2f}", "--case Tila")
    )


def test_a_model_whose_effect_carries_over_to_new_cases_passes():
    assert statuses(quick(farms(luck=0)))["new-cases"] == "pass"


def test_either_answer_settles_it_and_holds_in_scoring():
    table = farms(luck=1.8)
    assert "new-cases" not in statuses(quick(table, case="none"))
    told = quick(table, case="Tila")
    assert (told.results["data"]["repeats"]["cases"], fates(told)["Tila"]) == (120, "identifier")
    assert told.scores["sample"].groupby(table.Tila).nunique().max() == 1
    assert reportgen.score(told, table.drop(columns="Left")).results["plan"]["list_size"] == 120


def test_case_none_ends_all_guessing():
    twice = pd.concat([customers(500)] * 2)
    assert quick(twice).results["data"]["repeats"]["cases"] == 500
    assert quick(twice, case="none").results["data"]["repeats"] is None


def test_a_case_cannot_also_be_a_predictor():
    with pytest.raises(reportgen.Refusal, match="two roles"):
        quick(farms(luck=1), case="Tila", keep="Tila")


def provinces():
    random = np.random.RandomState(1)
    at = random.randint(45, size=3000)
    table = customers(3000)[["Months"]].assign(
        Province=[
            f"{a}{b}ia"
            for a, b in zip(
                np.array(list("BDGKM"))[at % 5], np.array(list("aeiouyrln"))[at // 5], strict=True
            )
        ]
    )
    table = table.assign(
        Coast=np.array(["East", "West", "None"])[at % 3], Levy=random.uniform(1, 9, 45).round(2)[at]
    )
    return with_outcome(table, random.normal(0, 0.8, 45)[at] - 0.02 * table.Months)


def squared():
    """A number, its square and its logarithm repeat together, but are one measurement."""
    wage = np.random.RandomState(2).randint(300, 900, 1500)
    table = pd.DataFrame(
        {"Wage": wage, "Square": (wage - 600) ** 2, "Log": np.log(wage), "Noise": customers().Noise}
    )
    return with_outcome(table, (wage - 600) / 200)


@pytest.mark.parametrize("make", [provinces, squared])
def test_what_merely_repeats_is_not_grouped(make):
    assert quick(make()).results["data"]["repeats"] is None


def test_different_cases_that_tie_on_every_score_are_no_copies():
    random = np.random.RandomState(3)
    pattern = random.randint(90, size=1200)
    table = customers(1200)[["Customer ID", "Left"]].assign(
        **{name: random.random_sample(90)[pattern] for name in "ABC"}
    )
    assert reportgen.evaluate(table, "Left", ["A", "B", "C"]).results["data"]["repeats"] is None


@pytest.mark.parametrize("name", ["Patient name", "Patient ID", "Name", "Paciente", "Kundennummer"])
def test_a_few_people_are_cases_and_no_predictor(name):
    who = np.repeat(range(20), 30)
    values = who + 4000 if name in ("Patient ID", "Kundennummer") else [f"Ann{chr(97 + n)} Lee" for n in who]
    report = quick(
        with_outcome(customers(600)[["Noise"]].assign(**{name: values}), np.linspace(-2, 2, 20)[who])
    )
    assert (report.results["data"]["repeats"]["cases"], fates(report)[name]) == (20, "identifier")


def test_namesakes_are_different_people():
    table = customers(600).assign(Surname=[f"Kin{n % 150}son" for n in range(600)])
    assert quick(table.drop(columns="Customer ID")).results["data"]["repeats"] is None
    assert quick(table.rename(columns={"Surname": "Name"})).results["data"]["repeats"] is None


@pytest.mark.parametrize(("routes", "fate"), [(40, None), (2, "constant")])
@pytest.mark.parametrize("words", [(0, 1), ("Calm", "Storm")])
def test_a_rare_flag_is_judged_by_the_cases_that_have_it(routes, fate, words):
    route = np.repeat(range(100), 20)
    storm = (np.arange(2000) % 20 < 40 // routes) & (route < routes)
    table = pd.DataFrame(
        {"Route ID": route + 700, "Sky": np.array(words)[storm * 1], "Load": customers(2000).Noise}
    )
    assert fates(quick(with_outcome(table, 0.4 * table.Load + 4 * storm - 1.5)))["Sky"] == fate
