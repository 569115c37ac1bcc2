"""A `Document` in; report.html out, which is also the page that the PDF is printed from."""

from reportgen.render.html.page import render_html

__all__ = ["render_html"]
