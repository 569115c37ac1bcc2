"""WeasyPrint, which does all that print.css asks, but needs the system's Pango library."""

import io
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import weasyprint

from reportgen.render.pdf.engine import PagePosition, PdfMetadata, WrittenPdf

_WARM_UP = """<body style="font-family: Arial, 'Liberation Sans', Helvetica, sans-serif">
<table><tr><th>a<td>1</table><svg viewBox="0 0 1 1"><path d="M0 0L1 1"/></svg>"""


class WeasyPrint:
    name = f"WeasyPrint {weasyprint.__version__}"

    def __init__(self) -> None:
        self.refused: list[str] = []
        self._fonts = weasyprint.text.fonts.FontConfiguration()
        self.lay_out(_WARM_UP, "").write(PdfMetadata({"a.toml": b""}, datetime.now(UTC)))

    def lay_out(self, html: str, css: str) -> "_WeasyPages":
        # Given a base, relative addresses reach the fetcher too, rather than being dropped unseen.
        page = weasyprint.HTML(string=html, base_url="about:blank", url_fetcher=self._fetcher())
        return _WeasyPages(page.render(self._fonts, stylesheets=[weasyprint.CSS(string=css)], dpi=300))

    def _fetcher(self) -> Any:
        fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"})
        read: Callable[[str], Any] = fetcher.fetch

        def fetch(url: str, headers: object = None) -> Any:
            if not url.lower().startswith("data:"):
                self.refused.append(url)  # WeasyPrint only logs the error, and carries on
                raise ValueError(url)
            return read(url)

        fetcher.fetch = fetch
        return fetcher


class _WeasyPages:
    def __init__(self, document: Any) -> None:
        self._document = document
        self.places = {
            name: PagePosition(number, box[1] / page.height)
            for number, page in enumerate(document.pages)
            for name, box in page.anchors.items()
        }

    def write(self, metadata: PdfMetadata) -> WrittenPdf:
        written = self._draw(metadata, "pdf/a-3b")
        return self._draw(metadata, None) if written.missing else written

    def _draw(self, metadata: PdfMetadata, variant: str | None) -> WrittenPdf:
        document = self._document
        created = metadata.created
        document.metadata.created = document.metadata.modified = f"{created:%Y-%m-%dT%H:%M:%SZ}"
        attachments = [
            weasyprint.Attachment(
                file_obj=io.BytesIO(data), name=name, created=created, modified=created, relationship="Data"
            )
            for name, data in metadata.attachments.items()
        ]
        content = bytes(document.write_pdf(pdf_variant=variant, attachments=attachments))
        return WrittenPdf(
            content, sorted({each for font in document.fonts.values() for each in font.missing})
        )
