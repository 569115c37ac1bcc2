"""One case stays on one side of a split, and people who are merely alike are not taken for one."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import customers, fates, message, quick, statuses, with_outcome

SIZE = 360


def pets(size=SIZE, seed=0, rate=0.35):
    """The outcome is a coin toss."""
    random = np.random.RandomState(seed)
    return pd.DataFrame(
        {
            "Age": random.randint(1, 18, size),
            "Grams": random.lognormal(9, 0.5, size).round(),
            "Breed": random.choice(list("ABCDEFGHIJ"), size),
            "Left": np.where(random.random_sample(size) < rate, "Yes", "No"),
        }
    )


def visits(name, keys, times=4):
    """Indexed by pet. Only the pulse changes between visits."""
    table = pets().assign(**{name: keys}).loc[np.repeat(range(SIZE), times)].sample(frac=1, random_state=0)
    return table.assign(Pulse=np.random.RandomState(1).normal(90, 12, len(table)).round())


def straddling(report, table):
    return int((report.scores["sample"].groupby(table.index.to_numpy()).nunique() > 1).sum())


NUMBERS = np.random.RandomState(2).choice(np.arange(300_000, 999_999), SIZE, replace=False)
KEYS = {
    "Chipnummer": NUMBERS,
    "カルテ": np.random.RandomState(3).permutation(SIZE) + 1,
    "Dossier": [f"D-{number}" for number in NUMBERS],
    "Kennel": [
        f"{first}{second} Lodge" for first in "ABCDEFGHIJKLMNOPQR" for second in "abcdefghijklmnopqrst"
    ],
}


@pytest.mark.parametrize("name", KEYS)
def test_a_key_is_found_under_any_name(name):
    report = quick(table := visits(name, KEYS[name]))
    repeats = report.results["data"]["repeats"]
    assert (repeats["shown_by"], repeats["column"], repeats["cases"]) == ("key", name, SIZE)
    assert (straddling(report, table), fates(report)[name], report.verdict) == (0, "identifier", "stop")


def test_no_fold_meets_a_case_that_it_learnt():
    report = reportgen.build(visits("Chipnummer", NUMBERS, 6), "Left", folds=2, keep="Breed")
    assert report.results["performance"]["test"]["auc"] < 0.58 and report.verdict == "stop"


def test_a_stray_repeat_in_one_identifier_does_not_hide_the_key():
    table = visits("Chipnummer", NUMBERS).assign(**{"Visit ID": [f"V{max(n, 1)}" for n in range(4 * SIZE)]})
    report = quick(table)
    assert (report.results["data"]["repeats"]["column"], report.verdict) == ("Chipnummer", "stop")
    assert straddling(report, table) <= 1


def test_a_key_may_be_typed_in_either_case():
    table = visits("Dossier", KEYS["Dossier"])
    table["Dossier"] = table.Dossier.mask(np.arange(len(table)) % 3 == 0, table.Dossier.str.lower())
    assert straddling(quick(table), table) == 0


def test_an_excluded_key_still_keeps_its_rows_together():
    table = visits("Chipnummer", NUMBERS)
    assert straddling(quick(table, exclude="Chipnummer"), table) == 0


def test_without_a_key_a_steady_measurement_shows_the_cases_and_stays_a_candidate():
    table = visits("Chipnummer", NUMBERS).drop(columns="Chipnummer")
    report = quick(table, keep="Grams")
    assert report.results["data"]["repeats"]["shown_by"] == "measurement"
    assert (straddling(report, table), fates(report)["Grams"]) == (0, None)


def test_repeats_do_not_narrow_an_interval():
    once = customers(500)
    found = [
        reportgen.evaluate(table, "Left", "Spend").results["performance"]["Spend"]
        for table in (once, once.loc[once.index.repeat(5)])
    ]
    assert [found[1][key] for key in ("auc", "auc_low", "auc_high")] == pytest.approx(
        [found[0][key] for key in ("auc", "auc_low", "auc_high")], abs=0.002
    )


def padded():
    """The rare rows, drawn again and again until they are nearly half."""
    table = pets(900, rate=0.12)
    extra = table[table.Left == "Yes"].sample(600, replace=True, random_state=0)
    return pd.concat([table, extra]).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("added", "settings"),
    [
        ({}, {}),
        ({"Zeile": range(1, 1501)}, {}),
        ({"Ref ID": [f"R{max(n, 1)}" for n in range(1500)]}, {}),
        ({"Shuffle": np.random.RandomState(0).random_sample(1500)}, {"exclude": "Shuffle"}),
    ],
    ids=["as they are", "numbered afresh", "fresh identifiers", "an excluded column"],
)
def test_rows_copied_to_balance_a_file_are_found_and_no_money_is_promised(added, settings):
    table = padded().assign(**added)
    report = quick(table, contact_cost=1, event_value=50, success_rate=0.5, **settings)
    assert report.results["data"]["repeats"]["rate_without_copies"] == pytest.approx(
        (pets(900, rate=0.12).Left == "Yes").mean(), abs=0.003
    )
    assert straddling(report, table) <= 1 and report.verdict == "stop"
    assert statuses(report)["balanced-file"] == "warn" and report.results["plan"]["profit"] is None


def test_a_file_pasted_twice_is_not_called_balanced():
    table = pd.concat([pets(), pets()])
    report = quick(table)
    assert straddling(report, table) == 0 and statuses(report)["balanced-file"] == "pass"


def test_monthly_rows_of_those_who_stayed_are_not_called_balanced():
    table = customers(400)
    table = table.loc[table.index.repeat(np.where(table.Left == "Yes", 1, 5))]
    assert statuses(quick(table))["balanced-file"] == "pass"


def alike():
    random = np.random.RandomState(4)
    table = pd.DataFrame({name: random.choice(list("abc"), 2500) for name in ("Deck", "Fare", "Port")})
    return with_outcome(table, 1.0 * (table.Deck == "a") - 1)


def correlated():
    """Answers that follow one another, so that far more people are alike than shuffled columns would give."""
    random = np.random.RandomState(5)
    mood = random.normal(size=(2500, 1))
    answers = pd.DataFrame((3 + 1.3 * mood + random.normal(0, 0.45, (2500, 7))).round().clip(1, 5))
    return with_outcome(answers.add_prefix("Q"), mood[:, 0] - 1)


def branches():
    table = customers(2500).drop(columns="Customer ID")
    branch = np.random.RandomState(6).randint(60, size=2500)
    return with_outcome(table.assign(Branch=[f"Branch {n}" for n in branch]), branch / 20 - 2)


def steep():
    """Those of one age nearly all end alike, but so do their neighbours."""
    table = customers(2500).drop(columns="Customer ID")
    return with_outcome(table, (table.Months - 36) / 1.5)


@pytest.mark.parametrize("make", [alike, correlated, branches, steep])
def test_people_who_are_merely_alike_stay_apart(make):
    assert quick(make(), max_combinations=0).results["data"]["repeats"] is None


def test_a_split_column_that_parts_a_case_is_a_warning():
    table = visits("Chipnummer", NUMBERS).assign(Part=np.resize(["train", "train", "test"], 4 * SIZE))
    report = reportgen.build(table, "Left", split="Part")
    assert report.results["data"]["straddling"] == straddling(report, table) > 100
    assert statuses(report)["shared-rows"] == "warn"


@pytest.mark.parametrize(("fades", "status"), [(True, "warn"), (False, "pass")])
def test_a_link_that_fades_is_found_by_the_later_rows(fades, status):
    days = np.random.RandomState(7).randint(0, 900, 3000)
    table = customers(3000).assign(Opened=np.datetime64("2022-03-01") + days)
    report = quick(with_outcome(table, 1.6 * table.Noise * ((days < 600) | (not fades))))
    assert statuses(report)["over-time"] == status
    assert ("--date" in message(report, "over-time")) >= fades


def panel(name, years=True, seed=0):
    """Everything changes from year to year, and only a person's own hidden leaning bears on the outcome."""
    random = np.random.RandomState(seed)
    people = np.repeat(np.sort(random.choice(9000, 150, replace=False)), 6)
    table = pd.DataFrame({name: people, **{f"x{at}": random.normal(size=900).round(2) for at in range(4)}})
    table = with_outcome(table, np.repeat(random.normal(0, 1.5, 150), 6), seed)
    return (
        table.assign(Year=np.tile(range(2019, 2025), 150)).sample(frac=1, random_state=0) if years else table
    )


@pytest.mark.parametrize(("name", "years"), [("nr", True), ("subject", False)])
def test_a_panel_is_found_by_its_identifier(name, years):
    report = quick(table := panel(name, years))
    assert report.results["data"]["repeats"]["cases"] == 150
    assert report.scores["sample"].groupby(table[name].to_numpy()).nunique().max() == 1


def test_a_grid_of_settings_or_a_sorted_measurement_is_no_panel():
    grid = pd.DataFrame(
        [(heat, alloy) for heat in range(300, 900, 5) for alloy in "ABCDE"], columns=["Heat", "Alloy"]
    )
    by_months = customers(1500).sort_values("Months")
    for table in (with_outcome(grid, (grid.Heat - 600) / 150), by_months):
        assert quick(table).results["data"]["repeats"] is None


def test_row_names_with_gaps_are_no_predictor():
    table = customers(1200).sort_values("Left").reset_index(drop=True).rename_axis("rownames").iloc[::3]
    assert fates(quick(table.reset_index()))["rownames"] == "identifier"
