"""Where a database cannot take a model as it is, and what its user must be told."""

import re
from collections.abc import Sequence
from itertools import count

from reportgen.model.expression import Field
from reportgen.model.sql.dialects import DIALECTS, Dialect
from reportgen.model.sql.layouts import Output

_SQLSERVER_MOST_OPERANDS = 65_535
# A text, a column of the input, a value of an earlier step, or a number.
_OPERAND = re.compile(r"'(?:[^']|'')*'|input\.\[(?:[^]]|]])*]|[a-z]\w*\.\w+|\b\d[\w.]*(?:(?<=e)[-+]\d+)?")


def column_names(fields: Sequence[Field], dialect: Dialect) -> dict[str, str]:
    """By field, its own name if the database allows that, or else the nearest that no other field has."""
    names = {field.name: dialect.column(field.name) for field in fields}
    taken = {name.casefold() for name, column in names.items() if column == name}
    for name, column in names.items():
        if column != name:
            numbers = count(2)
            while names[name].casefold() in taken:
                names[name] = dialect.column(f"c{next(numbers)}_{name}")  # in front, since the end may be cut
            taken.add(names[name].casefold())
    return names


def find_caveats(fields: Sequence[Field], outputs: Sequence[Output], dialect: str) -> list[str]:
    renamed = [
        f'This database cannot read a column named "{name}", so model.sql reads "{column}" instead. '
        "Give the column that name in the table or view `input`."
        for name, column in column_names(fields, DIALECTS[dialect]).items()
        if column != name
    ]
    return renamed + (_on_sqlserver(fields, outputs) if dialect == "sqlserver" else [])


def _on_sqlserver(fields: Sequence[Field], outputs: Sequence[Output]) -> list[str]:
    found = [
        f'SQL Server refuses model.sql if "{field.name}" is a TIME column. Cast it to text in the view `input`.'
        for field in fields
        if field.notation.duration
    ]
    if not all(field.name.isascii() for field in fields):
        found.append(
            "Some column names in model.sql are not ASCII, so open it as UTF-8. With sqlcmd, add -f 65001."
        )
    if (size := max(map(expanded_size, outputs))) > _SQLSERVER_MOST_OPERANDS:
        found.append(
            f"SQL Server may refuse model.sql with error 8632: it expands to about {size:,} names and constants, "
            f"and the limit is {_SQLSERVER_MOST_OPERANDS:,}. If so, build a model with fewer columns, "
            "or export the rows and use reportgen score."
        )
    return found


def expanded_size(output: Output) -> int:
    """Names and constants, once SQL Server has copied each value's expression to every place that uses it."""
    sizes: dict[str, int] = {}

    def size(sql: str) -> int:
        return sum(sizes.get(operand, 1) for operand in _OPERAND.findall(sql))

    for step in output.steps:
        sizes |= {f"{step.name}.{value.name}": size(value.sql) for value in step.values}
    return size(output.sql)
