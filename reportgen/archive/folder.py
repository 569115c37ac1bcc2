"""Put a report in place whole, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from reportgen.errors import OutputFailure, Refusal
from reportgen.text import listed

# The manifest is last, so a folder that has one is complete.
FILES = (
    *("report.xlsx", "report.html", "report.pdf", "scores.csv", "results.json"),
    *("model.json", "model.sql", "settings.toml", "manifest.json"),
)


def free_name(source: Path) -> Path:
    names = (Path(f"{source.stem}-report{f'-{number}' * (number > 1)}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def require_room(folder: Path, force: bool, inputs: Sequence[Path], model: Path | None = None) -> None:
    """Refuse a folder where writing would lose something."""
    if model is not None and _belongs_to(folder.resolve(), model.resolve().parent):
        raise Refusal(f"{folder} would be in the model's own folder. Name another with --out.")
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise Refusal(f"--out {folder} is a file. Name a folder.")
    for name in FILES:
        if (folder / name).is_dir():
            raise Refusal(
                f"{folder / name} is a folder, and the report needs that name. Choose another --out."
            )
        if (folder / name).exists() and any(
            path.exists() and path.samefile(folder / name) for path in inputs
        ):
            raise Refusal(f"The input {folder / name} would be overwritten. Choose another --out.")
    if not force and any(folder.iterdir()):
        lost = listed([name for name in FILES if os.path.lexists(folder / name)], len(FILES))
        what = f"which deletes {lost} there" if lost else "which adds the report and touches nothing else"
        raise Refusal(f"{folder} is not empty. Choose another --out, or use --force, {what}.")


def _belongs_to(folder: Path, home: Path) -> bool:
    """A lone model.json may lie anywhere, so only a report's folder has its subfolders barred too."""
    return folder == home or (home in folder.parents and (home / "manifest.json").exists())


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write everything aside first, then swap by renaming. Any failure undoes each step taken."""
    try:
        with ExitStack() as undo:
            for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
                missing.mkdir(exist_ok=True)
                undo.callback(_remove_if_empty, missing)
            aside = Path(tempfile.mkdtemp(prefix=".reportgen-", dir=folder))
            undo.callback(_remove_if_empty, aside)
            for name, content in files.items():
                undo.callback((aside / name).unlink, missing_ok=True)
                _write(aside / name, content)
            for name in reversed(FILES):
                if os.path.lexists(folder / name):
                    _move(folder / name, aside / f"earlier-{name}", undo)
            for name in sorted(files, key=FILES.index):
                _move(aside / name, folder / name, undo)
            undo.pop_all()
    except OSError as error:
        hint = " If a file of it is open in Excel or a PDF reader, close it." * isinstance(
            error, PermissionError
        )
        raise OutputFailure(
            f"The report could not be written to {folder}: {error.strerror}.{hint}"
        ) from error
    shutil.rmtree(aside, ignore_errors=True)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # a full disk may show only now


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    @undo.callback  # registered first, since Ctrl-C can fall just after the rename
    def move_back() -> None:
        if os.path.lexists(target):
            target.replace(source)

    source.replace(target)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
