"""Finding the table, alike in workbooks and text files."""

import pytest

from tests.intake.samples import HEADER, content, customers, load, refusal, repaired, save, total

ROWS = customers()
CLEAN = [HEADER, *ROWS]
SUMS = [total(ROWS, 1), total(ROWS, 2)]
BINARY = [[*row[:3], int(row[4] == "Yes")] for row in ROWS]
BINARY_HEADER = [*HEADER[:3], "Churn"]


@pytest.fixture(params=["in.csv", "in.xlsx"])
def path(tmp_path, request):
    return tmp_path / request.param


def beside(rows, notes):
    return [[*row, *(notes[n] if n < len(notes) else [None] * len(notes[0]))] for n, row in enumerate(rows)]


def subtotal(label, rows):
    return [label, total(rows, 1), total(rows, 2)]


UNTIDY = {
    "titles": [["Churn extract"], ["Confidential"], [], *CLEAN],
    "title that is the target": [["Churn"], [], *CLEAN],
    "details": [["Outcome", "Churn"], ["Exported", "2026-01-31"], *CLEAN],
    "offset": [[], *([None, *row] for row in CLEAN)],
    "groups above": [["Who", "Usage", None, None, "Churn"], *CLEAN],
    "codes above": [["X0", "X1", "X2", "X3", "Y"], *CLEAN],
    "names in the upper row": [["Customer", "Usage", None, "Plan", "Churn"], [None, *HEADER[1:3]], *ROWS],
    "names in both rows": [["Customer", "Usage", None, "Plan"], [None, *HEADER[1:3], None, "Churn"], *ROWS],
    "units": [HEADER, [None, "months", "EUR"], *ROWS],
    "descriptions": [HEADER, ["Its key", "Months with us", "Per year", "Tariff", "Yes/No"], *ROWS],
    "dashes": [HEADER, ["---"] * 5, *ROWS],
    "empty rows": [HEADER, [], *ROWS[:9], [" "], [], *ROWS[9:], [None] * 5],
    "error rows": [*CLEAN, ["#N/A"] * 5],
    "repeated header": [HEADER, *ROWS[:9], [name.upper() for name in HEADER], *ROWS[9:]],
    "headings": [HEADER, ["Northern region"], *ROWS[:9], ["Southern region"], *ROWS[9:]],
    "total": [*CLEAN, ["Total", *SUMS]],
    "total on top": [HEADER, ["Total", *SUMS], *ROWS],
    "total after a gap": [*CLEAN, [], ["Grand Total:", *SUMS], ["Source: the billing system"]],
    "total with a count": [*CLEAN, ["Total (30 customers)", *SUMS]],
    "total without a label": [*CLEAN, [None, *SUMS]],
    "total in other words": [*CLEAN, ["Whole book", *SUMS]],
    "total in another column": [*CLEAN, [None, "Summe", SUMS[1]]],
    "statistics": [*CLEAN, ["Average", 31.5, 1200], ["Max", 71, 2400]],
    "subtotals": [
        *[HEADER, *ROWS[:9], subtotal("North Total", ROWS[:9])],
        *[*ROWS[9:], subtotal("South Total", ROWS[9:]), ["Grand Total", *SUMS]],
    ],
    "footnote": [*CLEAN, ["(30 rows affected)"]],
    "remarks": [*CLEAN, [], ["Checked", "Finance"], ["Rows", 30]],
    "summary below": [*CLEAN, [], ["Tariff", "Customers", "Share"], ["Basic", 10, 0.33]],
    "notes beside": beside(CLEAN, [[None, "Notes", None], [None, "Rate", 0.2]]),
    "remark in the margin": beside(CLEAN, [[None], [None], ["check this"]]),
    "spacer column": [[*row[:2], None, *row[2:]] for row in CLEAN],
}


@pytest.mark.parametrize("case", UNTIDY)
def test_an_untidy_table_reads_as_the_clean_one(path, case):
    table = load(save(path, UNTIDY[case]))
    assert content(table) == CLEAN
    source = table.sources[0]
    sheet = (source.sheet,) if source.sheet else ()
    again = load(path, sheet=sheet, header_row=source.header_row, encoding=source.encoding)
    assert (content(again), again.sources, again.repairs) == (CLEAN, table.sources, table.repairs)


def test_rows_and_repairs_have_their_addresses(path):
    table = load(save(path, [["Title"], [], HEADER, *ROWS[:2], [], *ROWS[2:], ["Total", *SUMS]]))
    assert table.rows[:3].tolist() == [4, 5, 7]
    assert table.column("Charge").origin.place(2) == "C7"
    assert (table.size, table.sources[0].rows, table.sources[0].header_row) == (30, 30, 3)
    found = [repaired(table.repairs, code) for code in ("rows-above-header", "empty-rows", "totals")]
    assert found == [(1, ("row 1",)), (1, ("row 6",)), (1, ("row 35",))]


def test_a_clean_table_has_no_repairs(path):
    table = load(save(path, CLEAN))
    assert [*table.repairs, *(repair for column in table.columns for repair in column.repairs())] == []


@pytest.mark.parametrize(
    "last",
    [
        ["Total Gas Ltd", 5, 300.5, "Plus", "No"],
        ["Total Gas Ltd", 5, 300.5, None, None],
        ["Total", 5, 300.5, "Plus", None],
        ["K999", 5, 300.5, "Plus", None],
        [None, 500, 300.5, None, None],
        ["K999", None, None, None, None],
    ],
)
def test_a_real_last_row_is_kept(path, last):
    assert content(load(save(path, [*CLEAN, last])))[1:] == [*ROWS, last]


