"""The program that a Press runs: a pickled request on standard input, a pickled reply on standard output.

It is run by its path and imports nothing of reportgen, so it starts quickly however that was installed.
"""

import gc
import io
import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import Any

Request = tuple[str, dict[str, bytes], datetime]  # the page, the attachments, the time
Reply = tuple[bytes | None, str | None]  # the PDF and a warning, or None and the reason

_DEBIAN_PANGO = "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation"
_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in the UCRT64 shell of MSYS2, from msys2.org)",
    "linux": f"{_DEBIAN_PANGO} (Debian, Ubuntu) or sudo dnf install pango (Fedora, Red Hat)",
}
_FIRST_PAGE_END = "end-of-first-page"  # an id in report.html
_FIRST_PAGE_SCALES = (0.92, 0.84, 0.76, 0.68)
_WARM_UP = """<body style="font-family: Arial, 'Liberation Sans', Helvetica, sans-serif">
<table><tr><th>a<td>1</table><svg viewBox="0 0 1 1"><path d="M0 0L1 1"/></svg>"""


def without_pango(platform: str) -> str:
    command = _INSTALL_PANGO.get(platform, "conda install -c conda-forge pango")
    return (
        f"It needs the Pango library, which was not found. Install it with:\n  {command}\n"
        "Or leave the PDF out with --formats xlsx,html."
    )


def _without_glyphs(codepoints: list[int]) -> str:
    examples = ", ".join(f"U+{codepoint:04X}" for codepoint in codepoints[:4])
    return (
        f"No installed font covers some characters in the labels ({examples}), so report.pdf shows them as "
        "boxes and is not PDF/A. Install a font for that script, such as Noto (on Debian or Ubuntu: "
        "sudo apt install fonts-noto-core fonts-noto-cjk), and run again."
    )


def _in_rgb(image: bytes) -> bytes:
    """A print shop's CMYK logo would void a PDF/A whose colours are declared as sRGB."""
    from PIL import Image

    picture = Image.open(io.BytesIO(image))
    if picture.mode != "CMYK":
        return image
    converted = io.BytesIO()
    picture.convert("RGB").save(converted, "JPEG", quality=95, exif=picture.getexif())
    return converted.getvalue()


class Printer:
    def __init__(self) -> None:
        import weasyprint

        self._weasyprint = weasyprint
        self._fonts = weasyprint.text.fonts.FontConfiguration()
        self._refused: list[str] = []
        self.print(_WARM_UP, {"a.toml": b""}, datetime.now(UTC))

    def print(self, html: str, attachments: dict[str, bytes], created: datetime) -> Reply:
        created = created.astimezone(UTC)
        document = self._lay_out(html)
        content = self._write(document, attachments, created, "pdf/a-3b")
        if self._refused:
            return None, (
                f"A template asks for {self._refused[0][:200]!r}, but a report loads no file or web address. "
                "Put the content in the template itself, or in a data: URI."
            )
        if missing := sorted({codepoint for font in document.fonts.values() for codepoint in font.missing}):
            return self._write(document, attachments, created, None), _without_glyphs(missing)
        return content, None

    def _lay_out(self, html: str) -> Any:
        """The first section gets smaller type if that is what it takes to stay on one page."""
        # Given a base, relative addresses reach the fetcher too, rather than being dropped unseen.
        page = self._weasyprint.HTML(string=html, base_url="about:blank", url_fetcher=self._fetcher())

        def render(css: str = "") -> Any:
            return page.render(self._fonts, stylesheets=[self._weasyprint.CSS(string=css)], dpi=300)

        def spills(document: Any) -> bool:
            return any(_FIRST_PAGE_END in later.anchors for later in document.pages[1:])

        if not spills(document := render()):
            return document
        for scale in _FIRST_PAGE_SCALES:
            smaller = f".first {{ font-size: {scale}em !important }}"
            if not spills(render(smaller + ".chapter { display: none !important }")):
                return render(smaller)
        return document

    def _fetcher(self) -> Any:
        urls = self._weasyprint.urls
        fetcher = urls.URLFetcher(allowed_protocols={"data"})
        read: Callable[[str], Any] = fetcher.fetch

        def fetch(url: str, headers: object = None) -> Any:
            if not url.lower().startswith("data:"):
                self._refused.append(url)  # WeasyPrint only logs the error, and carries on
                raise ValueError(url)
            response = read(url)
            if response.content_type != "image/jpeg":
                return response
            return urls.URLFetcherResponse(url, _in_rgb(response.read()), response.headers)

        fetcher.fetch = fetch
        return fetcher

    def _write(self, document: Any, files: dict[str, bytes], created: datetime, variant: str | None) -> bytes:
        document.metadata.created = document.metadata.modified = f"{created:%Y-%m-%dT%H:%M:%SZ}"
        attachments = [
            self._weasyprint.Attachment(
                file_obj=io.BytesIO(data), name=name, created=created, modified=created, relationship="Data"
            )
            for name, data in files.items()
        ]
        return bytes(document.write_pdf(pdf_variant=variant, attachments=attachments))


def _listen(request: Future[Request]) -> None:
    """Standard input closes when the parent ends, however it ends."""
    try:
        request.set_result(pickle.load(sys.stdin.buffer))
        sys.stdin.buffer.read()
    finally:
        os._exit(0)


def _answer(request: Future[Request]) -> Reply:
    try:
        printer = Printer()
    except OSError:
        return None, without_pango(sys.platform)
    return printer.print(*request.result())


def main() -> None:
    gc.disable()  # one document, then exit: collecting would only cost time
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land in the reply
    request: Future[Request] = Future()
    threading.Thread(target=_listen, args=[request], daemon=True).start()
    try:
        with replies:
            try:
                reply = _answer(request)
            except Exception as error:
                reply = None, f"WeasyPrint stopped with {type(error).__name__}: {error}"
            pickle.dump(reply, replies)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
