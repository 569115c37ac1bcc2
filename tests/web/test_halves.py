"""A report printed on two cores, against the same one printed whole."""

import io
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from pypdf import PdfReader

from reportgen.document import Section
from tests.programs import need
from tests.web.samples import document, long_table, pages, printed, report

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux prints in halves")
# Any template of the user's has the page printed whole. This one breaks it where the halves meet.
WHOLE = """{% extends "default/report.html" %}
{% block style %}.first + .chapter + .chapter { break-before: page; margin-top: 0 }{% endblock %}"""


def two_chapters(first="Level", second="Level", rows=(90, 90)):
    tables = {"One": long_table(first, rows[0]), "Two": long_table(second, rows[1])}
    later = [Section(name, "", f"Finding {name}", "", [table]) for name, table in tables.items()]
    return replace(report(), sections=[report().sections[0], *later])


def fonts(pdf):
    listed = subprocess.check_output([need("pdffonts"), "-"], input=pdf.content).decode()
    return re.findall(r"^[A-Z]{6}\+\S+", listed, re.MULTILINE)


def drawn(pdf):
    return subprocess.check_output([need("pdftoppm"), "-r", "60", "-"], input=pdf.content)


def targets(pdf):
    file = PdfReader(io.BytesIO(pdf.content))
    places = [*file.outline, *map(file.named_destinations.get, ["chapter-1", "chapter-2"])]
    return [(each.title, file.get_destination_page_number(each), round(each.top)) for each in places]


@pytest.mark.parametrize("rows", [(80, 95), (95, 80)])
def test_the_halves_make_the_pages_and_links_of_the_whole(tmp_path, rows):
    (tmp_path / "report.html").write_text(WHOLE)
    halves, whole = printed(two_chapters(rows=rows)), printed(two_chapters(rows=rows), tmp_path)
    assert len(fonts(halves)) == len(set(fonts(halves))) == 3 * len(fonts(whole))
    assert pages(halves) == pages(whole) and len(pages(whole)) == 5
    assert drawn(halves) == drawn(whole)
    assert targets(halves) == targets(whole)


@pytest.mark.parametrize("half", ["first", "second"])
def test_a_character_without_a_font_in_either_half_voids_the_claim(half):
    pdf = printed(two_chapters(**{half: "Level \U0010fffd"}))
    assert "U+10FFFD" in pdf.warning and PdfReader(io.BytesIO(pdf.content)).xmp_metadata is None


def test_a_label_cannot_move_the_cut():
    label = '<section class="chapter">'
    assert sum(page.count(label) for page in pages(printed(two_chapters(label, label)))) == 2 * (90 + 2)


def test_a_short_report_flows_on():
    later = [Section(name, "", name, "", [long_table(rows=5)]) for name in ("One", "Two")]
    assert len(pages(printed(document(later=later)))) == 2


def test_the_contents_count_a_first_page_that_runs_over():
    pdf = printed(
        replace(two_chapters(), sections=[report(warnings=40).sections[0], *two_chapters().sections[1:]])
    )
    texts, places = pages(pdf), {name: page + 1 for name, page, _ in targets(pdf)}
    assert places["One"] > 2 and "Finding Two" in texts[places["Two"] - 1]
    listed = (
        PdfReader(io.BytesIO(pdf.content)).pages[places["One"] - 2].extract_text(extraction_mode="layout")
    )
    assert re.search(rf"One\s+{places['One']}\s+2\s+Two\s+{places['Two']}\b", listed)


def test_the_first_half_does_not_end_on_the_last_rows_of_a_short_table():
    blocks = {"One": [long_table(rows=92), long_table("Last", rows=24)], "Two": [long_table(rows=110)]}
    later = [Section(name, "", f"Finding {name}", "", each) for name, each in blocks.items()]
    [page] = [text for text in pages(printed(document(later=later))) if "Last" in text]
    assert page.startswith("Table 2 Rows by Last")
