"""What pypdf leaves to its callers."""

import hashlib
import io
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, ByteStringObject, IndirectObject, NameObject, PdfObject, StreamObject


def set_entries(dictionary: Any, **entries: PdfObject) -> None:
    dictionary.update({NameObject(f"/{key}"): value for key, value in entries.items()})


def add_stream(writer: PdfWriter, content: bytes, **entries: PdfObject) -> IndirectObject:
    stream = StreamObject()
    stream.set_data(content)
    set_entries(stream, **entries)
    return writer._add_object(stream)  # there is no public way


def bytes_with_id(writer: PdfWriter) -> bytes:
    """ISO 19005-3, 6.1.3. pypdf's own identifiers are random, and the same run must give the same bytes."""
    digest = hashlib.sha256(_bytes(writer)).digest()[:16]
    writer._file_identifiers = ArrayObject([ByteStringObject(digest)] * 2)
    return _bytes(writer)


def _bytes(writer: PdfWriter) -> bytes:
    writer.write(file := io.BytesIO())
    return file.getvalue()
