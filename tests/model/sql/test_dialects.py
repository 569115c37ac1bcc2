"""Every dialect is parsed, since most of their databases cannot be run here."""

from typing import get_args

import pytest
import sqlglot
from sqlglot import exp

from reportgen.archive.comparison import has_the_effects
from reportgen.config.settings import Dialect
from reportgen.model.sql import to_sql
from reportgen.model.sql.dialects import DIALECTS
from reportgen.model.sql.limits import column_names
from tests.model.sql.cases import CASES, LABELS, equation, line

pytestmark = pytest.mark.parametrize("dialect", sorted({*get_args(Dialect), *DIALECTS}))


def parsed(model, dialect):
    known_as = {"standard": "duckdb", "sqlserver": "tsql"}.get(dialect, dialect)
    (tree,) = sqlglot.parse(to_sql(model, dialect), read=known_as)
    assert isinstance(tree, exp.Select)
    return tree


@pytest.mark.slow
def test_it_is_one_select_with_every_column_and_coefficient(dialect):
    for name, make in CASES.items():
        if not name.endswith("as text"):
            model, _ = make()
            tree = parsed(model, dialect)
            read = {column.name for column in tree.find_all(exp.Column) if column.table == "input"}
            assert read == {"*", *column_names(model.fields, DIALECTS[dialect]).values()}, name
            assert tree.selects[-1].alias == "probability"
            assert has_the_effects(to_sql(model, dialect), model), name


def test_labels_stay_text(dialect):
    model, _ = CASES["labels"]()
    tree = parsed(model, dialect)
    texts = {node.name for node in tree.find_all(exp.Literal, exp.National, exp.ByteString)}
    if dialect == "sqlserver":
        texts |= {bytes.fromhex(node.name).decode("utf-16-le") for node in tree.find_all(exp.HexString)}
    plain = {label.lower() for label in LABELS if label.isprintable() and "{" not in label}
    assert plain <= texts
    assert to_sql(model, dialect).replace("\n", "").isprintable()


def test_a_plain_number_has_no_handling_that_it_does_not_need(dialect):
    plain, dressed = (to_sql(equation(term), dialect) for term in (line(), line(unit="kg", decimal=",")))
    assert "digits" in dressed
    assert not any(word in plain for word in ("digits", "clocks", "measures", "','"))
