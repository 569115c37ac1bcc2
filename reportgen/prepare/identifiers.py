"""Columns that name a case rather than describe it."""

import re

import numpy as np

from reportgen.arrays import Floats
from reportgen.intake import Column, Table
from reportgen.metrics.sample import small_below
from reportgen.prepare.private import holds_emails, is_private_number, is_reachable
from reportgen.text import name_words

_ID_WORDS = {"id", "uuid", "guid", "identifier", "pk"}
_SERIAL_WORDS = {"key", "no", "nr", "num", "number", "code", "ref", "reference", "#"}
_NAME_WORDS = {"name", "surname", "firstname", "lastname", "username", "fullname"}
_PARTIES = {
    *("customer", "cust", "client", "member", "patient", "user", "subscriber", "employee", "student"),
    *("person", "account", "acct", "household", "borrower", "applicant", "donor"),
}
# Alone, these could name an amount.
_DEALS = {"loan", "policy", "contract", "order", "claim", "case"}
_UNITS = {"subject", "subj", "individual", "participant", "respondent", "child", "kid", "firm", "family"}
_GLUED_ID = re.compile(r"(cust|customer|client|user|account|acct|member|patient|loan|order|case|row|emp)id")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])[\w#/:-]+")
_ROW_NAMES = re.compile(
    r"Column A|row[ ._]?(names?|number|num|no)?|index|level_0|Unnamed: 0|\.\.\.1", re.IGNORECASE
)
_MASK = re.compile(r"[Xx*•#\s.,-]+")
MANY_VALUES = 30
_LEAST_DISTINCT = 0.02  # of the rows; fewer values are branches or products


def _distinct_share(column: Column) -> float:
    return len(column.spellings) / max(1, int((column.codes >= 0).sum()))


def _sample(column: Column) -> list[str]:
    return list(column.spellings[:200].to_pylist())


def _is_personal(column: Column) -> bool:
    if is_reachable(column) or is_private_number(column):
        return True
    named = bool(set(name_words(column.name)) & _NAME_WORDS)
    return column.kind == "text" and named and _distinct_share(column) > _LEAST_DISTINCT


def is_named_like_a_code(column: Column) -> bool:
    words = name_words(column.name) or [""]
    return words[-1] in {
        "code",
        "codes",
        "cd",
        "código",
        "codigo",
        "codice",
        "kod",
        "код",
    } or _is_named_like_an_id(column)


def is_named_like_a_serial(column: Column) -> bool:
    """Too little to go on alone, since "Number" may count something."""
    words = name_words(column.name) or [""]
    return words[-1] in _SERIAL_WORDS | _PARTIES | _UNITS or words[-1].endswith(("idcode", "nr"))


def _is_named_like_an_id(column: Column) -> bool:
    words = name_words(column.name) or [""]
    if {words[0], words[-1]} & _ID_WORDS or _GLUED_ID.fullmatch(words[-1]):
        return True
    return words[-1] in _SERIAL_WORDS and _distinct_share(column) > 0.5


def _names_a_party(column: Column) -> bool:
    """Customer, Account number, policy_no: whose row this is, however often each value comes."""
    words = name_words(column.name)
    numbered = len(words) > 1 and words[-1] in _SERIAL_WORDS and words[-2] in _PARTIES | _DEALS
    if not (numbered or (len(words) == 1 and words[0] in _PARTIES)):
        return False
    return len(column.spellings) >= _LEAST_DISTINCT * len(column.codes) and (
        column.kind == "text" or holds_digits(column)
    )


def _has_many_values(column: Column) -> bool:
    return len(column.spellings) > MANY_VALUES or (
        len(column.spellings) >= 10 and _distinct_share(column) > 0.9
    )


def is_free_text(column: Column) -> bool:
    if column.kind != "text" or len(column.spellings) <= MANY_VALUES or _distinct_share(column) < 0.5:
        return False
    return bool(np.mean([len(text.split()) for text in _sample(column)]) > 5)


def is_masked(column: Column) -> bool:
    """Names blanked out as XX, XXX: only their length is left. Up to five stars are a rating."""
    if column.kind != "text" or len(texts := _sample(column)) < 2 or not all(map(_MASK.fullmatch, texts)):
        return False
    longest = max(map(len, texts))
    return longest > 5 or (longest > 2 and all(len(text) > 1 and text[0] in "Xx" for text in texts))


def _is_serial_number(column: Column) -> bool:
    """Whole numbers of one length, all different: too long for a measurement, or too close not to have repeated."""
    values = column.settled_numbers()
    if values is None or column.contents.filled < 20 or column.notation.unit:
        return False
    if (
        (values[:200] % 1 > 0).any()
        or len(values := values[~np.isnan(values)]) < 20
        or not is_code_shaped(values)
    ):
        return False
    repeats_expected = len(values) ** 2 / 2 / (np.ptp(values) + 1)
    is_long = values.min() >= 1e6 and np.mean(values % 100 == 0) < 0.2  # prices are round
    return bool(is_long or repeats_expected > 12) and len(np.unique(values)) == len(values)


def is_code_shaped(values: Floats) -> bool:
    """Whole, and all with the same number of digits."""
    return bool(
        values.min() >= 100
        and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
        and not (values % 1).any()
    )


def is_identifier(column: Column) -> bool:
    if column.kind == "date":
        return False
    if _is_personal(column) or _names_a_party(column):
        return _has_many_values(column)
    if _is_named_like_an_id(column):  # with fewer values, it names branches or products
        return _has_many_values(column) and _distinct_share(column) >= _LEAST_DISTINCT
    if column.kind == "number":
        return _is_serial_number(column)
    return _has_many_values(column) and (
        _distinct_share(column) > 0.9
        or (_holds_codes(column) and np.bincount(column.codes + 1)[1:].max() < small_below(len(column.codes)))
    )


def _holds_codes(column: Column) -> bool:
    return all(map(_CODE.fullmatch, _sample(column)))


def is_row_counter(column: Column) -> bool:
    """Whole numbers that step by one, give or take a few deleted rows, in whatever order.

    The row names of R or pandas may have any gaps, since the table may have been filtered.
    """
    values = column.settled_numbers()
    if values is None or len(values) < 3 or (values[:200] % 1).any():
        return False
    has_few_gaps = 19 <= len(values) - 1 <= np.ptp(values) < 1.1 * len(values)
    if not (has_few_gaps or _ROW_NAMES.fullmatch(column.name)) or (values % 1).any():
        return False
    return len(np.unique(values)) == len(values)


def _tells_cases_apart(column: Column) -> bool:
    return is_identifier(column) and len(column.spellings) >= _LEAST_DISTINCT * len(column.codes)


def guessed_ids(table: Table, taken: set[str], given: Column | None) -> list[Column]:
    """The columns that could be written out to say whose row this is, best first. No guess is personal."""
    ids = [
        column
        for column in table.columns
        if column.name not in taken
        and _tells_cases_apart(column)
        and not _is_personal(column)
        and (
            _is_named_like_an_id(column)
            or column.kind == "number"
            or _holds_codes(column)
            or holds_digits(column)
        )
    ]
    ids.sort(key=lambda column: (not _is_named_like_an_id(column), -len(column.spellings)))
    return [given, *ids] if given else ids


def holds_digits(column: Column) -> bool:
    return all(map(str.isdecimal, _sample(column)))


def named_key(table: Table, ids: list[Column], taken: set[str]) -> Column | None:
    """An identifier that repeats. It is never written out, so a name, an email or a card number will do."""
    personal = [
        column
        for column in table.columns
        if column.name not in taken
        and (_names_a_party(column) or holds_emails(column) or is_private_number(column))
        and _tells_cases_apart(column)
    ]
    return next((key for key in (*ids, *personal) if len(key.spellings) < (key.codes >= 0).sum()), None)


def party_noun(name: str) -> str | None:
    """The "customer" of "Customer ID"."""
    words = [word for word in name_words(name) if word not in _SERIAL_WORDS | _ID_WORDS]
    noun = words[0].removesuffix("id") if len(words) == 1 else None
    return noun if noun in (_PARTIES | _DEALS | {"lead", "prospect"}) - {"cust", "acct"} else None
