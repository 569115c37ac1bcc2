"""Walk through the local page, and draw each screen: app_pictures.py PICTURE_DIR [--every-screen]

Without the switch, only the manual's pictures are drawn. Needs Chromium.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page, sync_playwright

EXAMPLE = Path(__file__).parents[1] / "examples" / "churn.xlsx"
# The height of each ends above the line that names this computer's folder.
IN_THE_MANUAL = {"start": 480, "campaign": 1046, "report": 900}


def screens(page: Page, scratch: Path) -> Iterator[str]:
    def press(name: str, role: str = "button") -> None:
        page.get_by_role(role, name=name).first.click()

    def finish(button: str) -> None:
        press(button)
        page.wait_for_url("**/reports/*/")

    table = pd.read_excel(EXAMPLE, header=2, engine="calamine")
    table.tail(1200).to_csv(scratch / "next month.csv", index=False)
    table.tail(1200).assign(Churn=table.Churn[:1200].to_numpy()).to_csv(scratch / "outcomes.csv", index=False)
    calls = table["Support calls"] + 3 * (table.Churn == "Yes")
    doubtful = table.assign(**{"Support calls": calls, "Reason": table.Churn.map({"Yes": "Price"})})
    with pd.ExcelWriter(scratch / "doubtful.xlsx", engine="xlsxwriter") as book:
        doubtful.to_excel(book, sheet_name="This year", index=False)
        doubtful.head(50).to_excel(book, sheet_name="Sample", index=False)
    (scratch / "letter.pdf").write_bytes(b"%PDF-1.7")

    yield "start"
    page.set_input_files("#workbook", scratch / "letter.pdf")
    page.get_by_text("not a table").wait_for()
    yield "wrong-file"
    press("Try the example")
    page.wait_for_selector("#answers")
    yield "campaign"
    page.get_by_label("Approve applicants").check()
    yield "approve"
    page.get_by_label("Understand").check()
    page.get_by_text("Settings for analysts").click()
    yield "more"
    page.get_by_label("Run a campaign").check()
    page.fill("#success_rate", "25")
    press("Build the report")
    page.wait_for_selector(".at-fault")
    yield "refusal"
    page.fill("#success_rate", "25%")
    page.fill("#contacts", "400")
    page.fill("#control", "20%")
    press("Build the report")
    page.wait_for_selector("#stages li:nth-child(2)")
    yield "progress"
    page.wait_for_url("**/reports/*/")
    built = page.url
    yield "report"
    press("Verify")
    page.get_by_role("heading", name="Verified").wait_for()
    yield "verified"
    for job, file, button in (
        ("score", "next month.csv", "Score the file"),
        ("follow-up", "outcomes.csv", "See whether it worked"),
    ):
        page.goto(built + job)
        yield f"{job}-upload"
        page.set_input_files("#later", scratch / file)
        page.wait_for_selector("#answers")
        yield f"{job}-form"
        finish(button)
        yield f"{job}-report"
    press("New report", "link")
    page.set_input_files("#workbook", scratch / "doubtful.xlsx")
    page.get_by_label("Approve applicants").check()
    yield "sheets"
    finish("Build the report")
    yield "questions"
    press("New report", "link")
    page.set_input_files("#outside", EXAMPLE)
    page.wait_for_selector("#answers")
    yield "evaluate"
    press("Your reports", "link")
    page.get_by_text("Already have scores").click()
    yield "list"
    page.goto(built + "delete")
    yield "delete"
    page.goto(built + "nothing")
    yield "gone"
    press("Quit")
    yield "closed"


def main(pictures: Path, every_screen: bool) -> None:
    pictures.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        command = [
            sys.executable,
            "-m",
            "reportgen",
            "app",
            "--no-browser",
            "--port",
            "0",
            "--folder",
            scratch,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.set_default_timeout(120_000)
                page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
                for name in screens(page, Path(scratch)):
                    page.wait_for_load_state()
                    if every_screen:
                        for width in (1024, 1400):
                            page.set_viewport_size({"width": width, "height": 800})
                            page.wait_for_timeout(400)  # for the report's frame to follow
                            page.screenshot(path=pictures / f"{name}-{width}.png", full_page=True)
                    elif name in IN_THE_MANUAL:
                        page.set_viewport_size({"width": 1200, "height": IN_THE_MANUAL[name]})
                        page.wait_for_timeout(2000)
                        page.screenshot(path=pictures / f"app-{name}.png")
                        if name == "report":
                            break
            finally:
                server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--every-screen" in sys.argv)
