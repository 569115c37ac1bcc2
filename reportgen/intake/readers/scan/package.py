"""The zip archive that holds an xlsx, xlsb or ods workbook."""

import io
import posixpath
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree
from zipfile import ZipFile

from reportgen.errors import Refusal

_BLOCK_BYTES = 1 << 21
_DATE_OFFSET = 10  # in a part's own header
_HARMLESS_BYTES = 100 << 20
_MOST_BYTES = 8 << 30
_MOST_SHRINKAGE = 200  # sheets of real data pack far less tightly


def check_unpacked_size(archive: ZipFile, file: str) -> None:
    """A part that holds more than it declares fails its checksum when it is read."""
    parts = archive.infolist()
    total = sum(part.file_size for part in parts)
    swollen = sum(part.file_size for part in parts if part.file_size > _MOST_SHRINKAGE * part.compress_size)
    if total > _MOST_BYTES or swollen > _HARMLESS_BYTES:
        raise Refusal(
            f"{file} unpacks to {total / 1e6:,.0f} MB, which is over the limit for a workbook of its size.\n"
            "Copy the table into a new workbook, or save it as CSV."
        )


def with_one_date(data: bytes) -> io.BytesIO:
    """A zip records each part's date twice. Some document servers change only one, which calamine refuses."""
    stream = io.BytesIO(data)
    for part in ZipFile(stream).infolist():
        year, month, day, hour, minute, second = part.date_time
        stamp = struct.pack(
            "<HH", hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
        )
        struct.pack_into("4s", stream.getbuffer(), part.header_offset + _DATE_OFFSET, stamp)
    stream.seek(0)
    return stream


def find_part(archive: ZipFile, name: str) -> str | None:
    """Some programs write part names in another case, or with backslashes."""
    return next(
        (part for part in archive.namelist() if part.replace("\\", "/").lower() == name.lower()), None
    )


def read_part(archive: ZipFile, name: str) -> bytes:
    return archive.read(find_part(archive, name) or name)


def part_size(archive: ZipFile, name: str) -> int:
    return archive.getinfo(find_part(archive, name) or name).file_size


def blocks(archive: ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    """A part in pieces, each cut after an `ending` where it has one. The next is unpacked meanwhile."""
    with archive.open(find_part(archive, name) or name) as part, ThreadPoolExecutor(1) as pool:
        rest = b""
        ahead = pool.submit(part.read, _BLOCK_BYTES)
        while block := ahead.result():
            ahead = pool.submit(part.read, _BLOCK_BYTES)
            cut = block.rfind(ending) + len(ending) if ending in block else len(block)
            yield rest + memoryview(block)[:cut]
            rest = block[cut:]
        yield rest


def targets(archive: ZipFile, book: str) -> dict[str, str]:
    """The parts that the workbook part refers to, by the id of the reference."""
    folder, name = posixpath.split(book)
    links = ElementTree.fromstring(read_part(archive, f"{folder}/_rels/{name}.rels".lstrip("/")))
    return {
        link.attrib["Id"]: posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/")
        for link in links
    }
