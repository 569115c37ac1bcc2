"""Numbers as people write them: 1,234.5, 1.234,5 €, (12), 12-, 15%."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import matches
from reportgen.intake.columns.ambiguity import Readings
from reportgen.intake.repairs import RepairCode
from reportgen.utils.arrays import Floats, Mask

_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN = rf"^[+-]?(\d+\.?\d*|\.\d+){_EXPONENT}$"
_POINT_OR_THOUSANDS = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"
CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|MX|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|RUB|BRL|MXN|ZAR|SGD|HKD|AED|TRY|KRW|[kK]r\.?|Rs\.?|Fr\.|zł|Kč|Ft|руб\.?|円|元)"
)
_WORTH_CLEANING = rf"^(?:[\d０-９．，＋－％（）.,'’\"%()=+\-‐-—−\pZeE]|{CURRENCY})+$"
_SIGNED = (
    rf"^(?P<before>[-+( ]*)(?P<unit>{CURRENCY})?(?P<between>[-+( ]*)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?"
    rf"(?:[eE][+-]?\d+)?)(?P<after>[) ]*)(?P<suffix>%|{CURRENCY})?(?P<last>[-) ]*)$"
)


def _written_with(mark: str, separator: str) -> str:
    groups = rf"[1-9]\d{{0,2}}([{separator} ']\d{{3}})+"
    if separator == ",":
        groups += r"|[1-9]\d?(,\d\d)+,\d{3}"  # lakhs and crores
    return rf"^(\d*|{groups})([{mark}]\d*)?{_EXPONENT}$"


@dataclass(frozen=True)
class Numbers:
    """What a list of texts says."""

    readings: Readings  # first with a decimal point, second with a decimal comma
    repairs: dict[RepairCode, Mask]  # the texts that needed each repair


def read_numbers(texts: pa.Array) -> Numbers:
    with suppress(pa.ArrowInvalid):  # most columns of numbers hold nothing else, and need no search
        if not pc.max(pc.binary_length(pc.ascii_trim(texts, "0123456789.-"))).as_py():
            return Numbers(Readings(*_read_plain(texts)), {})
    plain = matches(texts, _PLAIN)
    with_point, with_comma = np.full((2, len(texts)), np.nan)
    with_point[plain], with_comma[plain] = _read_plain(texts.filter(plain))
    rest = ~plain
    rest[rest] = matches(texts.filter(rest), _WORTH_CLEANING)
    repairs = {}
    if rest.any():
        with_point[rest], with_comma[rest], found = _read_decorated(texts.filter(rest))
        for code, among_rest in found.items():
            repairs[code] = np.zeros(len(texts), np.bool_)
            repairs[code][rest] = among_rest
    return Numbers(Readings(with_point, with_comma), repairs)


def _read_plain(texts: pa.Array) -> tuple[Floats, Floats]:
    with_point = _parsed(texts)
    point = pc.find_substring(texts, ".").to_numpy()
    with_comma = np.where(point >= 0, np.nan, with_point)
    grouped = (point > 0) & (pc.binary_length(texts).to_numpy() - point == 4) & (np.abs(with_point) >= 1)
    grouped[grouped] = matches(texts.filter(grouped), _POINT_OR_THOUSANDS)
    with_comma[grouped] = _parsed(pc.replace_substring(texts.filter(grouped), ".", ""))
    return with_point, with_comma


def _parsed(texts: pa.Array) -> Floats:
    return np.asarray(texts.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _read_decorated(texts: pa.Array) -> tuple[Floats, Floats, dict[RepairCode, Mask]]:
    extracted = pc.extract_regex(_standardised(texts), _SIGNED)
    before, unit, between, digits, after, suffix, last = (part.fill_null("") for part in extracted.flatten())
    signs = pc.replace_substring(pc.binary_join_element_wise(before, between, "#", after, last, ""), " ", "")
    percent = matches(suffix, "%")
    valid = matches(signs, r"^([+-]?#|#-|\(#\))$") & matches(digits, r"\d")
    valid &= ~(percent & matches(digits, "[eE]"))
    sign = np.where(matches(signs, r"[-(]"), -1.0, 1.0)
    repairs: dict[RepairCode, Mask] = {
        "currency-signs": matches(unit, ".") | (matches(suffix, ".") & ~percent),
        "percentages": percent,
        "negatives": matches(signs, "#."),
    }
    with_point = sign * _with_mark(digits, valid, percent, mark=".", separator=",")
    with_comma = sign * _with_mark(digits, valid, percent, mark=",", separator=".")
    return with_point, with_comma, repairs


def _standardised(texts: pa.Array) -> pa.Array:
    if matches(texts, r"[^ -~€£]").any():
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), r"[\p{Pd}−]", "-")
        texts = pc.replace_substring(texts, "’", "'")
    if matches(texts, "-").any():
        # A dash stands for no cents in 12,- and for zero in Excel's accounting format.
        texts = pc.replace_substring_regex(texts, r"(\d[.,])--?( ?\D*)$", r"\100\2")
        texts = pc.replace_substring_regex(texts, rf"^({CURRENCY}) *-$|^- *({CURRENCY})$", r"\1\20")
    return pc.utf8_trim(texts, "'\"=")  # '12 and ="12" keep Excel from converting a value


def _with_mark(digits: pa.Array, valid: Mask, percent: Mask, *, mark: str, separator: str) -> Floats:
    fits = valid & matches(digits, _written_with(mark, separator))
    bare = digits.filter(fits)
    for old, new in ((separator, ""), (" ", ""), ("'", ""), (mark, ".")):
        bare = pc.replace_substring(bare, old, new)
    # An exponent rounds once, where dividing by 100 would round twice.
    scaled = pc.binary_join_element_wise(bare, pc.if_else(percent[fits], "e-2", ""), "")
    values = np.full(len(digits), np.nan)
    values[fits] = _parsed(scaled)
    return values


def point_may_group(texts: pa.Array) -> bool:
    """No program prints 12.500 beside 850 unless the point separates thousands."""
    return bool(matches(texts, r"\.\d\d0\D*$").any() and matches(texts, r"^\D*[1-9]\d{0,2}\D*$").any())
