"""All that differs between databases. Each `{}` stands for a piece of SQL."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from reportgen.model.sql.layouts import JsonJoined, LateralSteps, Nested

Speller = Callable[[str], str]
SPACES = " \t\n\r\u00a0"  # what is trimmed from a cell
_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?$'"


def _quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace(mark, mark * 2) + mark


def _escaped(text: str, mark: str = "'") -> str:
    """With backslashes. The `{` of `${name}` too, which Spark would expand even inside quotes."""

    def escape(char: str) -> str:
        if char in (mark, "\\"):
            return "\\" + char
        return char if (char.isprintable() and char != "{") or char > "\uffff" else f"\\u{ord(char):04x}"

    return mark + "".join(map(escape, text)) + mark


def _pieced(text: str, plain: Speller, coded: Callable[[int], str], joint: str) -> str:
    """Characters that cannot be seen go by their code, since editors and clients change them."""
    unseen = "".join(char for char in text if not char.isprintable() and char <= "\uffff")
    if not unseen:
        return plain(text)
    pieces = filter(None, re.split(f"([{unseen}])", text))
    return joint.join(coded(ord(piece)) if piece in unseen else plain(piece) for piece in pieces)


def _standard_name(name: str) -> str:
    return _quoted(name, '"')


def _standard_text(text: str) -> str:
    """DuckDB has only CHR and SQLite only CHAR, but both read JSON."""
    return _quoted(text) if text.isprintable() else f"({_quoted(json.dumps(text))} ->> '$')"


def _postgres_text(text: str) -> str:
    return _quoted(text) if text.isprintable() else "E" + _escaped(text)


def _mysql_text(text: str) -> str:
    def coded(code: int) -> str:
        return f"CHAR(0x{chr(code).encode().hex()} USING utf8mb4)"

    pieces = _pieced(text, lambda piece: _quoted(piece.replace("\\", "\\\\")), coded, ", ")
    return pieces if text.isprintable() else f"CONCAT({pieces}) COLLATE utf8mb4_bin"


def _sqlserver_text(text: str) -> str:
    """In ASCII, since sqlcmd reads a file in the system's code page. A byte-order mark would upset other clients."""
    if text.isascii() and text.isprintable():
        return "N" + _quoted(text)
    return f"CAST(0x{text.encode('utf-16-le').hex()} AS NVARCHAR(4000))"


def _oracle_text(text: str) -> str:
    return _pieced(text, _quoted, "TO_CHAR(UNISTR('\\{:04x}'))".format, " || ")


def _first_bytes(name: str, most: int) -> str:
    return name.encode()[:most].decode(errors="ignore")


def _bigquery_column(name: str) -> str:
    """With underscores where a load job puts them, under its character map V2."""

    def is_allowed(char: str) -> bool:
        return unicodedata.category(char).startswith(("L", "M", "N", "Pc", "Pd")) or char in " &%=+:'<>#|"

    return "".join(char if is_allowed(char) else "_" for char in name[:300])


def _regex(glob: str) -> str:
    whole = "^" + re.sub("[.$]", r"[\g<0>]", glob).replace("*", ".*") + "$"
    return whole.removeprefix("^.*").removesuffix(".*$")


@dataclass(frozen=True, kw_only=True)
class Dialect:
    layout: LateralSteps | Nested
    name: Speller = _standard_name
    column: Speller = str  # the nearest name that a column can have
    literal: Speller
    as_text: str
    as_number: str = "CAST({} AS DOUBLE PRECISION)"
    # Where `as_number` would guess at a text such as "12 lb": the test for one, and how to stop the query.
    no_number: tuple[str, str] | None = None
    trim: str = "TRIM({0}, {1})"
    trimmed: Speller = str  # the second argument of `trim`, from the characters to remove
    matches: str
    pattern: Speller = _regex  # from one with * and [0-9]
    find: str = "INSTR({0}, {1})"
    substring: str = "SUBSTR"
    is_text: str  # of a column: its type
    # Where a number would not come back whole from text: the test of a column for it, and the number.
    loses_digits: tuple[str, str] | None = None
    # Where single precision prints too few digits or too many: the test of a column for it, and the cast to it.
    single: tuple[str, str] | None = None
    log10: str = "LOG10({})"
    has_booleans: bool = True


