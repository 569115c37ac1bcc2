import json
import shutil

import openpyxl
import pytest

import reportgen
from tests.archive.forgery import forge
from tests.render.excel.recalculation import named
from tests.support.samples import awkward


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    awkward().to_csv(folder / "in.csv", index=False)
    settings = {"formats": "xlsx", "seed": 4, "cutoff": "f1", "labels": {"spend": "Spend a year"}}
    reportgen.build(folder / "in.csv", "left", **settings).save(folder / "build")
    reportgen.score(folder / "build", folder / "in.csv", formats="none").save(folder / "score")
    reportgen.evaluate(folder / "in.csv", "Left", ["Spend", "Age"], formats="none").save(folder / "evaluate")
    return folder


@pytest.fixture
def moved(made, tmp_path):
    """Elsewhere, and with the input under another name."""
    return shutil.copytree(made / "build", tmp_path / "moved"), shutil.copy(
        made / "in.csv", tmp_path / "other.csv"
    )


@pytest.mark.parametrize("job", ["build", "score", "evaluate"])
def test_every_kind_of_folder_verifies(made, job):
    assert reportgen.verify(made / job).ok
    assert reportgen.verify(made / job, made / "in.csv").differences == []


def test_a_moved_folder_and_a_renamed_input_verify(moved):
    assert reportgen.verify(*moved)


def test_a_report_from_a_data_frame_verifies(tmp_path):
    reportgen.build(awkward(), "Left", formats="none").save(tmp_path)
    assert reportgen.verify(tmp_path, awkward())
    assert not reportgen.verify(tmp_path, awkward(seed=1))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("results.json", b'"auc": 0.', b'"auc": 0.9', "results.json: performance.train.auc"),
        ("model.json", b'"cutoff": 0.', b'"cutoff": 0.9', "model.json: cutoff"),
        ("model.sql", b"ELSE", b"ELSE 1 +", "model.sql"),
        ("scores.csv", b",test,", b",train,", "scores.csv: sample differs in 1"),
        ("settings.toml", b"seed = 4", b"seed = 5", "results.json"),
    ],
)
def test_a_rerun_names_a_forged_figure(moved, name, old, new, words):
    forge(moved[0], name, old, new)
    assert reportgen.verify(moved[0])
    assert words in " ".join(reportgen.verify(*moved).differences)


def test_missing_added_and_damaged_files(moved):
    folder = moved[0]
    (folder / "model.sql").unlink()
    (folder / "report.pdf").write_bytes(b"from another run")
    assert [line.split()[0] for line in reportgen.verify(folder).differences] == ["report.pdf", "model.sql"]
    (folder / "manifest.json").write_text("{")
    assert "manifest.json" in reportgen.verify(folder).differences[0]


def test_an_edited_workbook_is_told_from_changed_figures(moved):
    book = openpyxl.load_workbook(moved[0] / "report.xlsx")
    named(book, "Cutoff").value = 0.9
    book.save(moved[0] / "report.xlsx")
    result = reportgen.verify(*moved)
    assert len(result.differences) == 1
    assert "is 0.9, not" in result.notes[-1] and "figures of the run are unchanged" in result.notes[-1]


def test_other_versions_are_named(moved):
    manifest = json.loads((moved[0] / "manifest.json").read_bytes())
    manifest["versions"]["numpy"] = "1.0"
    (moved[0] / "manifest.json").write_text(json.dumps(manifest))
    result = reportgen.verify(*moved)
    assert result and "(then 1.0)" in " ".join(result.notes)


def test_a_formula_that_was_typed_over_is_named(moved):
    book = openpyxl.load_workbook(moved[0] / "report.xlsx")
    named(book, "True_positives").value = 999
    book.save(moved[0] / "report.xlsx")
    assert "is 999, not a formula" in reportgen.verify(*moved).notes[-1]


def test_only_another_release_may_word_things_differently(moved):
    forge(moved[0], "results.json", b"Comparison with chance", b"Beats luck")
    assert not reportgen.verify(*moved)
    manifest = json.loads((moved[0] / "manifest.json").read_bytes())
    manifest["versions"]["reportgen"] = "0.0.1"
    (moved[0] / "manifest.json").write_text(json.dumps(manifest))
    assert reportgen.verify(*moved)


def test_an_edited_model_is_not_scored_with(moved):
    file = moved[0] / "model.json"
    file.write_text(json.dumps({**json.loads(file.read_bytes()), "intercept": 3}))
    with pytest.raises(reportgen.Refusal, match="has changed"):
        reportgen.score(*moved)
