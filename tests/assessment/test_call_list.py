"""One plan: the list, the best number and the workbook agree, and follow from the list's own chances."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.render.excel.recalculation import error_cells, filled_cells, named, opened, typed_into
from tests.support.samples import customers, leaves, message, quick, statuses, with_outcome

MONEY = {"contact_cost": 12, "event_value": 150, "success_rate": 0.2}
BY_VALUE = {"contact_cost": 12, "value_column": "Fee", "value_times": 3, "success_rate": 0.2}
PAST = customers(1500)
OPEN = customers(500, seed=6).assign(
    Left=None,
    Fee=np.random.RandomState(0).lognormal(3.8, 0.8, 500).round(2),
    Refused=np.resize(["No", "No", "Yes", None, "no"], 500),
    **{"Customer ID": [f"N{number:05d}" for number in range(500)]},
)
BOTH = pd.concat([PAST, OPEN], ignore_index=True)


@pytest.fixture(scope="module")
def model(plain):
    return plain.model


def test_the_best_number_is_every_case_above_break_even(model):
    report = reportgen.score(model, OPEN, **MONEY)
    listed, plan = report.scores.sort_values("rank"), report.results["plan"]
    profits = (listed.probability * 30 - 12).cumsum().to_numpy()
    assert listed.probability.is_monotonic_decreasing
    assert (
        plan["best_contacts"] == plan["contacts"] == (listed.probability >= 0.4).sum() == profits.argmax() + 1
    )
    assert [plan["best_profit"], plan["profit"]] == pytest.approx([profits.max()] * 2)
    assert (listed.group == "contact").tolist() == (listed.probability >= 0.4).tolist()


def test_nobody_is_listed_where_nobody_pays(model):
    report = reportgen.score(model, OPEN, **{**MONEY, "contact_cost": 31})
    assert (report.results["plan"]["best_profit"], set(report.scores.group)) == (0, {""})


@pytest.mark.parametrize("settings", [MONEY, {**BY_VALUE, "skip": "Refused = Yes", "control": 0.2}])
def test_build_and_score_make_the_same_list(settings):
    built = quick(BOTH, exclude=["Fee", "Refused"], **settings)
    scored = reportgen.score(built, OPEN, **settings)
    assert leaves(scored.results["plan"]) == pytest.approx(leaves(built.results["plan"]))
    columns = ["id", "rank", "group"]
    assert (
        scored.scores[columns].fillna(0).to_numpy().tolist()
        == built.scores[columns][1500:].fillna(0).to_numpy().tolist()
    )


def test_chances_that_are_off_are_corrected_alike_by_every_job():
    table = customers(4500).assign(Part=np.resize(["train", "test"], 4500))
    table = with_outcome(table, 0.002 * table.Spend - 0.04 * table.Months - 1.5 * (table.Part == "train"))
    built, test = reportgen.build(table, "Left", split="Part", **MONEY), table[table.Part == "test"]
    outside = test.assign(P=built.model.predict(test))
    for report in (
        built,
        reportgen.score(built, test, **MONEY),
        reportgen.evaluate(outside, "Left", "P", **MONEY),
    ):
        plan = report.results["plan"]
        assert plan["corrected"] and plan["event_rate"] == pytest.approx((test.Left == "Yes").mean())
        share = built.results["plan"]["best_contacts"] / 4500
        assert plan["best_contacts"] / plan["list_size"] == pytest.approx(share, abs=1e-3) and share > 0.3


def test_a_value_column_ranks_by_what_is_at_stake_and_a_blank_takes_the_median(model):
    table = OPEN.assign(Fee=OPEN.Fee.mask(OPEN.index % 50 == 0))
    report = reportgen.score(model, table, **BY_VALUE)
    plan, stakes = (
        report.results["plan"],
        report.scores.probability * 3 * table.Fee.fillna(table.Fee.median()),
    )
    assert report.scores["rank"].tolist() == stakes.rank(ascending=False).tolist()
    assert (plan["blank_values"], plan["best_contacts"]) == (10, (0.2 * stakes >= 12).sum())
    assert [plan["value_at_risk"], plan["best_profit"]] == pytest.approx(
        [stakes.sum(), (0.2 * stakes - 12).clip(0).sum()]
    )


def test_the_workbook_follows_other_inputs_as_a_new_run_would(model):
    fixed = {"value_column": "Fee", "skip": "Refused = Yes"}
    report = reportgen.score(model, OPEN, **{**BY_VALUE, **fixed})
    cases = [
        {"Contact_cost": 5, "Value_times": 2, "Success_rate": 0.35},
        {"Contact_cost": 9, "Value_times": 3, "Success_rate": 0.2, "Contacts": 77},
    ]
    names = ("Events_reached", "Profit", "Best_contacts", "Best_profit")
    for case, book in zip(cases, typed_into(report.workbook(), *cases), strict=True):
        plan = reportgen.score(model, OPEN, **fixed, **{k.lower(): v for k, v in case.items()}).results[
            "plan"
        ]
        assert [named(book, name).value for name in names] == pytest.approx([plan[n.lower()] for n in names])
        assert [cell.value for cell in filled_cells([book["Priority list"]])].count("Yes") == plan["contacts"]
        assert error_cells(book) == []


def test_skipped_rows_are_scored_but_never_listed_or_counted(model):
    report = reportgen.score(model, OPEN, skip=["Refused = yes", "Fee < 20"], **MONEY)
    skipped = (OPEN.Refused == "Yes") | (OPEN.Fee < 20)
    assert (
        report.scores["rank"].isna().tolist() == skipped.tolist() and report.scores.probability.notna().all()
    )
    rest = reportgen.score(model, OPEN[~skipped], **MONEY).results["plan"]
    assert report.results["plan"] == {**rest, "skipped": skipped.sum()}


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("Refused != Yes", OPEN.Refused != "Yes"),
        ("Refused = TRUE", OPEN.Refused == "Yes"),
        ("Refused =", OPEN.Refused.isna()),
        ("months>=60", OPEN.Months >= 60),
        ("'Plan' = \"gold\"", OPEN.Plan == "Gold"),
        ("Joined < 2025-02-01", OPEN.index < 31),
        ("Asked = Yes", OPEN.index % 5 < 2),
        ("Country = NO", OPEN.index % 4 == 0),
        ("Usage >= 57%", OPEN.index % 100 >= 57),
    ],
)
def test_conditions_as_people_type_them(model, condition, rows):
    table = OPEN.assign(
        Joined=np.datetime64("2025-01-01") + np.arange(500),
        Asked=np.resize(["Y", "Yes", "No", "N", "Not yet"], 500),
        Country=np.resize(["NO", "NE", "DE", "FR"], 500),
        Usage=[f"{number % 100}%" for number in range(500)],
    )
    assert reportgen.score(model, table, skip=condition).scores["rank"].isna().tolist() == rows.tolist()


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("Plan = Glod", '"Gold"'),
        ("Plan > Gold", "with = or !="),
        ("Fee > 1,000", "plain number"),
        ("Usage > 57", "57%"),
        ("Refused", "is not a condition"),
        ("Customer ID = N00007", "single case"),
        ("Months > 0", "no list"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(model, condition, words):
    with pytest.raises(reportgen.Refusal, match=words):
        reportgen.score(model, OPEN.assign(Usage=OPEN.Months / 100), skip=condition)


def test_shown_columns_stay_text_and_change_no_score(tmp_path):
    table = BOTH.assign(Phone=[f"0044{n:07d}" for n in range(2000)], Memo="=1+1")
    table.to_csv(tmp_path / "in.csv", index=False)
    report = quick(tmp_path / "in.csv", show=["Phone", "Memo", "Plan"], formats="html")
    assert report.model.variables == quick(tmp_path / "in.csv").model.variables
    first = table.Phone[report.scores["rank"].idxmin()]
    cells = filled_cells([opened(report.workbook(), formulas=True)["Priority list"]])
    assert {cell.data_type for cell in cells if cell.value in (first, "=1+1")} == {"s"}
    assert first in [cell.value for cell in cells]
    folder = report.save(tmp_path / "out")
    assert [path.name for path in folder.iterdir() if first in path.read_text("utf-8")] == ["scores.csv"]


@pytest.mark.parametrize("job", ["build", "score", "evaluate"])
def test_the_rule_and_the_model_are_compared_on_as_many_unseen_cases(model, job):
    rule, table = ["Months < 30", "Plan != Gold"], customers(900, seed=7)
    report = {
        "build": lambda: quick(table, rule=rule),
        "score": lambda: reportgen.score(model, table, rule=rule),
        "evaluate": lambda: reportgen.evaluate(table.assign(P=model.predict(table)), "Left", "P", rule=rule),
    }[job]()
    judged = report.scores[report.scores["sample"] != "train"]
    chosen, found = (
        judged[((table.Months < 30) & (table.Plan != "Gold"))[judged.index]],
        report.results["present_rule"],
    )
    assert (found["flagged"], found["events"]) == (len(chosen), chosen.actual.sum())
    assert found["model_events"] == judged.nlargest(len(chosen), "probability").actual.sum()


@pytest.mark.parametrize(("rule", "differs"), [("Noise > 0.5", True), ("P >= 0.5", False)])
def test_a_yes_no_column_beside_a_score_is_the_rule(model, rule, differs):
    table = customers(900, seed=7).assign(P=model.predict)
    table["Today"] = np.where(table.eval(rule), "Yes", "No")
    report = reportgen.evaluate(table, "Left", ["Today", "P"])
    assert report.results["present_rule"]["flagged"] == (table.Today == "Yes").sum()
    assert (report.results["present_rule"]["p_value"] < 0.001) == differs
    assert report.verdict == reportgen.evaluate(table, "Left", "P").verdict


def test_a_control_group_is_drawn_from_the_top_by_the_seed(model):
    first, again, other = (
        reportgen.score(model, OPEN, contacts=120, control=0.25, seed=seed) for seed in (1, 1, 2)
    )
    scores = first.scores
    assert scores.group.value_counts().to_dict() == {"": 340, "contact": 120, "control": 40}
    assert scores["rank"][scores.group != ""].max() == 160
    assert scores["rank"][scores.group == "control"].mean() == pytest.approx(80, abs=20)
    assert scores.group.equals(again.scores.group) and not scores.group.equals(other.scores.group)
    top = scores.probability[scores.group != ""]
    assert first.results["plan"]["events_reached"] == pytest.approx(0.75 * top.sum())


@pytest.mark.parametrize(("table", "contacts"), [(OPEN, 450), (OPEN, 1), (PAST, 100)])
def test_a_control_group_that_cannot_be_drawn_is_refused(model, table, contacts):
    with pytest.raises(reportgen.Refusal, match="--control"):
        reportgen.score(model, table, contacts=contacts, control=0.2)


def test_after_a_campaign_that_worked_scoring_points_to_follow_up(model):
    table = customers(4000, seed=8)
    saved = (model.predict(table) > 0.5) & (table.Noise > 0)
    report = reportgen.score(model, table.assign(Left=table.Left.mask(saved, "No")))
    assert "follow-up" in message(report, "campaign") and statuses(report)["calibration"] != "warn"
    assert "campaign" not in statuses(reportgen.score(model, table))


@pytest.mark.parametrize(
    ("id", "given", "nouns"),
    [
        ("Customer ID", None, ("customer", "customers")),
        ("policy_no", None, ("policy", "policies")),
        ("Row ID", None, ("case", "cases")),
        ("Customer ID", "businesses", ("business", "businesses")),
        ("Customer ID", "young person", ("young person", "young people")),
    ],
)
def test_the_readers_nouns_carry_over_to_scoring(id, given, nouns):
    table = customers(300).rename(columns={"Customer ID": id})
    built = quick(table, case_noun=given, event_noun="walkouts")
    later = reportgen.score(built, table.drop(columns=[id, "Left"]))
    assert (
        built.results["nouns"]
        == later.results["nouns"]
        == {"case": nouns[0], "cases": nouns[1], "events": "walkouts"}
    )


def test_every_reason_is_true_of_its_row():
    """Most have no arrears at all, and blanks are so safe that the average is below even that."""
    random = np.random.RandomState(3)
    table = customers(3000).assign(Arrears=random.poisson(0.4, 3000) * 1.0)
    table.loc[::4, "Arrears"] = np.nan
    table = with_outcome(
        table, 0.8 * table.Arrears.fillna(-3) - 0.03 * table.Months + 0.8 * (table.Plan == "Gold")
    )
    scores = reportgen.score(quick(table, shape="line"), table.drop(columns="Left")).scores
    given = scores.filter(like="reason").stack()
    for (row, _), reason in given[given != ""].items():
        name, _, said = reason.partition(": ")
        value = table[name][row]
        if name == "Plan":
            assert said == value == "Gold"
        else:
            high, low = value > table[name].quantile(0.45), value < table[name].quantile(0.55)
            assert (said, True) in [(f"high ({value:g})", high), (f"low ({value:g})", low)]
    assert {reason.partition(":")[0] for reason in given} == {"", "Arrears", "Months", "Plan"}


def test_those_skipped_at_the_build_stay_off_later_lists_and_out_of_the_rule():
    built = quick(BOTH, skip="Refused = Yes")
    report = reportgen.score(built, OPEN, rule="Months < 12")
    assert report.scores["rank"].isna().tolist() == (OPEN.Refused == "Yes").tolist()
    assert report.results["present_rule"]["flagged"] == ((OPEN.Months < 12) & (OPEN.Refused != "Yes")).sum()


def test_money_and_shares_may_be_typed_as_people_write_them(model):
    typed = reportgen.score(model, OPEN, contact_cost="£12,50", event_value="1,500", success_rate="20%")
    plain = reportgen.score(model, OPEN, contact_cost=12.5, event_value=1500, success_rate=0.2)
    assert typed.results["plan"] == plain.results["plan"]


def test_a_flag_adds_to_the_files_exclusions(tmp_path):
    (config := tmp_path / "settings.toml").write_text('exclude = ["Plan"]')
    assert not {"Plan", "Months"} & {
        term.name for term in quick(PAST, config=config, exclude="Months").model.variables
    }
