"""Document -> report.html, and that same page -> report.pdf."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.web.press import Pdf, Press

if TYPE_CHECKING:
    from reportgen.document import Document

__all__ = ["Pdf", "Press", "render_html"]


def render_html(document: Document, templates: Path | None = None) -> str:
    """One offline page without scripts. A file in `templates` takes the place of ours of that name."""
    from reportgen.web.page import render  # late, so that a Press can start before Jinja loads

    return render(document, templates)
