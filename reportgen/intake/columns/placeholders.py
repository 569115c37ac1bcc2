"""Texts that stand for a missing value."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.intake.cells import matches, to_mask
from reportgen.utils.arrays import Mask
from reportgen.utils.text import fold

_SPELLINGS = (
    r"n/a na n.a. n.a n\a #na nan -nan nat <na> null <null> (null) [null] \n missing (missing) (blank) "
    r"(empty) - -- --- – — − ? ?? ??? . .. ... … k.a. n/d n.d. н/д"
)
_PLACEHOLDERS = frozenset(_SPELLINGS.split())
# These could be a real outcome ("Complication: None"), but never a number or a date.
_WORDS = ("none", "nil", "unknown", "blank", "tbd", "tbc", "not available", "not applicable", "no data")

# As Excel shows them, also in its most used translations, and as LibreOffice does.
_ERROR_NAMES = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! "
    "#PYTHON! #ERROR! #GETTING_DATA #NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #N/D #¡VALOR! #¡DIV/0! #¡REF! #Н/Д "
    "#ЗНАЧ! #ДЕЛ/0!"
)
ERRORS = tuple(_ERROR_NAMES.split())
_ERROR = rf"^({'|'.join(map(re.escape, ERRORS))}|#{{5,}}|Err:5\d\d)$"


def is_placeholder(text: str) -> bool:
    return fold(text) in _PLACEHOLDERS


def placeholder_mask(texts: pa.Array) -> Mask:
    """The texts that mean "no value" among numbers or dates."""
    return to_mask(pc.is_in(pc.utf8_lower(texts), pa.array([*_PLACEHOLDERS, *_WORDS])))


def error_mask(texts: pa.Array) -> Mask:
    found = to_mask(pc.starts_with(texts, "#")) | to_mask(pc.starts_with(texts, "Err:"))
    found[found] = matches(texts.filter(found), _ERROR)
    return found
