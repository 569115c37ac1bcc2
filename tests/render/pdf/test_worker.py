import base64
import io
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from PIL import Image
from pypdf import PdfReader

from reportgen.errors import OutputFailure
from reportgen.render.pdf.process import without_engine
from reportgen.render.pdf.worker import PdfWorker, _environment
from reportgen.report.document import Heading, Paragraph, ReportTable, Section, Theme, Vector
from tests.render.html.samples import (
    ATTACHMENTS,
    CREATED,
    curve,
    document,
    first_page,
    long_table,
    pages,
    printed,
    report,
)
from tests.support.programs import need, need_module

pytestmark = pytest.mark.slow
SCRIPTS = "Łódź − Αθήνα ≥ Київ, עברית, العربية, office"
NO_PANGO = "print('a banner'); raise OSError('cannot load library')"


@pytest.fixture(scope="module", params=["WeasyPrint", "PlutoPrint"])
def engine(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "PlutoPrint":
            need_module("plutoprint")
            (folder := tmp_path_factory.mktemp("no-pango")).joinpath("weasyprint.py").write_text(NO_PANGO)
            patch.setenv("PYTHONPATH", str(folder))
        yield request.param


@pytest.fixture(scope="module")
def pdf(engine):
    pdf = printed(report('Who "leaves" </style> \\A'))
    assert pdf.engine.startswith(engine)
    return pdf


def reader(pdf):
    return PdfReader(io.BytesIO(pdf.content))


def logo(mode, kind):
    file = io.BytesIO()
    Image.new(mode, (900, 300), "red").save(file, kind)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def print_page(html):
    with PdfWorker() as worker:
        worker.submit(html, {}, CREATED)
        return worker.result()


def test_it_is_pdf_a_with_any_logo_and_script(pdf, tmp_path):
    verapdf = need("verapdf")
    kinds = [("RGBA", "png"), ("P", "png"), ("RGB", "jpeg"), ("CMYK", "jpeg")]
    pdfs = [printed(document(title=SCRIPTS, theme=Theme(logo=logo(*kind)))) for kind in kinds]
    assert [len(reader(each).pages[0].images) for each in pdfs] == [1] * 4
    for number, each in enumerate([pdf, *pdfs]):
        assert each.warning is None
        (tmp_path / f"{number}.pdf").write_bytes(each.content)
    verdicts = subprocess.run([verapdf, "--format", "text", tmp_path], capture_output=True, text=True).stdout
    assert re.findall(r"^(\w+) .* (\w+)$", verdicts, re.MULTILINE) == [("PASS", "3b")] * 5


def test_it_carries_its_attachments_and_date(pdf):
    assert {name: files[0] for name, files in reader(pdf).attachments.items()} == ATTACHMENTS
    assert reader(pdf).metadata.creation_date == CREATED


def test_every_footer_has_the_title_run_and_page(pdf):
    texts = pages(pdf)
    for number, text in enumerate(texts, 1):
        title, run = 'Who "leaves" </style> \\A', f"Run 0a1b2c3d4e5f · page {number} of {len(texts)}"
        assert text.endswith((f"{title} {run}", run + title))  # in the order in which the engine draws them


def test_bookmarks_and_contents_lead_to_the_chapters(pdf):
    file, texts = reader(pdf), pages(pdf)
    starts = {e.title: file.get_destination_page_number(e) for e in file.outline if not isinstance(e, list)}
    assert list(starts) == ["Summary", "Drivers", "Deciles", "Cutoffs", "Audit"] and starts["Drivers"] == 1
    listed = file.pages[0].extract_text(extraction_mode="layout")
    for name, page in list(starts.items())[1:]:
        assert f"{name} of Who" in texts[page]
        assert re.search(rf"{name}\s*,\s+page\s+{page + 1}\b", listed)


def test_the_first_page_has_its_labels_and_a_line_of_contents(engine):
    file = reader(printed(first_page()))
    text = " ".join(file.pages[0].extract_text(extraction_mode="layout").split())
    assert text.count("This plan: $70,000") == 1 and "All customers: 27%" in text
    assert re.search(r"Drivers ?, page 2 · For the analyst and the auditor ?, page 2", text)


def test_a_long_table_repeats_its_header(pdf):
    with_rows = [text for text in pages(pdf) if re.search(r"\\A \d+ [\d,]+ [\d,]+", text)]
    assert len(with_rows) > 1 and all("Level name Count 0" in text for text in with_rows)


def test_a_crowded_first_section_still_takes_one_letter_page(engine):
    crowded = printed(report(theme=Theme(paper="Letter"), warnings=7))
    first, second, *_ = pages(crowded)
    assert first.count("Warning") == 7 and "Audit" in first and second.startswith("1 Drivers")
    assert list(reader(crowded).pages[0].mediabox) == [0, 0, 612, 792]


def test_line_separators_and_direction_marks_print(engine):
    assert pages(printed(document(title="One \u2028 two \u2029 three \u202b")))[0].startswith("One two three")


def test_the_same_input_gives_the_same_bytes(pdf, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "77")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert printed(report('Who "leaves" </style> \\A')) == pdf


def test_characters_without_a_font_void_the_claim_and_say_so(pdf):
    boxes = printed(document(title="Plan \U000e0fff\U0010fffd"))
    assert "U+10FFFD" in boxes.warning and "not PDF/A" in boxes.warning and "install" in boxes.warning
    assert reader(boxes).xmp_metadata is None and reader(pdf).xmp_metadata.pdfaid_part == "3"
    assert set(reader(boxes).attachments) == set(ATTACHMENTS)
    text = subprocess.check_output([need("pdftotext"), "-", "-"], input=boxes.content)
    assert b"half of the leavers" in text


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="own.css">',
        '<link rel="stylesheet" href="URL">',
        '<style>@import "URL";</style>',
        '<svg viewBox="0 0 9 9"><image href="URL" width="9" height="9"/></svg>',
    ],
)
def test_nothing_is_fetched(engine, tmp_path, markup):
    (tmp_path / "own.css").write_text("p { color: red }")
    with pytest.raises(OutputFailure, match=r"own\.css.*data: URI"):
        print_page(markup.replace("URL", (tmp_path / "own.css").as_uri()))


