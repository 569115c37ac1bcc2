"""The workbook's formulas, recalculated by LibreOffice, against Python."""

import numpy as np
import pytest

import reportgen
from reportgen.render.html import render_html
from tests.render.excel.recalculation import (
    error_cells,
    filled_cells,
    named,
    opened,
    stale_formulas,
    typed_into,
)
from tests.support.samples import awkward, customers, with_outcome

MONEY = {"contact_cost": 20, "event_value": 500, "success_rate": 0.2, "false_alarm_cost": 1, "miss_cost": 2}
MATRIX = ("True_negatives", "False_positives", "False_negatives", "True_positives")


def with_open_rows(table):
    return table.assign(Left=table.Left.where(table.index % 5 > 0))


def outside_scores():
    table = with_open_rows(customers())
    return table.assign(Points=(700 - 3 * table.Months + table.Spend / 5).round(), Rival=table.Spend / 1200)


REPORTS = {
    "build": lambda: reportgen.build(
        with_open_rows(awkward()), "Left", segment="Plan", currency="CHF", **MONEY
    ),
    "stopped": lambda: reportgen.build(with_outcome(customers(60)[["Noise"]], np.zeros(60)), "Left"),
    "firth": lambda: reportgen.build(customers(80), "Left", firth=True, test_size=0, no_rows=True),
    "score": lambda: reportgen.score(
        reportgen.build(awkward(), "Left"), with_open_rows(awkward(seed=1)), **MONEY
    ),
    "one row": lambda: reportgen.score(
        reportgen.build(customers(), "Left"), customers(1).drop(columns="Left")
    ),
    "evaluate": lambda: reportgen.evaluate(outside_scores(), "Left", ["Points", "Rival"], **MONEY),
}


@pytest.mark.parametrize(("name", "locale"), [*((name, "de-DE") for name in REPORTS), ("build", "en-US")])
@pytest.mark.slow
def test_stored_results_survive_recalculation(name, locale):
    assert stale_formulas(REPORTS[name]().workbook(), locale) == []


@pytest.mark.parametrize("name", ["build", "score", "evaluate"])
@pytest.mark.slow
def test_the_workbook_and_results_json_agree(name):
    report = REPORTS[name]()
    book, plan = opened(report.workbook()), report.results["plan"]
    names = ("Events_reached", "Profit", "Best_contacts", "Best_profit")
    assert [named(book, name).value for name in names] == pytest.approx(
        [plan[name.lower()] for name in names]
    )
    least_cost = next(c["value"] for c in report.results["named_cutoffs"] if c["rule"] == "cost")
    ranking = report.run.workings.scores[report.results["judged"]].ranking
    assert ranking.flagged(named(book, "Least_cost_cutoff").value) == ranking.flagged(least_cost)
    shown = {round(c.value, 9) for c in filled_cells([book["Deciles"]]) if isinstance(c.value, int | float)}
    figures = report.deciles[["gain", "lift", "cumulative_lift", "ks"]].to_numpy().ravel()
    assert {round(float(figure), 9) for figure in figures} <= shown
    results = [cell.value for cell in filled_cells([book["Audit"]])]
    assert results.count("Agree") == 6


@pytest.mark.slow
def test_typed_cutoffs_and_plans_give_what_python_gives(plain):
    cutoffs = [0, 0.137, 0.57, 1]
    plans = [
        {"List_size": 1500, "Contacts": n, "Contact_cost": 30, "Event_value": 400, "Success_rate": 0.25}
        for n in (1, 333, 1000, 9999)
    ]
    books = typed_into(
        plain.workbook(), *({"Cutoff": c, **plan} for c, plan in zip(cutoffs, plans, strict=True))
    )
    test = plain.scores[plain.scores["sample"] == "test"]
    for book, cutoff, plan in zip(books, cutoffs, plans, strict=True):
        counts = np.bincount(2 * test.actual.astype(int) + (test.probability >= cutoff), minlength=4)
        assert [named(book, name).value for name in MATRIX] == counts.tolist()
        flags = {name.lower(): value for name, value in plan.items() if name != "List_size"}
        expected = reportgen.build(customers(), "Left", test_size=0.3, **flags).results["plan"]
        for name in ("Events_reached", "Profit", "Best_contacts"):
            # Beyond the top of a long list, the workbook holds every few totals and interpolates.
            assert named(book, name).value == pytest.approx(expected[name.lower()], rel=1e-4, abs=0.01)


@pytest.mark.slow
def test_no_entry_gives_an_error_cell():
    names = ["Cutoff", "List_size", "Contacts", "Budget", "Contact_cost", "Event_value", "Success_rate"]
    names += ["False_alarm_cost", "Miss_cost"]
    entries, random = [0, 1, None, "lots", -5, 1e12], np.random.RandomState(0)
    cases = [dict.fromkeys(names, entry) for entry in entries]
    cases += [{name: entries[random.randint(6)] for name in names if random.randint(2)} for _ in range(8)]
    books = typed_into(reportgen.build(with_open_rows(customers(400)), "Left", **MONEY).workbook(), *cases)
    assert [error_cells(book) for book in books] == [[]] * len(cases)


@pytest.mark.slow
def test_a_budget_in_money_sets_the_contacts_and_the_priority_list():
    report = reportgen.build(with_open_rows(customers()), "Left", **MONEY)
    (book,) = typed_into(report.workbook(), {"Budget": 1010})
    assert [cell.value for cell in filled_cells([book["Priority list"]])].count("Yes") == 50


@pytest.mark.slow
def test_an_edited_figure_shows_in_the_audit(plain):
    (book,) = typed_into(plain.workbook(), {"True_positives": 1})
    assert any("no longer agree" in str(cell.value) for cell in filled_cells([book["Audit"]]))


def test_nothing_is_recommended_under_stop():
    book = opened(REPORTS["stopped"]().workbook())
    for sheet in ("Summary", "Plan", "Calculator"):
        texts = [str(cell.value) for cell in filled_cells([book[sheet]])]
        assert texts[1].startswith("Do not act") and not any(
            "the top " in text and "ontact" in text for text in texts
        )


def test_no_rows_leaves_no_cell_of_the_input():
    table = with_open_rows(customers()).astype({"Spend": object})
    table.loc[3, "Spend"] = "ask Ms Secret"
    for no_rows in (False, True):
        book = opened(reportgen.build(table, "Left", no_rows=no_rows).workbook())
        text = " ".join(str(cell.value) for cell in filled_cells(book))
        found = ["Secret" in text, table["Customer ID"][0] in text, "Scores" in book.sheetnames]
        assert found == [not no_rows] * 3


def test_a_rate_just_short_of_all_is_not_shown_as_all():
    table = customers(3000).assign(Score=range(3000))
    table["Left"] = table.Left.mask(table.Score >= 2700, "Yes").mask(table.Score == 2999, "No")
    assert (
        ">99.7%<" in render_html(reportgen.evaluate(table, "Left", "Score").document, None).split("Gain:")[0]
    )


def test_no_rows_quotes_no_outside_score():
    table = customers(300).assign(Score=lambda table: 1000 * table.Spend + 0.321)
    quoted, hidden = (
        reportgen.evaluate(table, "Left", "Score", no_rows=no).run.workings.lookup for no in (False, True)
    )
    assert table.Score.max() in quoted.cutoffs and not set(table.Score) & set(hidden.cutoffs)
    assert set(hidden.rows) == set(quoted.rows)
