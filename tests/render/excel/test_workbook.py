"""The file as a whole, read back by other programs."""

import json
import re
import subprocess
import zipfile
from io import BytesIO
from xml.etree import ElementTree

import pytest
from openpyxl.utils.escape import unescape

from reportgen.language.numbers import COUNT, TEXT, TWO_PLACES
from reportgen.render.excel import workbook_bytes
from reportgen.report import document as d
from reportgen.report.formula.expressions import Call
from reportgen.report.formula.functions import shown, words
from reportgen.utils.text import printable
from tests.render.excel.documents import every_block, single_sheet
from tests.render.excel.recalculation import (
    error_cells,
    filled_cells,
    named,
    opened,
    recalculated,
    stale_formulas,
    typed_into,
)
from tests.render.html.samples import first_page
from tests.support.programs import need

AWKWARD = [
    "=SUM(7,6)",
    "Sheet1!A1",
    "<r><t>a</t></r>",
    "2 R&D &G &[Page] \"x\" 'y'",
    "a_x000D_b",
    "bell\x07\nline\ufffe",
    "#N/A",
    "https://example.com",
    "{=1}",
    "顧客 שלום 😀" * 40,
    "&" * 1000,
]


@pytest.fixture(scope="module")
def workbook():
    return workbook_bytes(every_block())


def parts(workbook, prefix):
    with zipfile.ZipFile(BytesIO(workbook)) as archive:
        names = [name for name in archive.namelist() if name.startswith(prefix) and name.endswith(".xml")]
        return [ElementTree.fromstring(archive.read(name)) for name in names]


def test_the_same_document_gives_the_same_bytes(workbook):
    assert workbook_bytes(every_block()) == workbook
    assert opened(workbook).properties.created.isoformat() == "2024-05-06T07:08:00"


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
@pytest.mark.slow
def test_stored_results_are_what_the_formulas_give(workbook, locale):
    assert sum(cell.data_type == "f" for cell in filled_cells(opened(workbook, formulas=True))) > 40
    assert stale_formulas(workbook, locale) == []


@pytest.mark.slow
def test_a_wrong_stored_result_would_be_noticed():
    wrong = d.Scalar(Call("SUM", (1, 1), lambda *_: 3))
    (fault,) = stale_formulas(workbook_bytes(single_sheet(d.Fields("", [wrong]))))
    assert "stored as 3 but gives 2" in fault


@pytest.mark.slow
def test_typing_reaches_figures_and_sentences(workbook):
    entries = {"List_size": 10_000_000, "Cost": 2, "Case_inputs": {"Churn = Yes": "Unknown", "Age": 50}}
    (book,) = typed_into(workbook, entries)
    assert [named(book, name).value for name in ("Reached", "Profit", "Score")] == [2_800_000, -2e7, -0.5]
    assert book["Plan"]["B2"].value == "Churn = Yes reaches 2,800,000, or 28.0%."
    assert error_cells(book) == []


def test_inputs_are_marked_and_validated(workbook):
    book = opened(workbook)
    size, cost, reached = (named(book, name) for name in ("List_size", "Cost", "Reached"))
    assert cost.value is None
    assert size.fill.fgColor.rgb == cost.fill.fgColor.rgb != reached.fill.fgColor.rgb
    rules = {str(rule.sqref): rule for rule in book["Plan"].data_validations.dataValidation}
    assert (rules[size.coordinate].type, rules[size.coordinate].formula1) == ("whole", "1")
    assert (rules[cost.coordinate].type, rules[cost.coordinate].formula1) == ("decimal", "0")
    choice = book["Reader's case"].data_validations.dataValidation[0]
    sheet, cells = choice.formula1.split("!")
    assert [cell.value for (cell,) in book[sheet][cells]] == ["Churn = Yes", "Other"]
    assert choice.errorStyle == "warning"


def test_contents_link_to_the_other_sheets(workbook):
    cells = filled_cells([opened(workbook)["Summary"]])
    links = [cell.hyperlink.location for cell in cells if cell.hyperlink]
    assert links == ["Plan!A1", "Drivers!A1", "'Reader''s case'!A1", "Workings!A1", "Effects!A1", "List!A1"]
    assert "For the pages alone" not in [cell.value for cell in cells]


