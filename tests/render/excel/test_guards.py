import numpy as np
import pytest
from xlsxwriter import Workbook

from reportgen.language.numbers import COUNT, TEXT
from reportgen.render.excel import Unwritable, workbook_bytes
from reportgen.render.excel.guards import succeeded
from reportgen.report import document as d
from reportgen.report.formula.functions import IF, SUM, words
from tests.render.excel.documents import document_of, section_of, single_sheet
from tests.render.excel.recalculation import named, opened


def refused(reason, *blocks):
    with pytest.raises(Unwritable, match=reason):
        workbook_bytes(single_sheet(*blocks))


def chart_of(column, title="Title", count=1):
    return d.XYChart(title, "Alt", d.Axis("x"), d.Axis("y"), (d.Series("s", column, column),) * count)


@pytest.mark.parametrize("value", [float("nan"), float("-inf"), np.True_, np.int64(1), [1]])
@pytest.mark.parametrize("format", [d.Scalar(0).format, COUNT])
def test_a_value_that_no_cell_can_hold(value, format):
    plain = d.Scalar(value, format)
    refused("cannot hold", d.Fields("", [plain]))
    refused("cannot hold", d.Fields("", [d.Scalar(plain, format), plain]))
    refused("cannot hold", d.ReportTable("", [d.Vector("c", [value], format)]))


def test_a_formula_that_passes_on_a_blank():
    blank = d.Scalar(None)
    refused("gives None", d.Fields("", [blank, d.Scalar(IF(True, blank, 1))]))


@pytest.mark.parametrize("name", ["KS1", "TOP10", "r", "R1C1", "C2_total", "True", "Two words", "1st", "A!b"])
def test_a_bad_defined_name(name):
    refused("defined name", d.Fields("", [d.Scalar(1, name=name)]))


def test_defined_names_that_differ_only_by_case():
    refused("defined name", d.Fields("", [d.Scalar(1, name="Cost"), d.Scalar(1, name="COST")]))


@pytest.mark.parametrize(
    "name", ["", "a/b", "[a]", "'a", "a'", "a\x07", "x" * 32, "😀" * 16, "History", "FIRST"]
)
def test_a_bad_sheet_name(name):
    with pytest.raises(Unwritable, match="sheet name"):
        workbook_bytes(document_of(section_of(name="First"), section_of(name=name)))


def test_a_figure_placed_twice():
    scalar, column = d.Scalar(1, label="Rows"), d.Vector("Gain", [1])
    refused("'Rows' is placed twice", d.KeyFigures([scalar]), d.ReportTable("", [d.Vector("c", [scalar])]))
    refused("'Gain' is placed twice", d.ReportTable("", [column]), d.ReportTable("", [column]))


def test_a_reference_to_what_only_the_pages_show():
    column = d.Vector("Gain", [1])
    refused("'Gain' is referred to", d.ReportTable("", [column], only="summary"), chart_of(column))


def test_a_range_without_rows():
    column = d.Vector("Empty", [])
    refused("no rows", d.ReportTable("", [column]), d.Fields("", [d.Scalar(SUM(column.whole))]))


def test_columns_of_unequal_length():
    refused("not as long", d.ReportTable("", [d.Vector("a", [1, 2]), d.Vector("b", [1])]))


def test_a_chart_of_text():
    column = d.Vector("Rate", [0.5, "–"])
    refused("holds text", d.ReportTable("", [column]), chart_of(column))


def test_a_live_chart_title_without_a_cell():
    column = d.Vector("Rate", [0.5])
    refused("live title", d.ReportTable("", [column]), chart_of(column, words("a", "b")))


def test_an_error_code_from_xlsxwriter():
    with pytest.raises(Unwritable, match="error code -1"):
        succeeded(Workbook().add_worksheet().write_number(0, 16_384, 1))


@pytest.mark.parametrize(("character", "kept"), [("x", 32_766), ("😀", 16_383)])
def test_text_too_long_for_a_cell_is_cut_short(character, kept):
    text = d.Scalar(character * 40_000, TEXT, name="Text")
    book = opened(
        workbook_bytes(single_sheet(d.Fields("", [text, d.Scalar(words(text), TEXT, name="Copy")])))
    )
    assert named(book, "Text").value == named(book, "Copy").value == character * kept + "…"


def test_more_series_than_a_chart_holds():
    column = d.Vector("Rate", [0.5])
    refused("number of series", d.ReportTable("", [column]), chart_of(column, count=256))


def test_a_named_pair_of_columns_that_another_block_cuts_through():
    names, values = d.Vector("Variable", ["A name long enough to be wide"]), d.Vector("Value", [1])
    table = d.ReportTable("", [names, values], names={"Pair": (names, values)})
    refused("Pair is not two sheet columns", table, d.ReportTable("", [d.Vector("n", [1], COUNT)]))
