"""What only a browser shows: the script, the keyboard, the layout and the sandbox."""

import pytest

from tests.support.programs import need, need_module
from tests.support.samples import customers

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=document.title='ran'>"
UNLABELLED = """() => [...document.querySelectorAll("input, select, textarea")]
  .filter((it) => !it.labels.length && !it.ariaLabel).map((it) => it.name)"""
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.csv"));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = need("chromium")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, launch, tmp_path):
    _, address = launch("--port", 0, "--folder", tmp_path / "reports")
    with browser.new_context(viewport={"width": 1024, "height": 768}) as context:
        context.set_default_timeout(120_000)
        page, errors, asked = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        yield page
    assert errors == []
    assert [url for url in asked if not url.startswith(address.partition("?")[0])] == []


def is_sound(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth") and not page.evaluate(
        UNLABELLED
    )


def press(page, name):
    """By keyboard alone."""
    for _ in range(200):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()") == name:
            return page.keyboard.press("Enter")
    return pytest.fail(f"Tab never reaches {name}")


def test_the_example_by_keyboard_through_a_refusal_and_a_reload(page, tmp_path):
    assert is_sound(page)
    press(page, "Try the example")
    page.get_by_label("Success rate").fill("25")
    assert is_sound(page) and not page.get_by_label("Loss on one bad approval").is_visible()
    page.keyboard.press("Enter")
    page.locator("#success_rate[aria-invalid]:focus").wait_for()
    page.keyboard.press("End")
    page.keyboard.type("%")
    press(page, "Build the report")
    page.locator("#stages").wait_for()
    page.reload()
    page.frame_locator("iframe").get_by_text("fit for use").first.wait_for()
    assert is_sound(page)
    with page.expect_download() as download:
        press(page, "Excel workbook")
    assert download.value.suggested_filename == "churn-report.xlsx"
    assert download.value.path().read_bytes() == (tmp_path / "reports/churn-report/report.xlsx").read_bytes()


def test_a_dropped_file_stays_text_and_its_report_runs_no_script(page, tmp_path):
    table = customers(400).rename(columns={"Plan": MARKUP})
    table["Loan"] = table.Left.map({"Yes": MARKUP, "No": "Repaid"})
    page.evaluate(DROP, table.to_csv(index=False))
    page.get_by_label("Title", exact=True).fill(MARKUP)
    page.get_by_label("Outcome", exact=True).select_option("Loan")
    page.locator("#event-problem").wait_for()
    page.locator("#event input").evaluate_all(
        "(boxes, value) => boxes.find((box) => box.value === value).click()", MARKUP
    )
    page.locator("#event-problem").wait_for(state="detached")
    page.reload()
    assert (page.input_value("#title"), page.input_value("#event :checked")) == (MARKUP, MARKUP)
    assert is_sound(page) and page.locator("main img").count() == 0
    page.get_by_role("button", name="Build the report").click()
    page.wait_for_url("**/reports/*/")
    assert MARKUP in page.inner_text("h1") and page.locator("main img").count() == 0

    for name in ("report.html", "app.html"):
        (tmp_path / "reports/dropped-report" / name).write_text(
            "<p>still</p><script>document.querySelector('p').textContent = 'ran'</script>"
        )
    page.reload()
    assert page.frame_locator("iframe").locator("p").inner_text() == "still"
    page.goto(f"{page.url}files/report.html")
    assert page.inner_text("p") == "still"


def test_a_huge_file_is_stopped_before_it_is_sent(page, tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(500_000_001)
    page.set_input_files("#workbook", huge)
    page.get_by_role("alert").get_by_text("more than 500 MB").wait_for()
    huge.unlink()
    assert page.url.endswith("/") and not (tmp_path / "reports").exists()