def test_charts_carry_their_values_titles_and_alt_text(workbook):
    charts = parts(workbook, "xl/charts/chart")
    assert len(charts) == 13
    for chart in charts:
        references = chart.findall(".//{*}numRef") + chart.findall(".//{*}strRef")
        assert references and all(reference.findall(".//{*}v") for reference in references)
    assert charts[1].findtext("./{*}chart/{*}title//{*}v") == "Churn = Yes"
    assert [float(v.text) for v in charts[1].findall(".//{*}yVal//{*}v")[:2]] == [0.28, 0.5]
    frames = [f for part in parts(workbook, "xl/drawings/") for f in part.findall(".//{*}cNvPr")]
    assert all(frame.get("descr") for frame in frames)


def test_odds_ratios_start_from_one_with_their_labels_at_the_edge(workbook):
    chart = parts(workbook, "xl/charts/chart4")[0]

    def setting(axis, name, key="val"):
        return chart.find(f".//{{*}}{axis}//{{*}}{name}").get(key)

    assert [float(setting("valAx", name)) for name in ("logBase", "min", "max")] == [2, 0.125, 4]
    assert (setting("valAx", "numFmt", "formatCode"), setting("valAx", "numFmt", "sourceLinked")) == (
        "[<1]0.0###;#,##0",
        "0",
    )
    assert [setting("catAx", name) for name in ("crossesAt", "tickLblPos")] == ["1", "low"]
    assert [point.get("val") for point in chart.findall(".//{*}dPt/{*}idx")] == ["1", "3"]


@pytest.mark.parametrize("word", AWKWARD, ids=range(len(AWKWARD)))
@pytest.mark.slow
def test_users_text_stays_text(word):
    workbook = workbook_bytes(every_block(word))
    book = opened(workbook, formulas=True)
    label, choice = named(book, "Case_inputs")[0]
    for cell in (book["Summary"]["B2"], label, choice):
        assert (cell.data_type, cell.value, cell.hyperlink) == ("s", printable(word), None)
    assert unescape(opened(workbook)["Plan"]["B2"].value).startswith(printable(word))
    assert error_cells(opened(workbook)) == []
    assert parts(workbook, "xl/charts/chart4")[0].findall(".//{*}tx//{*}f") == []
    footer = parts(workbook, "xl/worksheets/sheet1")[0].findtext(".//{*}oddFooter")
    assert re.findall(r'&[^&8"]', footer.replace("&&", "")) == ["&L", "&C", "&R", "&P", "&N"]


@pytest.mark.slow
def test_awkward_text_survives_recalculation():
    assert stale_formulas(workbook_bytes(every_block(" ".join(AWKWARD).replace("_", "")))) == []


@pytest.mark.slow
@pytest.mark.parametrize("make", [lambda: every_block(" ".join(AWKWARD)), first_page])
def test_the_open_xml_sdk_finds_no_fault(tmp_path, make):
    path = tmp_path / "report.xlsx"
    path.write_bytes(workbook_bytes(make()))
    outcome = subprocess.run([need("ooxml-validator"), path], capture_output=True, text=True)
    assert (outcome.returncode, json.loads(outcome.stdout)["errors"]) == (0, [])


def test_excel_is_left_no_reason_to_change_the_font_or_to_flag_a_cell(workbook):
    fonts = parts(workbook, "xl/styles")[0].findall(".//{*}font")
    assert {(font.find("{*}name").get("val"), font.find("{*}scheme")) for font in fonts} == {("Arial", None)}
    for sheet in parts(workbook, "xl/worksheets/sheet"):
        (ignored,) = sheet.findall(".//{*}ignoredError")
        assert {"formula", "formulaRange", "numberStoredAsText"} <= set(ignored.attrib)
        assert "evalError" not in ignored.attrib


@pytest.mark.parametrize("locale", ["de-DE", "fr-FR", "de-CH"])
@pytest.mark.slow
def test_a_live_sentence_has_one_decimal_mark_in_any_locale(locale):
    amount = d.Scalar(-1234567.891, TWO_PLACES, "Amount")
    sentence = words("Plan 2.0: ", shown(amount), " or ", shown(amount, COUNT), " of 2,113")
    fields = d.Fields("Figures", [amount, d.Scalar(sentence, TEXT, "Sentence", name="Sentence")])
    (book,) = recalculated(workbook_bytes(single_sheet(fields)), locale=locale)
    assert named(book, "Sentence").value == "Plan 2.0: -1,234,567.89 or -1,234,568 of 2,113"
