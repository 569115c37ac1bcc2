"""The example's report: the three files match, and outside validators accept them."""

import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
import tinyhtml5
from pypdf import PdfReader

import reportgen
from tests.support.programs import need

EXAMPLES = Path(__file__).parents[2] / "examples"
NUMBER = re.compile(r"-?\$?[\d,]+(\.\d+)?%?")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    report = reportgen.build(EXAMPLES / "churn.xlsx", config=EXAMPLES / "churn.toml")
    return report.save(tmp_path_factory.mktemp("example"))


def table_rows(folder):
    page = tinyhtml5.parse((folder / "report.html").read_text("utf-8"), namespace_html_elements=False)
    for row in page.iter("tr"):
        yield [" ".join(" ".join(cell.itertext()).split()) for cell in row.iter("td")]


def rounds_to(value, text):
    printed = Decimal(re.sub("[,$%]", "", text))
    scale = 100 if text.endswith("%") else 1
    return abs(value * scale - float(printed)) <= 0.5001 * 10.0 ** printed.as_tuple().exponent


def test_every_table_row_of_the_html_is_in_the_workbook_and_the_pdf(folder):
    book = openpyxl.load_workbook(folder / "report.xlsx", data_only=True)
    sheets = [sheet for sheet in book if sheet.title not in ("Scores", "Workings", "Priority list")]
    # A level such as "1" is text in the workbook, but in the page it looks like any number.
    cells = ([int(v) if str(v).isdecimal() else v for v in row] for sheet in sheets for row in sheet.values)
    lines = [[v for v in row if isinstance(v, int | float)] for row in cells]
    layout = subprocess.run(
        [need("pdftotext"), "-layout", folder / "report.pdf", "-"], capture_output=True, check=True
    )
    printed = [line.split() for line in layout.stdout.decode().splitlines()]

    def in_order(wanted, found, same):
        rest = iter(found)
        return all(any(same(item, text) for item in rest) for text in wanted)

    rows = [[cell.split()[0] for cell in row if NUMBER.fullmatch(cell)] for row in table_rows(folder)]
    rows = [row for row in rows if row]
    assert sum(map(len, rows)) > 400
    for row in rows:
        assert any(in_order(row, line, rounds_to) for line in lines), row
        assert any(in_order(row, line, str.__eq__) for line in printed), row


def test_the_workbook_passes_the_open_xml_validator(folder):
    done = subprocess.run([need("ooxml-validator"), folder / "report.xlsx"], capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)["errors"]) == (0, [])


@pytest.mark.slow
def test_the_pdf_is_pdf_a_3_with_its_data_attached(folder):
    done = subprocess.run(
        [need("verapdf"), "-f", "3b", "--format", "text", folder / "report.pdf"], capture_output=True
    )
    assert done.stdout.startswith(b"PASS")
    attached = {name: contents[0] for name, contents in PdfReader(folder / "report.pdf").attachments.items()}
    assert attached == {
        name: (folder / name).read_bytes() for name in ("results.json", "model.json", "settings.toml")
    }


def test_what_gets_passed_around_names_no_row_and_no_folder(folder):
    texts = [page.extract_text() for page in PdfReader(folder / "report.pdf").pages]
    texts += [
        path.read_text("utf-8")
        for path in folder.iterdir()
        if path.suffix in (".html", ".json", ".sql", ".toml")
    ]
    assert not [text for text in texts if "SYN-" in text or str(EXAMPLES) in text or str(folder) in text]
    assert "SYN-" in (folder / "scores.csv").read_text("utf-8")


def test_page_one_states_the_recommendation(folder):
    plan = json.loads((folder / "results.json").read_text("utf-8"))["plan"]
    text = " ".join(PdfReader(folder / "report.pdf").pages[0].extract_text().split())
    assert f"Contact {plan['best_contacts']:,} customers" in text
    gain = re.search(r"expect to gain about \$([\d,]+)", text)[1]
    assert int(gain.replace(",", "")) == pytest.approx(plan["best_profit"], rel=0.025)


@pytest.mark.slow
def test_the_example_is_what_its_generator_makes(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "make_churn.py", tmp_path / "churn.xlsx"], check=True)
    made, kept = (
        list(openpyxl.load_workbook(at / "churn.xlsx").active.values) for at in (tmp_path, EXAMPLES)
    )
    assert made == kept
