"""Nothing is lost: an earlier report stays whole, and no half-written one is left."""

import errno
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.archive import folder as folders
from reportgen.web import Press
from tests.samples import customers

OLD = dict.fromkeys(folders.FILES, b"old") | {"notes.txt": b"mine"}
NEW = dict.fromkeys(("results.json", "scores.csv", "manifest.json"), b"new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path):
    for name, content in OLD.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def failing_after(calls, real, error):
    left = [calls]

    def function(*arguments):
        left[0] -= 1
        result = real(*arguments) if left[0] != -1 or isinstance(error, KeyboardInterrupt) else None
        if left[0] == -1:
            raise error
        return result

    return function


def test_force_replaces_the_report_and_nothing_else(earlier):
    folders.write_folder(earlier, NEW)
    assert contents(earlier) == {**NEW, "notes.txt": b"mine"}


@pytest.mark.parametrize("renames", range(12))
@pytest.mark.parametrize("error", [PermissionError(errno.EACCES, "held open"), KeyboardInterrupt()], ids=repr)
def test_a_failure_at_any_rename_restores_the_earlier_report(earlier, monkeypatch, renames, error):
    monkeypatch.setattr(Path, "replace", failing_after(renames, Path.replace, error))
    with pytest.raises((reportgen.OutputFailure, KeyboardInterrupt)):
        folders.write_folder(earlier, NEW)
    assert contents(earlier) == OLD


@pytest.mark.parametrize("inside", [".", "new/deeper"])
def test_a_full_disk_changes_nothing(earlier, monkeypatch, inside):
    monkeypatch.setattr("os.fsync", failing_after(1, lambda _: None, OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(reportgen.OutputFailure, match="No space left"):
        folders.write_folder(earlier / inside, NEW)
    assert contents(earlier) == OLD


def test_an_input_or_a_model_is_never_overwritten(tmp_path, command):
    customers().to_csv(source := tmp_path / "scores.csv", index=False)
    status, _, error = command("build", source, "--target", "Left", "--out", tmp_path, "--force")
    assert status == 2 and "would be overwritten" in error
    model = reportgen.build(source, "Left", formats="none").save(tmp_path / "model")
    for folder in (model, model / "inside"):
        with pytest.raises(reportgen.Refusal, match="model's own folder"):
            reportgen.score(model / "model.json", source).save(folder, force=True)


def test_without_a_pdf_the_other_files_are_still_written(tmp_path, monkeypatch, plain):
    def no_pango(self):
        raise reportgen.OutputFailure("Install Pango.")

    monkeypatch.setattr(Press, "result", no_pango)
    with pytest.raises(reportgen.OutputFailure, match="Install Pango"):
        plain.save(tmp_path)
    assert set(contents(tmp_path)) == set(folders.FILES) - {"report.pdf"}
    assert reportgen.verify(tmp_path)


def test_identifiers_stay_text_in_scores_csv(tmp_path):
    ids = ["=1+1", "-2", "@x", "+3", 'a,"b"', "line\nbreak", "007", "Łódź"]
    table = customers()
    table.loc[:7, "Customer ID"] = ids
    reportgen.build(table, "Left", formats="none").save(tmp_path)
    written = pd.read_csv(tmp_path / "scores.csv", dtype={"id": str})
    assert written.id[:8].tolist() == [f"'{text}" for text in ids[:4]] + ids[4:]
    assert written.probability.tolist() == reportgen.load_model(tmp_path).predict(table).tolist()
