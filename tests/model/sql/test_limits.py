"""What a database cannot take is either spelt another way, or said."""

import pytest
import sqlglot
from sqlglot import exp

from reportgen.model.sql import caveats, to_sql
from reportgen.model.sql.dialects import DIALECTS
from reportgen.model.sql.layouts import Output, Step, Value
from reportgen.model.sql.limits import column_names, expanded_size
from tests.model.sql.cases import CASES, bands, equation, line


def comment(query):
    return " ".join(text[2:].strip() for text in query.splitlines() if text.startswith("--"))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_ordinary_model_has_no_caveat(dialect):
    assert caveats(CASES["a scorecard"]()[0], dialect) == []


@pytest.mark.parametrize(
    ("dialect", "names", "columns"),
    [
        ("bigquery", ["Fee ($)", "PM2.5", "Größe <5%"], ["Fee ___", "PM2_5", "Größe <5%"]),
        ("bigquery", ["a.b", "a,b", "A_B"], ["c2_a_b", "c3_a_b", "A_B"]),
        ("postgres", ["é" * 32, "é" * 33], ["é" * 31, "c2_" + "é" * 30]),
        ("mysql", ["x" * 63 + " y", "Mood 😀"], ["x" * 63, "Mood _"]),
        ("oracle", ['Size 5"'], ["Size 5_"]),
        ("spark", ["${x}"], ["__x}"]),
        ("standard", ["Fee ($)", "x" * 400], ["Fee ($)", "x" * 400]),
    ],
)
def test_a_name_that_cannot_be_held_becomes_the_nearest_that_is_free(dialect, names, columns):
    fields = equation(*map(line, names)).fields
    assert list(column_names(fields, DIALECTS[dialect]).values()) == columns


def test_a_new_name_is_read_and_is_given_at_the_top():
    model = equation(line("Fee ($)"), line("Age"))
    (caveat,) = caveats(model, "bigquery")
    query = to_sql(model, "bigquery")
    assert 'named "Fee ($)", so model.sql reads "Fee ___"' in caveat
    assert comment(query[: query.index("SELECT")]).endswith(caveat)
    assert "input.`Fee ___`" in query and "`Fee ($)`" not in query


def test_a_line_end_in_a_name_does_not_end_the_comment():
    (tree,) = sqlglot.parse(to_sql(equation(line("Fee\nper\rmonth")), "bigquery"), read="bigquery")
    assert tree.selects[-1].alias == "probability"


def test_snowflake_casts_no_column_straight_to_a_number():
    tree = sqlglot.parse_one(to_sql(CASES["built"]()[0], "snowflake"), read="snowflake")
    casts = [cast for cast in tree.find_all(exp.Cast) if isinstance(cast.this, exp.Column)]
    assert {cast.to.sql() for cast in casts if cast.this.table == "input"} == {"VARCHAR"}


def test_sqlserver_gets_its_labels_in_ascii_and_a_caveat_for_names_that_are_not():
    model, _ = CASES["labels"]()
    query = to_sql(model, "sqlserver")
    assert query.isascii() and "CAST(0x6300f40074006500 AS NVARCHAR(4000))" in query  # côte
    assert caveats(model, "sqlserver") == []
    (caveat,) = caveats(equation(line("Größe")), "sqlserver")
    assert "-f 65001" in caveat


def test_sqlserver_asks_no_column_to_be_a_variant():
    assert "SQL_VARIANT" not in to_sql(equation(line(decimal=",")), "sqlserver")


def test_sqlserver_names_a_column_of_durations():
    (caveat,) = caveats(equation(line("Wait", unit="minutes", duration=True), line()), "sqlserver")
    assert '"Wait" is a TIME column' in caveat


def test_a_value_counts_in_full_wherever_it_is_used():
    first = Step("a", [Value("x", "REPLACE(input.[p]]1 2], N'it''s 1', 0x41) + 1.5e-07", "text")])
    second = Step("b", [Value("y", "a.x * a.x + 2", "number")])
    assert expanded_size(Output("z", "b.y + b.y + a.x", [first, second])) == 2 * (4 + 4 + 1) + 4


def test_a_model_beyond_the_limit_of_sqlserver_says_so():
    def model(columns):
        return equation(*(bands(range(5), f"x{at}") for at in range(columns)))

    assert caveats(model(10), "sqlserver") == caveats(model(100), "postgres") == []
    (caveat,) = caveats(model(100), "sqlserver")
    assert "error 8632" in caveat and caveat in comment(to_sql(model(100), "sqlserver"))
