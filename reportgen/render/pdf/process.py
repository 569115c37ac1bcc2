"""The program that a PdfWorker runs: a pickled request on standard input, a pickled reply on standard output.

It has one thread, and loads its engine before it reads. On Windows, loading a DLL while another thread waits
on standard input is a deadlock.
"""

import base64
import gc
import io
import os
import pickle
import platform
import re
import sys
from contextlib import suppress

from reportgen.render.pdf.engine import Engine, Pages, PdfFailure, PdfMetadata, fit_pages
from reportgen.render.pdf.worker import Pdf

_JPEG = re.compile(r"(?<=data:image/jpeg;base64,)[A-Za-z0-9+/]+=*")
_PLUTOPRINT_WHEELS = {("linux", "x86_64"), ("win32", "AMD64")}  # a Mac that can have it already does
_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "use the x64 build of Python, which Windows on ARM runs too, and install reportgen there",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (or: dnf install pango)",
}


def without_engine(system: str, machine: str) -> str:
    fix = _INSTALL_PANGO.get(system, "conda install -c conda-forge pango")
    if (system, machine) in _PLUTOPRINT_WHEELS:
        fix = "python -m pip install plutoprint"
    return (
        f"It needs either the Pango library or the plutoprint package, and neither would load. To fix that:\n"
        f"  {fix}"
    )


def _without_glyphs(codepoints: list[int]) -> str:
    examples = ", ".join(f"U+{codepoint:04X}" for codepoint in codepoints[:4])
    return (
        f"No installed font covers some characters in the labels ({examples}), so report.pdf shows them as "
        "boxes and is not PDF/A. Install a font for that script, such as Noto (on Debian or Ubuntu: "
        "sudo apt install fonts-noto-core fonts-noto-cjk), and run again."
    )


def _in_rgb(jpeg: re.Match[str]) -> str:
    """A CMYK logo would void a PDF/A whose colours are declared as sRGB."""
    from PIL import Image

    picture = Image.open(io.BytesIO(base64.b64decode(jpeg[0])))
    if picture.mode != "CMYK":
        return jpeg[0]
    converted = io.BytesIO()
    picture.convert("RGB").save(converted, "JPEG", quality=95, exif=picture.getexif())
    return base64.b64encode(converted.getvalue()).decode()


def _engine() -> Engine[Pages]:
    # A Pango that is missing, too old or for another processor: each fails its own way.
    with suppress(Exception):
        from reportgen.render.pdf.weasy import WeasyPrint

        return WeasyPrint()
    try:
        from reportgen.render.pdf.pluto import PlutoPrint
    except ImportError:
        raise PdfFailure(without_engine(sys.platform, platform.machine())) from None
    return PlutoPrint()


def _make_pdf(engine: Engine[Pages], html: str, metadata: PdfMetadata) -> Pdf:
    content, missing = fit_pages(engine, _JPEG.sub(_in_rgb, html)).write(metadata)
    if engine.refused:
        raise PdfFailure(
            f"A template asks for {engine.refused[0][:200]!r}, but a report loads no file or web address. "
            "Put the content in the template itself, or in a data: URI."
        )
    return Pdf(content, _without_glyphs(missing) if missing else None, engine.name)


def _reply() -> Pdf | str:
    """Or else the reason. If the parent has ended, standard input is closed and nobody reads that."""
    try:
        return _make_pdf(_engine(), *pickle.load(sys.stdin.buffer))
    except PdfFailure as reason:
        return str(reason)
    except MemoryError:
        return "There is not enough memory. Close other programs, and run it again."
    except Exception as error:
        return f"Printing stopped with {type(error).__name__}: {error}"


def main() -> None:
    gc.disable()  # this process prints one document and ends, and collecting would add a fifth to its time
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land in the reply
    with replies:
        pickle.dump(_reply(), replies)