@pytest.mark.parametrize(
    ("last", "size"),
    [(["Total", 5, 300.5, 1], 31), (["Max", 5, 300.5, 0], 31), (["Average", 31, 1200, 0.27], 30)],
)
def test_a_last_row_among_nothing_but_numbers(path, last, size):
    assert load(save(path, [BINARY_HEADER, *BINARY, last])).size == size


def test_small_numbers_add_up_by_chance(path):
    rows = [["Basic", 1, 0], ["Basic", 2, 1], ["Total", 3, 0], ["Basic", 1, 1]]
    assert load(save(path, [["Cover", "Claims", "Churn"], *rows])).size == 4


def test_total_and_average_can_be_levels(path):
    rows = [[["Total", "Average", "Basic"][n % 3], n % 4, n % 2 if n < 50 else None] for n in range(61)]
    assert load(save(path, [["Cover", "Claims", "Churn"], *rows])).size == 61


@pytest.mark.parametrize("first", [["K999", "ask", "ask", "Plus", "No"], ["K999", "ask", 5, None, None]])
def test_a_first_row_with_stray_words_is_kept(path, first):
    assert load(save(path, [HEADER, first, *ROWS])).size == 31


def test_the_targets_name_can_be_its_value(path):
    rows = [[*row[:4], "Churn" if row[4] == "Yes" else "Stay"] for row in ROWS]
    assert content(load(save(path, [HEADER, *rows]))) == [HEADER, *rows]


def test_blank_repeated_and_numeric_names(path):
    header = [None, " Sales\n2025 ", "sales 2025", 2026, "Churn"]
    table = load(save(path, [header, *ROWS[:9], header, *ROWS[9:]]))
    assert content(table) == [["Column A", "Sales 2025", "sales 2025 (2)", "2026", "Churn"], *ROWS]
    assert repaired(table.repairs, "repeated-names") == (1, ("C1",))


def test_groups_tell_repeated_names_apart(path):
    rows = [[None, "Calls", None, "Texts"], ["Churn", "In", "Out", "In", "Out"], *[[1, 2, 3, 4, 5]] * 3]
    assert load(save(path, rows)).names == ["Churn", "Calls In", "Calls Out", "Texts In", "Texts Out"]


def test_two_different_outcome_columns_are_refused(path):
    message = refusal(save(path, [[*HEADER[:3], "churn", "Churn"], *ROWS]), target="Churn")
    assert "D1 and E1" in message


def test_a_large_second_table_is_refused(path):
    assert "row 33" in refusal(
        save(path, [*CLEAN, [], ["Key", "Months", "Fee", "Tariff", "Left"], *ROWS * 2])
    )


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ([["Plan"], ["Plus"]], ["Plan"]),
        ([["Plan", "Tenure"], ["Total", 3]], ["Tenure", "Plan"]),
        ([["Tenure"], [1], [2], [3]], ["Tenure"]),
        ([["Tenure", "Charge"], [1, 2], [3, 4]], []),
    ],
)
def test_the_smallest_files_to_score(path, rows, wanted):
    assert content(load(save(path, rows), wanted=wanted)) == rows


def test_names_match_loosely_where_that_is_unambiguous(path):
    table = load(save(path, [["Monthly_Charge", "a b", "a_b"], [1, 2, 3]]), wanted=[" monthly charge"])
    assert table.column("MONTHLY-CHARGE").name == "Monthly_Charge"
    assert (table.find("A_B").name, table.find("ab")) == ("a_b", None)


def test_a_missing_column_is_named_with_the_nearest(path):
    message = refusal(save(path, UNTIDY["titles"]), wanted=["Chrun", "Plan", "Tenur"])
    assert all(words in message for words in (path.name, '"Chrun"', 'mean "Churn"', 'mean "Tenure"'))


def test_a_header_far_down_needs_its_row(path):
    save(path, [*[[]] * 300, *CLEAN])
    assert "--header-row" in refusal(path)
    assert content(load(path, header_row=301)) == CLEAN
    assert "nothing in row 999" in refusal(path, header_row=999)


def test_a_header_without_rows(path):
    assert "no rows" in refusal(save(path, [HEADER]))


def test_a_block_of_statistics_is_skipped_whole(path):
    block = [[label, 30 + n, 900.5 + n] for n, label in enumerate(["Min", "Mean", "Std dev", "Max"])]
    assert content(load(save(path, [*CLEAN, *([*row, None, None] for row in block)]))) == CLEAN


def test_an_export_pasted_below_in_another_order_is_refused(path):
    swapped = [[row[0], row[2], row[1], *row[3:]] for row in CLEAN]
    assert "row 32, in another order" in refusal(save(path, [*CLEAN, *swapped]))


@pytest.mark.parametrize("rows", [ROWS, [row[1:3] for row in ROWS]])
@pytest.mark.parametrize("wanted", [["Churn"], []])
def test_a_table_without_names_is_told_so(path, rows, wanted):
    assert "no column names: row 1" in refusal(save(path, rows), wanted=wanted)


def test_years_can_be_names(path):
    save(path, [["Customer", 2025, 2026, "Plan", "Left"], *ROWS])
    assert 'no column "Churn"' in refusal(path)
    save(path, [[2025, 2026], *(row[1:3] for row in ROWS)])
    assert load(path, wanted=["2026"]).size == load(path, wanted=[], header_row=1).size == 30
