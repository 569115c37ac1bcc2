"""Dates, durations, precision, encodings and value labels in SPSS, Stata and SAS files."""

import datetime
import sqlite3

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import reportgen
from reportgen.intake import Notation
from reportgen.model.sql import to_sql
from tests.intake.samples import column_of, load, numbers, refusal, repaired, spelled

DAY = 86_400
SINCE_1582 = (datetime.date(2025, 4, 1) - datetime.date(1582, 10, 14)).days * DAY
SINCE_1960 = (datetime.date(2025, 4, 1) - datetime.date(1960, 1, 1)).days
PLANS = {1: "Bronze", 2: "Silver", 3: "Gold", 4: "Family"}


@pytest.fixture
def write(tmp_path):
    def write(kind, values, format=None, labels=None, name="in", **options):
        options |= {"variable_format": {"Value": format}} if format else {}
        options |= {"variable_value_labels": {"Value": labels}} if labels else {}
        path = tmp_path / f"{name}.{kind}"
        getattr(pyreadstat, f"write_{kind}")(pd.DataFrame({"Churn": 1, "Value": values}), path, **options)
        return path

    return write


def value(*paths, **settings):
    return load(*paths, **settings).column("Value")


def each(kind, formats, *rest):
    return [(kind, format, *rest) for format in formats.split()]


@pytest.mark.parametrize(
    ("kind", "format", "count", "expected"),
    [
        *each("sav", "DATE11 ADATE10 EDATE10 JDATE7 SDATE10 MOYR8 QYR8 WKYR10", SINCE_1582, "2025-04-01"),
        *each("sav", "DATETIME20 YMDHMS19", SINCE_1582 + 3661, "2025-04-01 01:01:01"),
        *each("dta", "%td %d %-td %tdDD/NN/CCYY %dM_d,_CY", SINCE_1960, "2025-04-01"),
        *each("dta", "%tc %tC %tcCCYY.NN.DD_HH:MM", (SINCE_1960 * DAY + 60) * 1000, "2025-04-01 00:01:00"),
        *each("dta", "%tm %tmMon_CCYY", 65 * 12 + 3, "2025-04-01"),
        ("dta", "%tm", -1, "1959-12-01"),
        ("dta", "%tw", 65 * 52 + 51, "2025-12-24"),
        ("dta", "%tq", 65 * 4 + 1, "2025-04-01"),
        ("dta", "%th", 65 * 2 + 1, "2025-07-01"),
        *each("xport", "DATE9. MONYY7. YYQ6. YYMMN6. WORDDATE. YEAR4. E8601DA10.", SINCE_1960, "2025-04-01"),
        *each("sas7bdat", "DATETIME20. DTDATE9. E8601DZ NLDATM", SINCE_1960 * DAY, "2025-04-01"),
    ],
)
def test_each_format_of_date(write, kind, format, count, expected):
    column = value(write(kind, [float(count), np.nan], format))
    assert (column.kind, spelled(column)) == ("date", [expected, None])


@pytest.mark.parametrize(
    ("kind", "format"),
    [
        *each("sav", "F8.2 MONTH3 WKDAY3 DOLLAR8"),
        *each("dta", "%ty %tg %9.0g"),
        *each("xport", "BEST12. WEEKS. DAYF."),
    ],
)
def test_other_formats_hold_plain_numbers(write, kind, format):
    assert numbers(value(write(kind, [3.0, 7.0], format))) == [3, 7]


@pytest.mark.parametrize(
    ("kind", "format", "per_minute"),
    [
        *each("sav", "TIME8 TIME11.2 DTIME11 MTIME5", 60),
        *each("dta", "%tcHH:MM:SS %tchh:MM_am", 60_000),
        *each("xport", "TIME8. HHMM5. MMSS. HOUR. TOD8.", 60),
    ],
)
def test_a_duration_may_pass_a_day_or_be_negative(write, kind, format, per_minute):
    minutes = [0, 10, 90.505, 1440, 100_000, -30]
    column = value(write(kind, np.multiply(minutes, per_minute), format))
    assert (numbers(column), column.notation.unit) == (pytest.approx(minutes), "minutes")


