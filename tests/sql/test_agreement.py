"""Python and SQL are readings of one model, so they must agree on every row."""

import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest

import reportgen
from reportgen.model.sql import to_sql
from tests.samples import awkward, strangers

pytestmark = pytest.mark.filterwarnings("ignore::reportgen.GuessedValues")


@pytest.fixture(scope="module", params=range(3))
def report(request):
    report = reportgen.build(awkward(seed=request.param), "Left", categorical="Code")
    assert {variable.form for variable in report.model.variables} == {"line", "bands", "levels"}
    return report


@pytest.mark.parametrize("as_text", [False, True])
def test_sql_in_duckdb_and_sqlite(report, as_text):
    rows = pd.concat([awkward(300, seed=9), strangers()], ignore_index=True)
    rows = rows.astype(str).where(rows.notna(), " ") if as_text else rows
    query, expected = to_sql(report.model), pytest.approx(report.model.predict(rows).tolist(), abs=1e-9)
    with duckdb.connect() as database:
        database.register("input", rows)
        assert database.sql(query).df().probability.tolist() == expected
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("input", database, index=False)
        assert pd.read_sql(query, database).probability.tolist() == expected


def test_levels_that_another_program_stored_as_floats():
    table = awkward()
    model = reportgen.build(table.assign(Code=table.Code.replace(30, "3+")), "Left").model
    rows = table.head(50).query("Code < 30")
    expected = pytest.approx(model.predict(rows).tolist(), abs=1e-9)
    floats = rows.astype({"Member": float, "Code": float})
    assert model.predict(floats.astype({"Member": str, "Code": str})).tolist() == expected
    with duckdb.connect() as database:
        database.register("input", floats)
        assert database.sql(to_sql(model)).df().probability.tolist() == expected
