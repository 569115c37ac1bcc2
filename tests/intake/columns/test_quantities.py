import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from reportgen.errors import Refusal
from reportgen.intake import Notation
from tests.intake.samples import column_of, load, numbers, repaired, spelled

SIZES = [40 + number * 1.5 for number in range(60)]
SECONDS = range(100, 9000, 137)


def written(*patterns):
    return [patterns[row % len(patterns)].format(size) for row, size in enumerate(SIZES)]


def clock(seconds):
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def framed(values):
    return load(pd.DataFrame({"Value": values}), wanted=["Value"]).column("Value")


@pytest.mark.parametrize(
    ("patterns", "unit"),
    [
        (["{} kg"], "kg"),
        (["{}kg", "{}kg", "{} KG", "{} kilos"], "kg"),
        (["{} years", "{} years", "{} year", "{} yrs"], "years"),
        (["{} Punkte", "{} Punkte", "{} Punkt"], "Punkte"),
        (["{} mmol/L"], "mmol/L"),
        (["{}°C"], "°C"),
        (["{}\xa0m²"], "m²"),
        (["{}岁"], "岁"),
        (["{} kg", "{}", "{}"], "kg"),
        (["${}", "${}", "USD {}", "{}"], "$"),
        (["{}"], None),
    ],
)
def test_one_unit_throughout(tmp_path, patterns, unit):
    column = column_of(tmp_path, written(*patterns))
    assert (column.kind, numbers(column), column.mixture) == ("number", SIZES, None)
    assert column.notation == Notation(decimal=".", unit=unit, limits=True, decoded=True)
    assert numbers(column.read_as(column.notation)) == SIZES


@pytest.mark.parametrize(
    "values",
    [
        ["1 year", "2 years"] * 30,
        ["36 months", "60 months"] * 30,
        ["6 months", "1 year", "2 years"] * 20,
        ["< 1 year", "1 year", *(f"{years} years" for years in range(2, 10)), "10+ years"] * 6,
        [f"{number}xx" for number in range(100, 200)],
        [f"{number} XX" for number in range(100, 200)],
        [f"{number}A" for number in range(10, 99)],
        [f"{number}{'ABCD'[number % 4]}" for number in range(10, 99)],
        [f"{number}{'abcdefgh'[number % 8]}" for number in range(10, 99)],
        [f"{number}th" for number in range(4, 21)],
        [f"{day} {month}" for day in range(1, 29) for month in ("Jan", "Feb")],
        [f"{number} {street}" for number in range(1, 40) for street in ("Elm", "Oak")],
        written("{}K", "{}M"),
        written("${}k", "${}"),
        ["<2", "2-8", "9-20", "21+"] * 15,
        ["<2", "2", "3", "4", ">4"] * 12,
        ["09:00", "12:30", "17:00"] * 20,
        [f"{hour}:{minute} PM" for hour in range(1, 9) for minute in range(10, 20)],
    ],
    ids=lambda values: values[0],
)
def test_labels_and_codes_stay_text(tmp_path, values):
    column = column_of(tmp_path, values)
    assert (column.kind, column.mixture, column.notation.unit) == ("text", None, None)


def test_limits_are_read_and_listed(tmp_path):
    column = column_of(tmp_path, ["<0,3", "> 90", "≤5", ">=7", *(f"{n},5" for n in range(40))])
    assert numbers(column)[:5] == [0.3, 90, 5, 7, 0.5]
    assert repaired(column.repairs(), "limits") == (4, ("B2", "B3", "B4", "B5"))
    assert numbers(column_of(tmp_path, ["<0.3 mg/L"] * 90 + written("{} mg/L")))[89:91] == [0.3, 40]


def test_a_slip_into_another_unit_is_blank(tmp_path):
    column = column_of(tmp_path, ["150 lb", *written("{} kg")])
    assert (numbers(column), column.mixture) == ([None, *SIZES], None)
    assert repaired(column.repairs(), "not-numbers") == (1, ("B2",))


@pytest.mark.parametrize(
    ("values", "mixture"),
    [
        (written("${}", "${}", "¥{}"), "mixes the currencies $ and ¥"),
        (["10 EUR", "10 EUR", "10 GBP"] * 9, "mixes the currencies EUR and GBP"),
        (written("{} kg", "{} kg", "{} lb"), "mixes the units kg and lb"),
        (written("${}", "${}", "{}%"), "mixes the units $ and %"),
        (written("{}k", "{}"), "mixes numbers in k with numbers of a different size that have no unit"),
        ([*SIZES, *(f"{2.2 * size + 99:.0f} lb" for size in SIZES)], "mixes numbers in lb"),
        ([*SIZES, *map(clock, SECONDS)], "mixes times with plain numbers"),
    ],
    ids=range(7),
)
def test_mixtures(tmp_path, values, mixture):
    assert column_of(tmp_path, values).mixture.startswith(mixture)


def test_a_few_stray_signs_are_neither_a_unit_nor_a_mixture(tmp_path):
    column = column_of(tmp_path, ["$1", "$2", "€1", "€2", *SIZES * 5])
    assert (column.notation.unit, column.mixture) == (None, None)


def test_a_lost_decimal_point():
    rates = np.random.default_rng(0).uniform(0.6, 5, 400).round(3)
    lost = np.where((rates > 1) & (np.rint(rates * 1000) % 10 > 0), np.rint(rates * 1000), rates)
    assert "lost its decimal point" in framed(lost).mixture
    assert framed(rates).mixture is None


