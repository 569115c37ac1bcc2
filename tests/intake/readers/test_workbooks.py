import re
import struct
import zipfile

import openpyxl
import pytest

from reportgen.intake.readers.scan import package, xlsx
from tests.intake.samples import (
    HEADER,
    content,
    customers,
    load,
    refusal,
    repaired,
    rewrite,
    save_xlsx,
    save_zip,
    spelled,
)
from tests.support.programs import libreoffice

ROWS = customers()
CLEAN = [HEADER, *ROWS]
SHEET = "xl/worksheets/sheet1.xml"
DICTIONARY = [["Column", "Meaning"], *([name, f"About {name}"] for name in HEADER[::-1])]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "in.xlsx"


@pytest.mark.parametrize(
    "other",
    [DICTIONARY, DICTIONARY[1:], [["Churn", "Customers"], ["Yes", 8], ["No", 22]], [["Churn"]], []],
    ids=["dictionary", "bare dictionary", "summary", "title", "empty"],
)
def test_the_sheet_with_the_data_is_found(path, other):
    table = load(save_xlsx(path, {"Notes": other, "Data": CLEAN}))
    assert (table.sources[0].sheet, content(table)) == ("Data", CLEAN)


def test_a_dictionary_is_not_data(path):
    assert 'no column "Plan"' in refusal(save_xlsx(path, DICTIONARY), wanted=["Plan"])


def test_two_sheets_that_fit_are_both_named(path):
    save_xlsx(path, {"North": CLEAN, "South": CLEAN[:12]})
    assert re.search(r'(?s)"North" and "South".*--sheet', refusal(path))
    assert load(path, sheet=(" south",)).size == 11
    assert 'mean "South"' in refusal(path, sheet=("Soutj",))


def test_a_hidden_sheet_is_read_only_by_name(path):
    save_xlsx(path, {"Data": CLEAN, "Old": [["Left"], [1]]}, lambda sheet: sheet.hide())
    assert "hidden" in refusal(path, wanted=["Left"])
    assert load(path, wanted=["Left"], sheet=("Old",)).size == 1
    assert load(save_xlsx(path, {"Data": CLEAN, "Old": CLEAN[:12]}, lambda sheet: sheet.hide())).size == 30


def test_cells_of_every_type(path):
    def edit(sheet):
        sheet.write_formula("A7", "=1/0", None, "#DIV/0!")

    cells = [True, 12.0, 0.1, "007", 123456789012345]
    column = load(save_xlsx(path, [["Value", "Churn"], *([cell, 1] for cell in [*cells, 0])], edit)).columns[
        0
    ]
    assert spelled(column) == ["TRUE", "12", "0.1", "007", "123456789012345", None]


def test_cells_merged_over_rows_hold_their_value(path):
    rows = [HEADER, *([*row[:3], None, row[4]] for row in ROWS[:3]), *ROWS[3:]]
    table = load(save_xlsx(path, rows, lambda sheet: sheet.merge_range("D2:D4", "Gold")))
    assert spelled(table.column("Plan"))[:4] == ["Gold", "Gold", "Gold", "Basic"]
    assert repaired(table.repairs, "merged-cells") == (2, ("D3", "D4"))


@pytest.mark.slow
def test_other_formats(path, tmp_path):
    save_xlsx(path, {"Notes": DICTIONARY, "Data": [["Title"], *CLEAN]})
    for kind in ("xls", "ods"):
        (converted,) = libreoffice([path], kind, tmp_path)
        assert content(load(converted.rename(tmp_path / "misnamed.csv"))) == CLEAN


def with_formulas(path, *result):
    def edit(sheet):
        for row in range(1, 31):
            sheet.write_formula(row, 2, f"=B{row + 1}*2", None, *result)

    return save_xlsx(path, CLEAN, edit)


@pytest.mark.parametrize("result", [(), ("",)], ids=["zero", "empty"])
def test_uncalculated_formulas_are_refused(path, result):
    assert re.search(r'never calculated.*"Charge" \(from C2\)', refusal(with_formulas(path, *result)))
    assert load(path, exclude=("charge",)).size == 30


def test_rows_of_nothing_but_uncalculated_formulas_are_refused(path):
    book = openpyxl.Workbook()
    for row in [*CLEAN, ["=A2"] * 5, ["=A3"] * 5]:
        book.active.append(row)
    book.save(path)
    assert "A32" in refusal(path)


def test_calculated_formulas_are_read(path):
    assert set(spelled(load(with_formulas(path, 7)).column("Charge"))) == {"7"}
    rewrite(with_formulas(path), "xl/workbook.xml", lambda xml: xml.replace(b' fullCalcOnLoad="1"', b""))
    assert set(spelled(load(path).column("Charge"))) == {"0"}


