import numpy as np
import pytest

from reportgen.errors import Refusal
from reportgen.intake import is_placeholder
from tests.intake.samples import column_of, load, numbers, repaired, save_xlsx, spelled


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("12", 12), ("+5", 5), ("5.", 5), (".5", 0.5), ("-1.5E-3", -0.0015), ("1,5e3", 1500), (",5", 0.5)],
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234,5", 1234.5), ("1\u202f234", 1234)],
        *[("1'234.50", 1234.5), ("1’234", 1234), ("12,34,567", 1234567), ("1.234.567", 1234567)],
        *[("0,125", 0.125), ("1234,567", 1234.567), ("１２．５", 12.5), ("−7", -7), ("–7", -7)],
        *[("$1,234.50", 1234.5), ("-$5", -5), ("$-5", -5), ("($5.25)", -5.25), ("$ (5)", -5), ("5-", -5)],
        *[("1.234,50 €", 1234.5), ("CHF 12.-", 12), ("1.234,- €", 1234), ("R$ 9,90", 9.9), ("12 zł", 12)],
        *[
            ("$ -", 0),
            ("- €", 0),
            ("12%", 0.12),
            ("1,1 %", 0.011),
            ("(7%)", -0.07),
            ("'12", 12),
            ('="12"', 12),
        ],
    ],
)
def test_a_number_as_people_write_it(tmp_path, text, value):
    column = column_of(tmp_path, [text, "1"])
    assert (column.kind, numbers(column), spelled(column)) == ("number", [value, 1], [text, "1"])


@pytest.mark.parametrize(
    "text",
    [
        "1,23,4",
        "1.2.3",
        "1-3",
        "10+",
        "(5",
        "--5",
        "-(5)",
        "1 2",
        "10²",
        "e",
        "$",
        "0x1F",
        "1e999",
        "inf",
        "5e2%",
    ],
)
def test_what_is_not_a_usable_number(tmp_path, text):
    column = column_of(tmp_path, ["3", text, "n/a", "", "#N/A"])
    assert numbers(column) == [3, None, None, None, None]
    assert column.unreadable().tolist() == [False, True, False, False, False]


def test_parsing_is_correctly_rounded(tmp_path):
    values = (np.random.default_rng(0).normal(size=500) * 10.0 ** np.arange(-250, 250)).tolist()
    assert numbers(column_of(tmp_path, [repr(value) for value in values])) == values


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1,234", "12.5"], {}, 1234),
        (["1,234", "1,234,567"], {}, 1234),
        (["1,234", "12,5"], {}, 1.234),
        (["1.234", "12,5"], {}, 1234),
        (["1.234", "0.125"], {}, 1.234),
        (["1,234", "7"], {"beside": ["0.5", "1"]}, 1234),
        (["1.234", "7"], {"beside": ["0,5", "1"]}, 1234),
        (["1,234", "7"], {"decimal": ","}, 1.234),
        (["1,234", "7"], {"decimal": ".", "beside": ["0,5", "1"]}, 1234),
        (["1.234", "7"], {"delimiter": ","}, 1.234),
        (["1.234", "0.5", "0.25"], {"decimal": ","}, 1.234),
    ],
)
def test_two_readings_are_settled(tmp_path, values, options, expected):
    assert numbers(column_of(tmp_path, values, **options))[0] == expected


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (["1,234", "7"], {}),
        (["1,234", "7"], {"delimiter": ","}),
        (["1.234", "7"], {}),
        (["12.500", "850"], {"delimiter": ","}),
        (["1.234", "7"], {"delimiter": ",", "beside": ["1,2", "2,3"]}),
        (["1,234", "1.5", "2,5"], {}),
        ([f"{number},500" for number in range(1, 100)] + ["1,50"], {}),
    ],
)
def test_two_readings_are_refused_only_on_use(tmp_path, values, options):
    column = column_of(tmp_path, values, **options)
    assert column.kind == "number"
    assert not column.unreadable().any()
    assert isinstance(column.repairs(), tuple)
    with pytest.raises(Refusal, match=rf'(?s)"Value".*B2.*"{values[0]}".*--decimal'):
        column.numbers()


def test_a_stored_number_is_never_reread(tmp_path):
    path = save_xlsx(tmp_path / "in.xlsx", [["Value"], [1.234], ["2,5"], ["1.234"], [12.0]])
    column = load(path, wanted=["Value"]).column("Value")
    assert numbers(column) == [1.234, 2.5, 1234, 12]
    assert spelled(column) == ["1.234", "2,5", "1.234", "12"]
    assert len(column.spellings) == 3
    assert repaired(column.repairs(), "numbers-as-text") == (2, ("A3", "A4"))


