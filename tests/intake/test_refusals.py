"""A refusal knows the settings that would mend it, and can name them without their flags."""

import pandas as pd
import pytest

from reportgen.errors import Refusal
from reportgen.language.options import naming_options
from tests.intake.samples import HEADER, column_of, customers, load, refusal, save_csv, save_xlsx

ROWS = customers(60)
CLEAN = [HEADER, *ROWS]
STATUS = [[row[0], row[4]] for row in CLEAN]
USAGE = [row[:3] for row in CLEAN]

# By name: the sheets of a workbook, how it is read, and the settings that the refusal concerns.
BOOKS = {
    "two tables": ({"A": CLEAN, "B": CLEAN[:9]}, {}, ["sheet", "join"]),
    "no such sheet": ({"A": CLEAN}, {"sheet": ("B",)}, ["sheet"]),
    "other columns": ({"A": STATUS, "B": USAGE}, {"sheet": ("A", "B")}, ["join"]),
    "no such key": ({"A": STATUS, "B": USAGE}, {"sheet": ("A", "B"), "join": "Tenure"}, ["join"]),
    "a repeated key": (
        {"A": STATUS, "B": [*USAGE, USAGE[1]]},
        {"join": "Customer", "target": "Churn"},
        ["join"],
    ),
    "a column on an unread sheet": (
        {"A": STATUS, "{B}": USAGE},
        {"wanted": ["Tenure", "Churn"]},
        ["sheet", "join"],
    ),
    "no rows": ({"A": [HEADER]}, {}, ["header_row"]),
    "no names": ({"A": ROWS}, {}, ["header_row"]),
    "an empty header row": ({"A": CLEAN}, {"header_row": 999}, ["header_row"]),
    "a blank in no column": ({"A": CLEAN}, {"blank": ("{x}=1",), "target": "Churn"}, ["blank"]),
    "a blank without a value": ({"A": CLEAN}, {"blank": ("Plan=",)}, ["blank"]),
}


def concerns(attempt):
    with pytest.raises(Refusal) as caught:
        attempt()
    with naming_options(lambda option: f"[{option.setting}]"):
        assert "--" not in str(caught.value)
    return caught.value.settings


@pytest.mark.parametrize("case", BOOKS)
def test_a_refusal_of_a_workbook(tmp_path, case):
    sheets, options, settings = BOOKS[case]
    path = save_xlsx(tmp_path / "{in}.xlsx", sheets)
    assert concerns(lambda: load(path, **options)) == settings


@pytest.mark.parametrize("encoding", ["utf-8", "{klingon}"])
def test_a_refusal_of_an_encoding(tmp_path, encoding):
    path = save_csv(tmp_path / "{in}.csv", CLEAN, encoding="cp1252")
    assert concerns(lambda: load(path, encoding=encoding)) == ["encoding"]


def test_a_refusal_of_a_column_with_two_readings(tmp_path):
    assert concerns(column_of(tmp_path, ["1,234"]).numbers) == ["decimal"]
    assert concerns(column_of(tmp_path, ["03/04/2026"]).dates)[0] == "day_first"


def test_a_data_frame_opens_a_sentence():
    assert refusal(pd.DataFrame({"Plan": ["a"]})).startswith('The data frame has no column "Churn".')
