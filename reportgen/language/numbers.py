"""How a value is shown. One description serves Excel's number formats and the text of the pages."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from reportgen.utils.text import tidy

Value = float | int | str | bool | None
UNDEFINED = "–"
_MOST_DECIMALS = 15  # that FIXED gives in every spreadsheet program
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Format:
    decimals: int | None = None  # None: as many as the value needs
    percent: bool = False
    scientific: bool = False
    prefix: str = ""  # follows a minus sign
    suffix: str = ""
    least: float | None = None  # anything smaller reads "<least"
    grouped: bool = True
    is_text: bool = False  # aligned left, and may wrap

    def show(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if self.least is not None and value < self.least:
            return f"<{self.least}"
        if self.decimals is None:
            return f"{value:.10g}"
        if self.scientific:
            return f"{value:.{self.decimals}E}"
        digits = fixed_point(abs(value) * (100 if self.percent else 1), self.decimals)
        sign = "-" if value < 0 and digits.strip("0.") else ""
        digits = digits if self.grouped else digits.replace(",", "")
        return f"{sign}{self.prefix}{digits}{'%' if self.percent else ''}{self.suffix}"


TEXT = Format(is_text=True)
GENERAL = Format()
COUNT = Format(0)
ROW_NUMBER = Format(0, grouped=False)
ONE_PLACE, TWO_PLACES, THREE_PLACES = Format(1), Format(2), Format(3)
WHOLE_PERCENT, PERCENT = Format(0, percent=True), Format(1, percent=True)
P_VALUE = Format(3, least=0.001)


def round_half_up(value: float, decimals: int) -> Decimal:
    """As a spreadsheet rounds: from fifteen digits, and halves away from zero."""
    return _WIDE.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-decimals))


def fixed_point(value: float, decimals: int) -> str:
    return f"{round_half_up(value, decimals) + 0:,f}"


def significant(value: float | None, digits: int = 3, least_decimals: int = 2) -> Format:
    """A format that shows `digits` digits of this value, however small or large it is."""
    if not value:
        return Format(least_decimals)
    power = math.floor(math.log10(abs(value)))
    if not -5 <= power <= 6:
        return Format(digits - 1, scientific=True)
    return Format(max(least_decimals, digits - 1 - power))


def digits_of(value: float, least_decimals: int) -> Format:
    """A format that shows every digit of a round value, so that it can be typed back."""
    _, digits, exponent = Decimal(f"{value:.12g}").as_tuple()
    if (decimals := -int(exponent)) > _MOST_DECIMALS:
        return Format(len(digits) - 1, scientific=True)
    return Format(max(least_decimals, decimals), grouped=False)


def share_format(share: float) -> Format:
    """Whole percentages, unless they would hide a rare event or round up to all."""
    rest = min(abs(share), abs(1 - share))
    return Format(0 if rest == 0 or rest >= 0.095 else 1 if rest >= 0.001 else 3, percent=True)


def percent(share: float) -> str:
    return share_format(share).show(share)


def money(currency: str, decimals: int = 0) -> Format:
    sign = tidy(currency)
    return Format(decimals, prefix=f"{sign} " if sign[-1:].isalpha() else sign)
