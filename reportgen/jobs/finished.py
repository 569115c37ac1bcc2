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

from reportgen.archive.folder import free_name
from reportgen.archive.results_file import results
from reportgen.archive.scores_file import scores_table
from reportgen.jobs.saving import Destination, save
from reportgen.model.stored import Model, Verdict
from reportgen.render.html import render_html
from reportgen.render.pdf.worker import PdfWorker
from reportgen.report.compose import compose
from reportgen.report.document import Document
from reportgen.results import Run
from reportgen.wording.words import Words

if TYPE_CHECKING:
    from pandas import DataFrame


class Report:
    def __init__(self, run: Run, inputs: Sequence[Path] = (), model_path: Path | None = None) -> None:
        self.run, self._inputs, self._model_path = run, inputs, model_path

    @property
    def verdict(self) -> Verdict:
        return self.run.verdict

    @property
    def model(self) -> Model | None:
        return self.run.model

    @cached_property
    def results(self) -> dict[str, Any]:
        """What results.json holds."""
        return results(self.run.figures, self.run.findings, self.run.repairs)

    @property
    def scores(self) -> "DataFrame":
        frame: DataFrame = scores_table(self.run.scored).to_pandas()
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
        return f"<Report of {self.run.figures.job} for {Words(self.run.figures).definition}: {self.verdict}>"

    def _repr_html_(self) -> str:
        """In a frame, so that its styles and the notebook's leave each other alone."""
        page = html.escape(render_html(self.document, self.run.settings.templates))
        return f'<iframe srcdoc="{page}" title="Report" style="width:100%;height:720px;border:0"></iframe>'

    def save(self, folder: str | PathLike[str] | None = None, force: bool = False) -> Path:
        """Write the report folder. If only the PDF cannot be made, the rest is written before OutputFailure."""
        path = Path(folder or self.run.settings.out or free_name(Path(self.run.sources[0].file)))
        with ExitStack() as stack:
            pdf_worker = stack.enter_context(PdfWorker()) if "pdf" in self.run.settings.formats else None
            to = Destination(path, force, self._inputs, self._model_path)
            messages = save(self.run, to, pdf_worker, lambda stage: None)
        for message in messages:
            warnings.warn(message, stacklevel=2)
        return path

    def workbook(self) -> bytes:
        from reportgen.render.excel import workbook_bytes

        return workbook_bytes(self.document)


def _frame(rows: list[dict[str, Any]]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows)
