"""Python and the calculator are readings of one model, so they must agree on every row."""

import pandas as pd
import pytest

import reportgen
from tests.excel.recalculation import filled_cells, named, typed_into
from tests.samples import awkward, strangers

pytestmark = pytest.mark.filterwarnings("ignore::reportgen.GuessedValues")


@pytest.fixture(scope="module", params=range(3))
def report(request):
    report = reportgen.build(awkward(seed=request.param), "Left", categorical="Code")
    assert {variable.form for variable in report.model.variables} == {"line", "bands", "levels"}
    return report


def test_the_calculator(report):
    names = [variable.name for variable in report.model.variables]
    rows = strangers()[names].astype(object)
    rows.loc[rows.Plan == "Platinum", "Plan"] = rows.loc[rows.Code == 7, "Code"] = "(rare or new)"
    cases = [{"Calculator_inputs": case} for case in rows.where(rows.notna(), None).to_dict("records")]
    found = [named(book, "Calculator_probability").value for book in typed_into(report.workbook(), *cases)]
    assert found == pytest.approx(report.model.predict(strangers()).tolist(), abs=1e-9)


def test_the_calculator_gives_no_number_for_a_value_it_cannot_use(plain):
    cases = [{"Calculator_inputs": case} for case in ({"Months": "twelve"}, {"Plan": "Glod"}, {"Plan": "G*"})]
    messages = ["Type a number", "Pick from the list", "Pick from the list"]
    for book, message in zip(typed_into(plain.workbook(), *cases), messages, strict=True):
        assert named(book, "Calculator_probability").value == "Check the values"
        assert message in [cell.value for cell in filled_cells([book["Calculator"]])]


def test_reasons_are_the_largest_pushes_above_the_average(plain):
    rows = pd.DataFrame(
        {"Months": [1, 30, 72], "Spend": [700, 1100, 100], "Plan": ["Gold", "Bronze", "Gold"]}
    )
    reasons = reportgen.score(plain, rows).scores[["reason_1", "reason_2", "reason_3"]]
    assert reasons.map(lambda text: text.partition(" (")[0]).to_numpy().tolist() == [
        ["Months: low", "Spend: high", ""],
        ["Spend: high", "Plan: Bronze", "Months: low"],
        ["", "", ""],
    ]


def test_an_unseen_level_gets_the_average_effect_and_every_oddity_a_note(plain):
    rows = pd.DataFrame({"Months": [9, "soon", 500, None], "Spend": 500, "Plan": ["Platinum", *["Gold"] * 3]})
    assert reportgen.score(plain, rows).scores.note.tolist() == [
        "Plan is rare or new",
        "Months is unreadable",
        "Months is outside the training range",
        "Months is blank",
    ]
    plan = next(variable for variable in plain.model.variables if variable.name == "Plan")
    assert plan.other_effect == pytest.approx(
        sum(e * s for e, s in zip(plan.effects, plan.shares, strict=False))
    )
