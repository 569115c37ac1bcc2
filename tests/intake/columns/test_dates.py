import datetime

import pytest

from reportgen.errors import Refusal
from tests.intake.samples import column_of, load, repaired, save_xlsx, spelled


def shown(column):
    dates = column.dates()
    assert dates.dtype == "datetime64[s]"
    return [str(date).removesuffix("T00:00:00") for date in dates]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["2026-01-31", "2026/1/31", "2026.01.31", "2026年1月31日", "2026-Jan-31"], "2026-01-31"),
        (["31/01/2026", "1/31/26", "31.1.2026", "31.01.26", "31-01-2026"], "2026-01-31"),
        (["31 Jan 2026", "31-JAN-26", "31JAN2026", "31st January 2026", "31. Januar 2026"], "2026-01-31"),
        (["Jan 31, 2026", "Saturday, January 31, 2026", "31 de enero de 2026"], "2026-01-31"),
        (["Aug-2017", "Aug-17", "August 2017", "2017-08", "8/2017", "août 2017", "2017M08"], "2017-08-01"),
        (["2017Q3", "Q3 2017"], "2017-07-01"),
        (["31/12/99", "Dec 31 1999"], "1999-12-31"),
        (
            ["2026-01-31T13:05:00.123Z", "2026-01-31 13:05:00+02:00", "1/31/2026 1:05 PM"],
            "2026-01-31T13:05:00",
        ),
        (["1/31/2026 12:05 am", "31JAN2026:00:05:00"], "2026-01-31T00:05:00"),
    ],
)
def test_dates_in_their_usual_spellings(tmp_path, texts, expected):
    column = column_of(tmp_path, texts)
    assert (column.kind, shown(column)) == ("date", [expected] * len(texts))


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["03/04/2026", "13/04/2026"], {}, "2026-04-03"),
        (["03/04/2026", "04/13/2026"], {}, "2026-03-04"),
        (["03/04/2026"], {"day_first": False}, "2026-03-04"),
        (["03/04/2026"], {"day_first": True}, "2026-04-03"),
        (["03/04/2026"], {"beside": ["12/25/2025"]}, "2026-03-04"),
        (["03.04.2026"], {}, "2026-04-03"),
        (["04/04/2026"], {}, "2026-04-04"),
    ],
)
def test_the_order_is_settled(tmp_path, values, options, expected):
    assert shown(column_of(tmp_path, values, **options))[0] == expected


@pytest.mark.parametrize("values", [["03/04/2026"], ["03/04/2026", "13/04/2026", "04/13/2026"]])
def test_an_open_order_is_refused_only_on_use(tmp_path, values):
    column = column_of(tmp_path, values)
    assert (column.kind, column.repairs()) == ("date", ())
    with pytest.raises(Refusal, match=r"(?s)B2.*03/04/2026.*--day-first"):
        column.dates()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["2019", ""], ["2019-01-01", "NaT"]),
        (["201912", "202001"], ["2019-12-01", "2020-01-01"]),
        (["20240229"], ["2024-02-29"]),
        (["45351", "45351.5"], ["2024-02-29", "2024-02-29T12:00:00"]),
    ],
)
def test_numbers_that_are_dates(tmp_path, values, expected):
    column = column_of(tmp_path, values)
    assert (column.kind, shown(column)) == ("number", expected)


@pytest.mark.parametrize("values", [["1", "2"], ["North", "South"], ["Plan 12", "Tier 10"], ["", ""]])
def test_other_columns_are_not_dates(tmp_path, values):
    column = column_of(tmp_path, values)
    assert column.kind != "date"
    with pytest.raises(Refusal, match='"Value" does not hold dates'):
        column.dates()


def test_an_impossible_date_is_counted(tmp_path):
    column = column_of(tmp_path, ["2026-02-30", "n/a", *["2026-02-28"] * 9])
    assert shown(column)[:3] == ["NaT", "NaT", "2026-02-28"]
    assert repaired(column.repairs(), "not-dates") == (1, ("B2",))


def test_date_cells(tmp_path):
    cells = [datetime.date(2026, 4, 3), datetime.datetime(2026, 4, 3, 9, 30), "13/04/2026", 46115]
    column = load(save_xlsx(tmp_path / "in.xlsx", [["Day"], *zip(cells)]), wanted=["Day"]).column("Day")
    assert spelled(column) == ["2026-04-03", "2026-04-03 09:30:00", "13/04/2026", "46115"]
    assert shown(column) == ["2026-04-03", "2026-04-03T09:30:00", "2026-04-13", "2026-04-03"]


def test_dates_that_excel_half_converted_are_refused(tmp_path):
    cells = [datetime.date(2026, day, 4) if day <= 12 else f"{day}/04/2026" for day in range(1, 29)]
    column = load(save_xlsx(tmp_path / "in.xlsx", [["Day"], *zip(cells)]), wanted=["Day"]).column("Day")
    with pytest.raises(Refusal, match="swapped day and month"):
        column.dates()


@pytest.mark.parametrize(
    "years",
    [
        range(1931, 2009),  # births
        range(1940, 2000),
        range(1996, 2057),  # the ends of loans
        range(2019, 2034),
        [1970, 2024, 2025],
        [*range(2020, 2046), 1977],  # one stray moves nothing
        [*range(2015, 2025), 2049],
    ],
)
def test_two_digit_years_stay_together(tmp_path, years):
    column = column_of(tmp_path, [f"13/2/{year % 100:02}" for year in years])
    assert shown(column) == [f"{year}-02-13" for year in years]


@pytest.mark.parametrize("years", [range(40, 56), range(26, 81), range(100)])
def test_an_open_century_is_refused_only_on_use(tmp_path, years):
    column = column_of(tmp_path, [f"13/2/{year:02}" for year in years])
    assert (column.kind, column.repairs()) == ("date", ())
    with pytest.raises(Refusal, match=r"(?s)13/2/\d\d.*century.*four digits"):
        column.dates()


def test_full_years_are_never_in_doubt(tmp_path):
    column = column_of(tmp_path, ["13/2/2045", "13/2/1945", "13/2/26"])
    assert shown(column) == ["2045-02-13", "1945-02-13", "2026-02-13"]
