import datetime

import pandas as pd
import pyreadstat
import pytest

from tests.intake.samples import HEADER, content, customers, load, numbers, refusal, repaired, spelled

ROWS = [[*row[:3], row[3].replace("è", "e"), row[4]] for row in customers()]
DATA = pd.DataFrame(ROWS, columns=HEADER)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "misnamed.csv"


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *[("sav", {}), ("sav", {"compress": True}), ("por", {})],
        *[("dta", {}), ("dta", {"version": 10}), ("xport", {}), ("sas7bdat", {})],
    ],
)
def test_each_format_is_known_by_its_content(path, kind, options):
    getattr(pyreadstat, f"write_{kind}")(DATA, path, **options)
    table = load(path)
    assert [name.title() for name in table.names] == HEADER
    assert content(table)[1:] == [pytest.approx(row) for row in ROWS]
    assert (table.sources[0].encoding, table.sources[0].header_row, table.sources[0].sheet) == (None,) * 3
    path.write_bytes(path.read_bytes()[:300])
    assert "misnamed.csv" in refusal(path)


def test_labels_and_missing_values_of_spss(path, tmp_path):
    data = pd.DataFrame(
        {
            "Churn": [1, 2, 9, 1, 2],
            "Age": [30, 999, 41, -2, 52],
            "Liking": [1, 2, 3, 4, 5],
            "Town": ["n", "s", "x", "n", ""],
            "Joined": [datetime.date(2026, 1, 31)] * 5,
        }
    )
    labels = {
        "Churn": {1: "Oui", 2: "Non", 9: "Refusé"},
        "Age": {999: "Unknown age"},
        "Liking": {1: "Low", 5: "High"},
        "Town": {"n": "North", "s": "South"},
    }
    missing = {"Churn": [9], "Age": [{"lo": -9, "hi": -1}, 999], "Town": ["x"]}
    pyreadstat.write_sav(data, path, variable_value_labels=labels, missing_ranges=missing)
    table = load(path)
    assert spelled(table.column("Churn")) == ["Oui", "Non", None, "Oui", "Non"]
    assert spelled(table.column("Town")) == ["North", "South", None, "North", None]
    assert numbers(table.column("Age")) == [30, None, 41, None, 52]
    assert [column.kind for column in table.columns] == ["text", "number", "number", "text", "date"]
    assert repaired([r for r in table.repairs if r.column == "Age"], "missing") == (2, ("row 2", "row 4"))
    pyreadstat.write_sav(data[:1], tmp_path / "more.sav")
    assert load(tmp_path / "more.sav", path).column("Age").notation.blanks == ("999", "Unknown age")


def test_the_lettered_missing_values_of_stata(path):
    data = pd.DataFrame({"Churn": [0, 1, "a"], "Age": [30.5, "b", 41.0]})
    labels = {"Churn": {0: "No", 1: "Yes", "a": "Refused"}}
    pyreadstat.write_dta(
        data, path, variable_value_labels=labels, missing_user_values={"Churn": ["a"], "Age": ["b"]}
    )
    table = load(path)
    assert content(table)[1:] == [["No", 30.5], ["Yes", None], [None, 41]]
    assert table.column("Churn").notation.blanks == (".a", "Refused")
