"""The reports folder: one ordinary folder for each report, with its uploaded files inside.

A report is assembled in its draft's folder and then renamed into place, so it appears whole or not at all.
A name from a request is only ever compared with what is here, and never joined to a path.
"""

import re
import secrets
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import TypeAdapter

from reportgen.app.records import Answers, AppRecord, Draft, Preview, ReportSummary
from reportgen.utils.text import printable

INPUT = "input"
UNFINISHED = "Unfinished"
RECORD = "app.json"
PAGE_COPY = "app.html"  # report.html with fields in place of flags, where it names any
_DRAFT = "draft.json"
_PREVIEW = "preview.json"
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d) *(\..*)?")
_Record = TypeVar("_Record")
_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Draft, Preview, AppRecord)}


@dataclass(frozen=True)
class StoredReport:
    folder: Path
    draft: Draft
    summary: ReportSummary

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def inputs(self) -> list[Path]:
        return [self.folder / INPUT / name for name in self.draft.files]


def file_name(sent: str) -> str:
    """One that every system allows. Werkzeug's secure_filename would drop all letters outside ASCII."""
    name = re.sub(r'[<>:"|?*]', "_", printable(re.split(r"[/\\]", sent)[-1])).strip(". ") or "table"
    path = Path(f"_{name}" if _DEVICE.fullmatch(name) else name)
    return (path.stem[:50] + path.suffix[:10]).strip(". ")


def _free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(path for name in names if not (path := folder / f"{name}{suffix}").exists())


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.RLock()  # Windows cannot replace a file that another thread is reading

    def reports(self) -> list[StoredReport]:
        """Newest first."""
        paths = sorted(self.root.glob(f"*/{RECORD}"), reverse=True)
        records = ((path.parent, self._read(AppRecord, path)) for path in paths)
        found = [StoredReport(folder, record.draft, record.summary) for folder, record in records if record]
        return sorted(found, key=lambda report: report.summary.created, reverse=True)

    def report_of(self, id: str | None) -> StoredReport | None:
        return next((report for report in self.reports() if report.draft.id == id), None)

    def drafts(self) -> list[Draft]:
        paths = sorted((self.root / UNFINISHED).glob(f"*/{_DRAFT}"))
        return [
            draft for path in paths if (draft := self._read(Draft, path)) and draft.id == path.parent.name
        ]

    def inputs(self, draft: Draft) -> list[Path]:
        return [self._draft_folder(draft) / INPUT / name for name in draft.files]

    def create_draft(
        self, job: str, files: Iterable[tuple[str, IO[bytes]]], answers: Answers, *, parent: str | None = None
    ) -> Draft:
        draft = Draft(secrets.token_hex(6), job, [], answers, parent)
        folder = self._draft_folder(draft) / INPUT
        try:
            folder.mkdir(parents=True)
            for sent, content in files:
                name = Path(file_name(sent))
                path = _free_path(folder, name.stem, name.suffix)
                with content, path.open("wb") as file:
                    shutil.copyfileobj(content, file)
                draft.files.append(path.name)
            self.save(draft)
        except OSError:
            self.discard(draft)
            raise
        return draft

    def save(self, draft: Draft) -> None:
        self._write(draft, self._draft_folder(draft) / _DRAFT)

    def preview(self, draft: Draft) -> Preview | None:
        return self._read(Preview, self._draft_folder(draft) / _PREVIEW)

    def save_preview(self, draft: Draft, preview: Preview) -> None:
        with suppress(FileNotFoundError):  # another tab has finished or discarded it meanwhile
            self._write(preview, self._draft_folder(draft) / _PREVIEW)

    def discard(self, draft: Draft) -> None:
        with self._lock:
            shutil.rmtree(self._draft_folder(draft), ignore_errors=True)
            with suppress(OSError):
                (self.root / UNFINISHED).rmdir()  # only if it is empty

    def workspace(self, draft: Draft) -> Path:
        """Where a run writes, out of the list's sight."""
        return self._draft_folder(draft) / "report"

    def clear_workspace(self, draft: Draft) -> None:
        shutil.rmtree(self.workspace(draft), ignore_errors=True)

    def publish(self, draft: Draft, summary: ReportSummary) -> None:
        workspace = self.workspace(draft)
        shutil.copytree(self._draft_folder(draft) / INPUT, workspace / INPUT, copy_function=shutil.copyfile)
        self._write(AppRecord(replace(draft, problem=None), summary), workspace / RECORD)
        suffix = "report" if draft.job == "build" else draft.job
        with self._lock:
            workspace.rename(_free_path(self.root, f"{Path(draft.files[0]).stem}-{suffix}"))
            self.discard(draft)

    def delete(self, report: StoredReport) -> None:
        """Renamed first: Windows refuses that while a file in it is open, before anything is lost."""
        with self._lock:
            shutil.rmtree(report.folder.rename(_free_path(self.root, f"{report.name}-deleted")))

    def _draft_folder(self, draft: Draft) -> Path:
        return self.root / UNFINISHED / draft.id

    def _read(self, kind: type[_Record], path: Path) -> _Record | None:
        with self._lock, suppress(OSError, ValueError):
            record: _Record = _ADAPTERS[kind].validate_json(path.read_bytes())
            return record
        return None

    def _write(self, record: object, path: Path) -> None:
        with self._lock:
            aside = path.with_suffix(".new")
            aside.write_bytes(_ADAPTERS[type(record)].dump_json(record, indent=1))
            aside.replace(path)
