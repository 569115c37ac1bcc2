"""How a column's cells are written: what a model must remember to read next month's file alike."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notation:
    """With every default, only plain numbers, percentages and amounts in any currency are numbers."""

    decimal: Literal[".", ","] | None = None  # only where the settings or the text showed it
    unit: str | None = None  # or currency; for durations, what they are converted to
    duration: bool = False
    limits: bool = False  # <0.3 and >90 are read at their limit
    blanks: tuple[str, ...] = ()  # values declared blank, whether or not they occurred
    short_durations: bool = False  # 12:30 is read too, as 12.5 of the unit
