import csv

import pandas as pd
import pytest

from tests.intake.samples import HEADER, content, customers, load, refusal, repaired

ROWS = customers()
CLEAN = [HEADER, *ROWS]
PLANS = {"Basic": "Plan A", "Plus": "Plan B", "Première": "Plan C"}
TOWNS = {"Basic": "New York", "Plus": "Rio de Janeiro", "Première": "Smith, J"}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "in.txt").write_bytes(text.encode())
        return tmp_path / "in.txt"

    return save


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def flush_left(rows):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    cells = ([f"{'' if c is None else c!s:{w}}" for c, w in zip(row, widths, strict=True)] for row in rows)
    return "\r\n".join(" ".join(row).rstrip() for row in cells)


def flush_right(rows):
    return frame(rows).to_string(index=False, na_rep="")


@pytest.mark.parametrize("wanted", [["Churn"], []])
@pytest.mark.parametrize("layout", [flush_left, flush_right])
@pytest.mark.parametrize("labels", [{}, PLANS, TOWNS], ids=["words", "same gap", "phrases"])
@pytest.mark.parametrize(
    "header", [HEADER, ["Customer ID", "Months with us", "Monthly charge", "P", "Churn"]]
)
def test_columns_lined_up_with_spaces(saved, header, labels, layout, wanted):
    rows = [header, *([*row[:3], labels.get(row[3], row[3]), row[4]] for row in ROWS)]
    rows[5][2] = None
    assert content(load(saved(layout(rows)), wanted=wanted)) == rows


def test_titles_rules_row_numbers_and_a_footer(saved):
    names, *lines = frame(CLEAN).to_string().splitlines()
    text = "\n".join(["Churn extract", "", names, *lines, "", "[30 rows x 5 columns]", ""])
    for header_row in (None, 3):
        assert [row[1:] for row in content(load(saved(text), header_row=header_row))] == CLEAN
    names, *lines = flush_left(CLEAN).splitlines()
    rule = " ".join("-" * width for width in (8, 6, 7, 8, 5))
    assert content(load(saved("\n".join([names, rule, *lines])))) == CLEAN


@pytest.mark.parametrize("gap", [" ", "   "])
def test_fields_parted_by_spaces(saved, gap):
    lines = [gap.join(map(str, row)) for row in CLEAN]
    assert content(load(saved("\n".join(lines)))) == CLEAN
    lines[4] = lines[4].replace("Basic", "").replace(gap * 2, gap)
    assert "row 5 has 4 fields" in refusal(saved("\n".join(lines)))


def test_an_empty_field_between_single_spaces(saved):
    rows = [HEADER, [*ROWS[0][:2], None, "New York", "No"], *ROWS[1:]]
    assert content(load(saved(frame(rows).to_csv(sep=" ", index=False)))) == rows


def test_spaces_within_one_column_or_a_csv_file_part_nothing(saved):
    assert content(load(saved("Churn\nnot yet\nleft us\nnot yet\n")))[1] == ["not yet"]
    lines = ["Churn by plan and by age", *(", ".join(map(str, row)) for row in CLEAN)]
    assert content(load(saved("\n".join(lines)))) == CLEAN
    assert 'mean "Churn"' in refusal(saved("\n".join(lines)), wanted=["Chrn"])


def test_rows_that_keep_to_no_columns_are_not_guessed(saved):
    lines = [" ".join(str(TOWNS.get(cell, cell)) for cell in row).replace(",", "") for row in CLEAN]
    assert "one column" in refusal(saved("\n".join(lines)))


@pytest.mark.parametrize("delimiter", " \t;,")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
def test_a_header_without_a_name_for_the_row_names(saved, delimiter, quoting):
    data = frame(CLEAN).set_index("Customer")[["Charge", "Plan", "Tenure", "Churn"]]
    table = load(saved(data.to_csv(sep=delimiter, index_label=False, quoting=quoting)))
    assert content(table) == [["Column A", *data], *data.reset_index().values.tolist()]
    assert repaired(table.repairs, "row-names") == (1, ("A1",))


@pytest.mark.parametrize(
    "line", ["K{0},{0},50,Yes", "K{0},1,{0:03}.25,Yes", "K{0},Smith, J,Yes", "K1,a{0},b,Yes"]
)
def test_a_field_too_many_in_every_row_is_not_a_row_name(saved, line):
    lines = ["Key,Value,Churn", *(line.format(number) for number in range(20))]
    assert "row 2 has 4 fields" in refusal(saved("\n".join(lines)))


def test_a_separator_after_every_row_is_not_a_row_name(saved):
    lines = [";".join(HEADER), *(";".join(map(str, row)) + ";" for row in ROWS)]
    assert content(load(saved("\n".join(lines)))) == CLEAN
