"""Numbers, labels and CASE, as every database takes them."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from reportgen.intake import Notation
from reportgen.intake.columns.numbers import read_numbers
from reportgen.text import fold


def double(value: float) -> str:
    """With an exponent, since a bare 0.1 is a DECIMAL, whose arithmetic rounds."""
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"


def case(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    if not branches:
        return otherwise
    lines = [*(f"WHEN {test} THEN {value}" for test, value in branches), f"ELSE {otherwise}"]
    return "\n  ".join(["CASE", *lines]) + "\nEND"


def lowered(texts: Iterable[str], recased: bool = True) -> list[str]:
    """What a database's LOWER can make of these texts, and of their usual other cases and accents.

    Some lower only A to Z, some each letter by itself, and some know the sigma that ends a word.
    """
    found = []
    for text in texts:
        others = (
            text.lower(),
            text.upper(),
            text.capitalize(),
            text.title(),
            unicodedata.normalize("NFD", text),
        )
        for form in (text, *others) if recased else (text,):
            if fold(form) == fold(text) and "\0" not in form:
                dotted = form.replace("İ", "İ".lower())
                found += [dotted.lower(), "".join(map(str.lower, dotted)), dotted.encode().lower().decode()]
    return list(dict.fromkeys(found))


def numbers_among(texts: Sequence[str], notation: Notation) -> list[float]:
    if not texts:
        return []
    values = read_numbers(pa.array(texts, pa.string())).readings.values(notation.decimal != ",")
    return [float(value) for value in values[np.isfinite(values)]]
