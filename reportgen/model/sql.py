"""The equation as one SELECT."""

from dataclasses import dataclass

from reportgen.model.equation import Equation
from reportgen.model.terms import Bands, Levels, Line, Variable
from reportgen.text import fold

_NO_NUMBER = "'', 'nan', 'na', 'n/a', 'null', 'none', '-', '?'"


@dataclass(frozen=True)
class _Dialect:
    quote: str
    text_type: str
    number_type: str
    escapes: dict[str, str]

    def name(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def text(self, text: str) -> str:
        return "'" + text.translate(str.maketrans(self.escapes)) + "'"


_DIALECTS = {
    "standard": _Dialect('"', "VARCHAR", "DOUBLE PRECISION", {"'": "''"}),
    # Spark would expand ${name} even inside quotes.
    "spark": _Dialect("`", "STRING", "DOUBLE", {"'": "\\'", "\\": "\\\\", "{": "\\{"}),
}


def to_sql(equation: Equation, dialect: str = "standard") -> str:
    terms = [_number(equation.intercept), *(_case(v, _DIALECTS[dialect]) for v in equation.variables)]
    return (
        "-- Adds `probability` to each row of the table `input`. Written by reportgen.\n"
        "SELECT *, 1 / (1 + EXP(-(\n  " + "\n  + ".join(terms) + "\n))) AS probability\nFROM input\n"
    )


def _number(value: float) -> str:
    """With an exponent, since a bare 0.1 is a DECIMAL, whose arithmetic rounds."""
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def _case(variable: Variable, dialect: _Dialect) -> str:
    name = f"input.{dialect.name(variable.name)}"  # unqualified, SQLite reads a missing column as text
    text = f"LOWER(TRIM(CAST({name} AS {dialect.text_type})))"
    number = f"CAST({name} AS {dialect.number_type})"
    no_number = f"COALESCE({text}, '') IN ({_NO_NUMBER})"
    if isinstance(variable, Line):
        whens = [(no_number, variable.slope * variable.typical + variable.blank_effect)]
        for sign, limit in (("<", variable.floor), (">", variable.ceiling)):
            if limit is not None:
                whens.append((f"{number} {sign} {_number(limit)}", variable.slope * limit))
        otherwise = f"{_number(variable.slope)} * {number}"
    elif isinstance(variable, Bands):
        tests = [f"{number} < {_number(edge)}" for edge in variable.cuts]
        whens = [(no_number, variable.blank_effect), *zip(tests, variable.effects, strict=False)]
        otherwise = _number(variable.effects[-1])
    else:
        if variable.numeric:
            blank, tests = no_number, [f"{number} = {_number(float(label))}" for label in variable.labels]
        else:
            blank, tests = (
                f"COALESCE({text}, '') = ''",
                [f"{text} IN ({s})" for s in _spellings(variable, dialect)],
            )
        whens = [(blank, variable.blank_effect), *zip(tests, variable.effects, strict=True)]
        otherwise = _number(variable.other_effect)
    lines = [f"WHEN {test} THEN {_number(effect)}" for test, effect in whens]
    return "\n    ".join(["CASE", *lines, f"ELSE {otherwise}"]) + "\n  END"


def _spellings(variable: Levels, dialect: _Dialect) -> list[str]:
    """Some databases lower only A to Z, so other letters are listed in their usual cases."""
    lists = []
    for label, seen in zip(variable.labels, variable.spellings, strict=True):
        written = [label, *seen, label.lower(), label.upper(), label.capitalize(), label.title()]
        written += [alias for alias, meant in variable.aliases.items() if meant == fold(label)]
        distinct = {text.encode().lower(): text for text in reversed(written) if "\0" not in text}
        lists.append(", ".join(f"LOWER({dialect.text(text)})" for text in sorted(distinct.values())))
    return lists
