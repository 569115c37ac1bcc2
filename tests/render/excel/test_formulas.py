import numpy as np
import pytest

from reportgen.language.numbers import COUNT, P_VALUE, PERCENT, ROW_NUMBER, Format
from reportgen.render.excel import Unwritable, workbook_bytes
from reportgen.render.excel.addresses import Address, Addresses
from reportgen.render.excel.formulas import Formula, stored_result
from reportgen.render.excel.styles import number_code
from reportgen.report.document import Fields, Scalar, Vector
from reportgen.report.formula.functions import ABS, IF, SUM, shown, words
from tests.render.excel.documents import single_sheet
from tests.render.excel.recalculation import stale_formulas

A, B, FAR = Scalar(1), Scalar(2), Scalar(3)
CUTOFF = Scalar(0.5, PERCENT, name="Cutoff")
NEAR_COLUMN, FAR_COLUMN = Vector("Near", [1, 2, 3]), Vector("Far", [4, 5, 6])


def spelt(expression, row=0):
    addresses = Addresses()
    for figure, *address in [
        (A, "Here", 0, 0),
        (B, "Here", 1, 0),
        (CUTOFF, "Here", 2, 0),
        (FAR, "Reader's list", 0, 27),
        (NEAR_COLUMN, "Here", 4, 2),
        (FAR_COLUMN, "There", 9, 3),
    ]:
        addresses.place(figure, Address(*address))
    return Formula(expression, "Here", addresses).at(row)


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        (A + B * 2, "=$A$1+$A$2*2"),
        ((A + B) * 2, "=($A$1+$A$2)*2"),
        (A - B - 1, "=$A$1-$A$2-1"),
        (A - (B - 1), "=$A$1-($A$2-1)"),
        (A / (B * 2.0), "=$A$1/($A$2*2)"),
        (A - -1.5, "=$A$1-(-1.5)"),
        (-1.5 + A, "=-1.5+$A$1"),
        ((A >= B) * 1, "=($A$1>=$A$2)*1"),
        (A * (0.1 + 0.2), "=$A$1*0.30000000000000004"),
        (A * np.float64(1e-7), "=$A$1*1E-07"),
        (IF(A.equals(True), "", 'a "b"'), '=IF($A$1=TRUE,"","a ""b""")'),
        (CUTOFF + FAR, "=Cutoff+'Reader''s list'!$AB$1"),
        (
            words("At ", shown(CUTOFF, Format(0, percent=True)), "", " or more"),
            '="At "&SUBSTITUTE(FIXED(Cutoff*100,0),SUBSTITUTE(FIXED(11111,0),"1",""),",")&"% or more"',
        ),
        (words(A + 1), '=$A$1+1&""'),
        (words("n", A < B), '="n"&($A$1<$A$2)'),
        (words("a\nb_x000D_"), '="a b_"&"x000D_"'),
        (NEAR_COLUMN.at(-1) / SUM(FAR_COLUMN.whole), "=$C$7/SUM(There!$D$10:$D$12)"),
    ],
)
def test_spelling(expression, formula):
    assert spelt(expression) == formula


def test_a_column_formula_moves_down_each_table_from_its_own_first_row():
    expression = NEAR_COLUMN + FAR_COLUMN + SUM(FAR_COLUMN.so_far)
    assert spelt(expression, 2) == "=C7+There!D12+SUM(There!$D$10:D12)"


@pytest.mark.parametrize("character", ["x", "😀"])
def test_long_text_is_split_into_literals_that_excel_takes(character):
    pieces = spelt(words(character * 600))[2:-1].split('"&"')
    assert "".join(pieces) == character * 600
    assert max(len(piece.encode("utf-16-le")) for piece in pieces) < 2 * 255


@pytest.mark.slow
def test_a_number_in_scientific_notation_reads_alike_in_a_live_sentence():
    texts = {1.25e-61: "1.25E-61", -3e-200: "-3.00E-200", 1e-20: "1.00E-20", 4.5e30: "4.50E+30", 0: "0.00E+0"}
    numbers = [Scalar(value, Format(2, scientific=True)) for value in texts]
    sentences = [Scalar(shown(number)) for number in numbers]
    assert [sentence.value for sentence in sentences] == list(texts.values())
    assert stale_formulas(workbook_bytes(single_sheet(Fields("", [*numbers, *sentences])))) == []


def nested(levels):
    return ABS(nested(levels - 1)) if levels else A


def test_the_limits_themselves_are_allowed():
    assert spelt(nested(64)).count("ABS") == 64
    assert spelt(SUM(*[1] * 255)).count(",") == 254


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        (nested(65), "nests more than 64"),
        (words("x" * 8200), "longer than 8,192"),
        (SUM(*[1] * 256), "256 arguments"),
        (A + float("nan"), "nan"),
        (IF(A, None, 1), "None"),
        (A + Scalar(1, label="Lost"), "'Lost' is referred to but stands on no sheet"),
    ],
)
def test_a_formula_that_excel_would_repair_is_refused(expression, reason):
    with pytest.raises(Unwritable, match=reason):
        spelt(expression)


@pytest.mark.parametrize(
    ("result", "stored"),
    [
        ("#N/A", "_x0023_N/A"),
        ("#DIV/0!", "_x0023_DIV/0!"),
        ("#1", "#1"),
        ("_x0041_", "_x005F_x0041_"),
        (1e-320, 0),
    ],
)
def test_a_stored_result_reads_back_as_itself(result, stored):
    assert stored_result(result) == stored


@pytest.mark.parametrize(
    ("format", "code"),
    [
        (COUNT, "#,##0"),
        (ROW_NUMBER, "0"),
        (PERCENT, "#,##0.0%"),
        (Format(1, suffix="×"), '#,##0.0"×"'),
        (P_VALUE, '[<0.001]"<0.001";#,##0.000'),
        (Format(2, scientific=True), "0.00E+00"),
        (Format(0, prefix='d";'), '"d"\\"";"#,##0'),
    ],
)
def test_number_formats(format, code):
    assert number_code(format) == code
