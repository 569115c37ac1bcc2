"""What Excel would repair, drop or misread. XlsxWriter and LibreOffice let most of it pass."""

import math
import re
import sys
from collections.abc import Iterable

from reportgen.language.numbers import Value
from reportgen.utils.text import printable

_LONGEST_TEXT = 32_767  # in a cell
_NAME = re.compile(r"[A-Za-z_]\w{0,254}", re.ASCII)
_RESERVED_NAME = re.compile(r"[A-Z]{1,3}\d+|(R|C|RC)(\d.*)?|TRUE|FALSE", re.IGNORECASE)
_SHEET_NAME = re.compile(r"(?!')[^\[\]:*?/\\]+(?<!')")


class Unwritable(Exception):
    """The document asks for something that would damage the workbook: a fault of ours, not of the input."""


def length(text: str) -> int:
    """As Excel counts: a character outside the basic plane is two."""
    return len(text.encode("utf-16-le")) // 2


def shortened(text: str, most: int) -> str:
    text = printable(text)
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def storable(value: object) -> Value:
    """The value as a cell can hold it. None is an empty cell."""
    if isinstance(value, float) and math.isfinite(value):
        return float(value) if abs(value) >= sys.float_info.min else 0.0  # Excel has no subnormal numbers
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str):
        return shortened(value, _LONGEST_TEXT)
    raise Unwritable(f"A cell cannot hold {value!r}")


def succeeded(code: int | None) -> None:
    """XlsxWriter reports a failure by its return code, and carries on."""
    if code:
        raise Unwritable(f"XlsxWriter gave error code {code}")


def check_defined_names(names: Iterable[str]) -> None:
    taken = set()
    for name in names:
        if not _NAME.fullmatch(name) or _RESERVED_NAME.fullmatch(name) or name.lower() in taken:
            raise Unwritable(f"The defined name {name!r} is malformed, reads as a cell, or is taken")
        taken.add(name.lower())


def check_sheet_names(names: Iterable[str]) -> None:
    taken = {"history"}  # Excel keeps it for itself
    for name in names:
        if not _SHEET_NAME.fullmatch(name) or shortened(name, 31) != name or name.lower() in taken:
            raise Unwritable(f"The sheet name {name!r} is malformed, too long, or taken")
        taken.add(name.lower())
