"""Models, and rows on which a database could easily differ from Python."""

from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen
from reportgen.config.settings import Settings
from reportgen.intake import Notation, read
from reportgen.model.equation import Equation
from reportgen.model.points import Points
from reportgen.model.reader import Reader
from reportgen.model.terms.combination import Clause, Combination
from reportgen.model.terms.levels import Levels
from reportgen.model.terms.numbers import Bands, Line
from tests.support.samples import awkward, strangers

FORMAT_1 = Path(__file__).parents[1] / "format_1"
LABELS = (
    *(
        "o'neil\\north",
        'say "x"',
        "ends in \\",
        "cote",
        "côte",
        "Côté",
        "Straße",
        "ΟΔΟΣ",
        "Москва",
        "東京",
        "😀",
        "😁",
    ),
    *(
        "İzmir",
        "Izmir",
        "ızmir",
        "${x}",
        "${env:HOME}",
        "{0}",
        "100%",
        "a_b",
        "a;b -- c",
        "/* d",
        "%s",
        ":e",
        "&f",
    ),
    *("tab\there", "two\r\nlines", "bell\x07", "no\u00a0break", "[g]", "`h`", "<5"),
)
_RANGE = {"blank_listed": True, "blank_effect": 0.37, "low": 0, "high": 1, "whole": False, "typical": 2.0}


def line(name="x", unknowns=(), slope=0.001, **notation):
    return Line(name=name, notation=Notation(**notation), cuts=(), slope=slope, unknowns=unknowns, **_RANGE)


def bands(cuts, name="x", **notation):
    effects = tuple(np.linspace(-2, 2, len(cuts) + 1).tolist())
    return Bands(name=name, notation=Notation(**notation), cuts=tuple(cuts), effects=effects, **_RANGE)


def levels(labels, name="x", numeric=False, **notation):
    return Levels(
        name=name,
        notation=Notation(**notation),
        labels=labels,
        numeric=numeric,
        spellings=tuple((label,) for label in labels),
        effects=tuple(np.linspace(-2, 2, len(labels)).tolist()),
        blank_listed=True,
        blank_effect=0.37,
        other_effect=-0.73,
    )


def equation(*terms):
    return Equation(intercept=-0.25, variables=terms)


def reader(model, rows):
    return Reader(read([rows], Settings(), [field.name for field in model.fields]))


def as_text(rows):
    return rows.astype(str).where(rows.notna(), " ")


def _one(term, values, dtype=None):
    return equation(term), pd.DataFrame({"id": range(len(values)), term.name: pd.Series(values, dtype=dtype)})


@cache
def _built(seed):
    model = reportgen.build(awkward(seed=seed), "Left", categorical="Code", test_size=0.3).model
    assert {term.form for term in model.variables} >= {"line", "bands", "levels"}
    return model, pd.concat([awkward(150, seed=9), strangers()], ignore_index=True)


def _format_1():
    return reportgen.load_model(FORMAT_1), pd.read_csv(FORMAT_1 / "rows.csv")


def _combinations():
    number, label = line("n", unknowns=(999.0,)), levels(("a", "b"), "k")
    firsts = [
        Clause(field=number.field, asks=asks, value=2.0) for asks in ("under", "from", "equal", "blank")
    ]
    seconds = [Clause(field=label.field, asks=asks, label="a") for asks in ("label", "blank")]
    terms = [
        Combination(
            name=str(at),
            conditions=(
                replace(first, negated=one),
                replace(second, negated=two),
            ),
            effect=(-1) ** at * (at + 1) ** 0.5 / 9,
        )
        for at, (first, second, one, two) in enumerate(product(firsts, seconds, *[(False, True)] * 2))
    ]
    rows = pd.DataFrame(product([1, 2, 3, 999, np.nan], ["a", "b", "c", "", None]), columns=["n", "k"])
    return equation(number, label, *terms), rows


def _codes_in_a_line():
    apart = {"floor": -5.0, "ceiling": 50.0, "heaps": (99.0, -1.0), "heap_effects": (0.6, -0.9)}
    term = replace(line(unknowns=(999.0,), slope=0.03), **apart)
    return _one(term, [-6, -5, -1, 0, 49.5, 50, 51, 99, 999, np.nan])


def _scorecard():
    number, label = bands([1.5, 3], "n", blanks=("999",)), levels(("a", "b"), "k")
    both = Combination.of(
        Clause(field=number.field, asks="under", value=2.0, negated=True),
        Clause(field=label.field, asks="label", label="a"),
    )
    table = {"n": (310, 280, -40, 255), "k": (301, 322, 0, 297), both.name: (-13, 0)}
    scale = Points(600, 50, 20, table)
    terms = [
        t.with_effects([-points / scale.factor for points in table[t.name]]) for t in (number, label, both)
    ]
    model = replace(
        equation(*terms), variables=tuple(terms), intercept=scale.offset / scale.factor, points=scale
    )
    return model, _combinations()[1]


