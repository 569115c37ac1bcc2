"""What becomes of each kind of column."""

import numpy as np
import pytest

import reportgen
from tests.support.samples import awkward, coefficients, customers, fates, statuses, with_outcome

RANDOM = np.random.RandomState(5)
LEFT = (customers().Left == "Yes").to_numpy()


def build(table, **settings):
    return reportgen.build(table, "Left", **{"test_size": 0.3, **settings})


def variable(report, name):
    return next(variable for variable in report.model.variables if variable.name == name)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Serial", np.arange(1500) + 7, "identifier"),
        ("Zip Code", RANDOM.randint(10_000, 10_200, 1500), "identifier"),
        ("Email", [f"p{n}@example.com" for n in range(1500)], "identifier"),
        ("Comment", [f"They rang us about bill number {n} again" for n in range(1500)], "text"),
        ("Joined", np.datetime64("2024-01-01") + RANDOM.randint(0, 700, 1500), "date"),
        ("Country", "UK", "constant"),
        ("Years", customers().Months / 12, "duplicate"),
        ("Tier", customers().Plan.str[0], "duplicate"),
        ("About the same", customers().Months + RANDOM.normal(0, 8, 1500), "correlation"),
        ("Closed", np.where(LEFT, "closed", "open"), "leak"),
        ("Refund", LEFT * 4 + RANDOM.normal(size=1500), "leak"),
        ("Left score", LEFT * 2.1 + RANDOM.normal(size=1500), "leak"),
        ("Exit reason", np.where(LEFT & (RANDOM.random_sample(1500) < 0.2), "Price", None), "leak"),
        ("Honest and strong", LEFT * 2.1 + RANDOM.normal(size=1500), None),
        ("Years at address", LEFT * 20 + RANDOM.randint(0, 60, 1500), None),
        ("Phone minutes", LEFT * 200 + RANDOM.randint(1000, 1600, 1500), None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_fate_of_a_column(name, values, reason):
    assert fates(build(customers().assign(**{name: values})))[name] == reason


def test_keep_overrides_every_rule():
    table = customers().assign(Closed=LEFT, Years=lambda t: t.Months / 12)
    report = build(table, keep=["closed", "Noise", "Years"])
    assert [fates(report)[name] for name in ("Closed", "Noise", "Years", "Months")] == [
        None,
        None,
        None,
        "duplicate",
    ]
    assert report.verdict == "stop"


def test_a_name_or_email_is_never_written_out_as_the_id():
    table = customers().drop(columns="Customer ID")
    table["Name"], table["Email ID"] = (
        [f"Person{n}" for n in range(1500)],
        [f"p{n}@example.com" for n in range(1500)],
    )
    assert build(table).scores.id.isna().all()


@pytest.mark.parametrize("share_without", [0.2, 0.6])
def test_a_repeated_level_is_estimated_once_and_anew_after_a_drop(share_without):
    table = customers(4000)
    random = np.random.RandomState(1)
    online = random.random_sample(4000) > share_without
    table["Internet"] = np.where(online, random.choice(["DSL", "Fibre"], 4000), "None")
    table["Films"] = np.where(online, random.choice(["Yes", "No"], 4000, p=[0.4, 0.6]), "No internet")
    table = with_outcome(
        table, 1.0 * (table.Internet == "Fibre") - 1.5 * ~online + 0.8 * (table.Films == "Yes")
    )
    found = coefficients(build(table))
    assert [key for key in found if key[0] == "Films"] == [("Films", "Yes")]
    assert found["Films", "Yes"]["low"] < 0.8 < found["Films", "Yes"]["high"]
    assert len([key for key in coefficients(build(table, exclude="Internet")) if key[0] == "Films"]) == 2


def test_levels_blanks_bands_and_stray_values():
    report = build(awkward(), categorical="Code")
    assert variable(report, "Plan").labels == ("Bronze", "Gold", "Silver")
    assert {("Plan", "(blank)"), ("Spend", "(blank)"), ("Code", "2")} <= set(coefficients(report))
    assert variable(report, "Age").cuts == (30, 70) and not variable(report, "Age").blank_listed
    assert variable(report, "Months").slope == pytest.approx(-0.02, abs=0.01)
    assert "rare1" not in report.model.to_json() + str(report.results)


def test_one_mistyped_value_costs_a_variable_nothing():
    table = customers(600)
    table.loc[table.index[table.Left == "Yes"][0], "Months"] = 72_000
    clean, spoilt = (
        coefficients(build(t, test_size=0, max_combinations=0))["Months", None]
        for t in (customers(600), table)
    )
    assert spoilt["estimate"] == pytest.approx(clean["estimate"], rel=0.1)


def test_shape_line_and_feature_make_no_bands():
    for settings in ({"shape": "line", "keep": "Age"}, {"feature": "Age"}):
        assert variable(build(awkward(), **settings), "Age").form == "line"


def test_a_curve_that_another_variable_causes_gets_no_bands():
    table = customers(6000).assign(Plan=lambda t: np.where(abs(t.Months - 36) + 9 * t.Noise > 18, "A", "B"))
    report = build(with_outcome(table, 2.0 * (table.Plan == "A") - 0.02 * table.Months), exclude="Noise")
    assert variable(report, "Months").form == "line"


def test_close_columns_stay_when_their_difference_is_the_signal():
    table = customers().assign(Income=lambda t: t.Spend + 40 * t.Noise).drop(columns="Noise")
    report = build(with_outcome(table, (table.Spend - table.Income) / 30))
    assert (fates(report)["Spend"], fates(report)["Income"], statuses(report)["collinearity"]) == (
        None,
        None,
        "note",
    )


def test_elimination_and_vif():
    table = customers().assign(Sum=lambda t: t.Months / 21 + t.Spend / 290 + t.Noise / 4)
    assert fates(build(table, exclude="Noise"))["Sum"] == "vif"
    found = fates(build(customers(), max_variables=3))
    assert [found[name] for name in ("Months", "Spend", "Plan", "Noise", "Region")] == [None] * 3 + [
        "rfe"
    ] * 2


def test_missing_drop_excludes_and_says_why():
    table = customers()
    table.loc[:99, "Spend"] = np.nan
    report = build(table, missing="drop")
    assert report.results["rows"]["excluded"] == 100
    assert report.scores.note[0] == "Spend is blank" and np.isnan(report.scores.probability[0])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"feature": "Customer ID"}, "too many"),
        ({"exclude": "Monhts"}, '"Months"'),
        ({"reference": "Plan=Glod"}, '"Gold"'),
        ({"keep": "Plan", "exclude": "Plan"}, "two roles"),
        ({"feature": "Left"}, "two roles"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(reportgen.Refusal, match=words):
        build(customers(), **settings)


@pytest.mark.parametrize("nothing", [np.nan, 0, "n/a"])
def test_a_partial_leak_is_found_however_nothing_is_written(nothing):
    table = customers()
    refunded = (table.Left == "Yes") & (table.Noise > 0.5)
    amounts = table.Spend.rank() % 37 + 1
    filled = "Code " + (amounts % 3).astype(str) if nothing == "n/a" else amounts
    assert (
        fates(reportgen.build(table.assign(Refund=filled.where(refunded, nothing)), "Left"))["Refund"]
        == "leak"
    )


def test_numbers_with_a_unit_are_numbers():
    report = build(customers().assign(Spend=lambda table: table.Spend.map("{} kg".format)))
    assert report.scores.probability.tolist() == build(customers()).scores.probability.tolist()
    assert "in kg" in report.columns.set_index("name").detail["Spend"]
