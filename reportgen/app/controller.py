"""What one launch is working on: the store, and at most one run for each draft or report."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from flask import current_app

from reportgen.app.fields import as_settings, fields_of
from reportgen.app.records import Answers, Draft, Message, Preview
from reportgen.app.store import Store, StoredReport
from reportgen.app.workers import Completion, Task, WorkerPool

_PARENT_GONE = Message.plain(
    "The report that this is based on has been deleted or moved. Discard this, and start from another report."
)


class Controller:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        self.closing = threading.Event()
        self.runs: dict[str, Task] = {}  # by draft id
        self.verifications: dict[str, Task] = {}  # by report id
        self._pool = WorkerPool()
        self._lock = threading.RLock()  # two tabs may press the same button

    def running(self, draft: Draft) -> Task | None:
        run = self.runs.get(draft.id)
        return run if run and run.is_active else None

    def answer(self, draft: Draft, answers: Answers, *, start: bool = False) -> None:
        """Nothing changes under a run, or after one has made the draft a report."""
        with self._lock:
            if self.running(draft) or not self.store.inputs(draft)[0].parent.exists():
                return
            draft = replace(draft, answers=answers, problem=None)
            parent = self._parent_folder(draft)
            if start and draft.parent and not parent:
                draft.problem = _PARENT_GONE
            self.store.save(draft)
            if start and not draft.problem:
                self.store.clear_workspace(draft)
                self.runs[draft.id] = Task(
                    self._pool,
                    "reportgen.app.tasks:make_report",
                    then=partial(self._finish, draft),
                    job=draft.job,
                    files=self.store.inputs(draft),
                    given=as_settings(draft.job, answers),
                    parent=parent,
                    folder=self.store.workspace(draft),
                )

    def preview(self, draft: Draft) -> Preview:
        """The files are read again only when an answer that bears on reading has changed."""
        names = [name for name, field in fields_of(draft.job).items() if field.changes_the_preview]
        basis = {name: typed for name in names if any(typed := draft.answers.get(name, []))}
        if (kept := self.store.preview(draft)) and kept.basis == basis:
            return kept
        parent = self._parent_folder(draft)
        if draft.parent and not parent:
            return Preview(basis, problem=_PARENT_GONE)
        completion = Task(
            self._pool,
            "reportgen.app.preview:read_preview",
            job=draft.job,
            files=self.store.inputs(draft),
            basis=basis,
            given=as_settings(draft.job, basis),
            parent=parent,
        ).wait()
        if completion.problem:
            return Preview(basis, problem=completion.problem)
        preview: Preview = completion.result
        self.store.save_preview(draft, preview)
        return preview

    def verify(self, report: StoredReport) -> None:
        with self._lock:
            earlier = self.verifications.get(report.draft.id)
            if not (earlier and earlier.is_active):
                self.verifications[report.draft.id] = Task(
                    self._pool, "reportgen.app.tasks:verify", folder=report.folder, files=report.inputs
                )

    def stop(self, id: str) -> None:
        for runs in (self.runs, self.verifications):
            if run := runs.get(id):
                run.cancel()

    def close(self) -> None:
        self._pool.close()
        for id in {*self.runs, *self.verifications}:
            self.stop(id)

    def _parent_folder(self, draft: Draft) -> Path | None:
        parent = self.store.report_of(draft.parent)
        return parent.folder if parent else None

    def _finish(self, draft: Draft, completion: Completion) -> None:
        problem = completion.problem
        if completion.result:
            try:
                return self.store.publish(draft, completion.result)
            except OSError as error:
                problem = Message.plain(
                    f"The report could not be saved in {self.store.root}: {error.strerror or error}."
                )
        self.store.clear_workspace(draft)
        return self.store.save(replace(draft, problem=problem))


def controller() -> Controller:
    """That of the site which is answering."""
    current: Controller = current_app.extensions["controller"]
    return current
