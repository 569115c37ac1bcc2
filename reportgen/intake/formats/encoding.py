"""Bytes -> UTF-8, in the encoding that the user named or that chardetng guesses."""

import codecs
import re
from itertools import islice

import chardetng_py  # type: ignore[import-untyped, unused-ignore]

from reportgen.errors import Refusal
from reportgen.text import clip

# chardetng uses the names of the web, where these three stand for the larger sets that Windows writes.
_PYTHON_NAMES = {"EUC-KR": "cp949", "Shift_JIS": "cp932", "Big5": "cp950"}
_SAMPLE_BYTES = 1 << 17
_MONEY_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa3\xa5](?![A-Za-z\x80-\xff])")
_SHOWN_WORDS = 3


def as_utf8(data: bytes, file: str, named: str | None) -> tuple[bytes, str]:
    """Also returns the encoding's name."""
    encoding = named or _guess(data)
    try:
        encoding = codecs.lookup(encoding).name
        if not (encoding == "utf-8" and data.isascii()):  # which saves two copies of a large file
            data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        return data, encoding
    except LookupError:
        raise Refusal(f'--encoding "{encoding}" is unknown. Try utf-8, cp1252 or cp1250.') from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(
            f"{file} is not a workbook, and not {encoding} text: line {line:,} cannot be read.\n"
            "If it is text, name the encoding that it was saved in, as in --encoding cp1252."
        ) from None


def sample_words(utf8: bytes) -> tuple[str, ...]:
    """A few words beyond ASCII, from which the user can see whether the guess was right."""
    words = re.findall(r'[^ \t\r\n,;|"]+', _beyond_ascii(utf8).decode())
    different = dict.fromkeys(word for word in words if not word.isascii())
    return tuple(clip(word, 24) for word in islice(different, _SHOWN_WORDS))


def _guess(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"  # chardetng leaves byte-order marks to its caller
    name: str = chardetng_py.detect(_beyond_ascii(data), allow_utf8=True)
    return _PYTHON_NAMES.get(name, name)


def _beyond_ascii(data: bytes) -> bytes:
    """The first lines that say anything of the encoding. chardetng reads only 7 MB a second.

    A sign beside a digit, as in £12, is no word, and would be read as the Polish letter with the same byte.
    The euro sign, which is no letter anywhere, stands in for it.
    """
    found, start = b"", 0
    while start < len(data) and len(found) < _SAMPLE_BYTES:
        stop = data.find(b"\n", start + _SAMPLE_BYTES) + 1 or len(data)
        if not (block := data[start:stop]).isascii():
            found += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        start = stop
    return _MONEY_SIGN.sub(b"\x80", found)
