"""Sheets that belong with the table are mentioned, and no others."""

import shlex

import pytest

import reportgen
from reportgen.errors import Refusal
from tests.intake.samples import HEADER, customers, load, refusal, save_csv, save_xlsx

ROWS = customers(60)
CLEAN = [HEADER, *ROWS]
STATUS = [[row[0], row[4]] for row in CLEAN]
USAGE = [row[:3] for row in CLEAN]
PLANS = [[row[0], row[3]] for row in CLEAN]


@pytest.fixture
def book(tmp_path):
    return lambda **sheets: save_xlsx(tmp_path / "in.xlsx", sheets)


def advised(note):
    """The settings that the note's flags give."""
    words = shlex.split(note.what.partition(", use ")[2])
    pairs = list(zip(words[::2], words[1::2], strict=True))
    return {
        "sheet": tuple(name for flag, name in pairs if flag == "--sheet"),
        "join": dict(pairs).get("--join"),
    }


def test_sheets_that_could_be_joined_are_named_with_flags_that_work(book):
    path = book(Usage=[["Export"], [], *USAGE], Status=STATUS, Plans=PLANS[:41])
    usage, plans = load(path, target="Churn").repairs
    assert ('"Usage"' in usage.what, '"Plans"' in plans.what, usage.count, plans.count) == (
        True,
        True,
        60,
        40,
    )
    table = load(path, target="Churn", **advised(usage))
    assert (sorted(table.names), table.size, table.unread) == (sorted(HEADER), 60, ())


def test_a_sheet_of_new_rows_is_named(book):
    path = book(Past=CLEAN[:41], New=[row[:4] for row in [HEADER, *ROWS[40:]]])
    (note,) = load(path, target="Churn").unread
    assert load(path, target="Churn", **advised(note)).size == 60


def test_a_sheet_is_named_beside_another_file(book, tmp_path):
    inputs = book(Status=STATUS, Usage=USAGE), save_csv(tmp_path / "plans.csv", PLANS)
    (note,) = load(*inputs, target="Churn", join="Customer").unread
    assert sorted(load(*inputs, target="Churn", **advised(note)).names) == sorted(HEADER)


def test_a_refusal_for_a_missing_column_names_the_sheet(book):
    path = book(Usage=USAGE, Plans=PLANS)
    assert "--sheet Plans --join Customer" in refusal(path, wanted=["Tenure", "Charge", "Plan"])
    with pytest.raises(Refusal, match="--sheet Plans --join Customer"):
        load(path, wanted=["Tenure"]).column("Plan")


def test_naming_the_sheet_settles_it(book):
    assert load(book(Usage=USAGE, Status=STATUS), sheet=("Status",)).repairs == ()


@pytest.mark.parametrize(
    "other",
    [
        [["Variable", "Meaning"], *([name, f"The {name} on file"] for name in HEADER)],
        [[name, f"The {name} on file"] for name in HEADER],
        [["Plan", "Customers"], ["Basic", 20], ["Plus", 20], ["Première", 20]],
        [["Customer", "Region"], *([f"Z{number}", "North"] for number in range(60))],
        [["Customer", "Order"], *([row[0], order] for row in ROWS for order in (1, 2))],
        USAGE,
        [],
    ],
    ids=["dictionary", "bare dictionary", "summary", "strangers", "repeated key", "nothing new", "empty"],
)
def test_other_sheets_go_unmentioned(book, other):
    assert load(book(Data=CLEAN, Other=other), target="Churn").repairs == ()


@pytest.mark.slow
def test_a_run_that_mentions_a_sheet_can_be_repeated(book, tmp_path):
    path = book(Status=STATUS, Usage=USAGE)
    folder = reportgen.build(path, "Churn", formats="none").save(tmp_path / "report")
    assert reportgen.verify(folder, path).differences == []
