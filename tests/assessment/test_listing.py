"""A case is on a list once, and today's rule is set against that list."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.report.document import Paragraph, value_of
from tests.support.loans import CARD, loans
from tests.support.samples import customers, quick, section

OPEN = customers(300, seed=7).drop(columns="Left")
BY_VALUE = {"value_column": "Spend", "value_times": 2, "contact_cost": 40, "success_rate": 0.25}


def visits():
    table = OPEN.loc[OPEN.index.repeat(3)].reset_index(drop=True)
    return table.assign(Spend=np.random.RandomState(0).uniform(100, 1100, 900).round(2))


def listed(report):
    return report.scores.dropna(subset="rank")


def test_without_a_date_a_case_stands_by_its_highest_score(plain):
    report = reportgen.score(plain, visits(), contacts=50)
    assert (
        listed(report).set_index("id").probability.to_dict()
        == report.scores.groupby("id").probability.max().to_dict()
    )
    assert ((report.scores.group == "contact").sum(), report.results["plan"]["list_size"]) == (50, 300)


def test_with_a_date_it_stands_by_its_latest_row(plain):
    days = pd.to_datetime(np.tile(["2026-01-31", "2026-03-31", "2026-02-28"], 300))
    table = visits().assign(Born=pd.Timestamp("1970-05-20"), Seen=days)
    assert listed(reportgen.score(plain, table)).index.tolist() == list(range(1, 900, 3))


def test_one_row_that_is_skipped_keeps_its_case_off_the_list(plain):
    table = visits().assign(Refused=np.where(np.arange(900) % 30 == 0, "Yes", "No"))
    report = reportgen.score(plain, table, skip="Refused = Yes")
    assert set(listed(report).id) == set(table["Customer ID"]) - set(table["Customer ID"][::30])
    assert report.results["plan"]["skipped"] == 30


def test_rows_are_listed_singly_if_the_analyst_says_so_or_only_a_branch_repeats(plain):
    assert len(listed(reportgen.score(plain, visits(), case="none"))) == 900
    assert len(listed(reportgen.score(plain, OPEN.assign(**{"Branch ID": np.arange(300) % 60})))) == 300


def test_the_rule_is_set_against_the_list_as_it_is_ranked_and_in_money(plain):
    report = reportgen.score(plain, OPEN, rule="Months < 20", **BY_VALUE)
    rule, chances, picked = report.results["present_rule"], report.scores.probability, OPEN.Months < 20
    top, gains = report.scores["rank"] <= picked.sum(), chances * OPEN.Spend * 2 * 0.25 - 40
    assert [rule["model_events"], rule["profit"], rule["model_profit"]] == pytest.approx(
        [chances[top].sum(), gains[picked].sum(), gains[top].sum()]
    )


def test_a_lending_rule_is_priced_by_whom_it_approves():
    report = quick(table := loans(), **CARD, rule="Term > 40", false_alarm_cost=100, miss_cost=250)
    bad = (table.Left == "Yes")[(report.scores["sample"] == "test") & (table.Term <= 40)]
    rule = report.results["present_rule"]
    assert rule["profit"] == 100 * (~bad).sum() - 250 * bad.sum() < rule["model_profit"]


def test_the_summary_gives_a_profit_beside_the_success_rate_that_it_assumes(plain):
    blocks = section(reportgen.score(plain, OPEN, **BY_VALUE), "Summary").blocks
    said = [value_of(block.text) for block in blocks if isinstance(block, Paragraph) and block.only is None]
    assert any("succeeds with 25%" in text and "2 × spend" in text for text in said)


def test_branches_that_are_held_out_together_leave_each_customer_on_the_list():
    def in_branches(table):
        return table.assign(Branch=[f"B{number % 45}" for number in range(len(table))])

    model = quick(in_branches(customers(1200)), case="Branch")
    assert reportgen.score(model, in_branches(OPEN)).results["plan"]["list_size"] == 300


def test_that_branches_were_no_cases_does_not_let_a_customer_be_listed_twice():
    assert len(listed(reportgen.score(quick(customers(600), case="none"), visits()))) == 300


@pytest.mark.parametrize("name", ["Account number", "Phone"])
def test_a_key_that_is_withheld_still_lists_each_case_once(plain, name):
    numbers = np.repeat(np.random.default_rng(1).choice(9 * 10**8, 300, replace=False) + 10**9, 3)
    assert (
        len(listed(reportgen.score(plain, visits().drop(columns="Customer ID").assign(**{name: numbers}))))
        == 300
    )


def test_a_month_written_as_a_number_says_which_row_is_the_latest(plain):
    table = visits().assign(Month=np.tile([202601, 202603, 202602], 300))
    assert listed(reportgen.score(plain, table)).index.tolist() == list(range(1, 900, 3))


def test_a_date_that_would_decide_it_and_can_be_read_in_two_ways_is_refused(plain):
    table = visits().assign(Seen=np.tile(["01/02/2026", "02/01/2026", "01/01/2026"], 300))
    with pytest.raises(reportgen.Refusal, match="--day-first"):
        reportgen.score(plain, table)
    assert listed(reportgen.score(plain, table, day_first=True)).index.tolist() == list(range(0, 900, 3))


def test_an_opt_out_on_an_earlier_row_holds_where_the_open_row_is_blank(plain):
    earlier = OPEN.assign(Left="No", Refused=np.where(OPEN.index < 50, "Yes", "No"))
    now = OPEN.assign(Spend=OPEN.Spend + 1, Refused=pd.Series("No", OPEN.index).where(OPEN.index < 10))
    report = reportgen.score(plain, pd.concat([earlier, now]), skip="Refused = Yes")
    assert set(OPEN["Customer ID"]) - set(listed(report).id) == set(OPEN["Customer ID"][10:50])


@pytest.mark.parametrize(
    ("answers", "unclear"),
    [
        (["No"] * 8 + ["Yes", "Yes - by email"], [(0, 30)]),
        ([None], [(300, 0)]),
        (["No", "Yes", None, "n/a"], []),
    ],
)
def test_a_skip_that_cannot_be_checked_for_some_says_for_how_many(plain, answers, unclear):
    plan = reportgen.score(
        plain, OPEN.assign(Refused=answers * (300 // len(answers))), skip="Refused = Yes"
    ).results["plan"]
    assert [(each["blank"], each["similar"]) for each in plan["unclear_skips"]] == unclear


def test_the_commonest_reasons_are_those_of_the_rows_to_contact(plain):
    report = reportgen.score(plain, OPEN, contacts=100)
    given = report.scores[report.scores.group == "contact"].filter(like="reason_").agg("|".join, axis=1)
    shares = dict(report.run.priorities.commonest_reasons(str))
    assert shares == {
        reason: given.str.contains(reason).mean() for reason in ("Months: low", "Spend: high", "Plan: Bronze")
    }
