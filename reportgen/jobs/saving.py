"""A finished run becomes its folder of files."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reportgen.archive import data_files, manifest
from reportgen.archive.folder import require_room, write_folder
from reportgen.archive.scores_file import scores_csv
from reportgen.errors import OutputFailure
from reportgen.render.excel import workbook_bytes
from reportgen.render.html import render_html
from reportgen.render.pdf.worker import PdfWorker
from reportgen.report.compose import compose
from reportgen.run import Run

_ATTACHED = ("results.json", "model.json", "settings.toml")


@dataclass(frozen=True)
class Destination:
    """Where a report goes, and what writing it there must spare."""

    folder: Path
    force: bool = False
    inputs: Sequence[Path] = ()
    model: Path | None = None

    def require_room(self) -> None:
        require_room(self.folder, self.force, self.inputs, self.model)


def save(
    run: Run, to: Destination, pdf_worker: PdfWorker | None, progress: Callable[[str], object]
) -> list[str]:
    """Write the folder, and give any warnings. If only the PDF cannot be made, the rest is written first."""
    to.require_room()
    progress("Writing the report")
    formats = run.settings.formats
    files = data_files.small_files(run)
    pdf = None
    failure = None
    document = compose(run) if formats else None
    if document and {"html", "pdf"} & set(formats):
        page = render_html(document, run.settings.templates)
        if pdf_worker:
            pdf_worker.submit(page, {name: files[name] for name in _ATTACHED if name in files}, run.created)
        if "html" in formats:
            files["report.html"] = page.encode()
    if document and "xlsx" in formats:
        files["report.xlsx"] = workbook_bytes(document)
    files["scores.csv"] = scores_csv(run.scored)
    if pdf_worker:
        try:
            pdf = pdf_worker.result()
            files["report.pdf"] = pdf.content
        except OutputFailure as error:
            failure = OutputFailure(f"{error}\nThe other files are in {to.folder}.")
    files["manifest.json"] = data_files.as_json(
        asdict(manifest.describe(run, files, pdf.engine if pdf else None))
    )
    progress("Saving")
    write_folder(to.folder, files, to.force, to.inputs)
    if failure:
        raise failure
    return [pdf.warning] if pdf and pdf.warning else []