def _names():
    names = [
        "a b",
        "a-b",
        "a_b_text",
        "log_odds",
        "Größe",
        "年齢",
        "体重",
        "o'x",
        'q"',
        "t`",
        "[s]",
        "{0}",
        "select",
    ]
    terms = [line(name, slope=(at + 1) / 99) for at, name in enumerate(names)]
    return equation(*terms), pd.DataFrame(
        np.random.RandomState(0).normal(size=(5, len(names))), columns=names
    )


def _floats_for_labels():
    model = equation(levels(("1", "2", "3+"), "a"), levels(("True", "False"), "b"))
    return model, pd.DataFrame({"a": [1.0, 2.0, 4.0, np.nan], "b": [1.0, 0.0, np.nan, 1.0]})


def _also_as_text(cases):
    def retyped(make):
        model, rows = make()
        return model, as_text(rows)

    return cases | {f"{name}, as text": lambda make=make: retyped(make) for name, make in cases.items()}


_TENTHS = [tenth / 10 for tenth in range(11)]
_ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz 0123456789",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "àáâãäåçèéêëìíîïñòóôõöùúûüýăąćčďęěłńňőřśšťůűźżž",
)
_MINUTES = {"unit": "minutes", "duration": True}
_TIMES = [
    "1:02:03",
    "0:00:30",
    "-0:30:00",
    "26:00:00",
    "0:01:02.5",
    "2 days, 1:02:03",
    "1 day 02:00:00",
    "12:30",
    "45",
    "",
]

