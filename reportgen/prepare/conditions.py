"""Conditions as people type them, such as "Support calls >= 3". They are parsed, never evaluated as code."""

import operator
import re
from dataclasses import dataclass

import numpy as np

from reportgen.errors import Refusal, nearest
from reportgen.intake import Column, Table, is_placeholder
from reportgen.metrics.sample import FEWEST_NAMED
from reportgen.prepare.identifiers import is_identifier
from reportgen.prepare.samples import blanks
from reportgen.prepare.yes_and_no import NO, YES
from reportgen.utils.arrays import Mask
from reportgen.utils.text import clip, fold, tidy

_SIGN = re.compile("!=|<>|<=|>=|==|[=<>≠≤≥]")
_SAME_SIGN = {"<>": "!=", "≠": "!=", "==": "=", "≤": "<=", "≥": ">="}
_TESTS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SHOWN_SIGN = {"!=": "≠", "<=": "≤", ">=": "≥"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?%?")


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    def in_words(self, label: str) -> str:
        return f"{label} {_SHOWN_SIGN.get(self.sign, self.sign)} {clip(self.value, 40) or '(blank)'}"


def parse(table: Table, flag: str, text: str) -> Condition:
    """A column's name may itself hold a sign."""
    signs = list(_SIGN.finditer(text))
    if not signs:
        raise Refusal(
            f'{flag} "{clip(text)}" needs the form COLUMN SIGN VALUE, with one of = != < <= > >=, '
            f'as in {flag} "Support calls >= 3".'
        )
    sign = next((sign for sign in signs if table.find(_bare(text[: sign.start()]))), signs[0])
    value = _bare(text[sign.end() :])
    column = table.column(_bare(text[: sign.start()]))
    return Condition(column.name, _SAME_SIGN.get(sign[0], sign[0]), "" if fold(value) == "(blank)" else value)


def concerns(table: Table, text: str) -> bool:
    """Whether the table has the column that this condition names."""
    return any(table.find(_bare(text[: sign.start()])) for sign in _SIGN.finditer(text))


def _bare(text: str) -> str:
    text = tidy(text)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def rows_meeting(table: Table, flag: str, condition: Condition) -> Mask:
    """A blank is unequal to every value, and neither below nor above any."""
    column, is_equality = table.column(condition.column), condition.sign in ("=", "!=")
    test, value = _TESTS["=" if is_equality else condition.sign], condition.value
    cannot = f'{flag} "{clip(condition.in_words(condition.column))}" cannot be meant'
    if not value and is_equality:
        found = blanks(column)
    elif column.kind == "date":
        found = test(column.dates().astype("datetime64[D]"), _day(value, cannot))
    elif column.kind == "number" and _NUMBER.fullmatch(value.lower()):
        found = test(column.numbers(), _number(column, value, cannot))
    elif is_equality:
        found = _labelled(column, value, cannot)
    elif column.kind == "number":
        raise Refusal(
            f"{cannot}. Write a plain number, with a point for decimals and no thousands separators."
        )
    else:
        raise Refusal(f'{cannot}: "{clip(column.name)}" holds labels, which only = and != can compare.')
    if value and is_equality and found.sum() < FEWEST_NAMED and is_identifier(column):
        raise Refusal(
            f"{flag} names a single case, and the settings go into files that get passed around. "
            f"Add a yes/no column that marks such rows, and use that in {flag}."
        )
    return np.asarray(~found if condition.sign == "!=" else found)


def _number(column: Column, value: str, cannot: str) -> float:
    if value.endswith("%"):
        return float(value[:-1]) / 100 if "e" in value.lower() else float(value[:-1] + "e-2")
    sizes = np.abs(np.nan_to_num(column.numbers()))
    if 1 < float(value) <= 100 and sizes.max() <= 1 and (sizes % 1).any():
        raise Refusal(
            f'{cannot}: "{clip(column.name)}" holds shares of at most 1. Write {value}% for a percentage.'
        )
    return float(value)


def _day(value: str, cannot: str) -> np.datetime64:
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return np.datetime64(value, "D")
    except ValueError:
        pass
    raise Refusal(f"{cannot}. Write the date like 2026-04-03.")


def _labelled(column: Column, value: str, cannot: str) -> Mask:
    """Any yes matches any other, and a month in which nobody said yes is no mistake."""
    spellings = column.spellings.to_pylist()
    keys, wanted = [fold(text) for text in spellings], fold(value)
    says_yes_or_no = wanted in (*YES, *NO) and _mostly_yes_or_no(column, keys)
    same = (YES if wanted in YES else NO) if says_yes_or_no else [wanted]
    if not says_yes_or_no and wanted not in keys and not is_identifier(column):
        raise Refusal(
            f'{cannot}: no row of "{clip(column.name)}" is "{clip(value)}". {nearest(value, spellings)}'
        )
    return np.array([*(key in same for key in keys), False])[column.codes]


def _mostly_yes_or_no(column: Column, keys: list[str]) -> bool:
    """A few other answers, such as Unknown, may stand beside them. Among countries, NO and NE are not one word."""
    if len(set(keys)) > 12 or (column.kind == "number" and not set(keys) <= {*YES, *NO}):
        return False
    is_other = np.array([*(key not in (*YES, *NO) and not is_placeholder(key) for key in keys), False])
    return bool(is_other[column.codes].sum() <= (column.codes >= 0).sum() / 3)