DIALECTS = {
    "standard": Dialect(
        layout=Nested(),
        literal=_standard_text,
        as_text="CAST({} AS VARCHAR)",
        # SQLite equates a text with a number only if all of it is one, and can fail only in a function.
        no_number=(
            "CAST({0} AS DOUBLE) <> {0} AND ABS(CAST({0} AS DOUBLE)) < 9e15",  # a longer integer is rounded
            "JSON_ARRAY_LENGTH('[]', 'Not a number: ' || {0})",
        ),
        matches="{0} GLOB {1}",
        pattern=str,
        is_text="TYPEOF({}) IN ('text', 'VARCHAR')",
        loses_digits=("TYPEOF({}) = 'real'", "CAST({} AS DOUBLE PRECISION)"),
    ),
    "spark": Dialect(
        layout=LateralSteps("LATERAL VIEW INLINE(ARRAY(STRUCT(\n{values}\n))) {name}"),
        name=partial(_quoted, mark="`"),
        column=lambda name: name.replace("${", "__"),  # which Spark would expand
        literal=_escaped,
        as_text="CAST({} AS STRING)",
        as_number="CAST({} AS DOUBLE)",
        no_number=("{0} NOT RLIKE " + _NUMBER, "RAISE_ERROR('Not a number: ' || {0})"),
        trim="TRIM(BOTH {1} FROM {0})",
        matches="{0} RLIKE {1}",
        is_text="TYPEOF({}) = 'string'",
    ),
    "postgres": Dialect(
        # Without OFFSET, the planner copies each value's expression to every place that uses it.
        layout=LateralSteps("CROSS JOIN LATERAL (SELECT\n{values}\nOFFSET 0) AS {name}"),
        column=partial(_first_bytes, most=63),
        literal=_postgres_text,
        as_text="CAST({} AS TEXT)",
        trim="BTRIM({0}, {1})",
        matches="{0} ~ {1}",
        find="STRPOS({0}, {1})",
        is_text="CAST(PG_TYPEOF({}) AS TEXT) ~ 'text|char'",
    ),
    "mysql": Dialect(
        layout=JsonJoined(
            "CROSS JOIN JSON_TABLE(JSON_ARRAY(JSON_ARRAY(\n{values}\n)), '$' COLUMNS (\n{columns}\n)) AS {name}"
        ),
        name=partial(_quoted, mark="`"),
        column=lambda name: re.sub("[^\x01-\uffff]", "_", name[:64]).rstrip(),
        literal=_mysql_text,
        # Through COALESCE a BIT gives its digits, and not its bytes.
        as_text="CONVERT(COALESCE({}) USING utf8mb4) COLLATE utf8mb4_bin",
        as_number="CAST({} AS DOUBLE)",
        no_number=("{0} NOT REGEXP " + _NUMBER, "EXP(999 + LENGTH({0}))"),  # a SELECT cannot SIGNAL
        trim="REGEXP_REPLACE({0}, {1}, '')",  # its TRIM removes one string, not any of several characters
        trimmed=lambda chars: "^[{0}]+|[{0}]+$".format(chars.replace(SPACES, r"\s\x{a0}")),
        matches="{0} REGEXP {1}",
        is_text="CHARSET({}) <> 'binary'",
        single=(
            # Casting a TIME or a BIT as text would warn, which CREATE TABLE AS takes for an error.
            "CHARSET({0}) = 'binary' AND CONVERT({0} USING latin1) REGEXP " + _NUMBER + "\n"
            "  AND CAST({0} AS DOUBLE) <> CAST(CONCAT({0}) AS DOUBLE)",
            "CAST({} AS FLOAT)",
        ),
        has_booleans=False,
    ),
    "sqlserver": Dialect(
        layout=LateralSteps("CROSS APPLY (SELECT\n{values}\n) AS {name}"),
        name=lambda name: f"[{name.replace(']', ']]')}]",
        column=lambda name: name[:128],
        literal=_sqlserver_text,
        as_text="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        as_number="CAST({} AS FLOAT)",
        trim="TRIM({1} FROM {0})",
        matches="{0} LIKE {1}",
        pattern=lambda glob: glob.replace("*", "%"),
        find="CHARINDEX({1}, {0})",
        substring="SUBSTRING",
        # SQL_VARIANT_PROPERTY would name the type, but refuses VARCHAR(MAX). ISNULL gives '01' the column's
        # type, and only text keeps the zero.
        is_text="CAST(ISNULL(NULLIF({0}, {0}), '01') AS VARCHAR(50)) = '01'",
        loses_digits=(
            "DATALENGTH({0}) = 8 AND TRY_CAST({0} AS FLOAT) IS NOT NULL",  # FLOAT and MONEY
            "CAST({} AS FLOAT)",
        ),
        single=(
            "DATALENGTH({0}) = 4 AND TRY_CAST({0} AS FLOAT) <> TRY_CAST(CAST({0} AS VARCHAR(50)) AS FLOAT)",
            "CAST({} AS REAL)",
        ),
        has_booleans=False,
    ),
    "oracle": Dialect(
        layout=LateralSteps("CROSS APPLY (SELECT\n{values}\nFROM dual) {name}"),
        column=lambda name: _first_bytes(name.replace('"', "_"), 128),
        literal=_oracle_text,
        as_text="TO_CHAR({})",
        as_number="CAST({} AS BINARY_DOUBLE)",
        trim="LTRIM(RTRIM({0}, {1}), {1})",
        matches="REGEXP_LIKE({0}, {1})",
        is_text="REGEXP_LIKE(DUMP({}), '^Typ=(1|96) ')",
        single=("DUMP({}) LIKE 'Typ=100 %'", "CAST({} AS BINARY_FLOAT)"),
        log10="LOG(10, {})",
    ),
    "snowflake": Dialect(
        layout=LateralSteps(", LATERAL (SELECT\n{values}\n) AS {name}"),
        column=lambda name: name[:255],
        literal=_escaped,
        as_text="CAST({} AS VARCHAR)",
        matches="REGEXP_INSTR({0}, {1}) > 0",
        find="CHARINDEX({1}, {0})",
        is_text="TYPEOF(TO_VARIANT({})) = 'VARCHAR'",
        # A plain cast would not compile for a BOOLEAN or a TIME, even in a branch that no row takes.
        loses_digits=("TYPEOF(TO_VARIANT({})) = 'DOUBLE'", "CAST(TO_VARIANT({}) AS DOUBLE)"),
    ),
    "bigquery": Dialect(
        layout=LateralSteps("CROSS JOIN UNNEST([STRUCT(\n{values}\n)]) AS {name}"),
        name=partial(_escaped, mark="`"),
        column=_bigquery_column,
        literal=_escaped,
        as_text="CAST({} AS STRING)",
        as_number="CAST({} AS FLOAT64)",
        matches="REGEXP_CONTAINS({0}, {1})",
        find="STRPOS({0}, {1})",
        is_text="TYPEOF({}) = 'STRING'",
    ),
}
