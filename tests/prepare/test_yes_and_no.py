"""Outcomes and amounts as other countries write them."""

import pytest

import reportgen
from tests.support.samples import customers, quick, term

TABLE = customers(300)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("Kyllä", "Ei"),
        ("TAK", "NIE"),
        ("Sí", "No"),
        ("Ano", "Ne"),
        ("EVET", "HAYIR"),
        ("ΝΑΙ", "ΌΧΙ"),
        ("Да", "Нет"),
        ("はい", "いいえ"),
        ("是", "否"),
        ("WAAR", "ONWAAR"),
        ("VERDADERO", "FALSO"),
        ("True.", "False."),
    ],
)
def test_yes_is_the_event_in_building_and_scoring(plain, yes, no):
    table = TABLE.assign(Left=TABLE.Left.map({"Yes": yes, "No": no}))
    for report in (quick(table, feature="Months"), reportgen.score(plain, table)):
        assert report.scores.actual.tolist() == (TABLE.Left == "Yes").tolist()


def test_two_words_that_are_not_yes_and_no_are_asked_about():
    with pytest.raises(reportgen.Refusal, match="--event"):
        quick(TABLE.assign(Left=TABLE.Left.map({"Yes": "Nord", "No": "Süd"})))


def test_a_british_csv_from_windows_keeps_its_pounds(tmp_path):
    table = TABLE.assign(
        Spend=TABLE.Spend.map("£{:,.2f}".format), Plan=TABLE.Plan.replace("Gold", "£50 a month")
    )
    table.to_csv(tmp_path / "uk.csv", index=False, encoding="cp1252", lineterminator="\r\n")
    found, expected = (quick(data, feature=["Spend", "Plan"]) for data in (tmp_path / "uk.csv", TABLE))
    assert "£50 a month" in term(found, "Plan").labels
    assert found.scores.probability.tolist() == pytest.approx(expected.scores.probability.tolist())
