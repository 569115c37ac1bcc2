"""Bytes -> UTF-8, in the encoding that the user named or that chardet guesses."""

import codecs
import re
from itertools import islice

import chardet

from reportgen.errors import Refusal
from reportgen.language.numbers import COUNT
from reportgen.language.options import Option
from reportgen.utils.text import clip

# What tables are saved in. Left to choose from all that it knows, chardet often names a rare encoding.
_CODE_PAGES = (866, 874, 932, 936, 949, 950, *range(1250, 1259))
_CANDIDATES = ("utf-8", "iso8859-2", "koi8-r", "euc-jp", *(f"cp{page}" for page in _CODE_PAGES))
_SAMPLE_BYTES = 1 << 17
_WORD = re.compile(rb"[@-~\x80-\xff]{2,}")  # the second byte of an East Asian character can be any from @ on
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
        raise Refusal(
            'The encoding "{name}" is unknown. Try utf-8, cp1252 or cp1250 with {encoding}.',
            name=clip(encoding),
            encoding=Option("encoding"),
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(
            "{file} is neither a workbook nor {tried} text: line {line} cannot be read.\n"
            "If it is text, name the encoding that it was saved in, for example with {encoding}.",
            file=file,
            tried=encoding,
            line=COUNT.show(line),
            encoding=Option("encoding", "cp1252"),
        ) from None


def sample_words(utf8: bytes) -> tuple[str, ...]:
    """A few words beyond ASCII, from which the user can see whether the guess was right."""
    words = re.findall(r'[^ \t\r\n,;|"]+', _beyond_ascii(utf8).decode())
    different = dict.fromkeys(word for word in words if not word.isascii())
    return tuple(clip(word, 24) for word in islice(different, _SHOWN_WORDS))


def _guess(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.isascii():
        return "utf-8"
    found = chardet.detect(
        _distinct_words(data),
        include_encodings=_CANDIDATES,
        empty_input_encoding="cp1252",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"  # none if it is not text, which decoding then reports


def _distinct_words(data: bytes) -> bytes:
    """Each word beyond ASCII, once. chardet knows prose, and is misled by numbers, codes and repeats.

    A sign by itself, as in £12, is no word, and would pass for a Polish or Thai letter.
    """
    words = dict.fromkeys(_WORD.findall(_beyond_ascii(data)))
    return b"".join(b" %b " % word for word in words if not word.isascii())


def _beyond_ascii(data: bytes) -> bytes:
    """The first lines that say anything of the encoding, however late they come."""
    found = b""
    start = 0
    while start < len(data) and len(found) < _SAMPLE_BYTES:
        stop = data.find(b"\n", start + _SAMPLE_BYTES) + 1 or len(data)
        if not (block := data[start:stop]).isascii():
            found += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        start = stop
    return found
