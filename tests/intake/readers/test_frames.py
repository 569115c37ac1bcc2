import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from reportgen.intake import fingerprint
from tests.intake.samples import HEADER, content, customers, load, numbers, refusal, repaired, spelled

FRAME = pd.DataFrame(customers(), columns=HEADER)
NOON = pd.to_datetime(["2026-04-03 12:00:00.5", "2026-04-04 00:00:00.0", None])

TYPED = {
    "floats": ([12.0, 0.1, np.nan], "number", ["12", "0.1", None]),
    "float32": (np.array([0.1, 2, np.nan], np.float32), "number", ["0.1", "2", None]),
    "nullable": (pd.array([1, 2, None], "Int64"), "number", ["1", "2", None]),
    "long": ([2**62 + 1, 2**62 + 2, 7], "text", [str(2**62 + 1), str(2**62 + 2), "7"]),
    "decimals": ([Decimal("12.500"), Decimal(850), None], "number", ["12.5", "850", None]),
    "booleans": (pd.array([True, False, None], "boolean"), "text", ["TRUE", "FALSE", None]),
    "strings": ([" None ", "", None], "text", ["None", None, None]),
    "categories": (pd.Categorical(["b", "a", None], ["a", "b", "unused"]), "text", ["b", "a", None]),
    "coded": (pd.Categorical([2, 2, 1], [1, 2, 3]), "number", ["2", "2", "1"]),
    "times": (NOON, "date", ["2026-04-03 12:00:00", "2026-04-04", None]),
    "zoned": (NOON.tz_localize("Asia/Tokyo"), "date", ["2026-04-03 12:00:00", "2026-04-04", None]),
    "days": ([datetime.date(2026, 4, 3), None, None], "date", ["2026-04-03", None, None]),
    "lists": ([[1], [2, 3], None], "text", ["[1]", "[2, 3]", None]),
    "nothing": ([None] * 3, "text", [None] * 3),
}


@pytest.fixture(params=["frame", "parquet"])
def given(request, tmp_path):
    def as_input(frame):
        if request.param == "frame":
            return frame
        frame.to_parquet(tmp_path / "in.parquet")
        return tmp_path / "in.parquet"

    return as_input


@pytest.mark.parametrize("case", TYPED)
def test_each_type(given, case):
    values, kind, expected = TYPED[case]
    column = load(given(pd.DataFrame({"Value": values})), wanted=["Value"]).column("Value")
    assert (column.kind, spelled(column)) == (kind, expected)
    assert sorted(column.spellings.to_pylist()) == sorted(set(expected) - {None})


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pd.Series([True, 1, "a", pd.NA, np.float32(2)], dtype=object), ["TRUE", "1", "a", None, "2"]),
        (pd.Series(["a\udc80", None], dtype=object), ["a?", None]),
        (pd.cut([1, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pd.Categorical([1, "a"]), ["1", "a"]),
        (pd.period_range("2026-01", periods=2, freq="M"), ["2026-01", "2026-02"]),
        (pd.arrays.SparseArray([0, 3]), ["0", "3"]),
    ],
)
def test_types_that_only_pandas_has(values, expected):
    assert spelled(load(pd.DataFrame({"Churn": values})).columns[0]) == expected


def test_infinity_is_unreadable(given):
    column = load(given(pd.DataFrame({"Churn": [1, np.inf, np.nan]}))).columns[0]
    assert numbers(column) == [1, None, None]
    assert repaired(column.repairs(), "not-numbers") == (1, ("row 2",))


def test_only_a_named_index_is_a_column(given):
    assert sorted(load(given(FRAME.set_index("Customer"))).names) == sorted(HEADER)
    assert numbers(load(given(FRAME.rename_axis("Line"))).column("Line")) == list(range(30))
    table = load(given(FRAME.iloc[[5, 2, 9]]))
    assert (table.names, table.rows.tolist()) == (HEADER, [1, 2, 3])


def test_every_row_of_a_frame_is_a_case():
    frame = pd.DataFrame([["a", 1, 1], ["b", 2, 2], [None] * 3, ["Total", 3, 3]], columns=["Churn", 7, 7])
    assert content(load(frame)) == [
        ["Churn", "7", "7 (2)"],
        ["a", 1, 1],
        ["b", 2, 2],
        [None] * 3,
        ["Total", 3, 3],
    ]


def test_a_frame_without_rows(given):
    assert "no rows" in refusal(given(FRAME[:0]))


def test_the_fingerprint_follows_the_content():
    source = load(FRAME).sources[0]
    assert (source.file, source.sha256) == ("data frame", fingerprint(FRAME.copy()))
    changed = [FRAME, FRAME[::-1], FRAME.replace("Plus", "Plum"), FRAME.rename(columns={"Plan": "Tariff"})]
    assert len({fingerprint(frame) for frame in [*changed, FRAME.assign(Tenure=FRAME.Tenure + 1)]}) == 5