def test_a_page_cannot_attach_a_file(engine, tmp_path):
    (tmp_path / "own.txt").write_text("private")
    with suppress(OutputFailure):  # one engine refuses it, and the other has no such feature
        pdf = print_page(f'<link rel="attachment" href="{(tmp_path / "own.txt").as_uri()}"><p>Text')
        assert not reader(pdf).attachments


def test_no_heading_or_caption_ends_a_page(engine):
    def chapter(number):
        filler = [Paragraph("A line.")] * (7 + 3 * number % 17)
        after = curve() if number % 2 else long_table(rows=14, width=1)
        blocks = [after, *filler, Heading(f"Heading {number}"), after, *filler, after]
        return Section(f"Part {number}", "", f"Finding {number}", "", blocks)

    pdf = printed(document(later=[chapter(number) for number in range(14)]))
    layout = subprocess.check_output([need("pdftotext"), "-layout", "-", "-"], input=pdf.content).decode()
    texts = [re.sub(r"\n\s*", "\n", page.strip()) for page in layout.split("\f")[:-1]]
    ends = [text.splitlines()[-2].strip() for text in texts[1:]]
    assert len(ends) > 15
    assert [end for end in ends if re.search(r"((Heading|Finding) \d+|Rows by Level|Count 0)$", end)] == []


def test_a_few_lines_do_not_get_a_page_to_themselves(engine):
    def page_count(rows):
        table = ReportTable("", [Vector("Row", list(map(str, range(rows))))])
        return len(pages(printed(document(later=[Section("Long", "", "Long", "", [table])]))))

    assert [page_count(rows) for rows in (56, 90)] == [2, 3]  # about 52 rows fill a page


def test_without_either_engine_the_message_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text(NO_PANGO)
    (tmp_path / "plutoprint.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(OutputFailure, match="install"):
        print_page("<p>longer than a pipe holds" * 50_000)
    assert "pip install plutoprint" in without_engine("linux", "x86_64")
    assert "brew install pango" in without_engine("darwin", "arm64")


def test_a_system_without_fonts_gets_a_message_rather_than_empty_pages(tmp_path, monkeypatch):
    need_module("plutoprint")
    (tmp_path / "weasyprint.py").write_text(NO_PANGO)
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    with pytest.raises(OutputFailure, match="has no font"):
        print_page("<p>Text")


def test_macos_also_looks_in_homebrew(monkeypatch):
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "/own")
    assert _environment("darwin")["DYLD_FALLBACK_LIBRARY_PATH"] == "/own:/opt/homebrew/lib"


def test_a_crash_is_reported(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("import os; os._exit(9)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(OutputFailure, match="status 9"):
        print_page("<p>Text")


def test_modules_in_the_current_directory_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    assert pages(print_page("<p>Text")) == ["Text"]


@pytest.mark.skipif(os.name != "posix", reason="uses process groups")
@pytest.mark.parametrize(
    "ending", ["pass", "os._exit(0)", f"os.killpg(0, {signal.SIGINT:d}); time.sleep(60)"]
)
def test_the_child_ends_silently_with_its_parent(tmp_path, ending):
    # This stand-in for WeasyPrint holds a pipe open for as long as the child lives.
    os.mkfifo(pipe := tmp_path / "alive")
    started = tmp_path / "started"
    (tmp_path / "weasyprint.py").write_text(
        f"import os; os.open({str(pipe)!r}, os.O_WRONLY); open({str(started)!r}, 'w'); {NO_PANGO}"
    )
    parent = f"""import contextlib, os, time, reportgen.render.pdf.worker
with contextlib.suppress(KeyboardInterrupt), reportgen.render.pdf.worker.PdfWorker():
    while not os.path.exists({str(started)!r}): time.sleep(0.01)
    {ending}"""
    options = {"env": {**os.environ, "PYTHONPATH": str(tmp_path)}, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", parent], stderr=subprocess.PIPE, **options) as process:
        assert pipe.read_text() == ""
        assert process.stderr.read() == b""