MANY = [str(number / 4) for number in range(100)]
FEW = [str(number % 9) for number in range(100)]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([*MANY, "twelve", "ask Bob", "about 5"], "number"),
        ([*MANY, *["refused"] * 30], "number"),
        ([*MANY, "<5"], "number"),
        ([*FEW, "1O"], "number"),
        (["1", "2", *["n/a"] * 20, "None"], "number"),
        (["01", "02", "11"], "number"),
        (["0012.50", "0100.00"], "number"),
        ([*FEW, "10+", "10+"], "text"),
        ([*FEW, "10+ years", "1-3"], "text"),
        ([*MANY, *["<2"] * 5], "number"),
        ([*FEW, *["<2"] * 5], "text"),
        ([*MANY, "A12", "B7", "C33"], "text"),
        ([*FEW, *["Other"] * 20], "text"),
        (["01234", "90210", "10001"], "text"),
        (["007", "008", "0009"], "text"),
        (["1234567890123456789", "1234567890123456788"], "text"),
        (["TRUE", "FALSE"], "text"),
        (["", " "], "text"),
        (["n/a", "-"], "text"),
    ],
)
def test_the_kind_comes_from_all_cells(tmp_path, values, kind):
    assert column_of(tmp_path, values).kind == kind


@pytest.mark.parametrize(
    ("pattern", "kind"), [("C{}", "text"), ("{}.5", "number"), ("{} kg", "number"), ("{}:00:00", "number")]
)
def test_the_kind_of_a_long_column(tmp_path, pattern, kind):
    assert column_of(tmp_path, [pattern.format(number) for number in range(51_000)]).kind == kind


def test_placeholders_are_spellings_but_errors_are_blank(tmp_path):
    column = column_of(tmp_path, ["None", "NA", " n/a ", "-", "#DIV/0!", "\xa0", "#1", "007"])
    assert spelled(column) == ["None", "NA", "n/a", "-", None, None, "#1", "007"]
    assert numbers(column)[-1] == 7
    assert [repair.what for repair in column.repairs()] == ["Error cells were read as blank"]


def test_is_placeholder():
    assert all(map(is_placeholder, ["n/a", " NA ", "-", "NULL", "?", "NaN"]))
    assert not any(map(is_placeholder, ["No", "N", "0", "None", "Pending", "Unknown"]))


def test_every_repair_is_counted_without_quoting_a_cell(tmp_path):
    column = column_of(tmp_path, ["$1,200.50", "(3)", "4%", "n/a", "#REF!", "secret", *MANY])
    found = {"currency-signs": "B2", "thousands": "B2", "negatives": "B3", "percentages": "B4"}
    found |= {"placeholders": "B5", "error-cells": "B6", "not-numbers": "B7"}
    repairs = column.repairs()
    assert len(repairs) == len(found)
    assert {code: repaired(repairs, code) for code in found} == {c: (1, (at,)) for c, at in found.items()}
    assert not any("secret" in repair.what for repair in repairs)
    assert ("secret",) in [repair.examples for repair in repairs]


def test_points_between_thousands_are_reported(tmp_path):
    column = column_of(tmp_path, ["1.200", "7"], decimal=",")
    assert repaired(column.repairs(), "thousands") == (1, ("B2",))


def test_percentages_mix_with_fractions_but_not_with_whole_percents(tmp_path):
    assert numbers(column_of(tmp_path, ["12%", "0.15", "0", "150%"])) == [0.12, 0.15, 0, 1.5]
    with pytest.raises(Refusal, match='B3 holds "15"'):
        column_of(tmp_path, ["12%", "15", "9%"]).numbers()


@pytest.mark.parametrize(
    ("trained", "expected"),
    [
        (["0", "1", ""], [1, 0, 1]),
        (["0", "1", "2"], [None, None, 1]),
        (["0", "1"] * 20 + ["true"], [None, None, 1]),
    ],
)
def test_true_and_false_are_numbers_only_in_a_column_that_held_0_and_1(tmp_path, trained, expected):
    notation = column_of(tmp_path, trained).notation
    later = column_of(tmp_path, ["TRUE", "false", "1"]).read_as(notation)
    assert numbers(later) == expected
    assert later.unreadable().tolist() == [value is None for value in expected]
