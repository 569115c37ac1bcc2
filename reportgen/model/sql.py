"""The equation as one SELECT."""

from dataclasses import dataclass

from reportgen.model.equation import Equation
from reportgen.model.expression import Blank, Both, Choice, Compare, Field, Not, Scaled, Spelt, Test

_NO_NUMBER = ("", "nan", "na", "n/a", "null", "none", "-", "?")


@dataclass(frozen=True)
class _Dialect:
    quote: str
    text_type: str
    number_type: str
    escapes: dict[str, str]

    def literal(self, text: str) -> str:
        return "'" + text.translate(str.maketrans(self.escapes)) + "'"

    def column(self, field: Field) -> str:
        # Unqualified, SQLite reads a missing column as text.
        return f"input.{self.quote}{field.name.replace(self.quote, self.quote * 2)}{self.quote}"

    def text(self, field: Field) -> str:
        return f"LOWER(TRIM(CAST({self.column(field)} AS {self.text_type})))"

    def number(self, field: Field) -> str:
        return f"CAST({self.column(field)} AS {self.number_type})"

    def test(self, test: Test) -> str:
        """Never NULL, so that NOT means what it says."""
        match test:
            case Not():
                return f"NOT ({self.test(test.test)})"
            case Both():
                return f"{self.test(test.first)} AND {self.test(test.second)}"
            case Blank():
                return self._blank(test.field)
            case Compare():
                return self._compare(test.field, test.sign, test.value)
            case Spelt() if test.field.reads == "code":
                return self._compare(test.field, "=", float(test.label))
            case Spelt():
                return f"COALESCE({self.text(test.field)}, '') IN ({self._spellings(test)})"

    def _blank(self, field: Field) -> str:
        texts = [
            *(_NO_NUMBER[:1] if field.reads == "label" else _NO_NUMBER),
            *map(str.lower, field.notation.blanks),
        ]
        empty = f"COALESCE({self.text(field)}, '') IN ({', '.join(map(self.literal, texts))})"
        if not field.unknowns:
            return empty
        codes = ", ".join(map(_number, field.unknowns))
        return f"CASE WHEN {empty} THEN 1 WHEN {self.number(field)} IN ({codes}) THEN 1 ELSE 0 END = 1"

    def _compare(self, field: Field, sign: str, value: float) -> str:
        holds = f"{self.number(field)} {sign} {_number(value)}"
        return f"CASE WHEN {self._blank(field)} THEN 0 WHEN {holds} THEN 1 ELSE 0 END = 1"

    def _spellings(self, test: Spelt) -> str:
        """Some databases lower only A to Z, so other letters are listed in their usual cases."""
        label = test.label
        written = [label, *test.spellings, label.lower(), label.upper(), label.capitalize(), label.title()]
        distinct = {
            text.encode().lower(): text for text in reversed([*written, *test.aliases]) if "\0" not in text
        }
        return ", ".join(f"LOWER({self.literal(text)})" for text in sorted(distinct.values()))

    def value(self, value: float | Scaled) -> str:
        return (
            f"{_number(value.slope)} * {self.number(value.field)}"
            if isinstance(value, Scaled)
            else _number(value)
        )

    def case(self, choice: Choice) -> str:
        lines = [
            f"WHEN {self.test(branch.test)} THEN {self.value(branch.value)}"
            if branch.test
            else f"ELSE {self.value(branch.value)}"
            for branch in choice
        ]
        return "\n    ".join(["CASE", *lines]) + "\n  END"


_DIALECTS = {
    "standard": _Dialect('"', "VARCHAR", "DOUBLE PRECISION", {"'": "''"}),
    # Spark would expand ${name} even inside quotes.
    "spark": _Dialect("`", "STRING", "DOUBLE", {"'": "\\'", "\\": "\\\\", "{": "\\{"}),
}


def to_sql(equation: Equation, dialect: str = "standard") -> str:
    terms = [
        _number(equation.intercept),
        *(_DIALECTS[dialect].case(t.expression()) for t in equation.variables),
    ]
    return (
        "-- Adds `probability` to each row of the table `input`. Written by reportgen.\n"
        "SELECT *, 1 / (1 + EXP(-(\n  " + "\n  + ".join(terms) + "\n))) AS probability\nFROM input\n"
    )


def _number(value: float) -> str:
    """With an exponent, since a bare 0.1 is a DECIMAL, whose arithmetic rounds."""
    return repr(value) if "e" in repr(value) else f"{value!r}e0"