def test_an_uncalculated_total_does_no_harm(path):
    assert content(load(save_xlsx(path, [*CLEAN, ["Total", "=SUM(B2:B31)", "=SUM(C2:C31)"]]))) == CLEAN


SPELLINGS_OF_XML = {
    "as written": lambda xml: xml,
    "wrong dimension": lambda xml: re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1:B2"', xml),
    "address last": lambda xml: re.sub(rb'<c (r="\w+")([^>/]*)', rb"<c\2 \1", xml),
    "prefixed": lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
}


@pytest.mark.parametrize("spelling", SPELLINGS_OF_XML)
@pytest.mark.parametrize("cell", ["CM1048576", "AT1048576", "XFD3"])
def test_a_stray_far_cell_is_refused(path, spelling, cell):
    change = SPELLINGS_OF_XML[spelling]
    assert content(load(rewrite(save_xlsx(path, CLEAN), SHEET, change))) == CLEAN
    assert cell in refusal(rewrite(save_xlsx(path, CLEAN, lambda sheet: sheet.write(cell, 1)), SHEET, change))


def test_a_sheet_of_many_blocks_is_searched_throughout(path, monkeypatch):
    monkeypatch.setattr(package, "_BLOCK_BYTES", 1000)
    rows = [HEADER, *customers(200)]
    assert content(load(save_xlsx(path, rows))) == rows
    assert "XFD150" in refusal(save_xlsx(path, rows, lambda sheet: sheet.write("XFD150", 1)))
    assert "C150" in refusal(save_xlsx(path, rows, lambda sheet: sheet.write_formula("C150", "=1", None, "")))
    hidden = load(save_xlsx(path, rows, lambda sheet: sheet.set_row(149, options={"hidden": True})))
    assert repaired(hidden.repairs, "hidden-rows") == (1, ("row 150",))


def test_cells_without_addresses_are_counted(path):
    def unaddressed(xml):
        return re.sub(rb' r="\w+"', b"", xml)

    assert content(load(rewrite(save_xlsx(path, CLEAN), SHEET, unaddressed))) == CLEAN
    assert "2,001 columns" in refusal(rewrite(save_xlsx(path, [[1] * 2001]), SHEET, unaddressed))


def test_far_formatting_is_not_a_value(path):
    book = openpyxl.load_workbook(save_xlsx(path, CLEAN))
    book.active["XFD1048576"].number_format = "0.00"
    book.save(path)
    assert content(load(path)) == CLEAN


def test_a_stray_cell_within_the_limits_is_skipped(path):
    assert content(load(save_xlsx(path, CLEAN, lambda sheet: sheet.write_row("C5000", ["x"])))) == CLEAN


def test_a_file_that_unpacks_hugely_is_refused(path, monkeypatch):
    monkeypatch.setattr(package, "_HARMLESS_BYTES", 1 << 20)
    assert "unpacks" in refusal(rewrite(save_xlsx(path, CLEAN), SHEET, lambda xml: xml + b" " * (2 << 20)))


def test_a_long_text_counts_once_for_each_cell(path, monkeypatch):
    monkeypatch.setattr(xlsx, "_MOST_TEXT_BYTES", 100_000)
    assert "more text" in refusal(save_xlsx(path, [["Churn"], *[["x" * 30_000]] * 4]))


