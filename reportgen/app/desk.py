"""What one launch is working on: the shelf, and at most one run for each draft or report."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from flask import current_app

from reportgen.app.fields import as_settings, fields_of
from reportgen.app.records import Answers, Draft, Preview
from reportgen.app.runs import Ending, Standby, Task
from reportgen.app.shelf import Shelf, Shelved

_PARENT_GONE = (
    "The report that this starts from has been deleted or moved. Discard this, and start from another."
)


class Desk:
    def __init__(self, folder: Path) -> None:
        self.shelf = Shelf(folder)
        self.closing = threading.Event()
        self.runs: dict[str, Task] = {}  # by draft id
        self.checks: dict[str, Task] = {}  # verifications, by report id
        self._standby = Standby()
        self._lock = threading.RLock()  # two tabs may press the same button

    def running(self, draft: Draft) -> Task | None:
        run = self.runs.get(draft.id)
        return run if run and run.is_active else None

    def answer(self, draft: Draft, answers: Answers, start: bool = False) -> None:
        """Nothing changes under a run, or after one has made the draft a report."""
        with self._lock:
            if self.running(draft) or not self.shelf.inputs(draft)[0].parent.exists():
                return
            draft = replace(draft, answers=answers, problem=None)
            earlier = self._earlier(draft)
            if start and draft.parent and not earlier:
                draft.problem, start = _PARENT_GONE, False
            self.shelf.save(draft)
            if start:
                self.shelf.clear_workspace(draft)
                given, folder = as_settings(draft.job, answers), self.shelf.workspace(draft)
                arguments = draft.job, self.shelf.inputs(draft), given, earlier, folder
                self.runs[draft.id] = Task(
                    self._standby, "reportgen.app.tasks:report", *arguments, then=partial(self._end, draft)
                )

    def preview(self, draft: Draft) -> Preview:
        """The files are read again only when an answer that bears on reading has changed."""
        names = [name for name, field in fields_of(draft.job).items() if field.changes_the_preview]
        basis = {name: typed for name in names if any(typed := draft.answers.get(name, []))}
        if (kept := self.shelf.preview(draft)) and kept.basis == basis:
            return kept
        earlier = self._earlier(draft)
        if draft.parent and not earlier:
            return Preview(basis, problem=_PARENT_GONE)
        arguments = draft.job, self.shelf.inputs(draft), basis, as_settings(draft.job, basis), earlier
        ending = Task(self._standby, "reportgen.app.preview:look", *arguments).wait()
        if ending.problem:
            return Preview(basis, problem=ending.problem)
        preview: Preview = ending.result
        self.shelf.save_preview(draft, preview)
        return preview

    def verify(self, report: Shelved) -> None:
        with self._lock:
            check = self.checks.get(report.draft.id)
            if not (check and check.is_active):
                self.checks[report.draft.id] = Task(
                    self._standby, "reportgen.app.tasks:verify", report.folder, report.inputs
                )

    def stop(self, id: str) -> None:
        for runs in (self.runs, self.checks):
            if run := runs.get(id):
                run.cancel()

    def close(self) -> None:
        self._standby.close()
        for id in {*self.runs, *self.checks}:
            self.stop(id)

    def _earlier(self, draft: Draft) -> Path | None:
        parent = self.shelf.report_of(draft.parent)
        return parent.folder if parent else None

    def _end(self, draft: Draft, ending: Ending) -> None:
        problem = ending.problem
        if ending.result:
            try:
                return self.shelf.publish(draft, ending.result)
            except OSError as error:
                problem = f"The report could not be saved in {self.shelf.root}: {error.strerror or error}."
        self.shelf.clear_workspace(draft)
        return self.shelf.save(replace(draft, problem=problem))


def desk() -> Desk:
    """That of the site which is answering."""
    current: Desk = current_app.extensions["desk"]
    return current
