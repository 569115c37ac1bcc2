import pytest

from reportgen.errors import Refusal
from tests.intake.samples import (
    HEADER,
    content,
    customers,
    load,
    refusal,
    repaired,
    save_csv,
    save_xlsx,
    spelled,
)

ROWS = customers()
CLEAN = [HEADER, *ROWS]
OUTCOMES = [[row[0], row[4]] for row in CLEAN]
DETAILS = [row[:4] for row in [HEADER, *ROWS[::-1]]]
JOINED = [[row[0], row[4], *row[1:4]] for row in CLEAN]


@pytest.fixture
def files(tmp_path):
    return lambda *tables: [
        save_csv(tmp_path / f"{n}.csv", rows) for n, rows in zip("abc", tables, strict=False)
    ]


def test_files_stack_whatever_their_column_order(files):
    second = [[name.upper() for name in HEADER[::-1]], *(row[::-1] for row in ROWS[10:])]
    table = load(*files(CLEAN[:11], second))
    assert content(table) == CLEAN
    assert [source.rows for source in table.sources] == [10, 20]
    assert [table.column("Churn").origin.place(index) for index in (9, 10)] == ["a.csv E11", "b.csv A2"]


def test_sheets_stack_when_named(tmp_path):
    path = save_xlsx(tmp_path / "in.xlsx", {"North": CLEAN[:11], "South": [["Title"], HEADER, *ROWS[10:]]})
    table = load(path, sheet=("North", "South"))
    assert content(table) == CLEAN
    assert repaired(table.repairs, "rows-above-header") == (1, ("South!row 1",))
    assert table.column("Tenure").origin.place(10) == "South!B3"


def test_new_rows_need_no_outcome_column(files):
    table = load(*files(DETAILS[:3], CLEAN), target="Churn")
    assert spelled(table.column("Churn"))[:4] == [None, None, "No", "Yes"]


def test_other_columns_need_a_key(files):
    message = refusal(*files(OUTCOMES, DETAILS))
    assert all(words in message for words in ('a.csv has "Churn"', '"Tenure"', "--join"))


def test_the_same_file_twice_is_refused(files):
    assert "twice" in refusal(*files(CLEAN, CLEAN))


def test_the_table_with_the_target_keeps_its_rows(files):
    table = load(*files(DETAILS, OUTCOMES), join="customer", target="Churn")
    assert (content(table), table.repairs) == (JOINED, ())
    assert table.column("Plan").origin.place(0) == "a.csv D31"


def test_sheets_with_the_key_are_joined(tmp_path):
    sheets = {"Read me": [["Hello"]], "Outcomes": OUTCOMES, "Details": [["Source", "CRM"], *DETAILS]}
    assert content(load(save_xlsx(tmp_path / "in.xlsx", sheets), join="Customer")) == JOINED


def test_files_stack_before_they_join(files):
    assert (
        content(load(*files(OUTCOMES[:9], DETAILS, [OUTCOMES[0], *OUTCOMES[9:]]), join="Customer")) == JOINED
    )


def test_unmatched_rows_are_counted(files):
    details = [*DETAILS[:-1], ["Z1", 1, 1, "Plus"], [None, 2, 2, "Plus"]]
    table = load(*files([*OUTCOMES, [None, "No"]], details), join="Customer")
    assert content(table) == [JOINED[0], ["K000", "No", *[None] * 3], *JOINED[2:], [None, "No", *[None] * 3]]
    assert repaired(table.repairs, "unmatched-rows") == (2, ("a.csv A2", "a.csv A32"))
    assert repaired(table.repairs, "unused-rows") == (2, ("b.csv A31", "b.csv A32"))


def test_a_repeated_key_is_refused_where_it_would_multiply_rows(files):
    message = refusal(*files(OUTCOMES, [*DETAILS, DETAILS[1]]), join="Customer", target="Churn")
    assert all(words in message for words in ('"K029"', "A2 and", "A32"))
    fees = [["Plan", "Fee"], ["Basic", 1], ["Plus", 2], ["Première", 3]]
    assert load(*files(CLEAN, fees), join="Plan").column("Fee").numbers().tolist() == [1, 2, 3] * 10


def test_keys_match_loosely_only_where_no_other_could_be_meant(files):
    outcomes = [["Key", "Churn"], *([key, 1] for key in ("007", "8.0", "k1", "ab", "AB"))]
    details = [["Key", "Fee"], ["7", 1], ["8", 2], ["K1", 3], ["AB", 4]]
    table = load(*files(outcomes, details), join="Key")
    assert spelled(table.column("Fee")) == ["1", "2", "3", None, "4"]
    assert repaired(table.repairs, "loose-keys")[0] == 3


def test_a_key_that_matches_nothing_or_is_missing(files):
    assert "No value" in refusal(*files(OUTCOMES, [DETAILS[0], ["Z1", 1, 1, "Plus"]]), join="Customer")
    assert 'b.csv has no column "Customer"' in refusal(*files(OUTCOMES, [["Fee"], [1]]), join="Customer")


def test_a_column_in_both_tables_is_kept_twice_only_if_it_differs(files):
    other = [["Customer", "Plan", "Tenure"], *([row[0], row[3], 0] for row in ROWS)]
    assert load(*files(CLEAN, other), join="Customer").names == [*HEADER, "Tenure (2)"]


def test_a_large_file_does_not_settle_a_small_one_that_differs(files):
    points = [["Churn", "Fee"], *([1, f"{number}.5"] for number in range(50))]
    table = load(*files(points, [["Churn", "Fee"], [0, "1.234"], [0, "2,5"]]))
    with pytest.raises(Refusal, match=r"b\.csv B2"):
        table.column("Fee").numbers()
