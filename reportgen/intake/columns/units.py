"""Which words after a number are units, and which spellings are the same unit."""

import re

from reportgen.utils.text import fold

# One unit between each pair of commas. Others are read too, but only these can be told to be mixed.
_SPELLINGS = """
    $ us$ usd dollar, € eur euro, £ gbp, ¥ jpy 円 yen, cny rmb 元, ₹ inr rs, ₽ rub руб, zł pln, kč czk, ₩ krw,
    ₺ try, r$ brl, chf fr, a$ au$ aud, c$ ca$ cad,
    kg kilo kilogram кг, g gr gram г, mg, μg mcg ug, t ton tonne, lb pound, oz ounce, st stone,
    m meter metre м, cm см, mm мм, km км, mi mile, ft foot feet, in inch, yd yard,
    m2 sqm qm, ft2 sqft, ha hectare, acre, m3, l liter litre л, ml мл, cl, dl, cc, gal gallon,
    ms, s sec second, min minute мин, h hr hour std stunde heure, d day tag jour día день дня дней,
    wk week woche semaine, mo mth month monat mois mes, y yr year jahr an ans año год года лет,
    °c c, °f f, km/h kmh kph, mph, m/s, kb, mb, gb, tb, kbps, mbps, gbps, w, kw, hp, wh, kwh, mwh, v,
    hz, mhz, ghz, kcal, kj, bar, psi, kpa, mmhg, bpm, mg/dl, mg/l, g/dl, g/l, mmol/l, μmol/l umol/l, ng/ml
"""
_MASK_OR_ORDINAL = re.compile(r"(?i)x+|st|nd|rd|th|er|e|º|ª|[ap]\.?m\.?")
_MULTIPLES = frozenset(["k", "m", "b", "mn", "bn", "mio", "mrd", "tsd", "万", "千", "億", "亿"])


def _stem(unit: str) -> str:
    """Without the ending of a plural: years, Jahre, giorni."""
    bare = re.sub(r"[. ]", "", fold(unit))
    return re.sub(r"(?<=[^\W\d]{3})(es|en|[aeio]s?)$|(?<=^[^\W\d]{2})s$|(?<=[^\W\d]{3})s$", "", bare)


_KNOWN = {_stem(word): group.split()[0] for group in _SPELLINGS.split(",") for word in group.split()}


def key(unit: str) -> str:
    """Equal for the spellings of one unit."""
    stem = _stem(unit)
    return _KNOWN.get(stem, stem)


def is_known(unit: str) -> bool:
    return _stem(unit) in _KNOWN


def may_be_multiple(unit: str) -> bool:
    """Beside 850, 12k is not 12."""
    return fold(unit).rstrip(".") in _MULTIPLES


def is_unit(word: str, *, is_attached: bool) -> bool:
    """Not the xx of a masked postcode, the th of 4th or the A of 12A."""
    if _MASK_OR_ORDINAL.fullmatch(word):
        return word == "st" and not is_attached
    if is_attached and word.isascii() and word.isupper():
        return len(word) > 1 and is_known(word)
    return True
