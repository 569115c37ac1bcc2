import json
import os
import re
import subprocess
import threading
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reportgen.render.html import render_html
from tests.render.html.samples import first_page, report
from tests.support.programs import need

pytestmark = pytest.mark.slow
WIDTHS = [320, 390, 800, 1280]
# Frames give exact widths, which a headless window cannot. The script is the test's, outside the report.
MEASURE = """<script>onload = () => document.body.textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page, contentWindow: view}) => ({
    width: view.innerWidth,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    charts: page.querySelectorAll("svg[role=img]").length,
    requests: view.performance.getEntriesByType("resource").length,
  })))</script>"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)


def browse(html, profile):
    """What the script measured at each width, and the paths that the browser asked for."""
    frames = "".join(f'<iframe src="/report" width="{width}"></iframe>' for width in WIDTHS)
    site, asked = {"/": f'<link rel="icon" href="data:,">{MEASURE}{frames}', "/report": html}, set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.add(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(site.get(self.path, "").encode())

    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [need("chromium"), *FLAGS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * as_root]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}/"
            page = subprocess.run([*command, address], capture_output=True, text=True, timeout=120).stdout
        finally:
            server.shutdown()
    return json.loads(unescape(re.search("<body>(.*)</body>", page)[1])), asked


def test_the_first_page_fits_every_width(tmp_path):
    measured, _ = browse(render_html(first_page()), tmp_path)
    assert [each["overflow"] for each in measured] == [0] * len(WIDTHS)


@pytest.mark.parametrize("word", ["Contract length", "W" * 1000], ids=["plain", "unbroken"])
def test_the_page_fits_every_width_and_requests_nothing(word, tmp_path):
    html = render_html(report(word))
    measured, asked = browse(html, tmp_path)
    assert measured == [{"width": width, "overflow": 0, "charts": 7, "requests": 0} for width in WIDTHS]
    assert asked == {"/", "/report"}
    assert not re.search(r"<script|<link|@import|url\(|src=", html)
