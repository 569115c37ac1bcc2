"""Draw the README's pictures from a report: pictures.py REPORT_DIR PICTURE_DIR

Needs LibreOffice and pdftoppm.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

ONE_PAGE_PER_SHEET = 'pdf:calc_pdf_Export:{"SinglePageSheets":{"type":"boolean","value":"true"}}'


def draw_first_page(pdf: Path, picture: Path, width: int, margin: int) -> None:
    size = ["-scale-to-x", str(width), "-scale-to-y", "-1"]
    subprocess.run(["pdftoppm", "-png", "-singlefile", *size, pdf, picture.with_suffix("")], check=True)
    framed = ImageOps.expand(ImageOps.expand(Image.open(picture), margin, "white"), 1, "#BFBFBF")
    framed.save(picture, optimize=True)


def main(report: Path, pictures: Path) -> None:
    pictures.mkdir(exist_ok=True)
    draw_first_page(report / "report.pdf", pictures / "page-1.png", width=800, margin=0)
    with tempfile.TemporaryDirectory() as folder:
        options = [
            f"-env:UserInstallation={Path(folder).as_uri()}",
            "--headless",
            "--convert-to",
            ONE_PAGE_PER_SHEET,
        ]
        subprocess.run(["soffice", *options, "--outdir", folder, report / "report.xlsx"], check=True)
        draw_first_page(Path(folder, "report.pdf"), pictures / "summary.png", width=1400, margin=20)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