def test_a_clock_format_shows_the_time_of_a_date(write):
    assert numbers(value(write("dta", [(SINCE_1960 * DAY + 600) * 1000.0], "%tcHH:MM"))) == [10]


@pytest.mark.parametrize(
    ("kind", "format", "count"),
    [("sav", "DATE11", SINCE_1582), ("dta", "%td", SINCE_1960), ("dta", "%tm", 783)],
)
def test_an_impossible_date_costs_only_its_cell(write, kind, format, count):
    table = load(write(kind, [count, 1e30, -1e12, np.nan], format))
    assert spelled(table.column("Value")) == ["2025-04-01", None, None, None]
    assert repaired(table.repairs, "impossible-dates") == (2, ("row 2", "row 3"))


def test_a_missing_code_in_seconds_is_no_number_of_minutes(write):
    path = write("sav", [999.0, 999 * 60.0], "TIME8", missing_ranges={"Value": [999]})
    assert numbers(value(path)) == [None, 999]


def test_single_precision_in_stata(tmp_path):
    data = pd.DataFrame({"Churn": 1, "Value": np.float32([0.7, 0.1, np.nan]), "Double": 0.699999988079071})
    data.to_stata(tmp_path / "in.dta")
    table = load(tmp_path / "in.dta")
    assert (numbers(table.column("Value")), numbers(table.column("Double"))[0]) == (
        [0.7, 0.1, None],
        data.Double[0],
    )


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float16", "float32[pyarrow]", "category", object])
def test_single_precision_in_frames_and_parquet(tmp_path, dtype):
    held = [np.float32(0.7), np.float32(0.1)]
    data = pd.DataFrame({"Churn": 1, "Value": pd.Series(held, dtype=dtype)})
    data.to_parquet(tmp_path / "in.parquet")
    assert numbers(value(data)) == numbers(value(tmp_path / "in.parquet")) == [0.7, 0.1]


def test_an_early_model_gets_the_numbers_that_its_cuts_were_made_from(write, tmp_path):
    paths = [tmp_path / "a.dta", tmp_path / "b.dta"]
    for path, rate in zip(paths, (0.3, 0.7), strict=True):
        pd.DataFrame({"Churn": 1, "Value": np.float32([rate])}).to_stata(path)
    column = value(*paths)
    assert numbers(column.read_as(Notation())) == np.float32([0.3, 0.7]).tolist()
    assert numbers(column.read_as(column.notation)) == [0.3, 0.7]
    assert numbers(value(write("dta", [783], "%tm")).read_as(Notation())) == [783]


@pytest.mark.parametrize("width", [4, 5, 6])
def test_numbers_that_sas_stored_short(write, width):
    values = [0.7, -0.1, 12.35, 0.5, 1024.0, 0.0]
    data = write("xport", values, file_format_version=5).read_bytes()
    # The second variable's length is in its record of 140 bytes, and the rows follow their own heading.
    length = data.index(b"NAMESTR") + 60 + 140 + 4
    rows = data.index(b"OBS     HEADER") + 60
    cut = b"".join(data[rows + 16 * row :][: 8 + width] for row in range(len(values)))
    path = write("xport", values)
    path.write_bytes(data[:length] + width.to_bytes(2) + data[length + 2 : rows] + cut.ljust(160))
    assert numbers(value(path)) == values


@pytest.mark.parametrize(
    ("kind", "options"), [("dta", {"version": 14}), ("dta", {"version": 13}), ("sav", {})]
)
def test_labels_in_an_old_encoding(write, kind, options):
    path = write(kind, [1, 2], labels={1: "xxxxxx", 2: "Kiev"}, **options)
    path.write_bytes(path.read_bytes().replace(b"xxxxxx", "Москва".encode("cp1251")))
    table = load(path, encoding="cp1251")
    assert (spelled(table.column("Value")), table.sources[0].encoding) == (["Москва", "Kiev"], "cp1251")
    assert 'encoding "klingon"' in refusal(path, encoding="klingon")
    if options == {"version": 13}:
        source = load(path).sources[0]
        assert (source.encoding, source.sample_words) == ("cp1252", ("Ìîñêâà",))
    else:
        assert "--encoding cp1252" in refusal(path)