@pytest.mark.parametrize("seed", range(20))
def test_honest_amounts_have_not_lost_their_point(seed):
    rng = np.random.default_rng(seed)
    skewed = rng.lognormal(rng.uniform(0, 7), rng.uniform(1, 4), 2000)
    small = rng.uniform(1, 12, 2000).round(1)
    for values in (
        np.where(skewed < 1000, skewed.round(2), skewed.round()),
        np.where(small < 5, 0, rng.integers(1000, 9000, 2000)),
        np.where(small < 3, rng.integers(9995, 10000, 2000), small),
        np.where(small < 3, 500 * rng.integers(2, 20, 2000), small),
    ):
        assert framed(values).mixture is None


def test_durations_are_minutes_from_every_source(tmp_path):
    lengths = [datetime.timedelta(minutes=minutes) for minutes in (0.5, 90, 1440, 3000.25)]
    book = openpyxl.Workbook()
    for row in [("Value", "Clock"), *zip(lengths, lengths, strict=True)]:
        book.active.append(row)
    for cell in book.active["B"][1:]:
        cell.value, cell.number_format = cell.value / datetime.timedelta(days=1), "h:mm:ss"
    book.save(tmp_path / "in.xlsx")
    pd.DataFrame({"Value": lengths}).to_parquet(tmp_path / "in.parquet")
    for column in (
        *load(tmp_path / "in.xlsx", wanted=["Value"]).columns,
        *load(tmp_path / "in.parquet", wanted=["Value"]).columns,
        framed(lengths),
        column_of(tmp_path, ["0:00:30", "01:30:00", "24:00:00", "50:00:15"]),
    ):
        assert (column.kind, numbers(column)) == ("number", [0.5, 90, 1440, 3000.25])
        assert column.notation == Notation(unit="minutes", duration=True, limits=True, decoded=True)
        assert [repair.count for repair in column.repairs()] == [4]


def test_negative_durations(tmp_path):
    assert numbers(framed(pd.to_timedelta([-5, 5], "min"))) == [-5, 5]
    assert numbers(column_of(tmp_path, ["-0:05:00", "-1 day, 23:55:00"])) == [-5, -5]


def test_times_in_two_parts(tmp_path):
    minutes = pytest.approx([seconds / 60 for seconds in SECONDS])
    alone = column_of(tmp_path, [f"{seconds // 60}:{seconds % 60:02}" for seconds in SECONDS])
    assert (numbers(alone), alone.notation.unit) == (minutes, "hours or minutes")
    running_on = column_of(tmp_path, [clock(seconds).removeprefix("0:") for seconds in SECONDS])
    assert (numbers(running_on), running_on.notation.unit) == (minutes, "minutes")
    of_day = [f"{hour}:{minute}{end}" for hour in range(8, 18) for minute in (10, 20) for end in ("", ":05")]
    assert "two parts" in column_of(tmp_path, of_day).mixture


NEW = ["12 kg", "12", "12 lb", "$12", "¥12", "$12k", "<12", "0:12:00", "12:00", "Select"]


@pytest.mark.parametrize(
    ("notation", "readable"),
    [
        (Notation(), {"12", "$12", "¥12"}),
        (Notation(limits=True), {"12", "$12", "¥12", "<12"}),
        (Notation(unit="kilos"), {"12", "12 kg"}),
        (Notation(unit="$", limits=True), {"12", "$12", "<12"}),
        (Notation(unit="minutes", duration=True), {"12", "0:12:00"}),
        (Notation(unit="hours or minutes", duration=True, short_durations=True), {"12", "12:00"}),
    ],
)
def test_a_row_reads_alike_alone_and_among_others(tmp_path, notation, readable):
    expected = [12 if text in readable else None for text in NEW]
    batch = column_of(tmp_path, [*NEW, *written("{} lb")]).read_as(notation)
    assert numbers(batch)[: len(NEW)] == expected
    assert batch.unreadable()[: len(NEW)].tolist() == [value is None for value in expected]
    assert spelled(batch)[: len(NEW)] == NEW
    assert [numbers(column_of(tmp_path, [text]).read_as(notation))[0] for text in NEW] == expected


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1,234"], {}, 1.234),
        (["1.234"], {"delimiter": ","}, 1234),
        (["1,234"], {"decimal": "."}, 1234),
        (["1,234", "0.5"], {}, 1234),
        (["1,234"], {"beside": ["0,5"]}, 1.234),
        (["1,234"], {"beside": ["0.5"], "decimal": ","}, 1.234),
        (["1,234", "0,5"], {"beside": ["0.5", "0.5"]}, 1.234),
    ],
)
def test_the_learnt_mark_counts_where_the_file_shows_none(tmp_path, values, options, expected):
    assert numbers(column_of(tmp_path, values, **options).read_as(Notation(decimal=",")))[0] == expected


@pytest.mark.parametrize(("learnt", "beside"), [(",", "0.5"), (".", "0,5")])
def test_other_columns_against_the_learnt_mark_leave_it_open(tmp_path, learnt, beside):
    with pytest.raises(Refusal, match="--decimal"):
        column_of(tmp_path, ["1,234"], beside=[beside]).read_as(Notation(decimal=learnt)).numbers()


def test_the_mark_is_learnt_only_where_it_is_known(tmp_path):
    assert column_of(tmp_path, ["1,5"]).notation.decimal == ","
    assert column_of(tmp_path, ["1"], decimal=",").notation.decimal == ","
    assert column_of(tmp_path, ["1,234"], beside=["0,5"]).notation.decimal == ","
    assert column_of(tmp_path, ["1.234"], delimiter=",").notation.decimal is None
    assert framed([1.5]).notation.decimal is None
    with pytest.raises(Refusal, match="--decimal"):
        column_of(tmp_path, ["1,234"]).read_as(Notation()).numbers()
