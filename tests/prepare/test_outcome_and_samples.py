import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.samples import customers


def build(table, **settings):
    share = {} if "split" in settings else {"test_size": 0.3}
    return reportgen.build(table, "Left", feature="Months", **share, **settings)


def relabelled(yes, no):
    return customers(300).assign(Left=lambda t: t.Left.map({"Yes": yes, "No": no}))


@pytest.mark.parametrize(
    ("yes", "no", "settings"),
    [
        (True, False, {}),
        (1.0, 0.0, {}),
        ("1.0", "0", {}),
        (" y", "N ", {}),
        (2, 1, {"event": 2}),
        (0, 1, {"event": 0}),
        ("Bad", "Good", {"event": "bad"}),
        ("Fraud", "None", {"event": "Fraud", "non_event": "None"}),
    ],
)
def test_the_event_is_read_the_right_way_round(yes, no, settings):
    assert (
        build(relabelled(yes, no), **settings).scores.actual.tolist()
        == (customers(300).Left == "Yes").tolist()
    )


def test_mixed_spellings_of_yes_and_no_are_one_outcome():
    table = customers(300)
    table.loc[::3, "Left"] = table.Left.str[0]
    assert build(table).scores.actual.tolist() == (customers(300).Left == "Yes").tolist()


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        (relabelled(2, 1), {}, r'"1" \(\d+ rows\).*--event'),
        (relabelled("Yes", "No"), {"event": "Yse"}, "None of them is"),
        (relabelled("No", "No"), {}, "rows with the event and rows without"),
        (customers(300).assign(Left=["Yes"] * 4 + ["No"] * 296), {}, "at least 5"),
        (
            customers(300).assign(Left=["Yes", "No", "Pending"] * 100),
            {},
            r'"Pending" \(100 rows\).*--non-event',
        ),
        (customers(300).assign(Part="A"), {"split": "Part"}, "neither train nor test"),
        (customers(300).assign(Day="2026-01-05"), {"date": "Day"}, "two different dates"),
    ],
)
def test_refusals(table, settings, words):
    with pytest.raises(reportgen.Refusal, match=words):
        build(table, **settings)


def test_rows_without_an_outcome_are_scored_and_never_trained_on():
    table = pd.concat([customers(300), customers(30, seed=1).assign(Left=[None, "n/a", "Pending"] * 10)])
    report = build(table.drop(columns="Customer ID"), event="Yes", non_event="No")
    assert report.results["rows"]["new"] == 30 and report.scores.probability.notna().all()
    assert report.model.variables == build(customers(300)).model.variables


def test_the_split_is_stratified_and_follows_the_seed(plain):
    test = plain.scores["sample"] == "test"
    assert test.groupby(plain.scores.actual).mean().tolist() == pytest.approx([0.3, 0.3], abs=0.002)
    assert (build(customers()).scores["sample"] == plain.scores["sample"]).all()
    assert (build(customers(), seed=1).scores["sample"] != plain.scores["sample"]).any()


@pytest.mark.parametrize("has_row_id", [False, True])
def test_rows_that_share_an_identifier_stay_on_one_side(has_row_id):
    table = customers().assign(**{"Customer ID": [f"C{n % 400}" for n in range(1500)]})
    table = table.assign(loan_id=[f"L{n}" for n in range(1500)]) if has_row_id else table
    samples = build(table).scores["sample"]
    assert samples.groupby(table["Customer ID"]).nunique().max() == 1
    assert (samples == "test").mean() == pytest.approx(0.3, abs=0.01)


def test_an_out_of_time_split_never_cuts_a_date():
    days = np.datetime64("2025-01-01") + 30 * np.random.RandomState(0).randint(0, 10, 1500)
    samples = build(customers().assign(Day=days), date="Day").scores["sample"]
    assert days[samples == "train"].max() < days[samples == "test"].min()
    assert len(set(days[samples == "test"])) == 3
