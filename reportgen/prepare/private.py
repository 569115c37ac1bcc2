"""Columns whose values could reach or expose a person. They never predict, and are never guessed as the id."""

import re

import numpy as np

from reportgen.intake import Column
from reportgen.prepare import hints

_PRIVATE_FORMS = re.compile(
    r"\d{3}-\d\d-\d{4}"  # United States
    r"|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"  # United Kingdom
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\d{6}-\d{4}(\d{3})?|\d{17}[\dX]|\d{8}-?[A-Z]"  # Brazil, Nordic, Korea, China, Spain
    r"|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]|[A-Z]{5}\d{4}[A-Z]"  # Italy, India
    r"|[A-Z]{2}\d\d( ?[A-Z\d]){11,30}|\d{4}([ -]?\d{4}){3}|\d{4}( \d{4}){2}"  # IBAN, card, Aadhaar
    r"|(\d{4}[ -]?\d{0,4})?[ -]?[Xx*•]{4}[Xx*• -]*\d{4}"  # a card with its middle hidden
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def holds_emails(column: Column) -> bool:
    return column.kind == "text" and any(map(_EMAIL.fullmatch, column.contents.first_texts))


def is_contact(column: Column) -> bool:
    """An email address, a phone number or a street address: by its form, or by its name where the values agree."""
    if holds_emails(column) or _mostly(column, r"\+[\d ()/-]{10,18}"):
        return True
    if not hints.says_contact(column.name):
        return False
    if column.kind == "number":
        return _holds_long_codes(column, digits=7)
    return _mostly(column, r"[\d ()/+.-]{7,20}") or len(column.spellings) > 0.5 * column.contents.filled


def is_postcode(column: Column) -> bool:
    return hints.says_postcode(column.name) and (column.kind == "text" or _mostly(column, r"\d{3,9}"))


def is_private_number(column: Column) -> bool:
    """By its form or its check digit under any name; by its name if its values are long codes."""
    texts = column.contents.first_texts
    if len(texts) < 10 or any(len(text) < 6 or sum(map(str.isdigit, text)) < 4 for text in texts[:10]):
        return False
    if np.mean([bool(_PRIVATE_FORMS.fullmatch(text)) or _passes_luhn(text) for text in texts]) > 0.9:
        return True
    return hints.says_private_number(column.name) and (
        column.kind == "text" or _holds_long_codes(column, digits=8)
    )


def _mostly(column: Column, form: str) -> bool:
    texts = column.contents.first_texts
    return len(texts) >= 10 and sum(bool(re.fullmatch(form, text)) for text in texts) > 0.9 * len(texts)


def _holds_long_codes(column: Column, digits: int) -> bool:
    """Large amounts are either round or of many lengths."""
    if not _mostly(column, rf"\+?\d{{{digits},}}"):
        return False
    texts = column.contents.first_texts
    commonest_length = np.bincount([len(text) for text in texts]).max()
    return bool(commonest_length > 0.6 * len(texts)) and not _mostly(column, r"\d+00")


def _passes_luhn(text: str) -> bool:
    """The check digit of payment cards, and of several countries' personal numbers."""
    digits = text.replace(" ", "").replace("-", "")
    if len(digits) < 9 or not (digits.isascii() and digits.isdigit()):
        return False
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(digits[::-1])) % 10 == 0
