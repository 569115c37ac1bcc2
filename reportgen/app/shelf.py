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

from reportgen.app.records import Answers, AppRecord, Draft, Preview, Summary
from reportgen.utils.text import printable

INPUT, UNFINISHED = "input", "Unfinished"
_RECORD, _DRAFT, _PREVIEW = "app.json", "draft.json", "preview.json"
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d) *(\..*)?")
_Kept = TypeVar("_Kept")
_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Draft, Preview, AppRecord)}


@dataclass(frozen=True)
class Shelved:
    folder: Path
    draft: Draft
    summary: Summary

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


def _free(folder: Path, stem: str, suffix: str = "") -> Path:
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(path for name in names if not (path := folder / f"{name}{suffix}").exists())


class Shelf:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.RLock()  # Windows cannot replace a file that another thread is reading

    def reports(self) -> list[Shelved]:
        """Newest first."""
        paths = sorted(self.root.glob(f"*/{_RECORD}"), reverse=True)
        records = ((path.parent, self._read(AppRecord, path)) for path in paths)
        found = [Shelved(folder, record.draft, record.summary) for folder, record in records if record]
        return sorted(found, key=lambda report: report.summary.created, reverse=True)

    def report_of(self, id: str | None) -> Shelved | None:
        return next((report for report in self.reports() if report.draft.id == id), None)

    def drafts(self) -> list[Draft]:
        paths = sorted((self.root / UNFINISHED).glob(f"*/{_DRAFT}"))
        return [
            draft for path in paths if (draft := self._read(Draft, path)) and draft.id == path.parent.name
        ]

    def inputs(self, draft: Draft) -> list[Path]:
        return [self._home(draft) / INPUT / name for name in draft.files]

    def begin(
        self, job: str, files: Iterable[tuple[str, IO[bytes]]], answers: Answers, parent: str | None = None
    ) -> Draft:
        draft = Draft(secrets.token_hex(6), job, [], answers, parent)
        folder = self._home(draft) / INPUT
        try:
            folder.mkdir(parents=True)
            for sent, content in files:
                name = Path(file_name(sent))
                path = _free(folder, name.stem, name.suffix)
                with content, path.open("wb") as file:
                    shutil.copyfileobj(content, file)
                draft.files.append(path.name)
            self.save(draft)
        except OSError:
            self.discard(draft)
            raise
        return draft

    def save(self, draft: Draft) -> None:
        self._write(draft, self._home(draft) / _DRAFT)

    def preview(self, draft: Draft) -> Preview | None:
        return self._read(Preview, self._home(draft) / _PREVIEW)

    def save_preview(self, draft: Draft, preview: Preview) -> None:
        with suppress(FileNotFoundError):  # another tab has finished or discarded it meanwhile
            self._write(preview, self._home(draft) / _PREVIEW)

    def discard(self, draft: Draft) -> None:
        with self._lock:
            shutil.rmtree(self._home(draft), ignore_errors=True)
            with suppress(OSError):
                (self.root / UNFINISHED).rmdir()  # only if it is empty

    def workspace(self, draft: Draft) -> Path:
        """Where a run writes, out of the list's sight."""
        return self._home(draft) / "report"

    def clear_workspace(self, draft: Draft) -> None:
        shutil.rmtree(self.workspace(draft), ignore_errors=True)

    def publish(self, draft: Draft, summary: Summary) -> None:
        workspace = self.workspace(draft)
        shutil.copytree(self._home(draft) / INPUT, workspace / INPUT, copy_function=shutil.copyfile)
        self._write(AppRecord(replace(draft, problem=None), summary), workspace / _RECORD)
        ending = "report" if draft.job == "build" else draft.job
        with self._lock:
            workspace.rename(_free(self.root, f"{Path(draft.files[0]).stem}-{ending}"))
            self.discard(draft)

    def delete(self, report: Shelved) -> None:
        """Renamed first: Windows refuses that while a file in it is open, before anything is lost."""
        with self._lock:
            shutil.rmtree(report.folder.rename(_free(self.root, f"{report.name}-deleted")))

    def _home(self, draft: Draft) -> Path:
        return self.root / UNFINISHED / draft.id

    def _read(self, kind: type[_Kept], path: Path) -> _Kept | None:
        with self._lock, suppress(OSError, ValueError):
            kept: _Kept = _ADAPTERS[kind].validate_json(path.read_bytes())
            return kept
        return None

    def _write(self, kept: object, path: Path) -> None:
        with self._lock:
            aside = path.with_suffix(".new")
            aside.write_bytes(_ADAPTERS[type(kept)].dump_json(kept, indent=1))
            aside.replace(path)
