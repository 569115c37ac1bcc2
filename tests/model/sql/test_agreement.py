"""Python and SQL are readings of one model, so they must agree on every row."""

import re

import numpy as np
import pandas as pd
import pytest

from reportgen.model.sql import to_sql
from reportgen.model.sql.dialects import DIALECTS
from reportgen.model.sql.limits import column_names
from tests.model.sql.cases import CASES, bands, equation, levels, line, reader
from tests.model.sql.databases import DuckDB, SQLite


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_each_row_gets_the_probability_of_python(database, case):
    model, rows = CASES[case]()
    if isinstance(database, SQLite) and case.startswith("single precision"):
        pytest.skip("SQLite has only doubles")
    scored = database.run(to_sql(model, database.dialect), rows)
    assert list(scored) == [*rows, *["points"] * bool(model.points), "probability"]
    if model.points:
        assert scored.points.dtype.kind == "i"
        assert scored.points.tolist() == model.total_points(reader(model, rows)).tolist()
    assert scored.probability.tolist() == pytest.approx(model.probabilities(reader(model, rows)), abs=1e-9)


def test_the_new_column_is_renamed_where_the_model_reads_one_of_its_name(database):
    model = equation(line("Probability", slope=1.0), line("model_probability"))
    rows = pd.DataFrame({"Probability": [0.25], "model_probability": [0.0]})
    scored = database.run(to_sql(model, database.dialect), rows)
    assert scored.to_dict("list") == rows.to_dict("list") | {"model_model_probability": [0.5]}


def test_other_columns_may_have_the_names_that_the_query_uses(database):
    rows = pd.DataFrame(
        {"x": [0.25]} | {name: [7] for name in ("x_text", "x_number", "log_odds", "probability")}
    )
    scored = database.run(to_sql(equation(line(slope=1.0)), database.dialect), rows)
    assert scored.iloc[0].tolist() == [0.25, 7, 7, 7, 7, 0.5]


def test_a_flag_may_be_stored_as_a_boolean(database):
    model, rows = equation(line(slope=1.0)), pd.DataFrame({"x": [1, 0]})
    scored = database.run(to_sql(model, database.dialect), rows.astype(bool))
    assert scored.probability.tolist() == pytest.approx(model.probabilities(reader(model, rows)))


@pytest.mark.parametrize(
    ("stored_as", "term", "values"),
    [
        ("BIT(1)", line(slope=1.0, flag=True), [0, 1]),
        ("BIT(1)", levels(("0", "1"), numeric=True), [0, 1]),
        ("BIT(1)", levels(("0", "1", "2+")), [0, 1]),
        ("BIT(8)", line(slope=0.01), [0, 49, 200]),
        ("TIME", line(unit="minutes", duration=True), ["1:02:03", "30:00:00", "-0:30:00"]),
        ("VARBINARY(9)", line(unit="kg"), ["12 kg", "1.5"]),
    ],
)
def test_the_types_of_mysql_can_be_scored_into_a_table(database, stored_as, term, values):
    if database.dialect != "mysql":
        pytest.skip("these types are MySQL's")
    model, rows = equation(term), pd.DataFrame({"x": values})
    query = to_sql(model, "mysql")
    scored = database.run(query, rows, stored_as)
    assert scored.probability.tolist() == pytest.approx(model.probabilities(reader(model, rows)), abs=1e-9)
    with database.connection.cursor() as cursor:  # where a mere warning is an error
        cursor.execute("DROP TABLE IF EXISTS scored")
        assert cursor.execute(f"CREATE TABLE scored AS\n{query}") == len(values)


def test_long_names_that_begin_alike_stay_apart(database):
    model = equation(line("é" * 70 + "a", slope=1.0), line("é" * 70 + "b", slope=-2.0))
    columns = column_names(model.fields, DIALECTS[database.dialect]).values()
    scored = database.run(to_sql(model, database.dialect), pd.DataFrame([[2.25, 1.0]], columns=list(columns)))
    assert scored.probability.tolist() == [0.5]


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        *((text, {}) for text in ("12 lb", "1,234", "$5", "3-4", "1.2.3", "12d", "#DIV/0!")),
        *((text, {"unit": "kg"}) for text in ("12 lb", "1,5")),
        ("12 mm", {"unit": "m"}),
        ("1h30", {"unit": "h"}),
        ("12$50", {"unit": "$"}),
        ("1:02:03 pm", {"unit": "minutes", "duration": True}),
    ],
)
def test_digits_that_cannot_be_read_stop_the_query(database, text, notation):
    query = to_sql(equation(line(**notation)), database.dialect)
    with pytest.raises(database.errors) as raised:
        database.run(query, pd.DataFrame({"x": ["7", text]}))
    assert re.search("(?i)double|not a number", str(raised.value.__cause__ or raised.value))


def test_duckdb_keeps_the_order_of_many_rows():
    rows = pd.DataFrame({"x": np.random.RandomState(0).random_sample(300_000)})
    assert DuckDB().run(to_sql(equation(bands([0.5]))), rows).x.equals(rows.x)
