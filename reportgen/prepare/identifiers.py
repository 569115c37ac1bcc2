"""Columns that name a case rather than describe it."""

import re
from itertools import chain

import numpy as np

from reportgen.arrays import Ints, Mask
from reportgen.intake import Column, Table
from reportgen.model.terms import small_below

_ID_WORDS = {"id", "uuid", "guid", "identifier", "pk"}
_SERIAL_WORDS = {"key", "no", "nr", "num", "number", "code", "ref", "reference", "#"}
_CONTACT_WORDS = {
    *("email", "mail", "phone", "telephone", "tel", "mobile", "msisdn", "fax", "address", "street"),
    *("ssn", "iban", "passport", "zip", "zipcode", "postcode", "postal"),
}
_NAME_WORDS = {"name", "surname", "firstname", "lastname", "username", "fullname"}
_PARTIES = {
    *("customer", "cust", "client", "member", "patient", "user", "subscriber", "employee", "student"),
    *("person", "account", "acct", "household", "borrower", "applicant", "donor"),
}
# Alone, these could name an amount.
_DEALS = {"loan", "policy", "contract", "order", "claim", "case"}
_GLUED_ID = re.compile(r"(cust|customer|client|user|account|acct|member|patient|loan|order|case|row|emp)id")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])[\w#/:-]+")
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?([^\W\d][^\s\d]{0,9})")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
MANY_VALUES = 30
_LEAST_DISTINCT = 0.02  # of the rows; fewer values are branches or products


def name_words(name: str) -> list[str]:
    """customerID and customer_id both give customer, id."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _distinct_share(column: Column) -> float:
    return len(column.spellings) / max(1, int((column.codes >= 0).sum()))


def _sample(column: Column) -> list[str]:
    return list(column.spellings[:200].to_pylist())


def _is_personal(column: Column) -> bool:
    if _holds_emails(column):
        return True
    words = name_words(column.name)
    subject = [word for word in words if word not in _SERIAL_WORDS | _ID_WORDS][-1:]
    if set(subject) & _CONTACT_WORDS:  # but "Years at address" is a measure
        return column.kind == "text" or all(len(text) > 3 for text in _sample(column)[:20] if "." not in text)
    return column.kind == "text" and bool(set(words) & _NAME_WORDS) and _distinct_share(column) > 0.02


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
        column.kind == "text" or all(map(str.isdigit, _sample(column)))
    )


def _has_many_values(column: Column) -> bool:
    return len(column.spellings) > MANY_VALUES or (
        len(column.spellings) >= 10 and _distinct_share(column) > 0.9
    )


def is_free_text(column: Column) -> bool:
    if column.kind != "text" or len(column.spellings) <= MANY_VALUES or _distinct_share(column) < 0.5:
        return False
    return bool(np.mean([len(text.split()) for text in _sample(column)]) > 5)


def shared_unit(column: Column) -> str | None:
    """The kg of 12.5 kg, where a column has too many such values to serve as a category."""
    if column.kind != "text" or len(column.spellings) <= MANY_VALUES or _is_named_like_an_id(column):
        return None
    units = {found[1] if (found := _WITH_UNIT.fullmatch(text)) else None for text in _sample(column)}
    return units.pop() if len(units) == 1 else None


def is_identifier(column: Column) -> bool:
    if column.kind == "date" or shared_unit(column):
        return False
    if _is_named_like_an_id(column) or _is_personal(column) or _names_a_party(column):
        return _has_many_values(column)
    if column.kind != "text" or not _has_many_values(column):
        return False
    return _distinct_share(column) > 0.9 or (
        _holds_codes(column) and np.bincount(column.codes + 1)[1:].max() < small_below(len(column.codes))
    )


def _holds_codes(column: Column) -> bool:
    return all(map(_CODE.fullmatch, _sample(column)))


def _holds_emails(column: Column) -> bool:
    return column.kind == "text" and any(map(_EMAIL.fullmatch, _sample(column)))


def is_row_counter(column: Column) -> bool:
    """Whole numbers that step by one, give or take a few deleted rows, in whatever order."""
    values = column.numbers()
    if len(values) < 20 or not np.ptp(values) < 1.1 * len(values) or (values % 1).any():
        return False
    return len(np.unique(values)) == len(values)


def _tells_cases_apart(column: Column) -> bool:
    return len(column.spellings) >= _LEAST_DISTINCT * len(column.codes) and is_identifier(column)


def case_keys(table: Table, taken: set[str], given: Column | None) -> list[Column]:
    """The columns that could say whose row this is, best first. No guess is a name, an email or a phone."""
    keys = [
        column
        for column in table.columns
        if column.name not in taken
        and _tells_cases_apart(column)
        and not _is_personal(column)
        and (
            _is_named_like_an_id(column)
            or _holds_codes(column)
            or (column.kind == "number" and _names_a_party(column))
        )
    ]
    keys.sort(key=lambda column: (not _is_named_like_an_id(column), -len(column.spellings)))
    return [given, *keys] if given else keys


def repeating_key(table: Table, keys: list[Column], taken: set[str]) -> Column | None:
    """What shows that several rows are one case. It is never written out, so a name or an email will do."""
    personal = (
        column
        for column in table.columns
        if column.name not in taken
        and (_names_a_party(column) or _holds_emails(column))
        and _tells_cases_apart(column)
    )
    return next((key for key in chain(keys, personal) if len(key.spellings) < (key.codes >= 0).sum()), None)


def case_numbers(key: Column, rows: Mask) -> Ints:
    """Numbered in order of first appearance. Each blank is a case of its own."""
    codes = key.codes[rows]
    alone = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    _, first, inverse = np.unique(alone, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
