"""A long list of numbers is filled in apart from XlsxWriter, and must come out as if it were not."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from reportgen import document as d
from reportgen.excel import Unwritable, long_lists, workbook_bytes
from reportgen.excel.layout import lay_out
from reportgen.formats import COUNT, GENERAL
from tests.excel.documents import document_of, effects, section_of, single_sheet
from tests.excel.recalculation import opened

SIZE = 600
AWKWARD = [0.1 + 0.2, -1e300, 1e-7, 5e-324, -0.0, 2**53, 1234567890123456789]


def table(inner=AWKWARD, **options):
    values = [0.5, *inner, *(row / 8 for row in range(len(inner) + 1, SIZE))]
    columns = [d.Vector("Row", list(range(SIZE)), COUNT), d.Vector("Score", values, GENERAL)]
    return d.ReportTable("", columns, listing=True, **options)


def unpacked(document):
    """Without the rows' `spans`, a hint that XlsxWriter works out for sixteen rows together."""
    with ZipFile(BytesIO(workbook_bytes(document))) as archive:
        return {name: re.sub(rb' spans="[\d:]+"', b"", archive.read(name)) for name in archive.namelist()}


def test_each_number_stands_in_its_row():
    workbook = workbook_bytes(single_sheet(table([-2.5])))
    rows = list(opened(workbook).active.iter_rows(min_col=2, max_col=3, values_only=True))
    assert rows[-SIZE - 1 :] == [("Row", "Score"), (0, 0.5), (1, -2.5), *((n, n / 8) for n in range(2, SIZE))]
    assert workbook_bytes(single_sheet(table([-2.5]))) == workbook


@pytest.mark.parametrize(
    ("blocks", "is_filled_in"),
    [
        ([table()], True),
        ([table([None])], False),
        ([table([True])], False),
        ([table(["n/a"])], False),
        ([table([d.Scalar(1)])], False),
        ([table(styles={7: "muted"})], False),
        ([table(), d.Paragraph("Under it.")], False),
        ([d.Row([table(), d.Paragraph("Beside it. " * 200)])], False),
        ([d.Row([table(), table()])], False),
    ],
)
def test_the_parts_are_those_that_xlsxwriter_would_write(monkeypatch, blocks, is_filled_in):
    section = section_of(*blocks)
    document = document_of(effects("Plan"), section)
    assert (long_lists.long_list(lay_out(document, section, [section])) is not None) == is_filled_in
    parts = unpacked(document)
    monkeypatch.setattr(long_lists, "_LEAST_ROWS", SIZE + 1)
    assert parts == unpacked(document)


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_value_that_no_cell_can_hold(value):
    with pytest.raises(Unwritable, match="cannot hold"):
        workbook_bytes(single_sheet(table([value])))
