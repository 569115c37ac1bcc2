"""Ways to name values within one row, so that each is worked out once and none shows in the result."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Value:
    name: str
    sql: str
    holds: Literal["text", "number"]


@dataclass(frozen=True)
class Step:
    """Its values may use the input and the steps before it."""

    name: str
    values: list[Value] = field(default_factory=list)

    def select_list(self, form: str = "{0.sql} AS {0.name}") -> str:
        return indented(",\n".join(map(form.format, self.values)))


@dataclass(frozen=True)
class Output:
    name: str
    sql: str
    steps: list[Step]


def indented(sql: str) -> str:
    return "  " + sql.replace("\n", "\n  ")


@dataclass(frozen=True)
class LateralSteps:
    """Each step is a table of one row, joined to the row that it is about."""

    form: str

    def refer(self, step: Step, name: str) -> str:
        return f"{step.name}.{name}"

    def join(self, step: Step) -> str:
        return self.form.format(values=step.select_list(), name=step.name)

    def select(self, outputs: list[Output]) -> str:
        columns = ",\n".join(["input.*", *(f"{output.sql} AS {output.name}" for output in outputs)])
        steps = {step.name: step for output in outputs for step in output.steps}
        return "\n".join(["SELECT", indented(columns), "FROM input", *map(self.join, steps.values())])


@dataclass(frozen=True)
class JsonJoined(LateralSteps):
    """MariaDB has no LATERAL, but JSON_TABLE sees the row beside it."""

    def join(self, step: Step) -> str:
        # The default collation would equate e and é. The server obeys /*! */, and other parsers skip it.
        types = {"text": "TEXT /*! CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */", "number": "DOUBLE"}
        columns = (f"{v.name} {types[v.holds]} PATH '$[0][{at}]'" for at, v in enumerate(step.values))
        return self.form.format(
            values=step.select_list("{0.sql}"), columns=indented(",\n".join(columns)), name=step.name
        )


@dataclass(frozen=True)
class Nested:
    """SQLite has no LATERAL, so each new column is a subquery with steps of its own."""

    def refer(self, step: Step, name: str) -> str:
        return name

    def select(self, outputs: list[Output]) -> str:
        columns = ", ".join(
            f"(\n{indented(self._subquery(output))}\n) AS {output.name}" for output in outputs
        )
        return f"SELECT input.*, {columns}\nFROM input\nORDER BY ROW_NUMBER() OVER () -- keeps the rows in their order"

    def _subquery(self, output: Output) -> str:
        tables = []
        carried = ""
        source = ""
        for step in output.steps:
            tables.append(f"{step.name} AS (SELECT{carried}\n{step.select_list()}{source}\n)")
            carried = " *,"
            source = f"\n  FROM {step.name}"
        opening = f"WITH {', '.join(tables)}\n" if tables else ""
        return f"{opening}SELECT {output.sql}{source}"
