import pandas as pd
import pytest

from reportgen.intake import Notation
from tests.intake.samples import column_of, load, numbers, refusal, repaired, save_csv, spelled


@pytest.fixture
def path(tmp_path):
    rows = [["Plan", "a=b", "Churn"], ["a=b", "c", "Yes"], ["Select", "Select", "Open"], [">=9", "d", "No"]]
    return save_csv(tmp_path / "in.csv", rows)


def test_case_and_spacing_do_not_matter(tmp_path):
    column = column_of(tmp_path, ["Not  sûre", "NOT SÛRE", "Not sûre yet", "a.b"], blank=("not sûre", "a.."))
    assert spelled(column) == [None, None, "Not sûre yet", "a.b"]
    assert repaired(column.repairs(), "declared-blanks") == (2, ("B2", "B3"))
    assert column.notation.blanks == ("not sûre", "a..")


def test_numbers_match_by_value(tmp_path):
    column = column_of(tmp_path, ["999,0", "999", "9,99", "1.000", "-1"], blank=("999.0", "1000"))
    assert (numbers(column), column.unreadable().any()) == ([None, None, 9.99, None, -1], False)
    assert numbers(column_of(tmp_path, ["1.000", "0.5"], blank=("1000",))) == [1, 0.5]
    frame = pd.DataFrame({"Churn": [-99.0, 99.0]})
    assert numbers(load(frame, blank=("churn=-99",)).column("Churn")) == [None, 99]


def test_a_column_is_typed_without_its_blanks(tmp_path):
    assert column_of(tmp_path, ["Select", "Select", "1"], blank=("Value=Select",)).kind == "number"


@pytest.mark.parametrize(
    ("entry", "emptied"),
    [
        ("Select", [("Plan", 1), ("a=b", 1)]),
        ("plan=Select", [("Plan", 1)]),
        ("Churn=Open", [("Churn", 1)]),
        ("Plan=a=b", [("Plan", 0)]),
        ("=a=b", [("Plan", 0)]),
        ("a=b=c", [("a=b", 0)]),
        (">=9", [("Plan", 2)]),
    ],
)
def test_which_column_and_value_are_meant(path, entry, emptied):
    columns = load(path, blank=(entry,)).columns
    assert [(c.name, row) for c in columns for row in range(3) if c.codes[row] < 0] == emptied


def test_an_unknown_column_is_refused(path):
    assert 'Did you mean "Plan"' in refusal(path, blank=("Plann=Select",), target="Churn")
    assert "no value" in refusal(path, blank=("Plan=",), target="Churn")


def test_a_file_to_be_scored_may_lack_the_column(path):
    assert load(path, wanted=["Plan"], blank=("Region=Select",), target="Churn").size == 3


def test_a_model_keeps_its_blanks(tmp_path):
    column = column_of(tmp_path, ["select", "999.0", "x", "y"], blank=("x",))
    assert spelled(column.read_as(Notation(blanks=("Select", "999")))) == [None, None, None, "y"]