def test_a_repeated_name_is_read(write):
    path = write("dta", [3, 4])
    path.write_bytes(path.read_bytes().replace(b"Value", b"Churn"))
    assert len(load(path).columns) == 2


def test_rare_labelled_ends_do_not_become_stray_words(write):
    values = [1, *[2] * 60, 3]
    assert numbers(value(write("sav", values, labels={1: "Low", 3: "High"}))) == values


def test_stacked_files_share_their_labels(write):
    paths = write("sav", [1, 2, 3, 4], labels=PLANS), write("sav", [1, 5, 6], labels=PLANS, name="b")
    assert spelled(value(*paths))[3:] == ["Family", "Bronze", "5", "6"]


def test_stacked_files_may_number_their_labels_differently(write):
    paths = (
        write("dta", [1, 2], labels=PLANS),
        write("dta", [1, 2], labels={1: "Gold", 2: "Bronze"}, name="b"),
    )
    assert spelled(value(*paths)) == ["Bronze", "Silver", "Gold", "Bronze"]


@pytest.mark.parametrize(
    ("values", "labels", "expected"),
    [
        ([1, 5, 6], PLANS, ["Bronze", "5", "6"]),
        ([1, 5, 6], None, ["Bronze", "5", "6"]),
        ([1, 5], {1: "Bronze", 5: "Named since"}, ["Bronze", "5"]),
        ([1, 2, 3], {1: "Gold", 2: "Bronze", 3: "New"}, ["Gold", "Bronze", "New"]),
    ],
)
def test_a_later_file_is_labelled_as_the_first_was(write, values, labels, expected):
    learnt = value(write("sav", [1, 2, 3, 4, 5, 6], labels=PLANS)).notation
    assert spelled(value(write("sav", values, labels=labels)).read_as(learnt, as_text=True)) == expected


def test_a_scale_stays_a_number_where_only_its_ends_occur(write, tmp_path):
    ends = {1: "Low", 5: "High"}
    for learnt in (value(write("sav", [1, 2, 3, 4, 5], labels=ends)), column_of(tmp_path, list("12345"))):
        assert numbers(value(write("sav", [1, 5], labels=ends)).read_as(learnt.notation)) == [1, 5]


def test_labels_that_are_numbers_are_not_taken_for_codes(write, tmp_path):
    path = write("sav", [1, 2, 3], labels={1: "0", 2: "1", 3: "2"})
    learnt = value(path).notation
    assert numbers(value(path).read_as(learnt)) == [0, 1, 2]
    assert numbers(column_of(tmp_path, ["0", "1", "2"]).read_as(learnt)) == [0, 1, 2]


def test_the_code_of_a_label_declared_blank_is_blank(write, tmp_path):
    learnt = value(write("sav", [1, 2, 3], labels=PLANS), blank=("Value=gold",)).notation
    assert spelled(column_of(tmp_path, ["1.0", "3", "Silver"]).read_as(learnt, as_text=True)) == [
        "Bronze",
        None,
        "Silver",
    ]


@pytest.mark.parametrize("labels", [{1: "No", 2: "Yes"}, {**PLANS, 5: "Doctor Rare"}])
def test_a_model_and_its_sql_take_bare_codes(tmp_path, labels):
    rng = np.random.default_rng(0)
    codes = np.append(rng.choice(list(labels)[:4], 999), max(labels))
    data = pd.DataFrame({"Plan": codes, "Churn": (rng.random(1000) < codes / 6).astype(int)})
    pyreadstat.write_sav(data, tmp_path / "in.sav", variable_value_labels={"Plan": labels})
    model = reportgen.build(tmp_path / "in.sav", "Churn").model
    (tmp_path / "model.json").write_text(model.to_json())
    model, common = reportgen.load_model(tmp_path), data[:50]
    expected = model.predict(common.assign(Plan=common.Plan.map(labels)))
    assert len(set(expected)) > 1 and "Doctor" not in model.to_json()
    assert model.predict(common) == pytest.approx(expected)
    database = sqlite3.connect(":memory:")
    common.to_sql("input", database)
    assert list(pd.read_sql(to_sql(model, "standard"), database).probability) == pytest.approx(expected)
    database.close()
