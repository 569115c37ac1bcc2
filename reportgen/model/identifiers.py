"""Columns that name a case rather than describe it."""

import re

import numpy as np

from reportgen.intake import Column, Table

_ID_WORDS = {"id", "uuid", "guid", "identifier", "pk"}
_SERIAL_WORDS = {"key", "no", "nr", "num", "number", "code", "ref", "reference", "#"}
_CONTACT_WORDS = {
    *("email", "mail", "phone", "telephone", "tel", "mobile", "msisdn", "fax", "address", "street"),
    *("ssn", "iban", "passport", "zip", "zipcode", "postcode", "postal"),
}
_NAME_WORDS = {"name", "surname", "firstname", "lastname", "username", "fullname"}
_GLUED_ID = re.compile(r"(cust|customer|client|user|account|acct|member|patient|loan|order|case|row|emp)id")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])[\w#/:-]+")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
MANY_VALUES = 30


def name_words(name: str) -> list[str]:
    """customerID and customer_id both give customer, id."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _distinct_share(column: Column) -> float:
    return len(column.spellings) / max(1, int((column.codes >= 0).sum()))


def _sample(column: Column) -> list[str]:
    return list(column.spellings[:200].to_pylist())


def _is_personal(column: Column) -> bool:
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


def _has_many_values(column: Column) -> bool:
    return len(column.spellings) > MANY_VALUES or (
        len(column.spellings) >= 10 and _distinct_share(column) > 0.9
    )


def is_free_text(column: Column) -> bool:
    if column.kind != "text" or len(column.spellings) <= MANY_VALUES or _distinct_share(column) < 0.5:
        return False
    return bool(np.mean([len(text.split()) for text in _sample(column)]) > 5)


def is_identifier(column: Column) -> bool:
    if column.kind == "date":
        return False
    if _is_named_like_an_id(column) or _is_personal(column):
        return _has_many_values(column)
    return column.kind == "text" and _has_many_values(column) and _distinct_share(column) > 0.9


def is_row_counter(column: Column) -> bool:
    """Whole numbers that step by one, give or take a few deleted rows, in whatever order."""
    values = column.numbers()
    if len(values) < 20 or not np.ptp(values) < 1.1 * len(values) or (values % 1).any():
        return False
    return len(np.unique(values)) == len(values)


def case_keys(table: Table, taken: set[str]) -> list[Column]:
    """The columns that could say whose row this is, best first. Never a name, an email or a phone."""
    keys = [
        column
        for column in table.columns
        if column.name not in taken
        and is_identifier(column)
        and not _is_personal(column)
        and (_is_named_like_an_id(column) or all(map(_CODE.fullmatch, _sample(column))))
        and not any(map(_EMAIL.fullmatch, _sample(column)))
        and len(column.spellings) >= 0.02 * table.size  # fewer is a branch or a product
    ]
    return sorted(keys, key=lambda column: (not _is_named_like_an_id(column), -len(column.spellings)))
