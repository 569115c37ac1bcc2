"""Turns a plain PDF into a PDF/A-3b with bookmarks and attachments. Clauses are those of ISO 19005-3."""

import mimetypes
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from PIL import ImageCms
from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DictionaryObject,
    Fit,
    NameObject,
    NumberObject,
    TextStringObject,
)
from pypdf.xmp import XmpInformation

from reportgen.render.pdf.engine import PagePosition, PdfMetadata
from reportgen.render.pdf.pdf_objects import add_stream, bytes_with_id, set_entries

_PRINTABLE = 4  # an annotation's flag
_PROFILE_DATE = slice(24, 36)  # in an ICC profile's header


class Bookmark(NamedTuple):
    title: str
    is_nested: bool
    place: PagePosition


def as_pdf_a(
    pdf: PdfReader, bookmarks: Sequence[Bookmark], metadata: PdfMetadata, *, language: str, claim: bool
) -> bytes:
    """Without `claim`, it has all the same but does not say that it is PDF/A."""
    writer = PdfWriter(clone_from=pdf, keep_initial_header=True)
    _add_bookmarks(writer, bookmarks)
    _attach(writer, metadata)
    _declare_srgb(writer)
    for page in writer.pages:
        for link in page.annotations or ():
            set_entries(link.get_object(), F=NumberObject(_PRINTABLE))  # 6.3.2
        _conform(page)
    stamp = f"D:{metadata.created:%Y%m%d%H%M%S}Z"
    writer.add_metadata({"/CreationDate": stamp, "/ModDate": stamp, "/Creator": "reportgen"})
    set_entries(writer.root_object, Lang=TextStringObject(language))
    if claim:
        writer.xmp_metadata = _pdf_a_declaration(
            pdf.metadata.title if pdf.metadata else None, metadata.created
        )
        set_entries(writer.root_object["/Metadata"], Type=NameObject("/Metadata"), Subtype=NameObject("/XML"))
    return bytes_with_id(writer)


def _add_bookmarks(writer: PdfWriter, bookmarks: Sequence[Bookmark]) -> None:
    chapter = None
    for title, is_nested, place in bookmarks:
        top = Fit.xyz(0, round((1 - place.down) * writer.pages[place.page].mediabox.height))
        added = writer.add_outline_item(
            title=title, page_number=place.page, parent=chapter if is_nested else None, fit=top
        )
        chapter = chapter if is_nested else added


def _attach(writer: PdfWriter, metadata: PdfMetadata) -> None:
    """6.8: each file has a type and a relationship, and the catalogue lists it."""
    files = ArrayObject()
    for name, content in sorted(metadata.attachments.items()):
        file = writer.add_attachment(name, content)
        # Python's own table, since the system's differs from one machine to the next.
        file.subtype = NameObject(f"/{mimetypes.MimeTypes().guess_type(name)[0] or 'text/plain'}")
        file.alternative_name = TextStringObject(name)
        file.associated_file_relationship = NameObject("/Data")
        file.creation_date = file.modification_date = metadata.created
        files.append(file.pdf_object.indirect_reference)
    if files:
        set_entries(writer.root_object, AF=files)


def _declare_srgb(writer: PdfWriter) -> None:
    """6.2.3: what the colours mean."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile[_PROFILE_DATE] = bytes([7, 208, 0, 1, 0, 1, *[0] * 6])  # 1 January 2000, so that the bytes repeat
    intent = DictionaryObject()
    set_entries(
        intent,
        Type=NameObject("/OutputIntent"),
        S=NameObject("/GTS_PDFA1"),
        OutputConditionIdentifier=TextStringObject("sRGB"),
        DestOutputProfile=add_stream(writer, bytes(profile), N=NumberObject(3)),
    )
    set_entries(writer.root_object, OutputIntents=ArrayObject([intent]))


def _conform(drawing: Any) -> None:
    """A page, with the images and fonts in it."""
    if "/Interpolate" in drawing:
        set_entries(drawing, Interpolate=BooleanObject(False))  # 6.2.8
    if drawing.get("/Subtype") == "/CIDFontType2" and "/CIDToGIDMap" not in drawing:
        set_entries(drawing, CIDToGIDMap=NameObject("/Identity"))  # 6.2.11.3.2: the default must be spelt out
    parts = [drawing["/SMask"]] if "/SMask" in drawing else []
    if "/DescendantFonts" in drawing:
        parts += drawing["/DescendantFonts"]
    for kind in ("/XObject", "/Font"):
        if "/Resources" in drawing and kind in drawing["/Resources"]:
            parts += drawing["/Resources"][kind].values()
    for part in parts:
        _conform(part.get_object())


def _pdf_a_declaration(title: str | None, created: datetime) -> XmpInformation:
    """6.6.4"""
    metadata = XmpInformation.create()
    metadata.pdfaid_part = "3"
    metadata.pdfaid_conformance = "B"
    metadata.dc_title = {"x-default": title or ""}
    metadata.xmp_create_date = metadata.xmp_modify_date = created
    return metadata