CASES = _also_as_text(
    {
        "built": lambda: _built(0),
        "built again": lambda: _built(1),
        "format 1": _format_1,
        "combinations": _combinations,
        "a scorecard": _scorecard,
        "floor, ceiling and heaps": _codes_in_a_line,
        "names": _names,
        "labels stored as floats": _floats_for_labels,
        "overflow": lambda: _one(line(slope=1.0), [1e300, -1e300, 720, -720, 30, -30]),
        "declared numbers": lambda: _one(line(blanks=("-1", "9.50")), [-1, 9.5, 9, 1]),
        "declared ranges": lambda: _one(
            line(blanks=("97 THRU 99", "-1e+100 THRU -1"), unknowns=(9.0,)),
            [-7, -1, 0, 9, 96.5, 97, 98.5, 99, 100],
        ),
        "a range among codes": lambda: _one(
            levels(("1", "2"), numeric=True, blanks=("7 THRU 9",)), [1, 3, 7, 8.5, 10]
        ),
        "declared among codes": lambda: _one(
            levels(("1", "2"), numeric=True, blanks=("9",)), [1, 2, 3, 9, np.nan]
        ),
        "declared among labels": lambda: _one(levels(("1", "x"), blanks=("-1",)), [1, -1, 3, np.nan]),
    }
) | {
    "a flag as booleans": lambda: _one(line(slope=1.0, flag=True), [True, False]),
    "codes as booleans": lambda: _one(levels(("0", "1"), numeric=True, flag=True), [True, False]),
    "no terms": lambda: (equation(), pd.DataFrame({"x": [1, 2]})),
    "single precision": lambda: _one(bands(_TENTHS[1:]), _TENTHS, "float32"),
    "single precision, of many digits": lambda: _one(
        bands([-0.1234567, 1e-7, 1234.567, 99999.99, 1234570, 16777215]),
        [-0.1234567, -0.1234568, 0, 1e-7, 1234.5669, 1234.567, 99999.98, 99999.99, 1234567, 16777215, np.nan],
        "float32",
    ),
    "single precision, on a line": lambda: _one(
        line(slope=1e-4), np.random.RandomState(0).normal(0, 9999, 300), "float32"
    ),
    "a range among labels": lambda: _one(
        levels(("1", "x"), blanks=("-9 THRU -1", "7 THRU 9")),
        ["1", "-2", "8", "8.0", "10", "7-9", "8a", "-", ".", "8.1.2", "x"],
    ),
    "unseen spellings": lambda: _one(
        levels(
            ("New York", "Île-de-Ré", "STRASSE", "ガス A1", "ｆｕｌｌ", "Нижний Новгород", "a b"),
            blanks=("No answer",),
        ),
        [
            *("new  york", "New\u00a0York", "new \t\r\n york", f"New{' ' * 40}York", "\ufeffNew York\u3000"),
            *(
                "Ｎｅｗ\u3000ｙｏｒｋ",
                "Nｅw York",
                "île-de-RÉ",
                "I\u0302le-de-Ré",
                "Straße",
                "ｶﾞｽ Ａ１",
                "Full",
            ),
            *("нижний НОВгород", "NO  ANSWER", "\u3000", "NewYork", "Ile-de-Re", "カス A1", "ab", "Ｎｅｗ"),
        ],
    ),
    "a large alphabet": lambda: _one(
        levels(_ALPHABETS), [*_ALPHABETS, *(text[:5] + text[5:].upper() for text in _ALPHABETS), "ж"]
    ),
    "many columns of labels": lambda: (
        equation(*(levels(_ALPHABETS[:2], f"x{at}") for at in range(30))),
        pd.DataFrame({f"x{at}": np.roll([*_ALPHABETS[:2], "?"], at) for at in range(30)}),
    ),
    "newer errors": lambda: _one(
        levels(("a", "b")), ["#SPILL!", "#WERT!", "#ЗНАЧ!", "#####", "Err:502", "#2", "a"]
    ),
    "next to a cut": lambda: _one(bands([0.3, 1e15]), [*np.nextafter(0.3, [0, 0.3, 1]), 1e15 - 0.125, 1e15]),
    "labels": lambda: _one(
        levels(LABELS), [*LABELS, *map(str.lower, LABELS), "CÔTE", "cotè", "axb", "", None]
    ),
    "stray ends": lambda: _one(
        levels(("Gold", "é")),
        [f"{a}{text}{b}" for a, text, b in product(" \t\u00a0", ["GOLD", "É", "e\u0301", ""], "\r\n\u00a0")],
    ),
    "declared labels": lambda: _one(
        levels(("a", "b"), blanks=("Refusé",)),
        ["a", "REFUSÉ", "refuse", "#N/A", "#REF!", "#DIV/0!", "#NAME?", "#1"],
    ),
    "codes": lambda: _one(
        levels(("1", "2.5"), numeric=True, blanks=("9",)),
        ["09.000", "01", "1.0", "2.50", "7", "n/a", "other", None],
    ),
    "numbers as text": lambda: _one(
        line(blanks=("Code 7",)),
        ["1.5\r", "\u00a0-2", "+3", "1E3", ".5", "NaN", "inf", "soon", "-", "", "CODE 7", None],
    ),
    "long numbers": lambda: _one(line(slope=1e-16), ["9007199254740993", "-9007199254740993", "1.", "1e+16"]),
    "a unit of one letter": lambda: _one(line(unit="m"), ["12 m", "12m", "3"]),
    "a unit's short forms": lambda: _one(line(unit="sec"), ["12 secs", "12 sec", "12s"]),
    "percentages": lambda: _one(bands([0.07, 0.125]), ["7%", "6.9%", "12.5%", "0.1"]),
    "limits": lambda: _one(line(limits=True, slope=0.02), ["<0.3", "> 90", "<=5", "≥7", "4"]),
    "thousands": lambda: _one(
        line(decimal=".", slope=1e-6), ["1,234.5", "1,234", "-1,234,567", "0.125", "12"]
    ),
    "a unit": lambda: _one(
        line(unit="kg", limits=True), ["12 kg", "12.5KG", "1,200 kgs", "<3\u00a0kg", "7", "kg"]
    ),
    "a unit's singular": lambda: _one(line(unit="years"), ["1 year", "2 Years", "3"]),
    "a currency": lambda: _one(
        line(unit="$", blanks=("0",)), ["$1,200", "-$5.50", "($1,200.25)", "$ 7", "$0", "8"]
    ),
    "a decimal comma": lambda: _one(
        line(decimal=",", unit="€"),
        ["1,5", "1.234,5 €", "1.234", "1\u202f234,5", "0,125", "0.125", "1234.567", "2.5"],
    ),
    "a decimal comma, in a typed column": lambda: _one(line(decimal=","), [1.234, 12.5, 123.456]),
    "durations": lambda: _one(line(**_MINUTES), _TIMES),
    "durations on a cut": lambda: _one(bands([0.5, 62.05], **_MINUTES), [*_TIMES, "1:02:02", "0:00:29"]),
    "short durations too": lambda: _one(line(**_MINUTES, short_durations=True), [*_TIMES, "-0:45"]),
    "short durations only": lambda: _one(
        line(unit="hours or minutes", duration=True, short_durations=True), _TIMES
    ),
}
