"""A finished run, as the Python interface hands it over: tables to look at, and a folder to save."""

import html
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.archive import data_files, manifest
from reportgen.archive.folder import free_name, require_room, write_folder
from reportgen.configuration import to_toml
from reportgen.document import Document
from reportgen.errors import OutputFailure
from reportgen.jobs.stages import Progress
from reportgen.model.sql import to_sql
from reportgen.model.stored import Model, Verdict
from reportgen.results import Run
from reportgen.sections import compose
from reportgen.web import Press, render_html

if TYPE_CHECKING:
    from pandas import DataFrame

_ATTACHED = ("results.json", "model.json", "settings.toml")


class Report:
    def __init__(self, run: Run, inputs: Sequence[Path] = (), model_path: Path | None = None) -> None:
        self.run, self._inputs, self._model_path = run, inputs, model_path
        self.warnings: list[str] = []  # from the last save

    @property
    def verdict(self) -> Verdict:
        return self.run.verdict

    @property
    def model(self) -> Model | None:
        return self.run.model

    @cached_property
    def results(self) -> dict[str, Any]:
        """What results.json holds."""
        return data_files.results(self.run.figures, self.run.findings, self.run.verdict, self.run.repairs)

    @property
    def scores(self) -> "DataFrame":
        frame: DataFrame = data_files.scores_table(self.run.scored).to_pandas()
        return frame

    @property
    def coefficients(self) -> "DataFrame":
        return _frame((self.results["model"] or {}).get("coefficients", []))

    @property
    def deciles(self) -> "DataFrame":
        samples = self.results["performance"].items()
        return _frame(
            [{"sample": s, "decile": k, **row} for s, p in samples for k, row in enumerate(p["deciles"], 1)]
        )

    @property
    def cutoffs(self) -> "DataFrame":
        return _frame(
            [
                {
                    "sample": sample,
                    **asdict(counts),
                    **{name: rate.value for name, rate in counts.rates().items()},
                }
                for sample, measured in self.run.figures.performance.items()
                for counts in measured.cutoffs
            ]
        )

    @property
    def columns(self) -> "DataFrame":
        return _frame(self.results["columns"])

    @property
    def checks(self) -> "DataFrame":
        return _frame(self.results["checks"])

    @property
    def drift(self) -> "DataFrame":
        return _frame(self.results["drift"])

    @cached_property
    def document(self) -> Document:
        return compose(self.run)

    def __repr__(self) -> str:
        return f"<Report of {self.run.figures.job} for {self.run.figures.event}: {self.verdict}>"

    def _repr_html_(self) -> str:
        """In a frame, so that its styles and the notebook's leave each other alone."""
        page = html.escape(render_html(self.document, self.run.settings.templates))
        return f'<iframe srcdoc="{page}" title="Report" style="width:100%;height:720px;border:0"></iframe>'

    def save(self, folder: str | PathLike[str] | None = None, force: bool = False) -> Path:
        """Write the report folder. If only the PDF cannot be made, the rest is written before OutputFailure."""
        path = Path(folder or self.run.settings.out or free_name(Path(self.run.sources[0].file)))
        with ExitStack() as stack:
            press = stack.enter_context(Press()) if "pdf" in self.run.settings.formats else None
            self.write(path, force, press, lambda stage: None)
        for message in self.warnings:
            warnings.warn(message, stacklevel=2)
        return path

    def write(self, folder: Path, force: bool, press: Press | None, progress: Progress) -> None:
        require_room(folder, force, self._inputs, self._model_path)
        progress("Writing the report")
        formats, files, failure = self.run.settings.formats, self.small_files(), None
        if {"html", "pdf"} & set(formats):
            page = render_html(self.document, self.run.settings.templates)
            if press:
                press.submit(
                    page, {name: files[name] for name in _ATTACHED if name in files}, self.run.created
                )
            if "html" in formats:
                files["report.html"] = page.encode()
        if "xlsx" in formats:
            files["report.xlsx"] = self.workbook()
        files["scores.csv"] = data_files.scores_csv(self.run.scored)
        if press:
            try:
                pdf = press.result()
                files["report.pdf"], self.warnings = pdf.content, [pdf.warning] if pdf.warning else []
            except OutputFailure as error:
                failure = OutputFailure(f"{error}\nThe other files are in {folder}.")
        files["manifest.json"] = data_files.as_json(asdict(manifest.describe(self.run, files)))
        progress("Saving")
        require_room(folder, force, self._inputs, self._model_path)  # another run may have finished meanwhile
        write_folder(folder, files)
        if failure:
            raise failure

    def workbook(self) -> bytes:
        from reportgen.excel import workbook_bytes

        return workbook_bytes(self.document)

    def small_files(self) -> dict[str, bytes]:
        run = self.run
        files = {
            "results.json": data_files.as_json(self.results),
            "settings.toml": to_toml(run.settings, run.figures.job).encode(),
        }
        if run.model:
            files["model.json"] = run.model.to_json().encode()
            files["model.sql"] = to_sql(run.model, run.settings.sql_dialect).encode()
        return files


def _frame(rows: list[dict[str, Any]]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows)
