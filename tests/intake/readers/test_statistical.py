import datetime

import pandas as pd
import pyreadstat
import pytest

from tests.intake.samples import (
    HEADER,
    column_of,
    content,
    customers,
    load,
    numbers,
    refusal,
    repaired,
    spelled,
)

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
    assert repaired([r for r in table.repairs if r.column == "Age"], "missing-in-file") == (
        2,
        ("row 2", "row 4"),
    )
    pyreadstat.write_sav(data[:1], tmp_path / "more.sav")
    assert load(tmp_path / "more.sav", path).column("Age").notation.blanks == (
        "999",
        "Unknown age",
        "-9 THRU -1",
    )


def test_the_lettered_missing_values_of_stata(path):
    data = pd.DataFrame({"Churn": [0, 1, "a"], "Age": [30.5, "b", 41.0]})
    labels = {"Churn": {0: "No", 1: "Yes", "a": "Refused"}}
    pyreadstat.write_dta(
        data, path, variable_value_labels=labels, missing_user_values={"Churn": ["a"], "Age": ["b"]}
    )
    table = load(path)
    assert content(table)[1:] == [["No", 30.5], ["Yes", None], [None, 41]]
    assert table.column("Churn").notation.blanks == (".a", "Refused")


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (97, 99, [-5, 96.9, None, None, None, 100]),
        (97, float("inf"), [-5, 96.9, None, None, None, None]),
        (float("-inf"), -1, [None, 96.9, 97, 98.5, 99, 100]),
    ],
)
def test_a_missing_range_is_blank_in_a_later_export(path, tmp_path, low, high, expected):
    data = pd.DataFrame({"Churn": [0, 1], "Age": [30, 41], "Weight": [98, 70]})
    pyreadstat.write_sav(data, path, missing_ranges={"Age": [{"lo": low, "hi": high}]})
    table, later = load(path), column_of(tmp_path, ["-5", "96.9", "97", "98.5", "99.0", "100"])
    assert numbers(later.read_as(table.column("Age").notation)) == expected
    assert None not in numbers(later.read_as(table.column("Weight").notation))


def test_the_labels_in_a_missing_range_are_blank_in_a_later_export(path, tmp_path):
    labels = {"Churn": {1: "Yes", 2: "No", 8: "Unsure", 9: "Refused"}}
    ranges = {"Churn": [{"lo": 7, "hi": 9}]}
    data = pd.DataFrame({"Churn": [1, 2, 9]})
    pyreadstat.write_sav(data, path, variable_value_labels=labels, missing_ranges=ranges)
    later = column_of(tmp_path, ["Yes", "Unsure", "Refused", "7", "No"])
    assert spelled(later.read_as(load(path).column("Churn").notation)) == ["Yes", None, None, None, "No"]


def test_a_missing_range_of_dates_is_blank(path):
    data = pd.DataFrame(
        {"Churn": [0, 1], "Joined": [datetime.date(1582, 10, 15), datetime.date(2026, 1, 31)]}
    )
    pyreadstat.write_sav(data, path, missing_ranges={"Joined": [{"lo": 0, "hi": 999_999}]})
    assert spelled(load(path).column("Joined")) == [None, "2026-01-31"]