def test_damaged_and_foreign_archives(path):
    assert "damaged" in refusal(rewrite(save_xlsx(path, CLEAN), SHEET, lambda xml: xml[: len(xml) // 2]))
    assert "zip archive" in refusal(save_zip(path, {"data.csv": "Churn\n1\n"}))


def save_ods(path, rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    table = f'<office:spreadsheet><table:table table:name="Data">{rows}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{table}</office:document-content>",
    }
    return save_zip(path, parts)


def test_repeated_ods_cells_count_towards_the_limit(path):
    cell = (
        '<table:table-cell table:number-columns-repeated="100" office:value-type="float" office:value="1"/>'
    )
    rows = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    assert "CV1000000" in refusal(save_ods(path, rows))


def save_xlsb(path, cells, hidden=None):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, bytes(16)) + record(145)
    for row, column, value in cells:
        kind, body = (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        sheet += record(0, struct.pack("<I7xB5x", row, 0x10 if row == hidden else 0)) + record(
            kind, struct.pack("<II", column, 0) + body
        )
    link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
    parts = {
        "xl/workbook.bin": record(156, bytes(8) + wide("rId1") + wide("Data")) + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
        "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
    }
    return save_zip(path, parts)


def test_a_binary_workbook(path):
    cells = [(0, 0, "Churn"), (1, 0, 1), (2, 0, 0)]
    assert content(load(save_xlsb(path, cells))) == [["Churn"], [1], [0]]
    assert "CM1048576" in refusal(save_xlsb(path, [*cells, (1_048_575, 90, "x")]))


def test_uncalculated_ods_formulas_are_refused(path):
    def cell(text):
        return f'<table:table-cell office:value-type="string" office:string-value="{text}"/>'

    rows = [cell("Churn") + cell("Fee"), cell("Yes") + '<table:table-cell table:formula="of:=1+1"/>']
    save_ods(path, "".join(f"<table:table-row>{row}</table:table-row>" for row in rows))
    assert '"Fee" (from B2)' in refusal(path)


def with_hidden_rows(path):
    def edit(sheet):
        for row in (0, 3, 4, 20, 40):  # a title and an empty row are not data
            sheet.set_row(row, options={"hidden": True})
        sheet.set_column("B:B", None, None, {"hidden": True})

    return save_xlsx(path, [["Title"], *CLEAN], edit)


@pytest.mark.slow
def test_hidden_rows_are_read_and_reported_first(path, tmp_path):
    with_hidden_rows(path)
    converted = [libreoffice([path], kind, tmp_path)[0] for kind in ("ods", "xls")]
    for table in map(load, [path, *converted]):
        assert content(table) == CLEAN
        assert repaired(table.repairs[:1], "hidden-rows") == (3, ("row 4", "row 5", "row 21"))
    plain = save_xlsx(tmp_path / "plain.xlsx", [["Title"], *CLEAN])
    assert repaired(load(plain, path).repairs[:1], "hidden-rows")[0] == 3
    assert not [repair for repair in load(plain).repairs if repair.code == "hidden-rows"]


def test_hidden_rows_of_a_binary_workbook(path):
    cells = [(0, 0, "Churn"), (1, 0, 1), (2, 0, 0)]
    assert repaired(load(save_xlsb(path, cells, hidden=2)).repairs, "hidden-rows") == (1, ("row 3",))


@pytest.mark.parametrize(
    "above", [[], [["Extract"], ["Made on", "Monday"], []], [[None, "X1", "X2", "X3", "Y"]]]
)
def test_the_table_is_found_without_a_name_to_look_for(path, above):
    assert content(load(save_xlsx(path, {"Notes": DICTIONARY, "Data": above + CLEAN}), wanted=[])) == CLEAN


@pytest.mark.slow
def test_uncalculated_xls_formulas_are_refused(path, tmp_path):
    def edit(sheet):
        for row in range(1, 31):
            sheet.write_formula(row, 1, f"={row % 2}+0", None, row % 2)
            sheet.write_formula(row, 2, f"=B{row + 1}*0")

    (old,) = libreoffice([save_xlsx(path, {"Notes": DICTIONARY, "Данные": CLEAN}, edit)], "xls", tmp_path)
    assert re.search(r'never calculated, in "Charge" \(from C2\)\.', refusal(old))
    assert load(old, exclude=("Charge",)).size == 30
    as_excel_saves_it = old.read_bytes().replace(
        struct.pack("<2I", 0x1C1, 101_716), struct.pack("<2I", 0x1C1, 191_029)
    )
    old.write_bytes(as_excel_saves_it)
    assert set(spelled(load(old).column("Charge"))) == {"0"}


@pytest.mark.slow
def test_merged_ods_cells_hold_their_value_and_empty_ones_stay_blank(path, tmp_path):
    def edit(sheet):
        sheet.merge_range("A1:E1", "Title")
        sheet.merge_range("B3:B4", 7)
        sheet.merge_range("D3:D5", "Gold")

    rows = [[], HEADER, *([*row[:3], None, row[4]] for row in ROWS[:4]), *ROWS[4:]]
    (converted,) = libreoffice([save_xlsx(path, rows, edit)], "ods", tmp_path)
    table = load(converted)
    assert spelled(table.column("Plan"))[:5] == ["Gold", "Gold", "Gold", None, "Plus"]
    assert (content(table), table.repairs) == (content(load(path)), load(path).repairs)


def test_a_part_may_have_two_dates(tmp_path):
    path = save_xlsx(tmp_path / "in.xlsx", [HEADER, *customers()])
    data = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            data[part.header_offset + 10 : part.header_offset + 14] = b"\x11\x22\x43\x55"
    path.write_bytes(data)
    assert content(load(path)) == [HEADER, *customers()]
